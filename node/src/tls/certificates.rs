//! Reads X.509 certificates and revocation lists, and checks their signatures.

use super::config::ALGORITHMS;
use rustls::pki_types::{CertificateDer, UnixTime};
use tabscope_runtime::engine::{Binary, Js, List, Natives, Value, undefined};
use tabscope_runtime::object;
use x509_parser::certificate::X509Certificate;
use x509_parser::extensions::{GeneralName, ParsedExtension};
use x509_parser::public_key::PublicKey;
use x509_parser::x509::X509Name;
use x509_parser::{parse_x509_certificate, parse_x509_crl};

fn parse(der: &[u8]) -> Option<X509Certificate<'_>> {
    parse_x509_certificate(der).ok().map(|(_, certificate)| certificate)
}

/// Each attribute's OID, its ASN.1 tag and its bytes.
fn attributes(name: &X509Name<'_>) -> Vec<List<(String, u32, Binary)>> {
    name.iter_attributes()
        .map(|it| List((it.attr_type().to_id_string(), it.attr_value().tag().0, Binary(it.as_slice().into()))))
        .collect()
}

/// Its kind, as OpenSSL writes it, and its bytes.
fn general_name(name: &GeneralName<'_>) -> List<(&'static str, Binary)> {
    let (kind, bytes): (&'static str, Vec<u8>) = match name {
        GeneralName::DNSName(text) => ("DNS", text.as_bytes().into()),
        GeneralName::RFC822Name(text) => ("email", text.as_bytes().into()),
        GeneralName::URI(text) => ("URI", text.as_bytes().into()),
        GeneralName::IPAddress(bytes) => ("IP Address", bytes.to_vec()),
        GeneralName::RegisteredID(oid) => ("Registered ID", oid.to_id_string().into()),
        _ => ("othername", "<unsupported>".into()),
    };
    List((kind, Binary(bytes)))
}

/// `CertificateFields` of `native.d.ts`.
fn describe(Binary(der): Binary) -> Js<Value> {
    let Some(certificate) = parse(&der) else { return Ok(undefined()) };
    let (mut names, mut access, mut limits, mut may_sign, mut purposes) = (None, None, None, None, None);
    for extension in certificate.extensions() {
        match extension.parsed_extension() {
            ParsedExtension::SubjectAlternativeName(all) => {
                names = Some(all.general_names.iter().map(general_name).collect::<Vec<_>>());
            }
            ParsedExtension::AuthorityInfoAccess(all) => {
                let places = all.accessdescs.iter();
                let places =
                    places.map(|it| List((it.access_method.to_id_string(), general_name(&it.access_location))));
                access = Some(places.collect::<Vec<_>>());
            }
            ParsedExtension::BasicConstraints(basic) => limits = Some((basic.ca, basic.path_len_constraint)),
            ParsedExtension::KeyUsage(usage) => may_sign = Some(usage.key_cert_sign()),
            ParsedExtension::ExtendedKeyUsage(usage) => {
                let known = [usage.server_auth, usage.client_auth, usage.code_signing, usage.email_protection];
                let known = (1..).zip(known).filter(|(_, is_set)| *is_set);
                let known = known.map(|(number, _): (u32, bool)| format!("1.3.6.1.5.5.7.3.{number}"));
                purposes = Some(known.chain(usage.other.iter().map(|oid| oid.to_id_string())).collect::<Vec<_>>());
            }
            _ => {}
        }
    }
    let key = certificate.public_key();
    let rsa = match key.parsed() {
        Ok(PublicKey::RSA(rsa)) => Some(List((Binary(rsa.modulus.into()), Binary(rsa.exponent.into())))),
        _ => None,
    };
    let curve = key.algorithm.parameters.as_ref().and_then(|any| any.as_oid().ok()).map(|oid| oid.to_id_string());
    let extensions = certificate.extensions().iter().map(|it| List((it.oid.to_id_string(), it.critical)));
    object! {
        "version": certificate.version().0 + 1,
        "serial": Binary(certificate.raw_serial().into()),
        "subject": attributes(certificate.subject()),
        "issuer": attributes(certificate.issuer()),
        "notBefore": certificate.validity().not_before.timestamp() as f64 * 1e3,
        "notAfter": certificate.validity().not_after.timestamp() as f64 * 1e3,
        "publicKeyInfo": Binary(key.raw.into()),
        "publicKey": Binary(key.subject_public_key.data.to_vec()),
        "rsa": rsa,
        "curve": curve,
        "altNames": names,
        "infoAccess": access,
        "isAuthority": limits.map(|(is_authority, _)| is_authority),
        "pathLength": limits.and_then(|(_, length)| length),
        "maySignCertificates": may_sign,
        "purposes": purposes,
        "extensions": extensions.collect::<Vec<_>>(),
    }
}

fn is_signed_by(Binary(subject): Binary, Binary(issuer): Binary) -> bool {
    let (Some(subject), Some(issuer)) = (parse(&subject), parse(&issuer)) else { return false };
    subject.verify_signature(Some(issuer.public_key())).is_ok()
}

/// None unless the list is the issuer's, and still holds.
fn is_revoked(Binary(list): Binary, Binary(subject): Binary, Binary(issuer): Binary) -> Option<bool> {
    let ((_, list), subject, issuer) = (parse_x509_crl(&list).ok()?, parse(&subject)?, parse(&issuer)?);
    list.verify_signature(issuer.public_key()).ok()?;
    let holds = list.next_update().is_none_or(|end| end.timestamp() > UnixTime::now().as_secs() as i64);
    let is_listed = list.iter_revoked_certificates().any(|revoked| revoked.raw_serial() == subject.raw_serial());
    holds.then_some(is_listed)
}

/// webpki's verdict on a path from a peer's certificate to a trusted one.
fn check_path(path: &[CertificateDer<'_>], is_of_a_server: bool) -> Result<(), webpki::Error> {
    let [leaf, between @ .., root] = path else { return Err(webpki::Error::UnknownIssuer) };
    let (leaf, roots) = (webpki::EndEntityCert::try_from(leaf)?, [webpki::anchor_from_trusted_cert(root)?]);
    let usage = if is_of_a_server { webpki::KeyUsage::server_auth() } else { webpki::KeyUsage::client_auth() };
    leaf.verify_for_usage(ALGORITHMS.all, &roots, between, UnixTime::now(), usage, None, None).map(|_| ())
}

pub fn install(natives: &Natives) {
    natives.add("describeCertificate", describe);
    natives.add("isSignedBy", is_signed_by);
    natives.add("isRevoked", is_revoked);
    natives.add("faultOfPath", |path: Vec<Binary>, is_of_a_server: bool| {
        let path: Vec<CertificateDer<'static>> = path.into_iter().map(|der| der.0.into()).collect();
        check_path(&path, is_of_a_server).err().map(|fault| format!("{fault:?}"))
    });
    // Certificates expire by the calendar, also on virtual time.
    natives.add("calendarTime", || UnixTime::now().as_secs() as f64 * 1e3);
    natives.add("systemCertificates", || {
        rustls_native_certs::load_native_certs().certs.iter().map(|der| Binary(der.to_vec())).collect::<Vec<_>>()
    });
}

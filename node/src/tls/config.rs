//! From glue's options to rustls's configuration.
//!
//! As in Node, a handshake only proves that the peer holds its certificate's key. Whether that certificate is
//! trusted is decided afterwards, and before any data is sent, by `js/tls/trust.js`.

use super::sessions::{self, Session};
use parking_lot::Mutex;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{
    ClientSessionStore, ResolvesClientCert, Resumption, Tls12ClientSessionValue, Tls13ClientSessionValue,
};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, ring, verify_tls13_signature_with_raw_key};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, SubjectPublicKeyInfoDer, UnixTime};
use rustls::server::danger::{ClientCertVerified, ClientCertVerifier};
use rustls::server::{ClientHello, NoServerSessionStorage, ProducesTickets, ResolvesServerCert};
use rustls::sign::{CertifiedKey, SigningKey};
use rustls::{
    ALL_VERSIONS, CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, DistinguishedName, Error,
    KeyLog, NamedGroup, ServerConfig, SignatureScheme, SupportedProtocolVersion,
};
use std::collections::BTreeMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock};
use tabscope_runtime::engine::{Binary, Js, Object, Text};

/// How many identities, and how many servers' ticket keys, are kept.
const MOST_KEPT: usize = 256;

pub static ALGORITHMS: LazyLock<WebPkiSupportedAlgorithms> =
    LazyLock::new(|| ring_provider().signature_verification_algorithms);

#[expect(deprecated, reason = "the provider with post-quantum algorithms takes minutes longer to build")]
fn ring_provider() -> CryptoProvider {
    ring::default_provider()
}

/// `TlsOptions` of `native.d.ts`.
pub struct Options {
    suites: Vec<u16>,
    groups: Vec<u16>,
    protocols: Vec<Vec<u8>>,
    key: Option<Vec<u8>>,
    chain: Vec<Vec<u8>>,
    servername: Option<String>,
    session: Option<u32>,
    honors_own_order: bool,
    requests_certificate: bool,
    requires_certificate: bool,
    ticket_keys: Option<Vec<u8>>,
}

/// Gives the same value for the same bytes. rustls resumes a session only with the very same identity.
fn kept<T: Clone>(
    all: &Mutex<BTreeMap<Vec<u8>, T>>,
    name: Vec<u8>,
    make: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let mut all = all.lock();
    if let Some(known) = all.get(&name) {
        return Ok(known.clone());
    }
    if all.len() >= MOST_KEPT {
        all.pop_first();
    }
    let made = make()?;
    all.insert(name, made.clone());
    Ok(made)
}

fn signing_key(pem: &[u8]) -> Result<Arc<dyn SigningKey>, Error> {
    let key = PrivateKeyDer::from_pem_slice(pem).map_err(|error| Error::General(error.to_string()))?;
    ring::sign::any_supported_type(&key)
}

/// Its SubjectPublicKeyInfo. None for a key that cannot be used.
pub fn public_key_of(pem: &[u8]) -> Option<Vec<u8>> {
    let key = signing_key(pem).ok()?;
    key.public_key().map(|info| info.to_vec())
}

impl Options {
    pub fn read(options: &Object) -> Js<Options> {
        let list = |name: &str| -> Js<Vec<Vec<u8>>> {
            Ok(options.get::<_, Vec<Binary>>(name)?.into_iter().map(|bytes| bytes.0).collect())
        };
        let bytes = |name: &str| -> Js<_> { Ok(options.get::<_, Option<Binary>>(name)?.map(|bytes| bytes.0)) };
        let flag = |name: &str| -> Js<bool> { Ok(options.get::<_, Option<bool>>(name)?.unwrap_or(false)) };
        Ok(Options {
            suites: options.get("suites")?,
            groups: options.get("groups")?,
            protocols: list("protocols")?,
            key: bytes("key")?,
            chain: list("chain")?,
            servername: options.get::<_, Option<Text>>("servername")?.map(|name| name.0),
            session: options.get("session")?,
            honors_own_order: flag("honorsOwnOrder")?,
            requests_certificate: flag("requestsCertificate")?,
            requires_certificate: flag("requiresCertificate")?,
            ticket_keys: bytes("ticketKeys")?,
        })
    }

    /// The suites and groups in glue's order, and the versions that have a suite.
    fn provider(&self) -> (Arc<CryptoProvider>, Vec<&'static SupportedProtocolVersion>) {
        let suite = |id: &u16| ring::ALL_CIPHER_SUITES.iter().copied().find(|suite| u16::from(suite.suite()) == *id);
        let group = |id: &u16| ring::ALL_KX_GROUPS.iter().copied().find(|group| u16::from(group.name()) == *id);
        let provider = CryptoProvider {
            cipher_suites: self.suites.iter().filter_map(suite).collect(),
            kx_groups: self.groups.iter().filter_map(group).collect(),
            ..ring_provider()
        };
        let has_a_suite = |version: &&SupportedProtocolVersion| {
            provider.cipher_suites.iter().any(|suite| suite.version() == *version)
        };
        let versions = ALL_VERSIONS.iter().copied().filter(has_a_suite).collect();
        (Arc::new(provider), versions)
    }

    fn identity(&self) -> Result<Arc<Identity>, Error> {
        static IDENTITIES: Mutex<BTreeMap<Vec<u8>, Arc<Identity>>> = Mutex::new(BTreeMap::new());
        let name = self.key.iter().chain(&self.chain).flatten().copied().collect();
        kept(&IDENTITIES, name, || {
            let (key, chain) = (self.key.as_deref().map(signing_key).transpose()?, self.chain.iter().cloned());
            let chain: Vec<CertificateDer<'static>> = chain.map(CertificateDer::from).collect();
            Ok(Arc::new(Identity(key.map(|key| Arc::new(CertifiedKey::new(chain, key))))))
        })
    }

    pub fn connect(&self, records: &Arc<Records>) -> Result<ClientConnection, Error> {
        static VERIFIER: LazyLock<Arc<KeyHolder>> = LazyLock::new(|| Arc::new(KeyHolder { is_required: true }));
        let (provider, versions) = self.provider();
        let builder = ClientConfig::builder_with_provider(provider).with_protocol_versions(&versions)?;
        let mut config = builder
            .dangerous()
            .with_custom_certificate_verifier(Arc::<KeyHolder>::clone(&VERIFIER))
            .with_client_cert_resolver(self.identity()?);
        config.alpn_protocols = self.protocols.clone();
        config.key_log = records.clone();
        config.resumption = Resumption::store(Arc::new(Resumer { offered: self.session, records: records.clone() }));
        // An address is never sent.
        let name = self.servername.clone().and_then(|name| ServerName::try_from(name).ok());
        ClientConnection::new(Arc::new(config), name.unwrap_or_else(|| ServerName::from(Ipv4Addr::UNSPECIFIED)))
    }

    pub fn for_server(&self, records: &Arc<Records>) -> Result<Arc<ServerConfig>, Error> {
        static TICKETERS: Mutex<BTreeMap<Vec<u8>, Arc<dyn ProducesTickets>>> = Mutex::new(BTreeMap::new());
        let (provider, versions) = self.provider();
        let builder = ServerConfig::builder_with_provider(provider).with_protocol_versions(&versions)?;
        let builder = if self.requests_certificate {
            builder.with_client_cert_verifier(Arc::new(KeyHolder { is_required: self.requires_certificate }))
        } else {
            builder.with_no_client_auth()
        };
        let mut config = builder.with_cert_resolver(self.identity()?);
        config.alpn_protocols = self.protocols.clone();
        config.key_log = records.clone();
        config.ignore_client_order = self.honors_own_order;
        config.session_storage = Arc::new(NoServerSessionStorage {});
        if let Some(keys) = &self.ticket_keys {
            config.ticketer = kept(&TICKETERS, keys.clone(), ring::Ticketer::new)?;
        }
        Ok(Arc::new(config))
    }
}

#[derive(Debug)]
struct Identity(Option<Arc<CertifiedKey>>);

impl ResolvesClientCert for Identity {
    fn resolve(&self, _: &[&[u8]], _: &[SignatureScheme]) -> Option<Arc<CertifiedKey>> {
        self.0.clone()
    }

    fn has_certs(&self) -> bool {
        self.0.is_some()
    }
}

impl ResolvesServerCert for Identity {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.0.clone()
    }
}

/// What a connection has produced besides its bytes: lines for a key log, and sessions.
#[derive(Debug, Default)]
pub struct Records(Mutex<(Vec<String>, Vec<u32>)>);

impl Records {
    pub fn take(&self) -> (Vec<String>, Vec<u32>) {
        std::mem::take(&mut *self.0.lock())
    }
}

impl KeyLog for Records {
    fn log(&self, label: &str, client_random: &[u8], secret: &[u8]) {
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().concat();
        self.0.lock().0.push(format!("{label} {} {}\n", hex(client_random), hex(secret)));
    }
}

/// Offers only the session that the script gave.
#[derive(Debug)]
struct Resumer {
    offered: Option<u32>,
    records: Arc<Records>,
}

impl ClientSessionStore for Resumer {
    fn set_kx_hint(&self, _: ServerName<'static>, _: NamedGroup) {}

    fn kx_hint(&self, _: &ServerName<'_>) -> Option<NamedGroup> {
        None
    }

    fn set_tls12_session(&self, _: ServerName<'static>, session: Tls12ClientSessionValue) {
        self.records.0.lock().1.push(sessions::keep(Session::Tls12(session)));
    }

    fn tls12_session(&self, _: &ServerName<'_>) -> Option<Tls12ClientSessionValue> {
        sessions::tls12(self.offered?)
    }

    fn remove_tls12_session(&self, _: &ServerName<'static>) {}

    fn insert_tls13_ticket(&self, _: ServerName<'static>, ticket: Tls13ClientSessionValue) {
        self.records.0.lock().1.push(sessions::keep(Session::Tls13(ticket)));
    }

    fn take_tls13_ticket(&self, _: &ServerName<'static>) -> Option<Tls13ClientSessionValue> {
        sessions::take_tls13(self.offered?)
    }
}

/// Checks that the peer holds its certificate's key. rustls's own check cannot read certificates of version 1.
#[derive(Debug)]
struct KeyHolder {
    is_required: bool,
}

type Signed = Result<HandshakeSignatureValid, Error>;

fn key_in(certificate: &CertificateDer<'_>) -> Result<SubjectPublicKeyInfoDer<'static>, Error> {
    let (_, parsed) = x509_parser::parse_x509_certificate(certificate).map_err(|_| CertificateError::BadEncoding)?;
    Ok(parsed.public_key().raw.to_vec().into())
}

fn check_tls12(message: &[u8], certificate: &CertificateDer<'_>, signed: &DigitallySignedStruct) -> Signed {
    let info = key_in(certificate)?;
    let key = webpki::RawPublicKeyEntity::try_from(&info).map_err(|_| CertificateError::BadEncoding)?;
    let schemes = ALGORITHMS.mapping.iter().filter(|(scheme, _)| *scheme == signed.scheme);
    let mut algorithms = schemes.flat_map(|(_, algorithms)| algorithms.iter());
    if algorithms.any(|algorithm| key.verify_signature(*algorithm, message, signed.signature()).is_ok()) {
        Ok(HandshakeSignatureValid::assertion())
    } else {
        Err(CertificateError::BadSignature.into())
    }
}

/// The part of the two verifiers' traits that is the same.
macro_rules! check_signatures {
    () => {
        fn verify_tls12_signature(
            &self,
            message: &[u8],
            cert: &CertificateDer<'_>,
            dss: &DigitallySignedStruct,
        ) -> Signed {
            check_tls12(message, cert, dss)
        }

        fn verify_tls13_signature(
            &self,
            message: &[u8],
            cert: &CertificateDer<'_>,
            dss: &DigitallySignedStruct,
        ) -> Signed {
            verify_tls13_signature_with_raw_key(message, &key_in(cert)?, dss, &ALGORITHMS)
        }

        fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
            ALGORITHMS.supported_schemes()
        }
    };
}

impl ServerCertVerifier for KeyHolder {
    check_signatures!();

    fn verify_server_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: &ServerName<'_>,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }
}

impl ClientCertVerifier for KeyHolder {
    check_signatures!();

    fn client_auth_mandatory(&self) -> bool {
        self.is_required
    }

    fn root_hint_subjects(&self) -> &[DistinguishedName] {
        &[]
    }

    fn verify_client_cert(
        &self,
        _: &CertificateDer<'_>,
        _: &[CertificateDer<'_>],
        _: UnixTime,
    ) -> Result<ClientCertVerified, Error> {
        Ok(ClientCertVerified::assertion())
    }
}

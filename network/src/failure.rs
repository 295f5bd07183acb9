//! Chromium's names for failures, such as `net::ERR_CONNECTION_REFUSED`, by which test drivers tell them apart.

use rustls::CertificateError;
use std::error::Error;
use std::io::{self, ErrorKind};
use tabscope_words::Phrase;

/// A value of the phrase that no wording shows.
const NAME: &str = "net-error";

/// The same words, which [`error_name`] will know by that name.
pub fn named(why: Phrase, name: &str) -> Phrase {
    why.with(NAME, name)
}

pub fn error_name(why: &Phrase) -> String {
    let by_key = match why.key() {
        "network.aborted" | "network.socket-closed-early" => "net::ERR_ABORTED",
        "network.not-resolved" => "net::ERR_NAME_NOT_RESOLVED",
        "network.not-public" => "net::ERR_BLOCKED_BY_PRIVATE_NETWORK_ACCESS_CHECKS",
        "network.bad-port" => "net::ERR_UNSAFE_PORT",
        "network.timed-out" => "net::ERR_TIMED_OUT",
        "network.redirects" => "net::ERR_TOO_MANY_REDIRECTS",
        "network.bad-redirect" => "net::ERR_UNSAFE_REDIRECT",
        "network.scheme" | "network.no-navigation" => "net::ERR_UNKNOWN_URL_SCHEME",
        "network.no-such-page" => "net::ERR_INVALID_URL",
        "network.withheld" => "net::ERR_BLOCKED_BY_ORB",
        "network.too-large" | "network.large-document" => "net::ERR_FILE_TOO_BIG",
        _ => "net::ERR_FAILED",
    };
    why.value(NAME).unwrap_or(by_key).into()
}

/// Gives the words for an error the name of the first of its causes that has one.
pub(crate) fn named_after(why: Phrase, error: &(dyn Error + 'static)) -> Phrase {
    let name = std::iter::successors(Some(error), |error| cause_of(*error)).find_map(name_of);
    name.into_iter().fold(why, named)
}

/// The `source` of an `io::Error` skips the error that it wraps.
fn cause_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(error) => Some(error.get_ref()?),
        None => error.source(),
    }
}

fn name_of(error: &(dyn Error + 'static)) -> Option<&'static str> {
    if let Some(error) = error.downcast_ref::<rustls::Error>() {
        let rustls::Error::InvalidCertificate(fault) = error else { return Some("net::ERR_SSL_PROTOCOL_ERROR") };
        return Some(match fault {
            CertificateError::NotValidForNameContext { .. } => "net::ERR_CERT_COMMON_NAME_INVALID",
            CertificateError::ExpiredContext { .. } | CertificateError::NotValidYetContext { .. } => {
                "net::ERR_CERT_DATE_INVALID"
            }
            _ => "net::ERR_CERT_AUTHORITY_INVALID",
        });
    }
    if let Some(error) = error.downcast_ref::<hyper::Error>() {
        let empty = error.is_incomplete_message().then_some("net::ERR_EMPTY_RESPONSE");
        return empty.or(error.is_parse().then_some("net::ERR_INVALID_HTTP_RESPONSE"));
    }
    Some(match error.downcast_ref::<io::Error>()?.kind() {
        ErrorKind::ConnectionRefused => "net::ERR_CONNECTION_REFUSED",
        ErrorKind::ConnectionReset | ErrorKind::BrokenPipe => "net::ERR_CONNECTION_RESET",
        ErrorKind::ConnectionAborted => "net::ERR_CONNECTION_ABORTED",
        ErrorKind::UnexpectedEof => "net::ERR_CONNECTION_CLOSED",
        ErrorKind::TimedOut => "net::ERR_CONNECTION_TIMED_OUT",
        ErrorKind::HostUnreachable | ErrorKind::NetworkUnreachable => "net::ERR_ADDRESS_UNREACHABLE",
        ErrorKind::NotFound => "net::ERR_FILE_NOT_FOUND",
        ErrorKind::PermissionDenied => "net::ERR_ACCESS_DENIED",
        _ => return None,
    })
}

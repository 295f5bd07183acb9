//! The network process's sandbox. It may make connections, and read what names and certificates take.

use std::path::PathBuf;
use tabscope_protocol::messages::Sandbox;

/// The resolver loads libraries of its own, and certificates are links into /usr.
const READABLE: &str = "/etc/resolv.conf /etc/hosts /etc/host.conf /etc/nsswitch.conf /etc/gai.conf /etc/ld.so.cache \
    /etc/ssl/certs /etc/ssl/cert.pem /etc/ssl/ca-bundle.pem /etc/pki/tls/certs /etc/pki/tls/cert.pem /etc/pki/ca-trust \
    /etc/ca-certificates /var/lib/ca-certificates /usr/share /usr/local/share/ca-certificates /usr/lib /usr/lib64 /lib /lib64";

pub fn enter_sandbox() -> Sandbox {
    let named = |variable| {
        std::env::var_os(variable).into_iter().flat_map(|list| std::env::split_paths(&list).collect::<Vec<_>>())
    };
    let certificates = ["SSL_CERT_FILE", "SSL_CERT_DIR"].into_iter().flat_map(named);
    let words = named("TABSCOPE_GLUE_DIR").map(|checkout| checkout.join("words/catalogue"));
    let readable = READABLE.split_whitespace().map(PathBuf::from).chain(certificates).chain(words).collect();
    Sandbox {
        landlock: tabscope_sandbox::restrict_files(readable),
        seccomp: tabscope_sandbox::restrict_calls(tabscope_sandbox::Reach::Internet),
    }
}

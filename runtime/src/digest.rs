//! <https://w3c.github.io/webcrypto/#sha>

use crate::engine::{Binary, Natives, Text};
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha384, Sha512};

pub(crate) fn install(natives: &Natives) {
    natives.add("digest", |Text(algorithm), Binary(bytes)| match algorithm.as_str() {
        "SHA-1" => Some(Binary(Sha1::digest(&bytes).to_vec())),
        "SHA-256" => Some(Binary(Sha256::digest(&bytes).to_vec())),
        "SHA-384" => Some(Binary(Sha384::digest(&bytes).to_vec())),
        "SHA-512" => Some(Binary(Sha512::digest(&bytes).to_vec())),
        _ => None,
    });
}

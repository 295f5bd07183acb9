//! Private keys that a passphrase protects.

use aes::{Aes128, Aes192, Aes256};
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockCipherDecrypt, BlockModeDecrypt, KeyInit, KeyIvInit};
use pkcs8::EncryptedPrivateKeyInfoRef;
use tabscope_runtime::engine::{Binary, Natives};

fn decrypt_cbc<Cipher: BlockCipherDecrypt + KeyInit>(key: &[u8], iv: &[u8], mut bytes: Vec<u8>) -> Option<Binary> {
    let plain = cbc::Decryptor::<Cipher>::new_from_slices(key, iv).ok()?.decrypt_padded::<Pkcs7>(&mut bytes).ok()?;
    Some(Binary(plain.to_vec()))
}

pub fn install(natives: &Natives) {
    natives.add("decryptPkcs8", |Binary(der), Binary(passphrase)| {
        let key = EncryptedPrivateKeyInfoRef::try_from(der.as_slice()).ok()?.decrypt(passphrase).ok()?;
        Some(Binary(key.as_bytes().to_vec()))
    });
    natives.add("decryptAesCbc", |Binary(key), Binary(iv), Binary(bytes)| match key.len() {
        16 => decrypt_cbc::<Aes128>(&key, &iv, bytes),
        24 => decrypt_cbc::<Aes192>(&key, &iv, bytes),
        _ => decrypt_cbc::<Aes256>(&key, &iv, bytes),
    });
}

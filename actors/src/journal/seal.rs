//! Encrypts a job's context, which may hold passwords, before it is journalled.

use aws_lc_rs::aead::{AES_256_GCM, Aad, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use serde_json::Value;
use sha2::{Digest, Sha256};

pub struct Seal([u8; 32]);

impl Seal {
    /// `secret` must be random, and the same on all the coordinators of a journal.
    pub fn new(secret: &[u8]) -> Self {
        Self(Sha256::digest(secret).into())
    }

    /// What this seals is unreadable once the process has ended.
    pub fn ephemeral() -> Self {
        Self(rand::random())
    }

    pub(crate) fn close(&self, job: &str, context: &Value) -> Option<String> {
        let nonce: [u8; NONCE_LEN] = rand::random();
        let mut bytes = context.to_string().into_bytes();
        self.key()?.seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::from(job), &mut bytes).ok()?;
        Some(hex::encode([&nonce[..], &bytes].concat()))
    }

    pub(crate) fn open(&self, job: &str, sealed: &str) -> Option<Value> {
        let mut bytes = hex::decode(sealed).ok()?;
        let (nonce, rest) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
        serde_json::from_slice(
            self.key()?.open_in_place(Nonce::assume_unique_for_key(*nonce), Aad::from(job), rest).ok()?,
        )
        .ok()
    }

    fn key(&self) -> Option<LessSafeKey> {
        UnboundKey::new(&AES_256_GCM, &self.0).ok().map(LessSafeKey::new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opens_only_with_its_own_key_and_job() {
        let context = serde_json::json!({"passwords": ["hunter2"]});
        let sealed = Seal::new(b"key").close("job", &context).unwrap();
        assert!(!sealed.contains(&hex::encode("hunter2")));
        assert_eq!(Seal::new(b"key").open("job", &sealed), Some(context));
        assert_eq!(Seal::new(b"other").open("job", &sealed), None);
        assert_eq!(Seal::new(b"key").open("other", &sealed), None);
        assert_eq!(Seal::new(b"key").open("job", "00"), None);
    }
}

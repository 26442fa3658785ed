//! What can only be seen across a batch.

pub mod fingerprint;

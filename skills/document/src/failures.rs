//! The errors that several readers share.

use std::io;

use skillmesh_sdk::{ErrorCode, Failure};

pub fn damaged(what: &str) -> Failure {
    let message = format!("The {what} is damaged and cannot be read. Get another copy, or open it and save it again.");
    Failure::permanent(ErrorCode::DocumentCorrupt, message)
}

pub fn missing_blob(error: io::Error) -> Failure {
    Failure::permanent(ErrorCode::FileNotFound, format!("A blob cannot be read ({error}). Upload it again."))
}

pub fn needs_password(what: &str, tried: &[&str]) -> Failure {
    let cause =
        if tried.is_empty() { "needs a password" } else { "needs a password, and none of those given opens it" };
    let message = format!("The {what} {cause}. Put its password on a line of the file given to --password-file.");
    Failure::permanent(ErrorCode::PdfEncrypted, message)
}

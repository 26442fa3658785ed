//! Bearer tokens.

use axum::extract::Request;
use axum::http::header::AUTHORIZATION;
use axum::middleware::Next;
use axum::response::Response;
use sha2::{Digest, Sha256};
use skillmesh_sdk::{ErrorCode, Failure};

use super::{Problem, Shared};

pub const TOKEN_FILE: &str = "admin.token";

/// Hashes are compared, so the time that a comparison takes says nothing of the token.
#[derive(PartialEq, Eq)]
pub struct TokenHash([u8; 32]);

impl TokenHash {
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token.trim()).into())
    }
}

pub async fn require_token(api: Shared, request: Request, next: Next) -> Result<Response, Problem> {
    let header = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    if !header.is_some_and(|(scheme, token)| scheme.eq_ignore_ascii_case("bearer") && TokenHash::of(token) == api.token)
    {
        let message = "The token is missing or wrong. Send the cluster's admin.token as `Authorization: Bearer`.";
        return Err(Failure::permanent(ErrorCode::Unauthorized, message).into());
    }
    Ok(next.run(request).await)
}

//! Errors as RFC 9457 problems, with our codes.

use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::{Deserialize, Serialize};
use skillmesh_actors::journal::JournalError;
use skillmesh_sdk::{ErrorCode, Failure, yaml};

#[derive(Serialize, Deserialize)]
pub struct Problem {
    pub status: u16,
    pub title: String,
    pub code: ErrorCode,
    pub detail: String,
}

impl Problem {
    fn new(status: StatusCode, code: ErrorCode, detail: String) -> Self {
        Self { status: status.as_u16(), title: status.canonical_reason().unwrap_or_default().to_owned(), code, detail }
    }
}

impl From<Failure> for Problem {
    fn from(Failure { error, .. }: Failure) -> Self {
        let status = match error.code {
            ErrorCode::Unauthorized => StatusCode::UNAUTHORIZED,
            ErrorCode::NotFound => StatusCode::NOT_FOUND,
            ErrorCode::FileTooLarge => StatusCode::PAYLOAD_TOO_LARGE,
            ErrorCode::StorageUnavailable | ErrorCode::ServerUnreachable => StatusCode::SERVICE_UNAVAILABLE,
            _ => StatusCode::UNPROCESSABLE_ENTITY,
        };
        Self::new(status, error.code, error.message)
    }
}

impl From<JournalError> for Problem {
    fn from(error: JournalError) -> Self {
        Failure::from(error).into()
    }
}

impl From<JsonRejection> for Problem {
    fn from(rejection: JsonRejection) -> Self {
        Self::new(rejection.status(), ErrorCode::InvalidInput, yaml::with_suggestion(rejection.body_text()))
    }
}

impl From<QueryRejection> for Problem {
    fn from(rejection: QueryRejection) -> Self {
        Self::new(rejection.status(), ErrorCode::InvalidInput, yaml::with_suggestion(rejection.body_text()))
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        let advice = match status {
            StatusCode::UNAUTHORIZED => Some([(header::WWW_AUTHENTICATE, "Bearer")]),
            StatusCode::SERVICE_UNAVAILABLE => Some([(header::RETRY_AFTER, "5")]),
            _ => None,
        };
        (status, advice, [(header::CONTENT_TYPE, "application/problem+json")], axum::Json(self)).into_response()
    }
}

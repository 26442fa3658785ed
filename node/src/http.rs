//! A node's HTTP port: health and metrics on every node, and the API on coordinators.

mod auth;
mod cluster;
mod health;
mod jobs;
mod problem;
mod tls;

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{delete, get, post};
use axum::serve::ListenerExt;
use skillmesh_actors::Coordinator;
use skillmesh_actors::cluster::{Network, Tls};
use skillmesh_sdk::{ErrorCode, Failure};
use tokio::net::TcpListener;

pub use auth::{TOKEN_FILE, TokenHash};
pub use cluster::{ClusterStatus, Revocation};
pub use health::Health;
pub use jobs::{Affected, JobDetail, WaitRequest};
pub use problem::Problem;

const MAX_JSON_BYTES: usize = 16 << 20;
const REQUEST_LIMIT: Duration = Duration::from_secs(30);

pub struct Api {
    pub name: String,
    pub coordinator: Coordinator,
    pub network: Option<Arc<Network>>,
    pub tls: Option<Arc<Tls>>,
    pub token: TokenHash,
    pub max_upload_bytes: u64,
}

type Shared = axum::extract::State<Arc<Api>>;

/// With `tls`, it serves HTTPS.
pub async fn serve(
    listener: TcpListener,
    tls: Option<Arc<Tls>>,
    health: Arc<Health>,
    api: Option<Api>,
) -> std::io::Result<()> {
    let mut router = health::routes(health);
    let mut absent = "This node is only a worker. Ask a coordinator.";
    if let Some(api) = api {
        router = router.nest("/v1", api_routes(Arc::new(api)));
        absent = "There is no such address. See docs/api.md.";
    }
    let router = router.fallback(move || async move { Problem::from(Failure::permanent(ErrorCode::NotFound, absent)) });
    match tls {
        Some(tls) => axum::serve(tls::Listener::new(listener, tls), router).await,
        None => axum::serve(listener.tap_io(|socket| drop(socket.set_nodelay(true))), router).await,
    }
}

fn api_routes(api: Arc<Api>) -> Router {
    Router::new()
        .route("/skills", get(cluster::skills))
        .route("/jobs", get(jobs::list).post(jobs::submit_one))
        .route("/jobs/wait", post(jobs::wait))
        .route("/jobs/{id}", get(jobs::show))
        .route("/jobs/{id}/cancel", post(jobs::cancel))
        .route("/jobs/{id}/retry", post(jobs::retry))
        .route("/jobs/{id}/blobs/{hash}", get(jobs::download))
        .route("/batches/{batch}/jobs", post(jobs::submit_many))
        .route("/batches/{batch}/cancel", post(jobs::cancel))
        .route("/batches/{batch}/retry", post(jobs::retry))
        .route("/cluster", get(cluster::status))
        .route("/cluster/nodes/{name}/drain", post(cluster::drain).delete(cluster::drain))
        .route("/cluster/revocations", post(cluster::revoke))
        .layer(middleware::from_fn(limit_time))
        // These take as long as their size asks.
        .route("/blobs", post(jobs::upload))
        .route("/jobs/{id}", delete(jobs::delete))
        .route("/batches/{batch}", delete(jobs::delete))
        .layer(DefaultBodyLimit::max(MAX_JSON_BYTES))
        .layer(middleware::from_fn_with_state(api.clone(), auth::require_token))
        .with_state(api)
}

async fn limit_time(request: Request, next: Next) -> Response {
    let late =
        |_| Problem::from(Failure::storage(format!("no answer in {} s", REQUEST_LIMIT.as_secs()))).into_response();
    tokio::time::timeout(REQUEST_LIMIT, next.run(request)).await.unwrap_or_else(late)
}

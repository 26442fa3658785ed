//! `/healthz`, `/readyz` and `/metrics`. They need no token, and say nothing of any job.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::routing::get;
use metrics_exporter_prometheus::PrometheusHandle;
use skillmesh_actors::cluster::Network;
use skillmesh_actors::{Availability, Coordinator, Host, Serving};

pub struct Health {
    pub coordinator: Option<Coordinator>,
    pub host: Option<Host>,
    pub network: Option<Arc<Network>>,
    pub metrics: PrometheusHandle,
    pub stopping: AtomicBool,
}

pub fn routes(health: Arc<Health>) -> Router {
    let ready = async |health: State<Arc<Health>>| match health.obstacle() {
        Some(obstacle) => (StatusCode::SERVICE_UNAVAILABLE, format!("{obstacle}\n")),
        None => (StatusCode::OK, "ready\n".to_owned()),
    };
    let metrics = async |health: State<Arc<Health>>| {
        ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], health.metrics.render())
    };
    Router::new()
        .route("/healthz", get("ok\n"))
        .route("/readyz", get(ready))
        .route("/metrics", get(metrics))
        .with_state(health)
}

impl Health {
    fn obstacle(&self) -> Option<&'static str> {
        let offer = self.host.as_ref().map(|host| host.offer().borrow().clone()).unwrap_or_default();
        let obstacles = match &self.coordinator {
            // A coordinator takes requests even while its own pools are drained.
            Some(coordinator) => [
                (coordinator.trouble().is_some(), "storage is not usable"),
                (coordinator.check_disk().is_err(), "the disk is full"),
            ],
            None => [
                (offer.serving != Serving::Serving, "drained"),
                (
                    !self.network.as_ref().is_some_and(|network| network.has_coordinator()),
                    "not linked to a coordinator",
                ),
            ],
        };
        let warming = offer.skills.values().any(|skill| skill.availability == Availability::Warming);
        let shared = [(self.stopping.load(Ordering::Relaxed), "stopping"), (warming, "warming up")];
        shared.into_iter().chain(obstacles).find_map(|(applies, obstacle)| applies.then_some(obstacle))
    }
}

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
    pub reserve_disk_mb: u64,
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
        let only_works = self.coordinator.is_none();
        let is_full = self
            .coordinator
            .as_ref()
            .map_or(offer.free_disk_mb < self.reserve_disk_mb, |own| own.check_disk().is_err());
        let is_linked = self.network.as_ref().is_some_and(|network| network.has_coordinator());
        let obstacles = [
            (self.stopping.load(Ordering::Relaxed), "stopping"),
            (is_full, "the disk is full"),
            (self.coordinator.as_ref().is_some_and(|own| own.trouble().is_some()), "storage is not usable"),
            (offer.skills.values().any(|skill| skill.availability == Availability::Warming), "warming up"),
            // A coordinator takes requests even while its own pools are drained.
            (only_works && offer.serving != Serving::Serving, "drained"),
            (only_works && !is_linked, "not linked to a coordinator"),
        ];
        obstacles.into_iter().find_map(|(applies, obstacle)| applies.then_some(obstacle))
    }
}

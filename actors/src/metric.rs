//! The names of this crate's metrics.

pub const ATTEMPTS: &str = "skillmesh_attempts_total";
pub const ATTEMPT_SECONDS: &str = "skillmesh_attempt_duration_seconds";
pub const BLOB_BYTES_SENT: &str = "skillmesh_blob_sent_bytes_total";
pub const CACHE_BYTES: &str = "skillmesh_blob_cache_bytes";
pub const DISK_FREE_BYTES: &str = "skillmesh_disk_free_bytes";
pub const JOBS_FINISHED: &str = "skillmesh_jobs_finished_total";
pub const JOBS_ACTIVE: &str = "skillmesh_active_jobs";
pub const LINKS_LOST: &str = "skillmesh_links_lost_total";
pub const NODES: &str = "skillmesh_connected_nodes";
pub const STEPS_WAITING: &str = "skillmesh_waiting_steps";
pub const WORKER_RESTARTS: &str = "skillmesh_worker_restarts_total";

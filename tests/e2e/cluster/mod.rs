//! Real nodes, as processes on this machine.

mod api;
mod failures;
mod long;
mod rig;
mod security;
mod services;
mod shared;

//! The skill contract: what a skill declares, what it is given and what it answers.
//! This crate knows nothing of actors, storage or any one skill.

mod blob;
mod call;
mod manifest;
mod outcome;
pub mod pipe;
mod schema;
mod skill;
pub mod yaml;

pub use blob::Blob;
pub use call::Call;
pub use manifest::{Isolation, Limits, Manifest, check_id};
pub use outcome::{ErrorCode, Failure, Outcome, PARTIAL, SkillError, Status};
pub use schema::Schema;
pub use skill::{Builtin, Skill};

//! Skills that review contracts.

pub mod batch;
mod cache;
pub mod clause_extract;
pub mod clause_locate;
pub mod fields;
pub mod gap_check;
pub mod playbook;
pub mod reading;
mod values;
mod vocabulary;

use skillmesh_sdk::Builtin;

pub fn skills() -> Vec<Builtin> {
    vec![
        Builtin::of::<clause_locate::ClauseLocate>(),
        Builtin::of::<clause_extract::ClauseExtract>(),
        Builtin::of::<gap_check::GapCheck>(),
    ]
}

/// The YAML of this category's workflows.
pub fn workflows() -> Vec<&'static str> {
    vec![include_str!("../workflows/contract-review.yaml")]
}

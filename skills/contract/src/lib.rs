//! Skills that review contracts.

pub mod batch;
mod cache;
pub mod clause_extract;
pub mod clause_locate;
pub mod contract_compare;
pub mod fields;
pub mod gap_check;
mod model;
pub mod playbook;
pub mod reading;
#[cfg(test)]
mod testing;
pub mod training;
mod values;
mod vocabulary;

use skillmesh_sdk::Builtin;

pub fn skills() -> Vec<Builtin> {
    vec![
        Builtin::of::<clause_locate::ClauseLocate>(),
        Builtin::of::<clause_extract::ClauseExtract>(),
        Builtin::of::<gap_check::GapCheck>(),
        Builtin::of::<contract_compare::ContractCompare>(),
    ]
}

/// The YAML of this category's workflows.
pub fn workflows() -> Vec<&'static str> {
    vec![include_str!("../workflows/contract-review.yaml"), include_str!("../workflows/contract-redline.yaml")]
}

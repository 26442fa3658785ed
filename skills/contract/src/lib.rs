//! Skills that review contracts.

use skillmesh_sdk::Builtin;

pub fn skills() -> Vec<Builtin> {
    Vec::new()
}

/// The YAML of this category's workflows.
pub fn workflows() -> Vec<&'static str> {
    Vec::new()
}

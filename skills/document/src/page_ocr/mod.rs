//! Reads the pages that have no usable text layer.

use skillmesh_sdk::Builtin;

pub fn skills() -> Vec<Builtin> {
    Vec::new()
}

//! Skills of general use.

mod echo;

use skillmesh_sdk::Builtin;

pub fn skills() -> Vec<Builtin> {
    vec![Builtin::of::<echo::Echo>()]
}

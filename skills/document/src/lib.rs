//! Skills that read and mark up documents, and the model of a document that they share.

pub mod model;
pub mod names;
pub mod page_ocr;

use skillmesh_sdk::Builtin;

pub fn skills() -> Vec<Builtin> {
    page_ocr::skills()
}

/// The YAML of this category's workflows.
pub fn workflows() -> Vec<&'static str> {
    Vec::new()
}

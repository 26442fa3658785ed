//! Skills that read and mark up documents, and the model of a document that they share.

pub mod characters;
mod failures;
mod file_identify;
pub mod geometry;
pub mod layout;
mod markup;
pub mod model;
pub mod names;
pub mod page_ocr;
mod pages_json;
pub mod pdf;
mod pdf_highlight;
mod pdf_parse;
mod reading;

use skillmesh_sdk::{Builtin, Call};

pub fn skills() -> Vec<Builtin> {
    let mut skills = vec![
        Builtin::of::<file_identify::FileIdentify>(),
        Builtin::of::<pdf_parse::PdfParse>(),
        Builtin::of::<pdf_highlight::PdfHighlight>(),
    ];
    skills.extend(page_ocr::skills());
    skills
}

/// The YAML of this category's workflows.
pub fn workflows() -> Vec<&'static str> {
    vec![include_str!("workflows/document-read.yaml"), include_str!("workflows/document-highlight.yaml")]
}

/// The passwords that the caller gave for encrypted files.
pub fn passwords(call: &Call) -> Vec<&str> {
    let listed = call.context()["passwords"].as_array().into_iter().flatten();
    listed.filter_map(|password| password.as_str()).collect()
}

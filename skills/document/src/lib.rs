//! Skills that read and mark up documents, and the model of a document that they share.

pub mod characters;
mod docx;
mod docx_highlight;
mod docx_parse;
mod draft;
mod failures;
mod file_identify;
pub mod geometry;
mod image_convert;
pub mod layout;
mod mail_unpack;
mod markup;
mod members;
pub mod model;
pub mod names;
mod office_convert;
pub mod page_ocr;
mod pages_json;
pub mod pdf;
mod pdf_highlight;
mod pdf_parse;
mod reading;
mod table_export;
#[cfg(test)]
mod testing;
mod text_parse;
mod zip_unpack;

use skillmesh_sdk::{Builtin, Call};

pub fn skills() -> Vec<Builtin> {
    let mut skills = vec![
        Builtin::of::<file_identify::FileIdentify>(),
        Builtin::of::<pdf_parse::PdfParse>(),
        Builtin::of::<pdf_highlight::PdfHighlight>(),
        Builtin::of::<docx_parse::DocxParse>(),
        Builtin::of::<docx_highlight::DocxHighlight>(),
        Builtin::of::<text_parse::TextParse>(),
        Builtin::of::<image_convert::ImageConvert>(),
        Builtin::of::<office_convert::OfficeConvert>(),
        Builtin::of::<zip_unpack::ZipUnpack>(),
        Builtin::of::<mail_unpack::MailUnpack>(),
        Builtin::of::<table_export::TableExport>(),
    ];
    skills.extend(page_ocr::skills());
    skills
}

/// The YAML of this category's workflows.
pub fn workflows() -> Vec<&'static str> {
    let mut workflows = vec![
        include_str!("workflows/document-read.yaml"),
        include_str!("workflows/document-highlight.yaml"),
        include_str!("workflows/document-tables.yaml"),
    ];
    workflows.extend(page_ocr::workflows());
    workflows
}

/// The passwords that the caller gave for encrypted files.
pub fn passwords(call: &Call) -> Vec<&str> {
    let listed = call.context()["passwords"].as_array().into_iter().flatten();
    listed.filter_map(|password| password.as_str()).collect()
}

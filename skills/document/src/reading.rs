//! The input and output that the readers of all formats share.

use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, Call, Failure};

use crate::model::Document;

#[derive(Deserialize, Serialize)]
pub struct OneFile {
    pub file: Blob,
}

#[derive(Serialize)]
pub struct Reading {
    document: Blob,
    pages: usize,
    unread_pages: Vec<u32>,
    ocr_pages: Vec<u32>,
    pending_changes: u32,
}

impl Reading {
    pub fn store(document: &Document, ocr_pages: Vec<u32>, call: &mut Call) -> Result<Self, Failure> {
        let (pages, unread_pages) = (document.pages.len(), document.unread_pages());
        Ok(Self {
            document: call.write(&document.encode()?)?,
            pages,
            unread_pages,
            ocr_pages,
            pending_changes: document.pending_changes,
        })
    }
}

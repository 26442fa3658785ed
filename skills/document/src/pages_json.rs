//! The pages of a document as `skillmesh parse` prints them.

use serde::Serialize;

use crate::model::{BBox, BlockKind, Document, Source};

#[derive(Serialize)]
struct PageJson<'a> {
    page_number: u32,
    source: Source,
    text_blocks: Vec<BlockJson<'a>>,
    images: Vec<ImageJson<'a>>,
}

#[derive(Serialize)]
struct BlockJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    bbox: Option<[f64; 4]>,
    text: &'a str,
    #[serde(rename = "type")]
    kind: BlockKind,
    /// The parts of `text` that are struck out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    struck: Vec<&'a str>,
}

#[derive(Serialize)]
struct ImageJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    bbox: Option<[f64; 4]>,
    md5_hash: &'a str,
    is_handwritten: Option<bool>,
}

/// In `f64`, since an `f32` that passes through a JSON value gains digits. Adding zero turns -0 into 0.
fn rounded(bbox: Option<BBox>) -> Option<[f64; 4]> {
    bbox.map(|bbox| bbox.map(|edge| (f64::from(edge) * 10.0).round() / 10.0 + 0.0))
}

impl Document {
    pub fn pages_json(&self) -> impl Serialize {
        let pages = self.pages.iter().map(|page| {
            let blocks = page.blocks.iter().map(|block| BlockJson {
                bbox: rounded(block.bbox),
                text: &block.text,
                kind: block.kind,
                struck: block
                    .struck
                    .iter()
                    .filter_map(|range| block.text.get(range.start as usize..range.end as usize))
                    .collect(),
            });
            let images = page.images.iter().map(|image| ImageJson {
                bbox: rounded(image.bbox),
                md5_hash: &image.md5_hash,
                is_handwritten: image.is_handwritten,
            });
            PageJson {
                page_number: page.number,
                source: page.source,
                text_blocks: blocks.collect(),
                images: images.collect(),
            }
        });
        pages.collect::<Vec<_>>()
    }
}

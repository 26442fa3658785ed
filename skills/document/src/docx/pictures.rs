//! The pictures in a Word file, and whether any may be a scanned page.

use std::collections::HashMap;
use std::io::Read;

use md5::{Digest, Md5};

use super::package::{Package, Relationship};
use super::xml::Element;
use crate::model::Image;

/// In square points: a fifth of an A4 page.
const LARGE: f32 = 100_000.0;
const UNITS_PER_POINT: f32 = 12_700.0;
/// No picture is hashed beyond this many bytes.
const LONGEST: u64 = 64 << 20;

fn picture_id(element: Element) -> Option<String> {
    let key = match element.name() {
        "blip" => "embed",
        "imagedata" => "id",
        _ => return None,
    };
    Some(element.attribute(key)?.into_owned())
}

pub fn list(body: Element, relationships: &[Relationship], package: &mut Package) -> Vec<Image> {
    let mut targets: HashMap<&str, &str> = relationships.iter().map(|link| (&*link.id, &*link.target)).collect();
    let image = |id: String| {
        let mut bytes = Vec::new();
        package.archive.by_name(targets.remove(&*id)?).ok()?.take(LONGEST).read_to_end(&mut bytes).ok()?;
        Some(Image { bbox: None, md5_hash: hex::encode(Md5::digest(bytes)), is_handwritten: None })
    };
    body.descendants().filter_map(picture_id).filter_map(image).collect()
}

/// Whether there is a large picture in front of the text, or another document embedded in this one.
pub fn hides_text(body: Element) -> bool {
    body.descendants().any(|element| {
        let size = match element.name() {
            "altChunk" => return true,
            "inline" | "anchor" if element.attribute("behindDoc").as_deref() != Some("1") => drawing_area(element),
            "shape" => shape_area(element),
            _ => None,
        };
        size.is_some_and(|size| size > LARGE) && element.descendants().any(|inner| picture_id(inner).is_some())
    })
}

fn drawing_area(drawing: Element) -> Option<f32> {
    let side = |key: &str| Some(drawing.child("extent")?.attribute(key)?.parse::<f32>().ok()? / UNITS_PER_POINT);
    Some(side("cx")? * side("cy")?)
}

fn shape_area(shape: Element) -> Option<f32> {
    let style = shape.attribute("style")?;
    let side = |key: &str| {
        style.split(';').find_map(|rule| rule.trim().strip_prefix(key)?.strip_suffix("pt")?.parse::<f32>().ok())
    };
    Some(side("width:")? * side("height:")?)
}

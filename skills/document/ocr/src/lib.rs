//! Reads the text in a page image: pixels in, positioned characters with confidences out.

mod blots;
mod circles;
mod decode;
mod find;
mod geometry;
mod handwriting;
mod image;
mod models;
mod net;
mod ocrs_engine;
mod per_mille;
mod ppocr;
mod reading;
mod seals;
mod spacing;
#[cfg(test)]
mod testing;

pub use geometry::{Frame, Point, Strip};
pub use image::Grey;
pub use models::{MODEL_FILES, ModelError, ModelFile};
pub use net::Cpu;
pub use ocrs_engine::Ocrs;
pub use ppocr::PpOcr;
pub use reading::{Character, Reading, TextLine, Verdict};

//! The default engine: PP-OCRv6-small, for Chinese and English.
//!
//! Lines are found from the ink where that works, and by the detector where it does not. Whichever goes first,
//! the other is shown what it left, so that neither can lose a line alone.

mod clean;
mod detect;
mod poor;
mod recognise;
mod second_look;
mod sheet;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use rten_onnx::onnx::ModelProto;

use crate::find::find;
use crate::geometry::Frame;
use crate::image::Grey;
use crate::models::{DETECTOR, ModelError, ModelFile, RECOGNISER};
use crate::net::{Cpu, Network};
use crate::reading::Reading;
use recognise::Recogniser;
use sheet::Sheet;

pub struct PpOcr {
    recogniser: Recogniser,
    detector: Detector,
}

/// Loaded by the first page that needs it.
struct Detector {
    folder: PathBuf,
    cpu: Cpu,
    network: Option<Network>,
}

impl PpOcr {
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        Self::load_for(folder, Cpu::fastest())
    }

    /// With kernels for a chosen instruction set.
    pub fn load_for(folder: &Path, cpu: Cpu) -> Result<Self, ModelError> {
        DETECTOR.read(folder)?;
        let (network, characters) = load_network(&RECOGNISER, folder, cpu)?;
        let detector = Detector { folder: folder.to_owned(), cpu, network: None };
        Ok(Self { recogniser: Recogniser::new(network, &characters), detector })
    }

    pub fn read(&mut self, page: &Grey) -> Result<Reading, ModelError> {
        let tones = page.tones();
        if page.pixels.iter().all(|pixel| pixel.abs_diff(tones.paper) < 4) {
            return Ok(Reading::judge(page, Frame::UPRIGHT, Vec::new(), Vec::new()));
        }
        let found = find(page, tones.threshold());
        let scale = detect::scale_for(page, found.line_height);
        let mut sheet = Sheet {
            page,
            tones,
            scale,
            back_shows: false,
            recogniser: &mut self.recogniser,
            detector: &mut self.detector,
        };
        let (frame, lines) = match clean::read(&mut sheet, &found)? {
            Some(read) => read,
            None => poor::read(&mut sheet, found.frame)?,
        };
        Ok(Reading::judge(page, frame, lines, found.rules))
    }
}

impl Detector {
    fn network(&mut self) -> Result<&Network, ModelError> {
        let network = match self.network.take() {
            Some(network) => network,
            None => load_network(&DETECTOR, &self.folder, self.cpu)?.0,
        };
        Ok(self.network.insert(network))
    }
}

/// The network, and the characters that it knows.
fn load_network(file: &ModelFile, folder: &Path, cpu: Cpu) -> Result<(Network, String), ModelError> {
    let unusable = |cause: String| ModelError::Unusable(folder.join(file.name), cause);
    let model = ModelProto::parse_buf(&file.read(folder)?).map_err(|error| unusable(error.to_string()))?;
    let characters = model.metadata_props.into_iter().find(|entry| entry.key.as_deref() == Some("character"));
    let network = Network::new(model.graph.unwrap_or_default(), cpu).map_err(unusable)?;
    Ok((network, characters.and_then(|entry| entry.value).unwrap_or_default()))
}

//! The engine of the `ocrs` project, with its own model files. Its stock models read only Latin script.

use std::path::{Path, PathBuf};

use ocrs::{ImageSource, OcrEngine, OcrEngineParams};
use rten::Model;
use rten_imageproc::BoundingRect;
use rten_tensor::NdTensor;
use rten_tensor::prelude::*;

use crate::decode::{Guess, decode};
use crate::find::find;
use crate::geometry::{Frame, Strip};
use crate::image::Grey;
use crate::models::ModelError;
use crate::reading::{Reading, TextLine, Verdict};

/// The classes after the blank, for a model that does not list its own.
const STOCK_ALPHABET: &str =
    " 0123456789!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~€ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

type Cause = Box<dyn std::error::Error>;

pub struct Ocrs {
    folder: PathBuf,
    /// Finds the words, joins them into lines and prepares each line's image.
    engine: OcrEngine,
    /// Run here too, as the engine's own results carry no confidence.
    recogniser: Model,
    alphabet: Vec<Option<char>>,
}

impl Ocrs {
    /// `folder` holds `text-detection` and `text-recognition`, each as `.onnx` or `.rten`.
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        let load = |name: &str| {
            let paths = ["onnx", "rten"].map(|extension| folder.join(name).with_extension(extension));
            let path = paths.iter().find(|path| path.exists()).ok_or_else(|| ModelError::Missing(paths[0].clone()))?;
            Model::load_file(path).map_err(|error| ModelError::Unusable(path.clone(), error.to_string()))
        };
        let (detection_model, recognition_model) = (Some(load("text-detection")?), Some(load("text-recognition")?));
        let engine = OcrEngine::new(OcrEngineParams { detection_model, recognition_model, ..Default::default() })
            .map_err(|error| ModelError::Unusable(folder.to_owned(), error.to_string()))?;
        let recogniser = load("text-recognition")?;
        let characters = recogniser.metadata().get("alphabet").unwrap_or(STOCK_ALPHABET).chars();
        let alphabet = [None].into_iter().chain(characters.map(Some)).collect();
        Ok(Self { folder: folder.to_owned(), engine, recogniser, alphabet })
    }

    pub fn read(&self, page: &Grey) -> Result<Reading, ModelError> {
        let tones = page.tones();
        let found = find(page, tones.threshold());
        let read = |turns| {
            let frame = found.frame.turned(turns);
            let lines = self.read_along(page, tones.paper, frame);
            let lines = lines.map_err(|error| ModelError::Unusable(self.folder.clone(), error.to_string()))?;
            Ok(Reading::judge(page, frame, lines, found.rules.clone()))
        };
        let reading = read(0)?;
        if reading.verdict == Verdict::Illegible { read(2) } else { Ok(reading) }
    }

    fn read_along(&self, page: &Grey, paper: u8, frame: Frame) -> Result<Vec<TextLine>, Cause> {
        let sheet = Strip::around(frame, page.corners());
        let (width, height) = (sheet.length() as usize, sheet.height() as usize);
        if width == 0 || height == 0 || width * height > 3 * page.pixels.len() {
            return Ok(Vec::new());
        }
        let upright = page.view(&sheet, width, height, paper);
        let input =
            self.engine.prepare_input(ImageSource::from_bytes(&upright.pixels, (width as u32, height as u32))?)?;
        let mut lines = Vec::new();
        for words in self.engine.find_text_lines(&input, &self.engine.detect_words(&input)?) {
            let corners = words.iter().flat_map(|word| word.bounding_rect().corners());
            let corners = corners.map(|corner| frame.to_image([sheet.left + corner.x, sheet.top + corner.y]));
            let image = self.engine.prepare_recognition_input(&input, &words)?;
            let view = Grey::new(image.size(1), image.iter().map(|value| ((value + 0.5) * 255.0) as u8).collect());
            lines.push(decode(self.guesses(&image)?, &view, &Strip::around(frame, corners), 1.0));
        }
        Ok(lines)
    }

    fn guesses(&self, image: &NdTensor<f32, 2>) -> Result<Vec<Guess>, Cause> {
        let batch = image.reshaped([1, 1, image.size(0), image.size(1)]);
        let log_probabilities: NdTensor<f32, 3> = self.recogniser.run_one(batch.view().into(), None)?.try_into()?;
        if log_probabilities.size(2) != self.alphabet.len() {
            return Err("its classes are not those of its alphabet".into());
        }
        let top_two = |step: &[f32]| {
            let mut top = [(None, f32::MIN); 2];
            for class in self.alphabet.iter().copied().zip(step.iter().copied()) {
                if class.1 > top[1].1 {
                    top = if class.1 > top[0].1 { [class, top[0]] } else { [top[0], class] };
                }
            }
            top.map(|(character, log)| (character, log.exp()))
        };
        Ok(log_probabilities.to_vec().chunks_exact(self.alphabet.len()).map(top_two).collect())
    }
}

/// The stock models cannot be had where the tests run, so PP-OCR's are given their interface.
#[cfg(test)]
mod tests {
    use rten_onnx::onnx::{AttributeProto, AttributeType, Dimension, ModelProto, NodeProto, StringStringEntryProto};

    use super::*;
    use crate::models::{DETECTOR, ModelFile, RECOGNISER};
    use crate::testing::{lettering, models};

    fn node(kind: &str, inputs: &[&str], output: &str, attribute: Option<AttributeProto>) -> NodeProto {
        let (input, output) = (inputs.iter().map(|name| name.to_string()).collect(), vec![output.to_owned()]);
        NodeProto {
            op_type: Some(kind.into()),
            input,
            output,
            attribute: Vec::from_iter(attribute),
            ..Default::default()
        }
    }

    fn attribute(name: &str, kind: AttributeType) -> AttributeProto {
        AttributeProto { name: Some(name.into()), r#type: Some(kind), ..Default::default() }
    }

    /// One channel from -0.5 to 0.5, with the given sides fixed.
    fn wrapped(file: &ModelFile, sides: &[i64]) -> ModelProto {
        let mut model = ModelProto::parse_buf(&file.read(&models()).unwrap()).unwrap();
        let graph = model.graph.as_mut().unwrap();
        graph.value_info.clear();
        graph.output[0].r#type = None;
        let input = &mut graph.input[0];
        let inner = input.name.replace("grey".into()).unwrap();
        let shape = input.r#type.as_mut().unwrap().tensor_type.as_mut().unwrap().shape.as_mut().unwrap();
        for (dimension, size) in shape.dim[1..].iter_mut().zip([1].iter().chain(sides)) {
            *dimension = Dimension { dim_value: Some(*size), dim_param: None };
        }
        let channels = AttributeProto { i: Some(1), ..attribute("axis", AttributeType::INT) };
        let widen =
            [node("Add", &["grey"; 2], "doubled", None), node("Concat", &["doubled"; 3], &inner, Some(channels))];
        graph.node.splice(0..0, widen);
        model
    }

    #[test]
    fn reads_with_models_that_have_the_stock_interface() {
        let mut recogniser = wrapped(&RECOGNISER, &[48]);
        let graph = recogniser.graph.as_mut().unwrap();
        let inner = graph.output[0].name.replace("steps".into()).unwrap();
        let steps_first = AttributeProto { ints: vec![1, 0, 2], ..attribute("perm", AttributeType::INTS) };
        graph
            .node
            .extend([node("Log", &[&inner], "logs", None), node("Transpose", &["logs"], "steps", Some(steps_first))]);
        let alphabet = recogniser.metadata_props[0].value.take().unwrap().replace('\n', "") + " ";
        recogniser.metadata_props =
            vec![StringStringEntryProto { key: Some("alphabet".into()), value: Some(alphabet) }];
        let folder = tempfile::tempdir().unwrap();
        for (name, model) in
            [("text-recognition.onnx", recogniser), ("text-detection.onnx", wrapped(&DETECTOR, &[96, 192]))]
        {
            std::fs::write(folder.path().join(name), model.write_buf().unwrap()).unwrap();
        }

        let engine = Ocrs::load(folder.path()).unwrap();
        let reading = engine.read(&lettering(&["TOTAL 747", "74774"], 2, 192, 96)).unwrap();
        let lines: Vec<_> = reading.lines.iter().map(TextLine::text).collect();
        assert_eq!((reading.verdict, lines), (Verdict::Read, vec!["TOTAL 747".to_owned(), "74774".to_owned()]));
        assert!(reading.lines[1].strip.contains([40.0, 41.0]));
    }
}

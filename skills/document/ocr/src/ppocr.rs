//! The default engine: PP-OCRv6-small, for Chinese and English.
//!
//! Lines are found from the ink where that works. The detector is shown what is left, or the whole of a poor page.

use std::path::{Path, PathBuf};

use rten_onnx::onnx::ModelProto;

use crate::detect::{detect, scale_for};
use crate::find::{Found, find};
use crate::geometry::{Frame, Strip, weighted_median};
use crate::image::Grey;
use crate::models::{DETECTOR, ModelError, ModelFile, RECOGNISER};
use crate::net::{Cpu, Network};
use crate::reading::{Reading, TextLine, mean_confidence};
use crate::recognise::{FILLED, FULL_HEIGHT, QUICK_HEIGHT, Recogniser};
use crate::second_look::revise;

/// In pixels. Smaller print has too few of them for its ink to be trusted.
const MIN_LINE_HEIGHT: f32 = 13.0;
/// The columns that a Latin character needs. Wider type, such as a typewriter's, is narrowed to that for speed.
const LATIN_PITCH: f32 = 14.5;
/// The mean confidence at which a line that was found from its ink is kept.
const SURE_LINE: f32 = 0.93;
/// The share of the inked area beyond which the detector is given the whole page.
const MAX_UNEXPLAINED: f32 = 0.5;

pub struct PpOcr {
    folder: PathBuf,
    cpu: Cpu,
    recogniser: Recogniser,
    /// Loaded by the first page that needs it.
    detector: Option<Network>,
}

/// A page and its paper's grey.
#[derive(Clone, Copy)]
struct Sheet<'a> {
    page: &'a Grey,
    paper: u8,
}

impl PpOcr {
    pub fn load(folder: &Path) -> Result<Self, ModelError> {
        Self::load_for(folder, Cpu::fastest())
    }

    /// With kernels for a chosen instruction set.
    pub fn load_for(folder: &Path, cpu: Cpu) -> Result<Self, ModelError> {
        DETECTOR.read(folder)?;
        let (network, characters) = load_network(&RECOGNISER, folder, cpu)?;
        Ok(Self { folder: folder.to_owned(), cpu, recogniser: Recogniser::new(network, &characters), detector: None })
    }

    pub fn read(&mut self, page: &Grey) -> Result<Reading, ModelError> {
        let tones = page.tones();
        let sheet = Sheet { page, paper: tones.paper };
        if page.pixels.iter().all(|pixel| pixel.abs_diff(tones.paper) < 4) {
            return Ok(Reading::judge(page, Frame::UPRIGHT, Vec::new(), Vec::new()));
        }
        let found = find(page, tones);
        let scale = scale_for(page, found.line_height);
        let (frame, lines) = match self.read_found(sheet, &found, scale)? {
            Some(read) => read,
            None => self.read_detected(sheet, found.frame, scale)?,
        };
        Ok(Reading::judge(page, frame, lines, found.rules))
    }

    /// `None` if the ink does not explain the page.
    fn read_found(
        &mut self,
        sheet: Sheet,
        found: &Found,
        scale: f32,
    ) -> Result<Option<(Frame, Vec<TextLine>)>, ModelError> {
        let area = |strip: &Strip| strip.length() * strip.height();
        let allowance = MAX_UNEXPLAINED * found.lines.iter().chain(&found.leftovers).map(area).sum::<f32>();
        let mut unexplained: f32 = found.leftovers.iter().map(area).sum();
        if found.line_height < MIN_LINE_HEIGHT || unexplained >= allowance {
            return Ok(None);
        }
        let framed: Vec<_> = found.lines.iter().map(|ink| with_margins(ink, found.line_height)).collect();
        let (turns, confidence) = self.way_up(sheet, &framed, QUICK_HEIGHT);
        if confidence < SURE_LINE {
            return Ok(None);
        }
        let (mut lines, mut doubted, mut rest) = (Vec::new(), Vec::new(), found.leftovers.clone());
        let mut pitch = None;
        for ink in &found.lines {
            let line = self.read_ink(sheet, &with_margins(&ink.turned(turns), found.line_height), &mut pitch);
            // The detector does no better on a bullet or a lone digit.
            let is_small = ink.length() < 0.7 * found.line_height;
            if (line.confidence() >= SURE_LINE && covers(&line, ink)) || (is_small && line.confidence() > 0.7) {
                lines.push(line);
            } else if !is_small {
                unexplained += area(ink);
                rest.push(ink.clone());
                doubted.push(line);
            }
            if unexplained > allowance {
                return Ok(None);
            }
        }
        let frame = found.frame.turned(turns);
        if !rest.is_empty() {
            let area =
                Strip::around(frame, rest.iter().flat_map(Strip::corners)).grown(found.line_height, found.line_height);
            let remaining = only(sheet, &rest);
            let strips = detect(self.detector()?, &remaining, sheet.paper, &area, scale);
            let overlap = |a: &Strip, b: &Strip| a.contains(b.centre()) || b.contains(a.centre());
            // What the detector does not take for text is kept only if it reads well after all.
            doubted.retain(|line| line.confidence() > 0.8 && !strips.iter().any(|strip| overlap(strip, &line.strip)));
            lines.extend(doubted);
            lines.extend(strips.into_iter().map(|strip| self.read_strip(sheet, strip, frame)));
        }
        Ok(Some((frame, lines)))
    }

    /// `pitch` is that of the latest long line, if that was in Latin script.
    fn read_ink(&mut self, Sheet { page, paper }: Sheet, strip: &Strip, pitch: &mut Option<f32>) -> TextLine {
        let needed = LATIN_PITCH / QUICK_HEIGHT as f32 * strip.height();
        let share = pitch.map_or(1.0, |pitch| (needed / pitch).clamp(0.6, 1.0));
        let mut quick = self.recogniser.read_narrowed(page, paper, strip, QUICK_HEIGHT, share);
        // Narrowing ruins Chinese, hides the shape of ‰, and runs together the letters of a narrower type.
        let suits = |line: &TextLine| {
            latin_pitch(line).is_some_and(|own| own * share > 0.85 * needed) && !line.text().contains('%')
        };
        if share < 1.0 && !suits(&quick) {
            quick = self.recogniser.read(page, paper, strip, QUICK_HEIGHT);
        }
        if quick.characters.len() > 20 {
            *pitch = latin_pitch(&quick);
        }
        revise(quick, |part| {
            let part = part.grown(0.0, (1.0 / FILLED - 1.0) / 2.0 * part.height());
            self.recogniser.read(page, paper, &part, FULL_HEIGHT)
        })
    }

    fn read_detected(
        &mut self,
        sheet: Sheet,
        mut frame: Frame,
        scale: f32,
    ) -> Result<(Frame, Vec<TextLine>), ModelError> {
        let whole = |frame| Strip::around(frame, sheet.page.corners());
        let mut strips = detect(self.detector()?, sheet.page, sheet.paper, &whole(frame), scale);
        let slopes = strips.iter().map(|strip| (slope(strip, frame), strip.length() - strip.height()));
        let slope = weighted_median(slopes.filter(|(_, weight)| *weight > 0.0).collect()).unwrap_or(0.0);
        frame = Frame::at(frame.degrees() + slope);
        if slope.abs() > 10.0 {
            strips = detect(self.detector()?, sheet.page, sheet.paper, &whole(frame), scale);
        }
        let (turns, _) = self.way_up(sheet, &strips, FULL_HEIGHT);
        let frame = frame.turned(turns);
        Ok((frame, strips.iter().map(|strip| self.read_strip(sheet, strip.turned(turns), frame)).collect()))
    }

    /// A line that runs up or down the page may run either way, or be one tall character.
    fn read_strip(&mut self, Sheet { page, paper }: Sheet, strip: Strip, frame: Frame) -> TextLine {
        let mut candidates = vec![strip.clone()];
        if slope(&strip, frame).abs() > 45.0 {
            candidates.push(strip.turned(2));
            candidates
                .extend(Some(Strip::around(frame, strip.corners())).filter(|_| strip.length() < 3.0 * strip.height()));
        }
        let lines = candidates.into_iter().map(|strip| self.recogniser.read(page, paper, &strip, FULL_HEIGHT));
        lines
            .max_by(|a, b| a.confidence().total_cmp(&b.confidence()))
            .unwrap_or(TextLine { strip, characters: Vec::new() })
    }

    /// The quarter turns, 0 or 2, after which pieces of the longest lines read best, and the confidence in them.
    fn way_up(&mut self, Sheet { page, paper }: Sheet, strips: &[Strip], height: usize) -> (u8, f32) {
        let mut longest: Vec<_> = strips.iter().collect();
        longest.sort_by(|a, b| (b.length() / b.height()).total_cmp(&(a.length() / a.height())));
        let mut tried = [Vec::new(), Vec::new()];
        let mut scores = [0.0; 2];
        for strip in longest.iter().step_by(longest.len() / 12 + 1).take(6) {
            let piece = strip.part(strip.left, strip.right.min(strip.left + 8.0 * strip.height()));
            for (way, turns) in [0, 2].into_iter().enumerate() {
                let line = self.recogniser.read(page, paper, &piece.turned(turns), height);
                let sure = line.characters.iter().filter(|own| own.value.is_alphanumeric());
                scores[way] += sure.map(|character| character.confidence.powi(4)).sum::<f32>();
                tried[way].push(line);
            }
            if (scores[0] - scores[1]).abs() > 8.0 && tried[0].len() > 1 {
                break;
            }
        }
        let way = usize::from(scores[1] > 1.1 * scores[0] + 0.5);
        (2 * way as u8, mean_confidence(&tried[way]))
    }

    fn detector(&mut self) -> Result<&Network, ModelError> {
        let network = match self.detector.take() {
            Some(network) => network,
            None => load_network(&DETECTOR, &self.folder, self.cpu)?.0,
        };
        Ok(self.detector.insert(network))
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

/// The mean width of its characters, unless some are not Latin.
fn latin_pitch(line: &TextLine) -> Option<f32> {
    let is_latin = line.characters.iter().all(|character| character.value < '‰');
    is_latin.then(|| line.strip.length() / line.characters.len().max(1) as f32)
}

/// Degrees from the frame to the strip, from -45 to 315.
fn slope(strip: &Strip, frame: Frame) -> f32 {
    (strip.frame.degrees() - frame.degrees() + 45.0).rem_euclid(360.0) - 45.0
}

/// A line of capitals or digits has less ink above and below than others, and is not enlarged for that.
fn with_margins(ink: &Strip, line_height: f32) -> Strip {
    let height = 1.1 * ink.height().max(line_height.min(1.25 * ink.height()));
    ink.grown(0.3 * height, (height - ink.height()) / 2.0)
}

/// Whether the characters reach from end to end of the ink, and so no word was passed over.
fn covers(line: &TextLine, ink: &Strip) -> bool {
    let printed = line.characters.iter().filter(|character| character.value != ' ');
    let edges: Vec<_> = [line.strip.left]
        .into_iter()
        .chain(printed.flat_map(|own| [own.left, own.right]))
        .chain([line.strip.right])
        .collect();
    edges.chunks_exact(2).all(|gap| gap[1] - gap[0] < 2.5 * ink.height())
}

/// The page with nothing on it but these parts.
fn only(Sheet { page, paper }: Sheet, parts: &[Strip]) -> Grey {
    let mut result = Grey::filled(page.width, page.height, paper);
    for part in parts.iter().map(|part| part.grown(3.0, 2.0)) {
        let bounds = Strip::around(Frame::UPRIGHT, part.corners());
        for y in bounds.top as usize..page.height.min(bounds.bottom as usize + 1) {
            for x in bounds.left as usize..page.width.min(bounds.right as usize + 1) {
                if part.contains([x as f32 + 0.5, y as f32 + 0.5]) {
                    result.row_mut(y)[x] = page.row(y)[x];
                }
            }
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reading::Verdict;
    use crate::testing::{lettering, models};

    #[test]
    fn clean_print_needs_no_detector_and_white_on_black_is_not_passed_over() {
        let mut engine = PpOcr::load(&models()).unwrap();
        let mut page = lettering(
            &["", "PLEASE SEAL TOTAL 747", "", "SALE TO ESTATE POST", "", "LATE STEEL PALLETS"],
            3,
            900,
            1200,
        );
        let read = |engine: &mut PpOcr, page: &Grey| {
            let mut lines: Vec<_> = engine.read(page).unwrap().lines.iter().map(TextLine::text).collect();
            lines.sort();
            lines
        };
        let expected = ["LATE STEEL PALLETS", "PLEASE SEAL TOTAL 747", "SALE TO ESTATE POST"];
        assert_eq!(read(&mut engine, &page), expected);
        assert!(engine.detector.is_none());
        (122..170).for_each(|y| page.row_mut(y)[..400].iter_mut().for_each(|pixel| *pixel = 255 - *pixel));
        assert_eq!(read(&mut engine, &page), expected);
    }

    #[test]
    fn noise_and_odd_shapes_are_never_read() {
        let mut engine = PpOcr::load(&models()).unwrap();
        for (width, height) in [(0, 0), (1, 1), (3, 2), (4000, 1), (2, 3000), (5000, 24), (300, 300)] {
            let noise =
                (0..width * height).map(|index: usize| ((index * index).wrapping_mul(2_654_435_761) >> 13) as u8);
            let reading = engine.read(&Grey::new(width, noise.collect())).unwrap();
            assert_ne!(reading.verdict, Verdict::Read, "{width} × {height}");
        }
        assert_eq!(engine.read(&Grey::filled(300, 400, 0)).unwrap().verdict, Verdict::Illegible);
        assert_eq!(engine.read(&Grey::filled(300, 400, 250)).unwrap().verdict, Verdict::Blank);
    }
}

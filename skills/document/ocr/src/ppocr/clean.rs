//! Reads a page whose ink shows where its lines are. Most office scans are such, and never need the detector.

use super::recognise::{FILLED, FULL_HEIGHT, QUICK_HEIGHT};
use super::second_look::revise;
use super::sheet::{SURE_LINE, Sheet, overlaps, with_margins};
use crate::find::{Found, faint_marks};
use crate::geometry::{Frame, Strip};
use crate::models::ModelError;
use crate::reading::TextLine;

/// In pixels. Smaller print has too few of them for its ink to be trusted.
const MIN_LINE_HEIGHT: f32 = 13.0;
/// The columns that a Latin character needs. Wider type, such as a typewriter's, is narrowed to that for speed.
const LATIN_PITCH: f32 = 14.5;
/// The mean confidence in a line that was narrowed, or that sets the pitch. Lost letters make the type seem wider.
const CRISP: f32 = 0.98;
/// In usual line heights: taller ink may be a heading, or a line with something stuck to it.
const LOOSE: f32 = 1.25;
/// The share of the inked area beyond which the page counts as poor.
const MAX_UNEXPLAINED: f32 = 0.5;

/// `None` if the ink does not explain the page.
pub fn read(sheet: &mut Sheet, found: &Found) -> Result<Option<(Frame, Vec<TextLine>)>, ModelError> {
    let area = |strip: &Strip| strip.length() * strip.height();
    let allowance = MAX_UNEXPLAINED * found.lines.iter().chain(&found.leftovers).map(area).sum::<f32>();
    let mut unexplained: f32 = found.leftovers.iter().map(area).sum();
    if found.line_height < MIN_LINE_HEIGHT || unexplained >= allowance {
        return Ok(None);
    }
    let strips: Vec<_> = found.lines.iter().map(|ink| with_margins(ink, found.line_height)).collect();
    let (turns, confidence) = sheet.way_up(&strips, QUICK_HEIGHT);
    if confidence < SURE_LINE {
        return Ok(None);
    }
    let (mut lines, mut doubted, mut pitch) = (Vec::new(), Vec::new(), None);
    for ink in sheet.on_this_side(found.lines.iter().map(|ink| ink.turned(turns)).collect()) {
        let strip = with_margins(&ink, found.line_height);
        // Type that does not fill its strip is too small at the quick height, and loses letters.
        let line = match ink.height() > LOOSE * found.line_height {
            true => sheet.read(&strip.grown(0.0, 0.1 * strip.height()), FULL_HEIGHT),
            false => read_line(sheet, &strip, &mut pitch),
        };
        // The detector does no better on a bullet or a lone digit.
        let is_small = ink.length() < 0.7 * found.line_height;
        if (line.confidence() >= SURE_LINE && is_complete(&line)) || (is_small && line.confidence() > 0.7) {
            lines.push(line);
        } else if !is_small {
            unexplained += area(&ink);
            doubted.push(line);
        }
        if unexplained > allowance {
            return Ok(None);
        }
    }

    let frame = found.frame.turned(turns);
    let mut rest = faint_marks(sheet.page, sheet.tones);
    rest.extend(found.leftovers.iter().chain(doubted.iter().map(|line| &line.strip)).flat_map(Strip::corners));
    if !rest.is_empty() {
        let area = Strip::around(frame, rest).grown(2.0 * found.line_height, found.line_height);
        let mut strips = sheet.detect(&sheet.without(&lines), &area)?;
        strips.retain(|strip| !lines.iter().any(|line| overlaps(strip, line)));
        let strips = sheet.on_this_side(strips);
        // What the detector does not take for text is kept only if it reads well after all.
        doubted.retain(|line| line.confidence() > 0.8 && !strips.iter().any(|strip| overlaps(strip, line)));
        lines.extend(doubted);
        lines.extend(strips.iter().map(|strip| sheet.read_detected(strip, frame)));
    }
    Ok(Some((frame, lines)))
}

/// `pitch` is that of the latest long line, if that was in Latin script.
fn read_line(sheet: &mut Sheet, strip: &Strip, pitch: &mut Option<f32>) -> TextLine {
    let needed = LATIN_PITCH / QUICK_HEIGHT as f32 * strip.height();
    let share = pitch.map_or(1.0, |pitch| (needed / pitch).clamp(0.6, 1.0));
    sheet.recogniser.expect_english(pitch.is_some());
    let mut quick = sheet.read_narrowed(strip, QUICK_HEIGHT, share);
    sheet.recogniser.expect_english(false);
    // Narrowing ruins Chinese, hides the shape of ‰, and runs together the letters of a narrower type.
    let is_wide_enough = latin_pitch(&quick).is_some_and(|own| own * share > 0.85 * needed);
    if share < 1.0 && (!is_wide_enough || quick.text().contains('%')) {
        quick = sheet.read(strip, QUICK_HEIGHT);
    }
    if quick.characters.len() > 20 {
        *pitch = latin_pitch(&quick);
    }
    revise(quick, |part| sheet.read(&part.grown(0.0, (1.0 / FILLED - 1.0) / 2.0 * part.height()), FULL_HEIGHT))
}

/// The mean width of its characters, unless some are not Latin or were hard to read.
fn latin_pitch(line: &TextLine) -> Option<f32> {
    let is_latin = line.characters.iter().all(|character| character.value < '‰');
    (is_latin && line.confidence() >= CRISP).then(|| line.strip.length() / line.characters.len().max(1) as f32)
}

/// Whether the characters reach from end to end, and so no word was passed over.
fn is_complete(line: &TextLine) -> bool {
    let printed = line.characters.iter().filter(|character| character.value != ' ');
    let inner = printed.flat_map(|character| [character.left, character.right]);
    let edges: Vec<_> = [line.strip.left].into_iter().chain(inner).chain([line.strip.right]).collect();
    edges.chunks_exact(2).all(|gap| gap[1] - gap[0] < 2.2 * line.strip.height())
}

//! Reads a form, a photograph or a coarse scan: any page whose lines only the detector can find.

use super::recognise::{FULL_HEIGHT, QUICK_HEIGHT};
use super::sheet::{SURE_LINE, Sheet, overlaps, slope, with_margins};
use crate::find::find_along;
use crate::geometry::{Frame, Strip, weighted_median};
use crate::models::ModelError;
use crate::reading::TextLine;

/// `guess` is the way that the lines seem to lie.
pub fn read(sheet: &mut Sheet, guess: Frame) -> Result<(Frame, Vec<TextLine>), ModelError> {
    let page = sheet.page;
    let mut strips = sheet.detect(page, &Strip::around(guess, page.corners()))?;
    let slopes = strips.iter().map(|strip| (slope(strip, guess), strip.length() - strip.height()));
    let slope = weighted_median(slopes.filter(|(_, weight)| *weight > 0.0).collect()).unwrap_or(0.0);
    let frame = Frame::at(guess.degrees() + slope);
    if slope.abs() > 10.0 {
        strips = sheet.detect(page, &Strip::around(frame, page.corners()))?;
    }
    let (turns, _) = sheet.way_up(&strips, FULL_HEIGHT);
    let frame = frame.turned(turns);
    let strips = sheet.on_this_side(strips.iter().map(|strip| strip.turned(turns)).collect());
    let mut lines = strips.iter().map(|strip| sheet.read_detected(strip, frame)).collect();
    add_missed(sheet, frame, &mut lines);
    Ok((frame, lines))
}

/// The detector passes over a line now and then, under a watermark or alone in a cell. Its ink is still there.
fn add_missed(sheet: &mut Sheet, frame: Frame, lines: &mut Vec<TextLine>) {
    let heights = lines.iter().map(|line| (line.strip.height(), line.characters.len() as f32));
    let Some(height) = weighted_median(heights.collect()) else { return };
    // A watermark across the page is no part of its text.
    let is_watermark =
        |strip: &Strip| strip.height() > 2.5 * height && (15.0..75.0).contains(&slope(strip, frame).rem_euclid(90.0));
    lines.retain(|line| !is_watermark(&line.strip));
    let mut unread: Vec<_> = lines.extract_if(.., |line| !line.is_read()).collect();
    let dark = sheet.tones.ink.midpoint(sheet.tones.paper);
    for ink in find_along(&sheet.without(lines), dark, frame).lines {
        let strip = with_margins(&ink, ink.height());
        let is_like_text = (0.45..1.3).contains(&(ink.height() / height));
        if is_like_text && !lines.iter().any(|line| overlaps(&strip, line)) {
            let line = sheet.read(&strip, QUICK_HEIGHT);
            let significant = line.characters.iter().filter(|character| character.value.is_alphanumeric()).count();
            if significant > 1 && line.confidence() >= SURE_LINE {
                unread.retain(|other| !overlaps(&other.strip, &line));
                lines.push(line);
            }
        }
    }
    lines.extend(unread);
}

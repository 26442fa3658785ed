//! Finds lines with the PP-OCR detector, which copes with forms, noise and photographs.

use ocrs::{ImageSource, OcrEngine, OcrEngineParams};
use rten_imageproc::{PointF, RotatedRect, Vec2};

use crate::blots::{Blot, blots, runs};
use crate::geometry::{Frame, Point, Strip};
use crate::image::Grey;
use crate::net::{Memory, Network};

/// The detector marks the core of each line. Its makers' settings say what counts as core, and how far to grow it.
const CORE: f32 = 0.3;
const MIN_MEAN: f32 = 0.5;
const GROWTH: f32 = 1.6;
/// The pixels that a page is shown with: usually, and at most when its print is small.
const PIXELS: [f32; 2] = [750_000.0, 1_100_000.0];
/// The height in pixels at which the detector still tells lines apart.
const MIN_LINE_HEIGHT: f32 = 10.0;

/// The factor by which to scale a page for the detector. `line_height` is 0 if it is not known.
pub fn scale_for(page: &Grey, line_height: f32) -> f32 {
    let [usual, most] = PIXELS.map(|pixels| (pixels / page.pixels.len() as f32).sqrt());
    let wanted = if line_height > 0.0 { (MIN_LINE_HEIGHT / line_height).clamp(usual, most) } else { usual };
    wanted.min(2.0)
}

/// The lines within `area`, with the margins that the recogniser was trained on. Upright ones run along its frame.
pub fn detect(detector: &Network, page: &Grey, paper: u8, area: &Strip, scale: f32) -> Vec<Strip> {
    let scale = scale.min((PIXELS[1] / (area.length() * area.height())).sqrt());
    let [width, height] = [area.length(), area.height()].map(|side| ((side * scale) as usize + 1).next_multiple_of(32));
    let area =
        Strip { right: area.left + width as f32 / scale, bottom: area.top + height as f32 / scale, ..area.clone() };
    // Its memory is large, and most pages never need it, so it is not kept.
    let likelihoods = detector.run(&page.view(&area, width, height, paper), &mut Memory::default());
    let cores = Grey::new(width, likelihoods.iter().map(|likelihood| u8::from(*likelihood > CORE)).collect());
    let is_text = |blot: &&Blot| {
        let sum: f32 = blot.pixels().map(|[x, y]| likelihoods[y as usize * width + x as usize]).sum();
        blot.width().min(blot.height()) >= 3 && sum / blot.area as f32 >= MIN_MEAN
    };
    let in_page = |[x, y]: Point| area.frame.to_image([area.left + x / scale, area.top + y / scale]);
    let blots = blots(&runs(&cores, |core| core > 0));
    let line = |parts: &Vec<&Blot>| {
        let core: Vec<_> = parts.iter().flat_map(|blot| blot.pixels()).map(in_page).collect();
        grow(&core, area.frame, 1.0 / scale)
    };
    join_fragments(blots.iter().filter(is_text).collect()).iter().map(line).collect()
}

/// Joins the cores of one line that are so close that their margins would hold the same characters twice.
/// The line layout of `ocrs`, which needs no model, says which cores are neighbours.
fn join_fragments(cores: Vec<&Blot>) -> Vec<Vec<&Blot>> {
    let word = |core: &Blot| {
        let [x, y] = core.centre();
        RotatedRect::new(
            PointF::from_yx(y, x),
            Vec2::from_yx(-1.0, 0.0),
            core.width() as f32,
            core.height() as f32 + 4.0,
        )
    };
    let words: Vec<_> = cores.iter().map(|core| word(core)).collect();
    let lines = OcrEngine::new(OcrEngineParams::default()).ok().and_then(|layout| {
        let unused = layout.prepare_input(ImageSource::from_bytes(&[0], (1, 1)).ok()?).ok()?;
        Some(layout.find_text_lines(&unused, &words))
    });
    let mut left_over: Vec<_> = cores.into_iter().map(Some).collect();
    let mut joined: Vec<Vec<&Blot>> = Vec::new();
    for line in lines.unwrap_or_default() {
        let is_core =
            |core: &Option<&Blot>, own: &RotatedRect| core.is_some_and(|core| word(core).center() == own.center());
        let members = line.iter().filter_map(|own| left_over.iter_mut().find(|core| is_core(core, own))?.take());
        joined.extend(members.collect::<Vec<_>>().chunk_by(|a, b| are_close(a, b)).map(<[_]>::to_vec));
    }
    joined.extend(left_over.into_iter().flatten().map(|core| vec![core]));
    joined
}

fn are_close(left: &Blot, right: &Blot) -> bool {
    let (low, high) = (left.height().min(right.height()), left.height().max(right.height()));
    let shared = left.bottom.min(right.bottom).saturating_sub(left.top.max(right.top));
    let thickness = (left.area / left.width()).min(right.area / right.width());
    right.left < left.right + thickness && 2 * high < 3 * low && 4 * shared > 3 * low
}

/// `core` holds the centres of square pixels of this size.
fn grow(core: &[Point], page: Frame, pixel: f32) -> Strip {
    let frame = direction(core, page);
    let mut strip = Strip::around(frame, core.iter().copied()).grown(0.0, 0.25 * pixel);
    let thickness = core.len() as f32 * pixel * pixel / (strip.length() + pixel);
    let middle = (strip.top + strip.bottom) / 2.0;
    // A long line may bend, so its height is taken from its thickness and its middle is followed.
    let is_long = strip.length() > 14.0 * thickness;
    if is_long {
        (strip.top, strip.bottom) = (middle - 0.55 * thickness, middle + 0.55 * thickness);
    }
    let margin = GROWTH * strip.length() * strip.height() / (2.0 * (strip.length() + strip.height()));
    strip = strip.grown(margin, margin);
    if is_long {
        let spans = (strip.length() / (6.0 * thickness)).ceil();
        let mut knots = vec![(0.0, 0.0_f32); spans as usize + 1];
        for [x, y] in core.iter().map(|point| frame.locate(*point)) {
            let knot = &mut knots[((x - strip.left) / strip.length() * spans).round() as usize];
            *knot = (knot.0 + y - middle, knot.1 + 1.0);
        }
        strip.bend = knots.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect();
    }
    strip
}

/// The long axis of a patch, from -45° to 135° against the page's. One that has no clear axis follows the page.
fn direction(core: &[Point], page: Frame) -> Frame {
    let count = core.len() as f32;
    let mean = core.iter().fold([0.0; 2], |sum, point| [sum[0] + point[0] / count, sum[1] + point[1] / count]);
    let (mut xx, mut xy, mut yy) = (0.0, 0.0, 0.0);
    for [x, y] in core.iter().map(|point| page.locate([point[0] - mean[0], point[1] - mean[1]])) {
        (xx, xy, yy) = (xx + x * x, xy + x * y, yy + y * y);
    }
    let elongation = f32::hypot(xx - yy, 2.0 * xy) / (xx + yy);
    let degrees = f32::atan2(2.0 * xy, xx - yy).to_degrees() / 2.0;
    match degrees {
        _ if elongation < 0.8 => page,
        ..-45.0 => Frame::at(page.degrees() + degrees + 180.0),
        _ => Frame::at(page.degrees() + degrees),
    }
}

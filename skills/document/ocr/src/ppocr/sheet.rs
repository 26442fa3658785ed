//! One page and the networks: the steps that both ways of reading it are made of.

use super::Detector;
use super::detect::detect;
use super::recognise::{FULL_HEIGHT, QUICK_HEIGHT, Recogniser};
use crate::geometry::{Frame, Strip};
use crate::image::{Grey, Tones};
use crate::models::ModelError;
use crate::reading::{TextLine, mean_confidence};

/// The mean confidence at which a line needs no second opinion.
pub const SURE_LINE: f32 = 0.93;
/// In heights: as much of a line as it takes to tell which way it reads.
const SAMPLE: f32 = 8.0;

pub struct Sheet<'a> {
    pub page: &'a Grey,
    pub tones: Tones,
    /// At which the detector is shown the page.
    pub scale: f32,
    /// Whether print on the back of the sheet has been seen.
    pub back_shows: bool,
    pub recogniser: &'a mut Recogniser,
    pub detector: &'a mut Detector,
}

impl Sheet<'_> {
    pub fn read(&mut self, strip: &Strip, height: usize) -> TextLine {
        self.read_narrowed(strip, height, 1.0)
    }

    /// Shows the recogniser the line at `share` of its width.
    pub fn read_narrowed(&mut self, strip: &Strip, height: usize, share: f32) -> TextLine {
        self.recogniser.read(&self.view(strip, height, share), strip)
    }

    fn view(&self, strip: &Strip, height: usize, share: f32) -> Grey {
        let width = Recogniser::width_for(share * strip.length() / strip.height(), height);
        self.page.view(strip, width, height, self.tones.paper)
    }

    /// `image` is the page, or what is left of it.
    pub fn detect(&mut self, image: &Grey, area: &Strip) -> Result<Vec<Strip>, ModelError> {
        Ok(detect(self.detector.network()?, image, self.tones.paper, area, self.scale))
    }

    /// A line that runs up or down the page may run either way, or be one tall character.
    pub fn read_detected(&mut self, strip: &Strip, frame: Frame) -> TextLine {
        let mut best = self.read(strip, FULL_HEIGHT);
        if slope(strip, frame).abs() > 45.0 {
            let upright = (strip.length() < 3.0 * strip.height()).then(|| Strip::around(frame, strip.corners()));
            for other in [strip.turned(2)].into_iter().chain(upright) {
                best = std::cmp::max_by(self.read(&other, FULL_HEIGHT), best, |a, b| {
                    a.confidence().total_cmp(&b.confidence())
                });
            }
        }
        best
    }

    /// The quarter turns, 0 or 2, after which pieces of the longer lines read best, and the confidence in them.
    pub fn way_up(&mut self, strips: &[Strip], height: usize) -> (u8, f32) {
        let mut longest: Vec<_> = strips.iter().collect();
        longest.sort_by(|a, b| (b.length() / b.height()).total_cmp(&(a.length() / a.height())));
        let mut tried = [Vec::new(), Vec::new()];
        let score = |lines: &[TextLine]| lines.iter().map(sure_characters).sum::<f32>();
        for strip in longest.iter().step_by(longest.len() / 12 + 1).take(6) {
            for (lines, turns) in tried.iter_mut().zip([0, 2]) {
                lines.push(self.read(&sample(strip).turned(turns), height));
            }
            if (score(&tried[0]) - score(&tried[1])).abs() > 8.0 && tried[0].len() > 1 {
                break;
            }
        }
        let way = usize::from(score(&tried[1]) > 1.1 * score(&tried[0]) + 0.5);
        (2 * way as u8, mean_confidence(&tried[way]))
    }

    /// Leaves out the lines that are on the other side of the sheet: they are faint, and read better in a mirror.
    pub fn on_this_side(&mut self, mut strips: Vec<Strip>) -> Vec<Strip> {
        let gains: Vec<_> = strips.iter().map(|strip| self.gain_in_mirror(strip)).collect();
        // Many characters read the same both ways. They go too, once it is plain that the back shows.
        self.back_shows |= gains.iter().flatten().any(|gain| *gain > 2.0);
        let limit = if self.back_shows { -2.0 } else { 2.0 };
        let mut gains = gains.into_iter();
        strips.retain(|_| gains.next().flatten().is_none_or(|gain| gain <= limit));
        strips
    }

    /// How many more characters are read in a mirror. `None` unless the line is faint.
    fn gain_in_mirror(&mut self, strip: &Strip) -> Option<f32> {
        let piece = sample(strip);
        let mut view = self.view(&piece, QUICK_HEIGHT, 1.0);
        let dark = self.tones.paper - (self.tones.paper - self.tones.ink) / 5 * 2;
        let middle = &view.pixels[view.width * QUICK_HEIGHT / 3..view.width * QUICK_HEIGHT * 2 / 3];
        let dark_pixels = middle.iter().filter(|pixel| **pixel < dark).count();
        if dark_pixels * 25 > middle.len() {
            return None;
        }
        let direct = sure_characters(&self.recogniser.read(&view, &piece));
        (0..view.height).for_each(|y| view.row_mut(y).reverse());
        let gain = sure_characters(&self.recogniser.read(&view, &piece)) - direct;
        // A little dark ink may be a neighbour's, or the line's own.
        (dark_pixels == 0 || gain > 1.0).then_some(gain)
    }

    /// The page with these lines rubbed out.
    pub fn without(&self, lines: &[TextLine]) -> Grey {
        let mut rest = self.page.clone();
        for strip in lines.iter().map(|line| &line.strip) {
            // Steps of under a pixel leave no holes at any angle.
            let steps =
                |from: f32, to: f32| (0..((to - from) / 0.7) as usize + 1).map(move |step| from + 0.7 * step as f32);
            for x in steps(strip.left, strip.right) {
                let offset = strip.bend_at(x);
                for [x, y] in steps(strip.top + offset, strip.bottom + offset).map(|y| strip.frame.to_image([x, y])) {
                    if (x as usize) < rest.width && (y as usize) < rest.height {
                        rest.pixels[y as usize * rest.width + x as usize] = self.tones.paper;
                    }
                }
            }
        }
        rest
    }
}

fn sample(strip: &Strip) -> Strip {
    strip.part(strip.left, strip.right.min(strip.left + SAMPLE * strip.height()))
}

/// Roughly, how many letters and digits were read without hesitation.
fn sure_characters(line: &TextLine) -> f32 {
    let significant = line.characters.iter().filter(|character| character.value.is_alphanumeric());
    significant.map(|character| character.confidence.powi(4)).sum()
}

/// Degrees from the frame to the strip, from -45 to 315.
pub fn slope(strip: &Strip, frame: Frame) -> f32 {
    (strip.frame.degrees() - frame.degrees() + 45.0).rem_euclid(360.0) - 45.0
}

/// A line of capitals or digits has less ink above and below than others, and is not enlarged for that.
pub fn with_margins(ink: &Strip, line_height: f32) -> Strip {
    let height = 1.1 * ink.height().max(line_height.min(1.25 * ink.height()));
    ink.grown(0.3 * height, (height - ink.height()) / 2.0)
}

/// Whether reading `strip` would give some of `line` again.
pub fn overlaps(strip: &Strip, line: &TextLine) -> bool {
    line.strip.grown(0.0, 0.15 * line.strip.height()).contains(strip.centre()) || strip.contains(line.strip.centre())
}

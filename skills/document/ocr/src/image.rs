//! A page's pixels, and views of them that are turned and scaled.

use crate::geometry::{Point, Strip};

/// Samples that are averaged along each side of a pixel, at most, when an image is made smaller.
const MAX_SAMPLES: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Grey {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<u8>,
}

impl Grey {
    /// `pixels` are whole rows of `width`, from the top.
    pub fn new(width: usize, mut pixels: Vec<u8>) -> Self {
        let height = pixels.len().checked_div(width).unwrap_or(0);
        pixels.truncate(width * height);
        Self { width, height, pixels }
    }

    pub(crate) fn filled(width: usize, height: usize, value: u8) -> Self {
        Self { width, height, pixels: vec![value; width * height] }
    }

    pub(crate) fn row(&self, y: usize) -> &[u8] {
        &self.pixels[y * self.width..][..self.width]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u8] {
        &mut self.pixels[y * self.width..][..self.width]
    }

    pub(crate) fn corners(&self) -> [Point; 4] {
        let (width, height) = (self.width as f32, self.height as f32);
        [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]
    }

    /// What lies in `strip`, upright and at the given size. Beyond the image there is `paper`.
    pub(crate) fn view(&self, strip: &Strip, width: usize, height: usize, paper: u8) -> Self {
        let step = [strip.length() / width as f32, strip.height() / height as f32];
        let [across, down] = step.map(|step| ((step / 1.5).ceil() as usize).clamp(1, MAX_SAMPLES));
        let fixed = |point: Point| point.map(|value| (value * 65536.0) as i64);
        let column_tops: Vec<_> = (0..width * across)
            .map(|column| {
                let x = strip.left + (column as f32 + 0.5) * step[0] / across as f32;
                fixed(strip.frame.to_image([x, strip.top + strip.bend_at(x)]).map(|value| value - 0.5))
            })
            .collect();
        let share = 1.0 / (across * down * 65536) as f32;
        let mut view = Self::filled(width, height, 0);
        let mut sums = vec![0; width * across];
        for y in 0..height {
            sums.fill(0);
            for row in y * down..(y + 1) * down {
                let [dx, dy] = fixed(strip.frame.to_image([0.0, (row as f32 + 0.5) * step[1] / down as f32]));
                for (sum, [x, y]) in sums.iter_mut().zip(&column_tops) {
                    *sum += self.interpolate(x + dx, y + dy, paper);
                }
            }
            for (pixel, sums) in view.row_mut(y).iter_mut().zip(sums.chunks_exact(across)) {
                *pixel = (sums.iter().sum::<u32>() as f32 * share + 0.5) as u8;
            }
        }
        view
    }

    /// The place and the result have 16 bits after the point.
    #[inline(always)]
    fn interpolate(&self, x: i64, y: i64, paper: u8) -> u32 {
        let (column, row) = ((x >> 16) as usize, (y >> 16) as usize);
        if column >= self.width.saturating_sub(1) || row >= self.height.saturating_sub(1) {
            return u32::from(paper) << 16;
        }
        let (right, down) = ((x >> 8 & 255) as u32, (y >> 8 & 255) as u32);
        let pixels = &self.pixels[row * self.width + column..][..self.width + 2];
        let mix = |at: usize| u32::from(pixels[at]) * (256 - right) + u32::from(pixels[at + 1]) * right;
        mix(0) * (256 - down) + mix(self.width) * down
    }

    pub(crate) fn tones(&self) -> Tones {
        let mut counts = [0_usize; 256];
        // An odd stride, so that it does not follow a column.
        let stride = (self.pixels.len() / 100_000) | 1;
        self.pixels.iter().step_by(stride).for_each(|pixel| counts[usize::from(*pixel)] += 1);
        let total: usize = counts.iter().sum();
        let darker_than = |share: f32| {
            let mut seen = 0;
            let level = counts.iter().position(|count| {
                seen += count;
                seen as f32 > share * total as f32
            });
            level.map_or(u8::MAX, |level| level as u8)
        };
        Tones { ink: darker_than(0.002), paper: darker_than(0.65) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tones {
    pub ink: u8,
    pub paper: u8,
}

impl Tones {
    /// Anything darker counts as ink. It is close to the paper, as faint print must not go unnoticed.
    pub fn threshold(self) -> u8 {
        self.paper.saturating_sub(((self.paper - self.ink) / 4).clamp(28, 48))
    }
}

//! Connected patches of pixels.

use crate::geometry::Point;
use crate::image::Grey;

/// The pixels `start..end` of row `y`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Run {
    pub y: u32,
    pub start: u32,
    pub end: u32,
}

impl Run {
    pub fn length(self) -> usize {
        (self.end - self.start) as usize
    }

    pub fn centres(self) -> impl Iterator<Item = Point> {
        (self.start..self.end).map(move |x| [x as f32 + 0.5, self.y as f32 + 0.5])
    }
}

/// The runs of pixels that are `wanted`, in reading order.
pub fn runs(image: &Grey, wanted: impl Fn(u8) -> bool) -> Vec<Run> {
    const CHUNK: usize = 32;
    let mut runs = Vec::new();
    for y in 0..image.height {
        let mut open = None;
        for (index, chunk) in image.row(y).chunks(CHUNK).enumerate() {
            // Most of a page is empty, and a fold, unlike `any`, is vectorised.
            if open.is_none() && !chunk.iter().fold(false, |found, pixel| found | wanted(*pixel)) {
                continue;
            }
            for (x, pixel) in ((index * CHUNK) as u32..).zip(chunk) {
                if wanted(*pixel) != open.is_some() {
                    match open.take() {
                        Some(start) => runs.push(Run { y: y as u32, start, end: x }),
                        None => open = Some(x),
                    }
                }
            }
        }
        runs.extend(open.map(|start| Run { y: y as u32, start, end: image.width as u32 }));
    }
    runs
}

pub struct Blot {
    pub runs: Vec<Run>,
    pub area: usize,
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Blot {
    pub fn width(&self) -> usize {
        self.right - self.left
    }

    pub fn height(&self) -> usize {
        self.bottom - self.top
    }

    pub fn centre(&self) -> Point {
        [(self.left + self.right) as f32 / 2.0, (self.top + self.bottom) as f32 / 2.0]
    }

    pub fn pixels(&self) -> impl Iterator<Item = Point> {
        self.runs.iter().flat_map(|run| run.centres())
    }
}

/// Joins runs that touch, even at a corner.
pub fn blots(runs: &[Run]) -> Vec<Blot> {
    let mut parents: Vec<usize> = (0..runs.len()).collect();
    let mut above = 0;
    for (index, run) in runs.iter().enumerate() {
        while runs[above].y + 1 < run.y || (runs[above].y < run.y && runs[above].end < run.start) {
            above += 1;
        }
        for other in (above..index).take_while(|other| runs[*other].y < run.y && runs[*other].start <= run.end) {
            let (first, second) = (root(&mut parents, other), root(&mut parents, index));
            parents[first.max(second)] = first.min(second);
        }
    }
    let mut blots = Vec::new();
    for (index, run) in runs.iter().enumerate() {
        let (y, start, end) = (run.y as usize, run.start as usize, run.end as usize);
        // A parent comes before its children, so its entry has already become the number of its blot.
        parents[index] = if parents[index] == index {
            blots.push(Blot { runs: Vec::new(), area: 0, left: start, top: y, right: end, bottom: y });
            blots.len() - 1
        } else {
            parents[parents[index]]
        };
        let blot = &mut blots[parents[index]];
        blot.runs.push(*run);
        blot.area += run.length();
        (blot.left, blot.right, blot.bottom) = (blot.left.min(start), blot.right.max(end), y + 1);
    }
    blots
}

fn root(parents: &mut [usize], mut index: usize) -> usize {
    while parents[index] != index {
        parents[index] = parents[parents[index]];
        index = parents[index];
    }
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arms_that_meet_further_down_are_one_blot() {
        let image = Grey::new(7, ["#.#.#.#", "#.#.#..", ".#.#..#"].concat().into_bytes());
        let found = blots(&runs(&image, |pixel| pixel == b'#'));
        let summary: Vec<_> = found.iter().map(|blot| (blot.area, blot.width(), blot.height())).collect();
        assert_eq!(summary, [(8, 5, 3), (1, 1, 1), (1, 1, 1)]);
    }
}

//! Cuts upright ink along its empty rows and columns until single lines remain.

use std::ops::Range;

use crate::geometry::weighted_median;
use crate::image::Grey;

/// In line heights: ink up to this tall is one line.
const ONE_LINE: f32 = 1.4;
/// In line heights: the tallest that a heading can be.
const HEADING: f32 = 3.5;
/// In line heights: the gap that parts a line, and the narrowest gutter between columns.
const WIDE_GAP: f32 = 2.0;
const GUTTER: f32 = 0.8;
const MAX_DEPTH: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Area {
    pub x: Range<usize>,
    pub y: Range<usize>,
}

#[derive(Default)]
pub struct Cut {
    pub line_height: f32,
    pub lines: Vec<Area>,
    pub leftovers: Vec<Area>,
}

struct Cutter<'a> {
    ink: &'a Grey,
    /// Upright rules, from left to right.
    walls: Vec<&'a Area>,
    /// Ink that is less tall than this is no text, whatever the page's other lines are like.
    min_height: usize,
    cut: Cut,
}

/// `ink` holds 1 for ink and 0 for paper, and `side` is the page's longer side.
pub fn cut(ink: &Grey, rules: &[Area], side: usize) -> Cut {
    let mut walls: Vec<_> = rules.iter().filter(|rule| rule.y.len() > rule.x.len()).collect();
    walls.sort_by_key(|wall| wall.x.start);
    let mut cutter = Cutter { ink, walls, min_height: (side / 280).max(4), cut: Cut::default() };
    if let Some(line_height) = cutter.usual_line_height() {
        cutter.cut.line_height = line_height;
        cutter.cut_rows(Area { x: 0..ink.width, y: 0..ink.height }, 0);
    }
    cutter.cut
}

impl Cutter<'_> {
    /// Measured in narrow slices of the page, in which columns of text do not get in each other's way.
    fn usual_line_height(&self) -> Option<f32> {
        let slice = self.ink.width.div_ceil(8).max(1);
        let mut heights = Vec::new();
        for left in (0..self.ink.width).step_by(slice) {
            let rows = self.rows(&Area { x: left..(left + slice).min(self.ink.width), y: 0..self.ink.height });
            for band in spans(&rows, 1).into_iter().filter(|band| band.len() >= self.min_height) {
                // By its width, not by its ink, or one picture would outweigh the text.
                heights.push((band.len() as f32, rows[band].iter().copied().max().unwrap_or(0) as f32));
            }
        }
        weighted_median(heights)
    }

    fn cut_rows(&mut self, area: Area, depth: usize) {
        for band in self.join_fragments(spans(&self.rows(&area), 1)) {
            if band.len() >= self.min_height {
                self.cut_band(Area { x: area.x.clone(), y: shifted(band, area.y.start) }, depth);
            }
        }
    }

    /// Dots, accents and the strokes of 二 lie apart from the rest of their line.
    fn join_fragments(&self, bands: Vec<Range<usize>>) -> Vec<Range<usize>> {
        let mut joined: Vec<Range<usize>> = Vec::new();
        for band in bands {
            if let Some(last) = joined.last_mut() {
                let (thin, thick) = (last.len().min(band.len()) as f32, last.len().max(band.len()) as f32);
                let size = thick.max(self.cut.line_height);
                let gap = (band.start - last.end) as f32;
                let is_near = gap < 0.2 * size || ((band.end - last.start) as f32) < 1.1 * self.cut.line_height;
                if thin < 0.35 * size && is_near && ((band.end - last.start) as f32) < 1.35 * size {
                    last.end = band.end;
                    continue;
                }
            }
            joined.push(band);
        }
        joined
    }

    fn cut_band(&mut self, band: Area, depth: usize) {
        let (line_height, height) = (self.cut.line_height, band.y.len() as f32);
        let columns = self.columns(&band);
        let spans_band = |wall: &&&Area| wall.y.start <= band.y.start + 2 && wall.y.end + 2 >= band.y.end;
        let walls = self.walls.iter().filter(spans_band).map(|wall| wall.x.start).filter(|x| band.x.contains(x));
        let edges: Vec<_> = [band.x.start].into_iter().chain(walls).chain([band.x.end]).collect();
        let pieces = |gap: f32| {
            let cells = edges.windows(2).flat_map(|cell| {
                let spans = spans(&columns[cell[0] - band.x.start..cell[1] - band.x.start], gap.max(1.0) as usize);
                spans.into_iter().map(|span| Area { x: shifted(span, cell[0]), y: band.y.clone() })
            });
            cells.collect::<Vec<_>>()
        };
        if height <= ONE_LINE * line_height {
            return pieces(WIDE_GAP * height).into_iter().for_each(|piece| self.add_line(piece));
        }
        let valley = self.valley(&band);
        // Only a band of several lines is parted at a gutter: the spaces of a heading are as wide.
        let is_heading = valley.is_none() && height <= 2.0 * line_height;
        let mut parts = pieces(if is_heading { WIDE_GAP * line_height } else { GUTTER * line_height });
        if let Some(y) = valley.filter(|y| parts.len() == 1 || self.is_clean_cut(&band, *y)) {
            parts = [band.y.start..y, y..band.y.end].map(|y| Area { x: band.x.clone(), y }).into();
        }
        if parts.len() > 1 && depth < MAX_DEPTH {
            parts.into_iter().for_each(|part| self.cut_rows(part, depth + 1));
        } else if parts.len() == 1 && height <= HEADING * line_height {
            parts.into_iter().for_each(|part| self.add_line(part));
        } else {
            self.cut.leftovers.extend(parts);
        }
    }

    /// The row at which lines that touch can be parted: one with little ink, and much on both sides of it.
    fn valley(&self, band: &Area) -> Option<usize> {
        let rows = self.rows(band);
        let (margin, reach) = ((0.55 * self.cut.line_height) as usize, self.cut.line_height as usize);
        let peak = |rows: &[u32]| rows.iter().copied().max().unwrap_or(0);
        let depths = (margin..rows.len().saturating_sub(margin)).map(|y| {
            let sides = peak(&rows[y.saturating_sub(reach)..y]).min(peak(&rows[y..(y + reach).min(rows.len())]));
            (band.y.start + y, rows[y] as f32 / sides.max(1) as f32)
        });
        depths.filter(|(_, share)| *share < 0.15).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(y, _)| y)
    }

    /// Whether a cut there would go through no more than a few descenders.
    fn is_clean_cut(&self, band: &Area, y: usize) -> bool {
        (self.rows(&Area { x: band.x.clone(), y: y..y + 1 })[0] as f32) < self.cut.line_height / 2.0
    }

    fn add_line(&mut self, area: Area) {
        let own = spans(&self.rows(&area), usize::MAX).pop().unwrap_or_default();
        if own.len() < self.min_height {
            return;
        }
        // A word without ascenders keeps the height of its row, and so the size of its letters.
        let is_full = own.len() as f32 >= 0.9 * self.cut.line_height;
        self.cut.lines.push(if is_full { Area { y: shifted(own, area.y.start), x: area.x } } else { area });
    }

    fn rows(&self, area: &Area) -> Vec<u32> {
        area.y.clone().map(|y| self.ink.row(y)[area.x.clone()].iter().map(|ink| u32::from(*ink)).sum()).collect()
    }

    fn columns(&self, area: &Area) -> Vec<u32> {
        let mut columns = vec![0; area.x.len()];
        for y in area.y.clone() {
            columns.iter_mut().zip(&self.ink.row(y)[area.x.clone()]).for_each(|(sum, ink)| *sum += u32::from(*ink));
        }
        columns
    }
}

/// The stretches with ink that are at least `gap` apart.
fn spans(profile: &[u32], gap: usize) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (index, _) in profile.iter().enumerate().filter(|(_, ink)| **ink > 0) {
        match spans.last_mut() {
            Some(last) if index - last.end < gap => last.end = index + 1,
            _ => spans.push(index..index + 1),
        }
    }
    spans
}

fn shifted(range: Range<usize>, offset: usize) -> Range<usize> {
    range.start + offset..range.end + offset
}

//! Lays out what OCR read, and puts it in its place on the page.
//!
//! The layout is done on the page turned level, so that columns and tables line up. Its boxes are then turned back.

use std::ops::Range;

use skillmesh_ocr::{Frame, Point, Reading, Strip, TextLine};

use super::render::Rendered;
use crate::geometry::{displayed, quantile, union, upright};
use crate::layout::{self, Glyph};
use crate::model::{BBox, Block, Line};

/// A character that is less sure than this is listed as doubtful.
const SURE: f32 = 0.95;
/// Doubt about these changes no value, and is mostly about which of their forms is printed.
const IMMATERIAL: &str = "\"'“”‘’()（）;；:：。、";
/// A line's height is measured from its ink, which varies this much in type of one size.
const SAME_SIZE: Range<f32> = 0.75..1.25;
/// In heights of its type: how far a sloping line may fall within one box.
const MAX_FALL: f32 = 0.3;

/// Between the image, the page that is turned level about its centre, and the displayed page.
struct Leveller {
    skew: Frame,
    centre: Point,
    scale: [f32; 2],
}

pub fn blocks(reading: &Reading, rendered: &Rendered) -> Vec<Block> {
    let degrees = reading.frame.degrees();
    let skew = Frame::at(degrees - 90.0 * (degrees / 90.0).round());
    let leveller = Leveller { skew, centre: rendered.size.map(|side| side / 2.0), scale: rendered.scale };
    let heights = reading.lines.iter().flat_map(|line| line.characters.iter().map(|_| line.strip.height()));
    let usual_height = quantile(heights.collect(), 0.5).unwrap_or(1.0);
    let glyphs: Vec<_> = reading.lines.iter().flat_map(|line| leveller.glyphs(line, usual_height)).collect();
    let rules: Vec<_> = reading.rules.iter().map(|rule| leveller.rule(rule)).collect();
    let mut blocks = layout::blocks(&glyphs, &rules);
    for block in &mut blocks {
        block.lines = block.lines.iter().flat_map(|line| leveller.turn_back(line, &block.text)).collect();
        block.bbox = block.lines.iter().map(|line| line.bbox).reduce(union);
    }
    blocks
}

/// The offset in `text` of each character of a line, the character, and its box.
pub fn characters<'a>(line: &'a Line, text: &'a str) -> impl Iterator<Item = (u32, char, BBox)> + 'a {
    let [x0, y0, x1, y1] = upright(line.bbox, line.quarter_turns);
    let edge =
        move |index: usize| line.starts.get(index).map_or(x1, |start| x0 + (x1 - x0) * f32::from(*start) / 255.0);
    let own = text.get(line.range.start as usize..line.range.end as usize).unwrap_or_default();
    own.char_indices().enumerate().map(move |(index, (offset, character))| {
        (
            line.range.start + offset as u32,
            character,
            displayed([edge(index), y0, edge(index + 1), y1], line.quarter_turns),
        )
    })
}

impl Leveller {
    fn level(&self, [x, y]: Point) -> Point {
        let [x, y] = self.skew.locate([x / self.scale[0] - self.centre[0], y / self.scale[1] - self.centre[1]]);
        [x + self.centre[0], y + self.centre[1]]
    }

    fn glyphs(&self, line: &TextLine, usual_height: f32) -> impl Iterator<Item = Glyph> {
        let quarter_turns = ((line.strip.frame.degrees() - self.skew.degrees()) / 90.0).round().rem_euclid(4.0) as u8;
        let height =
            if SAME_SIZE.contains(&(line.strip.height() / usual_height)) { usual_height } else { line.strip.height() };
        line.characters.iter().map(move |character| {
            let [x, y] = self.level(line.strip.part(character.left, character.right).centre());
            let [along, across] = [character.right - character.left, height].map(|length| length / self.scale[0] / 2.0);
            let [dx, dy] = if quarter_turns.is_multiple_of(2) { [along, across] } else { [across, along] };
            let is_doubtful = character.confidence < SURE && !IMMATERIAL.contains(character.value);
            let confidence = if is_doubtful { character.confidence } else { 1.0 };
            Glyph {
                character: character.value,
                bbox: [x - dx, y - dy, x + dx, y + dy],
                quarter_turns,
                bold: false,
                confidence,
            }
        })
    }

    fn rule(&self, rule: &Strip) -> BBox {
        rule.corners()
            .map(|corner| self.level(corner))
            .map(|[x, y]| [x, y, x, y])
            .into_iter()
            .fold(crate::geometry::NOWHERE, union)
    }

    /// The line on the displayed page, in as many pieces as its slope needs.
    fn turn_back(&self, line: &Line, text: &str) -> Vec<Line> {
        let turns = line.quarter_turns;
        let placed = characters(line, text).map(|(offset, _, [x0, y0, x1, y1])| {
            let from_centre = [x0.midpoint(x1) - self.centre[0], y0.midpoint(y1) - self.centre[1]];
            let [x, y] = self.skew.to_image(from_centre);
            let (dx, dy) = (x - from_centre[0], y - from_centre[1]);
            (offset, upright([x0 + dx, y0 + dy, x1 + dx, y1 + dy], turns))
        });
        let placed: Vec<_> = placed.collect();
        let (mut pieces, mut rest) = (Vec::new(), placed.as_slice());
        while let Some(&(start, first)) = rest.first() {
            let count = rest
                .iter()
                .take_while(|(_, bbox)| (bbox[1] - first[1]).abs() <= MAX_FALL * (first[3] - first[1]))
                .count();
            let piece;
            (piece, rest) = rest.split_at(count.max(1));
            let bbox = piece.iter().map(|(_, bbox)| *bbox).fold(first, union);
            let along = |x: f32| ((x - bbox[0]) / (bbox[2] - bbox[0]).max(0.01) * 255.0 + 0.5) as u8;
            pieces.push(Line {
                range: start..rest.first().map_or(line.range.end, |(next, _)| *next),
                bbox: displayed(bbox, turns),
                quarter_turns: turns,
                starts: piece.iter().map(|(_, own)| along(own[0])).collect(),
            });
        }
        pieces
    }
}

//! Follows a path just far enough to tell rules from drawings and outlined letters.

use super::marks::Marks;
use crate::geometry::{NOWHERE, holds_centre, intersection, union};
use crate::model::BBox;

/// In points.
const THICKEST_RULE: f32 = 3.0;

type Point = (f32, f32);

struct Figure {
    bounds: BBox,
    start: Point,
    /// Curves and sloping lines.
    bends: usize,
}

/// In the coordinates of the displayed page.
#[derive(Default)]
pub struct Path {
    figures: Vec<Figure>,
    /// Its level and upright edges.
    edges: Vec<BBox>,
    pen: Point,
    pub clips: bool,
}

impl Path {
    pub fn move_to(&mut self, (x, y): Point) {
        self.figures.push(Figure { bounds: [x, y, x, y], start: (x, y), bends: 0 });
        self.pen = (x, y);
    }

    pub fn line_to(&mut self, (x, y): Point) {
        let (from_x, from_y) = self.pen;
        let is_straight = (x - from_x).abs().min((y - from_y).abs()) < 0.5;
        if is_straight {
            self.edges.push([x.min(from_x), y.min(from_y), x.max(from_x), y.max(from_y)]);
        }
        self.extend((x, y), !is_straight);
    }

    pub fn curve_to(&mut self, end: Point) {
        self.extend(end, true);
    }

    fn extend(&mut self, (x, y): Point, bends: bool) {
        if let Some(figure) = self.figures.last_mut() {
            figure.bounds = union(figure.bounds, [x, y, x, y]);
            figure.bends += usize::from(bends);
        }
        self.pen = (x, y);
    }

    pub fn close(&mut self) {
        if let Some(figure) = self.figures.last() {
            self.line_to(figure.start);
        }
    }

    pub fn rectangle(&mut self, [x0, y0, x1, y1]: BBox) {
        self.figures.push(Figure { bounds: [x0, y0, x1, y1], start: (x0, y0), bends: 0 });
        self.edges.extend([[x0, y0, x1, y0], [x0, y1, x1, y1], [x0, y0, x0, y1], [x1, y0, x1, y1]]);
        self.pen = (x0, y0);
    }

    pub fn bounds(&self) -> BBox {
        self.figures.iter().fold(NOWHERE, |bounds, figure| union(bounds, figure.bounds))
    }

    pub fn paint(&self, fills: bool, strokes: bool, clip: BBox, marks: &mut Marks) {
        let mut add_rule = |bbox: BBox| {
            let [x0, y0, x1, y1] = intersection(bbox, clip);
            let (thickness, length) = ((x1 - x0).min(y1 - y0), (x1 - x0).max(y1 - y0));
            let is_rule = (0.0..=THICKEST_RULE).contains(&thickness) && length > THICKEST_RULE;
            marks.rules.extend(is_rule.then_some([x0, y0, x1, y1]));
            is_rule
        };
        if strokes {
            self.edges.iter().for_each(|edge| _ = add_rule(*edge));
        }
        for figure in self.figures.iter().filter(|_| fills || strokes) {
            let is_rule = fills && figure.bends <= 2 && add_rule(figure.bounds);
            if !is_rule && holds_centre(clip, figure.bounds) && figure.bends > 0 {
                marks.bends += figure.bends;
                let [x0, y0, x1, y1] = figure.bounds;
                if fills && figure.bends >= 3 && (2.0..40.0).contains(&(x1 - x0).max(y1 - y0)) {
                    marks.outlines.push(figure.bounds);
                }
            }
        }
    }

    pub fn clear(&mut self) {
        self.figures.clear();
        self.edges.clear();
        self.clips = false;
    }
}

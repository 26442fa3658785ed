//! Arithmetic on boxes.

use crate::model::BBox;

/// Its union with any box is that box.
pub const NOWHERE: BBox = [f32::MAX, f32::MAX, f32::MIN, f32::MIN];

pub fn union(a: BBox, b: BBox) -> BBox {
    [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]
}

pub fn intersection(a: BBox, b: BBox) -> BBox {
    [a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]
}

pub fn area([x0, y0, x1, y1]: BBox) -> f32 {
    (x1 - x0).max(0.0) * (y1 - y0).max(0.0)
}

pub fn holds_centre(outer: BBox, [x0, y0, x1, y1]: BBox) -> bool {
    let (x, y) = ((x0 + x1) / 2.0, (y0 + y1) / 2.0);
    outer[0] <= x && x <= outer[2] && outer[1] <= y && y <= outer[3]
}

/// The box as it lies once the plane is turned so that text with these `quarter_turns` runs left to right.
pub fn upright([x0, y0, x1, y1]: BBox, quarter_turns: u8) -> BBox {
    match quarter_turns % 4 {
        1 => [y0, -x1, y1, -x0],
        2 => [-x1, -y1, -x0, -y0],
        3 => [-y1, x0, -y0, x1],
        _ => [x0, y0, x1, y1],
    }
}

/// Undoes [`upright`].
pub fn displayed(bbox: BBox, quarter_turns: u8) -> BBox {
    upright(bbox, 4 - quarter_turns % 4)
}

/// The value that `share` of the others lie below.
pub fn quantile(mut values: Vec<f32>, share: f32) -> Option<f32> {
    let index = ((values.len() as f32 * share) as usize).min(values.len().checked_sub(1)?);
    Some(*values.select_nth_unstable_by(index, f32::total_cmp).1)
}

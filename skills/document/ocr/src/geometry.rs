//! Places in an image, in pixels from its top left.

pub type Point = [f32; 2];

/// Axes that are turned against the image's: `x` runs along the text and `y` down the page.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    cos: f32,
    sin: f32,
}

impl Frame {
    pub const UPRIGHT: Self = Self { cos: 1.0, sin: 0.0 };

    /// The text runs this many degrees clockwise from left-to-right.
    pub fn at(degrees: f32) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self { cos, sin }
    }

    pub fn degrees(self) -> f32 {
        self.sin.atan2(self.cos).to_degrees()
    }

    /// Turned clockwise.
    pub fn turned(self, quarters: u8) -> Self {
        (0..quarters).fold(self, |frame, _| Self { cos: -frame.sin, sin: frame.cos })
    }

    #[inline]
    pub fn to_image(self, [x, y]: Point) -> Point {
        [x * self.cos - y * self.sin, x * self.sin + y * self.cos]
    }

    #[inline]
    pub fn locate(self, [x, y]: Point) -> Point {
        [x * self.cos + y * self.sin, y * self.cos - x * self.sin]
    }
}

/// A rectangle in a frame. It holds a line of text, or a part of the page.
#[derive(Clone, Debug, PartialEq)]
pub struct Strip {
    pub frame: Frame,
    pub left: f32,
    pub top: f32,
    pub right: f32,
    pub bottom: f32,
    /// How far a curved line lies below the rectangle, at evenly spaced places from end to end.
    pub bend: Vec<f32>,
}

impl Strip {
    /// The smallest in `frame` that holds these points of the image.
    pub fn around(frame: Frame, points: impl IntoIterator<Item = Point>) -> Self {
        let (mut left, mut top, mut right, mut bottom) = (f32::MAX, f32::MAX, f32::MIN, f32::MIN);
        for [x, y] in points.into_iter().map(|point| frame.locate(point)) {
            (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
        }
        Self { frame, left, top, right, bottom, bend: Vec::new() }
    }

    pub fn length(&self) -> f32 {
        self.right - self.left
    }

    pub fn height(&self) -> f32 {
        self.bottom - self.top
    }

    pub fn grown(&self, along: f32, across: f32) -> Self {
        let (left, right, top, bottom) =
            (self.left - along, self.right + along, self.top - across, self.bottom + across);
        Self { left, top, right, bottom, ..self.clone() }
    }

    /// The same place, for text that runs clockwise of this strip's.
    pub fn turned(&self, quarters: u8) -> Self {
        let bend = match quarters % 4 {
            0 => self.bend.clone(),
            2 => self.bend.iter().rev().map(|offset| -offset).collect(),
            _ => Vec::new(),
        };
        Self { bend, ..Self::around(self.frame.turned(quarters), self.corners()) }
    }

    /// The straight part between two places along it.
    pub fn part(&self, left: f32, right: f32) -> Self {
        let offset = self.bend_at((left + right) / 2.0);
        Self { frame: self.frame, left, right, top: self.top + offset, bottom: self.bottom + offset, bend: Vec::new() }
    }

    /// In the image.
    pub fn corners(&self) -> [Point; 4] {
        [[self.left, self.top], [self.right, self.top], [self.right, self.bottom], [self.left, self.bottom]]
            .map(|corner| self.frame.to_image(corner))
    }

    /// In the image.
    pub fn centre(&self) -> Point {
        self.frame.to_image([(self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0])
    }

    pub fn contains(&self, point: Point) -> bool {
        let [x, y] = self.frame.locate(point);
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&(y - self.bend_at(x)))
    }

    pub(crate) fn bend_at(&self, x: f32) -> f32 {
        let Some(last) = self.bend.len().checked_sub(1) else { return 0.0 };
        let place = ((x - self.left) / self.length()).clamp(0.0, 1.0) * last as f32;
        let before = (place as usize).min(last);
        self.bend[before] + (self.bend[(before + 1).min(last)] - self.bend[before]) * (place - before as f32)
    }
}

/// The value that has half of the weight on each side.
pub(crate) fn weighted_median(mut values: Vec<(f32, f32)>) -> Option<f32> {
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut remaining = values.iter().map(|(_, weight)| weight).sum::<f32>() / 2.0;
    let middle = values.into_iter().find(|(_, weight)| {
        remaining -= weight;
        remaining <= 0.0
    });
    middle.map(|(value, _)| value)
}

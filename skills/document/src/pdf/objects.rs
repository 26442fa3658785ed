//! Reads PDF objects leniently: what is absent, damaged or of the wrong type is none.

use mupdf::Matrix;
use mupdf::pdf::PdfObject;

use crate::model::BBox;

pub trait Lenient {
    fn get(&self, key: &str) -> Option<PdfObject>;
    fn inherited(&self, key: &str) -> Option<PdfObject>;
    fn items(&self) -> Vec<PdfObject>;
    /// The number of an indirect object.
    fn id(&self) -> Option<i32>;
    fn name(&self) -> String;

    fn name_of(&self, key: &str) -> String {
        self.get(key).map(|value| value.name()).unwrap_or_default()
    }

    fn number(&self, key: &str) -> Option<f32> {
        self.get(key)?.as_float().ok()
    }

    fn list(&self, key: &str) -> Vec<PdfObject> {
        self.get(key).map(|value| value.items()).unwrap_or_default()
    }

    fn numbers(&self, key: &str) -> Vec<f32> {
        self.list(key).iter().filter_map(|item| item.as_float().ok()).collect()
    }

    fn rectangle(&self, key: &str) -> Option<BBox> {
        self.numbers(key).try_into().ok()
    }
}

impl Lenient for PdfObject {
    fn get(&self, key: &str) -> Option<PdfObject> {
        self.get_dict(key).ok()?
    }

    fn inherited(&self, key: &str) -> Option<PdfObject> {
        self.get_dict_inheritable(key).ok()?
    }

    fn items(&self) -> Vec<PdfObject> {
        self.array_iter().map(|items| items.flatten().collect()).unwrap_or_default()
    }

    fn id(&self) -> Option<i32> {
        self.as_indirect().ok().filter(|id| *id > 0)
    }

    fn name(&self) -> String {
        String::from_utf8_lossy(&self.as_name().unwrap_or_default()).into_owned()
    }
}

/// A PDF matrix, `[a b c d e f]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform(pub [f32; 6]);

impl Transform {
    pub const IDENTITY: Self = Self([1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);

    /// This transform, and after it `outer`.
    pub fn then(self, outer: Self) -> Self {
        let ([a, b, c, d, e, f], [p, q, r, s, ..]) = (self.0, outer.0);
        let (x, y) = outer.point(e, f);
        Self([a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, x, y])
    }

    /// The same transform with its origin moved to `(x, y)`.
    pub fn shifted(self, x: f32, y: f32) -> Self {
        let ([a, b, c, d, ..], (e, f)) = (self.0, self.point(x, y));
        Self([a, b, c, d, e, f])
    }

    pub fn inverse(self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let determinant = a * d - b * c;
        Self([d / determinant, -b / determinant, -c / determinant, a / determinant, 0.0, 0.0]).shifted(-e, -f)
    }

    pub fn point(self, x: f32, y: f32) -> (f32, f32) {
        let [a, b, c, d, e, f] = self.0;
        (x * a + y * c + e, x * b + y * d + f)
    }

    pub fn bbox(self, [x0, y0, x1, y1]: BBox) -> BBox {
        let corners = [(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(|(x, y)| self.point(x, y));
        corners.into_iter().fold(crate::geometry::NOWHERE, |bbox, (x, y)| crate::geometry::union(bbox, [x, y, x, y]))
    }
}

impl From<Matrix> for Transform {
    fn from(Matrix { a, b, c, d, e, f }: Matrix) -> Self {
        Self([a, b, c, d, e, f])
    }
}

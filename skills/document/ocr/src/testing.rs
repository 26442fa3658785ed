//! What the crate's tests share.

use std::path::PathBuf;

use crate::image::Grey;

/// Seven rows of five dots for each character.
const DOTS: [(char, [u8; 7]); 11] = [
    ('A', [14, 17, 17, 31, 17, 17, 17]),
    ('E', [31, 16, 16, 30, 16, 16, 31]),
    ('L', [16, 16, 16, 16, 16, 16, 31]),
    ('O', [14, 17, 17, 17, 17, 17, 14]),
    ('P', [30, 17, 17, 30, 16, 16, 16]),
    ('S', [15, 16, 16, 14, 1, 1, 30]),
    ('T', [31, 4, 4, 4, 4, 4, 4]),
    ('0', [14, 17, 19, 21, 25, 17, 14]),
    ('1', [4, 12, 4, 4, 4, 4, 14]),
    ('4', [2, 6, 10, 18, 31, 2, 2]),
    ('7', [31, 1, 2, 4, 8, 8, 8]),
];

/// Filled by `make test`.
pub fn models() -> PathBuf {
    let beside_sources = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../.tools/models");
    std::env::var_os("SKILLMESH_MODELS_DIR").map_or_else(beside_sources, PathBuf::from)
}

/// Lines in a dot-matrix type, with dots of `dot` pixels.
pub fn lettering(lines: &[&str], dot: usize, width: usize, height: usize) -> Grey {
    let mut image = Grey::filled(width, height, 240);
    for (index, pixel) in image.pixels.iter_mut().enumerate() {
        let (Some(x), Some(y)) = ((index % width / dot).checked_sub(4), (index / width / dot).checked_sub(3)) else {
            continue;
        };
        let character = lines.get(y / 14).and_then(|line| line.chars().nth(x / 6));
        let row = DOTS.iter().find(|(own, _)| Some(*own) == character).and_then(|(_, rows)| rows.get(y % 14));
        if row.is_some_and(|row| row << (x % 6) & 16 != 0) {
            *pixel = 30;
        }
    }
    image
}

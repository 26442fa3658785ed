use super::*;
use crate::reading::{TextLine, Verdict};
use crate::testing::{lettering, models};

#[test]
fn clean_print_needs_no_detector_and_white_on_black_is_not_passed_over() {
    let mut engine = PpOcr::load(&models()).unwrap();
    let mut page =
        lettering(&["", "PLEASE SEAL TOTAL 747", "", "SALE TO ESTATE POST", "", "LATE STEEL PALLETS"], 3, 900, 1200);
    let read = |engine: &mut PpOcr, page: &Grey| {
        let mut lines: Vec<_> = engine.read(page).unwrap().lines.iter().map(TextLine::text).collect();
        lines.sort();
        lines
    };
    let expected = ["LATE STEEL PALLETS", "PLEASE SEAL TOTAL 747", "SALE TO ESTATE POST"];
    assert_eq!(read(&mut engine, &page), expected);
    assert!(engine.detector.network.is_none());
    (122..170).for_each(|y| page.row_mut(y)[..400].iter_mut().for_each(|pixel| *pixel = 255 - *pixel));
    assert_eq!(read(&mut engine, &page), expected);
}

#[test]
fn noise_and_odd_shapes_are_never_read() {
    let mut engine = PpOcr::load(&models()).unwrap();
    for (width, height) in [(0, 0), (1, 1), (3, 2), (4000, 1), (2, 3000), (5000, 24), (300, 300)] {
        let noise = (0..width * height).map(|index: usize| ((index * index).wrapping_mul(2_654_435_761) >> 13) as u8);
        let reading = engine.read(&Grey::new(width, noise.collect())).unwrap();
        assert_ne!(reading.verdict, Verdict::Read, "{width} × {height}");
    }
    assert_eq!(engine.read(&Grey::filled(300, 400, 0)).unwrap().verdict, Verdict::Illegible);
    assert_eq!(engine.read(&Grey::filled(300, 400, 250)).unwrap().verdict, Verdict::Blank);
}

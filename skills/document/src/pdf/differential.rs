//! Holds the interpreter to MuPDF's structured text: the same characters at the same places.
//!
//! To compare every PDF in a folder: `SKILLMESH_TEST_PDFS=folder cargo test differential -- --ignored --nocapture`.

use std::collections::HashMap;
use std::fs;

use mupdf::TextPageFlags;
use mupdf::pdf::PdfDocument;

use super::content::Cache;
use super::marks::Marks;
use super::samples::{Sample, line, stream};
use super::text::{ASCENT, DESCENT};
use crate::characters::{SymbolFont, plain};
use crate::geometry::{holds_centre, upright};
use crate::layout::Glyph;
use crate::model::BBox;

/// In points. MuPDF rounds widths to whole thousandths, which adds up along a line.
const TOLERANCE: f32 = 1.0;

#[derive(Debug, Default)]
struct Tally {
    same: usize,
    /// In structured text only.
    lost: String,
    /// In the interpreter's only.
    added: String,
}

/// Whether the glyph's pen position is at `point`. A ligature's letters share one in MuPDF, so they are given room.
fn starts_at(glyph: &Glyph, (x, y): (f32, f32), is_part: bool) -> bool {
    let ([x0, top, _, bottom], [x, y, ..]) =
        (upright(glyph.bbox, glyph.quarter_turns), upright([x, y, x, y], glyph.quarter_turns));
    let baseline = top + (bottom - top) * ASCENT / (ASCENT + DESCENT);
    (x0 - x).abs() < if is_part { bottom - top } else { TOLERANCE } && (baseline - y).abs() < TOLERANCE
}

fn compare_page(page: &mupdf::Page, marks: &Marks, bounds: BBox, tally: &mut Tally) {
    let mut ours = HashMap::<char, Vec<&Glyph>>::new();
    for glyph in
        marks.glyphs.iter().chain(&marks.slanted).chain(&marks.clipped).rev().filter(|glyph| glyph.character != ' ')
    {
        ours.entry(glyph.character).or_default().push(glyph);
    }
    let text = page.to_text_page(TextPageFlags::PRESERVE_LIGATURES).unwrap();
    for block in text.blocks() {
        for line in block.lines() {
            for theirs in line.chars() {
                let (origin, quad, mut parts) = ((theirs.origin().x, theirs.origin().y), theirs.quad(), Vec::new());
                let written = theirs.char().unwrap_or(char::REPLACEMENT_CHARACTER);
                let symbols = theirs.font().and_then(|font| SymbolFont::named(font.name()));
                plain(symbols.map_or(written, |font| font.translate(written)), |character| parts.push(character));
                let is_part = parts.len() > 1 || quad.ul == quad.ur;
                for character in parts.into_iter().filter(|character| *character != ' ') {
                    let candidates = ours.entry(character).or_default();
                    match candidates.iter().rposition(|glyph| starts_at(glyph, origin, is_part)) {
                        Some(index) => {
                            candidates.remove(index);
                            tally.same += 1;
                        }
                        None if holds_centre(bounds, [quad.ul.x, quad.ul.y, quad.lr.x, quad.lr.y]) => {
                            tally.lost.push(character)
                        }
                        None => {}
                    }
                }
            }
        }
    }
    // MuPDF takes a character within a tenth of an em of its twin for fake bold. Here that is left to the layout.
    let is_twin = |a: &Glyph, b: &Glyph| {
        a.character == b.character
            && a.bbox[3] == b.bbox[3]
            && (a.bbox[0] - b.bbox[0]).abs() < 0.1 * (a.bbox[3] - a.bbox[1])
    };
    let is_overprinted =
        |glyph: &Glyph| marks.glyphs.windows(2).any(|pair| is_twin(&pair[0], &pair[1]) && pair.contains(glyph));
    tally.added.extend(ours.values().flatten().filter(|glyph| !is_overprinted(glyph)).map(|glyph| glyph.character));
}

fn compare(bytes: &[u8]) -> Tally {
    let pdf = PdfDocument::from_bytes(bytes).unwrap();
    let (mut tally, mut cache) = (Tally::default(), Cache::default());
    for index in 0..pdf.page_count().unwrap() {
        let mut marks = Marks::default();
        let bounds = super::pages::draw(&pdf.find_page(index).unwrap(), &mut cache, &mut marks).unwrap();
        compare_page(&pdf.load_page(index).unwrap(), &marks, bounds, &mut tally);
    }
    tally
}

#[test]
fn every_text_operator_places_characters_as_mupdf_does() {
    let operators = r#"q 1.5 0 0 1.2 10 -90 cm BT /R 9 Tf 14 TL 50 700 Td 0.7 Tc 3 Tw (Pay \(all\) \044 in\
        full) Tj T* 80 Tz [(Ker) -250 (ned) 120.5 <74 65 78 7>] TJ (next line) ' 2 1 (spaced out) " 4 Ts (up) Tj
        0 -30 TD (down) Tj T* (again) Tj 0 1 -1 0 300 300 Tm (upwards) Tj ET Q % (a comment) Tj
        BI /W 2 /H 1 /BPC 8 /CS /G ID (( EI BT /B -10 Tf 400 100 Td (upside down) Tj ET
        q 0 0 100 100 re W n BT /R 10 Tf 300 50 Td (clipped) Tj ET Q"#;
    let form = stream("/Subtype/Form/BBox[0 0 300 900]/Matrix[.8 0 0 .8 30 0]", &line("B", 20, 300, "in a form"));
    let map = "1 begincodespacerange <0000> <ffff> endcodespacerange 1 beginbfrange <0001> <0009> <0061> endbfrange \
               1 beginbfchar <000a> <fb01> endbfchar";
    let font = "<</Type/Font/Subtype/Type0/BaseFont/Own/Encoding/Identity-H/ToUnicode 5 0 R/DescendantFonts[<<\
                /Subtype/CIDFontType2/BaseFont/Own/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)>>\
                /FontDescriptor<</Flags 4>>/DW 900/W[1[300 700] 4 6 450]>>]>>";
    let layer = "/OCProperties<</OCGs[4 0 R]/D<</OFF[4 0 R]>>>>";
    let hidden = format!("/OC /Layer BDC {} EMC {}", line("R", 50, 50, "hidden"), line("R", 50, 80, "shown"));
    for (sample, count) in [
        (Sample::of(operators), 77),
        (Sample { page_entries: "/Rotate 270/CropBox[20 30 580 800]/UserUnit 2", ..Sample::of(operators) }, 77),
        (Sample::of(line("C", 50, 90, "合同价款30万元")), 8),
        (Sample { objects: vec![form], ..Sample::of("/Form Do 1 0 0 1 0 -50 cm /Form Do") }, 14),
        (
            Sample {
                objects: vec![font.into(), stream("", map)],
                ..Sample::of("BT /X 20 Tf 50 50 Td <000100020003000500070001000a0001> Tj ET")
            },
            9,
        ),
        (Sample { objects: vec!["<</Type/OCG/Name(Draft)>>".into()], catalog_entries: layer, ..Sample::of(hidden) }, 5),
    ] {
        let tally = compare(&sample.bytes());
        assert_eq!((tally.same, &*tally.lost, &*tally.added), (count, "", ""), "{}", sample.pages[0]);
    }
}

#[test]
#[ignore = "needs a folder of PDFs in SKILLMESH_TEST_PDFS"]
fn whole_files_are_read_as_mupdf_reads_them() {
    let folder = std::env::var("SKILLMESH_TEST_PDFS").unwrap();
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let (mut same, mut different) = (0, 0);
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "pdf")) {
        let tally = compare(&fs::read(&path).unwrap());
        let count = tally.lost.chars().count() + tally.added.chars().count();
        if count > 0 {
            println!("{}: lost {:.80}, added {:.80} ({count})", path.display(), tally.lost, tally.added);
        }
        (same, different) = (same + tally.same, different + count);
    }
    println!("{same} characters are the same, and {different} differ");
    assert!(same > 0 && different == 0);
}

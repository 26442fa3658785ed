use mupdf::pdf::PdfDocument;
use mupdf::{Colorspace, Matrix};
use serde_json::{Value, json};
use skillmesh_sdk::ErrorCode;

use super::PdfHighlight;
use crate::model::Region;
use crate::pdf::objects::Lenient;
use crate::pdf::samples::{Sample, line};
use crate::pdf_parse::PdfParse;
use crate::testing::{Bench, regions_of, replace_bytes};

fn two_pages(page_entries: &'static str) -> Sample {
    let pages = vec![
        line("R", 100, 142, "Pay within thirty") + &line("R", 100, 400, "Other words"),
        line("R", 100, 142, "days."),
    ];
    Sample { pages, page_entries, ..Sample::default() }
}

fn highlight(bench: &Bench, file: &[u8], notes: bool) -> Vec<u8> {
    let document = bench.parse::<PdfParse>(file);
    let regions = [regions_of(&document, "within thirty"), regions_of(&document, "days")].concat();
    let findings = json!([
        {"message": "缺少付款账户", "severity": "high", "clause_type": "termination"},
        {"message": "No interest (late)", "severity": "low", "clause_type": "payment", "regions": []},
        {"message": "Too long", "regions": regions[1..]},
    ]);
    let clauses = json!([{"type": "payment", "regions": regions}]);
    let input = json!({"file": bench.put(file), "clauses": clauses, "findings": findings, "notes": notes});
    bench.get(&bench.run::<PdfHighlight>(input).unwrap()["file"])
}

/// The type and text of each annotation, page by page.
fn annotations(pdf: &PdfDocument) -> Value {
    let on_page = |index| {
        let describe = |annotation: &mupdf::pdf::PdfObject| {
            json!([annotation.name_of("Subtype"), annotation.get("Contents").map(|text| text.as_string().unwrap())])
        };
        pdf.find_page(index).unwrap().list("Annots").iter().map(describe).collect::<Value>()
    };
    json!([on_page(0), on_page(1)])
}

#[test]
fn findings_become_notes_and_the_original_bytes_and_annotations_stay() {
    let file = two_pages("/Annots[<</Subtype/Text/Contents(Mine)/Rect[0 0 9 9]>>]").bytes();
    let copy = highlight(&Bench::new(), &file, true);
    assert!(copy.starts_with(&file));
    let (mine, clause) = (json!(["Text", "Mine"]), json!(["Highlight", "payment\n[low] No interest (late)"]));
    let expected = json!([[mine, clause, ["Text", "[high] 缺少付款账户"]], [mine, clause, ["Text", "Too long"]]]);
    assert_eq!(annotations(&PdfDocument::from_bytes(&copy).unwrap()), expected);
}

#[test]
fn a_copy_for_the_other_side_has_colours_only() {
    let copy = highlight(&Bench::new(), &two_pages("").bytes(), false);
    assert_eq!(
        annotations(&PdfDocument::from_bytes(&copy).unwrap()),
        json!([[["Highlight", null]], [["Highlight", null]]])
    );
}

#[test]
fn colour_lands_on_the_words_of_turned_and_cropped_pages() {
    for page_entries in ["", "/Rotate 90", "/Rotate 180/CropBox[50 42 545 742]", "/Rotate 270/CropBox[50 42 545 742]"] {
        let (bench, file) = (Bench::new(), two_pages(page_entries).bytes());
        let copy = PdfDocument::from_bytes(&highlight(&bench, &file, false)).unwrap();
        let picture =
            copy.load_page(0).unwrap().to_pixmap(&Matrix::IDENTITY, &Colorspace::device_rgb(), false, true).unwrap();
        let document = bench.parse::<PdfParse>(&file);
        let shares = ["within thirty", "Pay", "Other"].map(|words| {
            let Region::OnPage { bbox, .. } = regions_of(&document, words)[0] else { panic!() };
            let [x0, y0, x1, y1] = bbox.map(|edge| edge as usize);
            let pixel = |x, y| &picture.samples()[3 * (y * picture.width() as usize + x)..][..3];
            let pixels: Vec<&[u8]> =
                (y0..y1).flat_map(|y| (x0..x1).map(move |x| (x, y))).map(|(x, y)| pixel(x, y)).collect();
            assert!(pixels.iter().any(|pixel| pixel[0] < 150), "no ink at {words} with {page_entries}");
            pixels.iter().filter(|pixel| pixel[0] > pixel[2].saturating_add(20)).count() * 100 / pixels.len()
        });
        assert!(shares[0] > 80 && shares[1..] == [0, 0], "{page_entries}: {shares:?}");
    }
}

#[test]
fn encryption_survives_even_a_repair() {
    let mut bench = Bench::new();
    bench.passwords = vec!["sesame"];
    let file = two_pages("").encrypted("sesame");
    for file in [replace_bytes(&file, b"\nxref", b"\nxxxx"), file] {
        let mut copy = PdfDocument::from_bytes(&highlight(&bench, &file, true)).unwrap();
        assert!(copy.needs_password().unwrap() && copy.authenticate("sesame").unwrap());
        assert_eq!(annotations(&copy)[1][1], json!(["Text", "Too long"]));
    }
}

#[test]
fn a_region_beyond_the_last_page_is_refused() {
    let bench = Bench::new();
    let clauses = json!([{"type": "payment", "regions": [{"page": 3, "bbox": [0, 0, 9, 9]}]}]);
    let error =
        bench.run::<PdfHighlight>(json!({"file": bench.put(&two_pages("").bytes()), "clauses": clauses})).unwrap_err();
    assert_eq!(error.code, ErrorCode::InvalidInput);
}

use mupdf::pdf::PdfWriteOptions;
use serde_json::json;
use skillmesh_sdk::ErrorCode;

use super::PdfParse;
use crate::model::Source;
use crate::pdf::samples::{Sample, line, lines, stream};
use crate::testing::{Bench, replace_bytes, texts};

const SENTENCE: &str = "Either party may terminate this Agreement upon thirty days written notice to the other party.";
const SCAN: &str = "q 595 0 0 842 0 0 cm /Scan Do Q\n";

fn body() -> String {
    lines("R", 72, 100, &[SENTENCE; 20])
}

fn code(file: &[u8]) -> ErrorCode {
    Bench::new().run_on::<PdfParse>(file).unwrap_err().code
}

#[test]
fn a_page_is_unread_only_if_its_text_does_not_account_for_it() {
    let shifted: String =
        SENTENCE.chars().map(|letter| if letter == ' ' { ' ' } else { char::from(letter as u8 + 3) }).collect();
    let letter = |index: u32| {
        format!("q 1 0 0 1 {} 500 cm 0 0 m 2 9 3 9 4 9 c 6 9 6 4 6 2 c 5 1 2 1 0 0 c f Q\n", 50 + 3 * index)
    };
    let outlines: String = (0..150).map(letter).collect();
    let unmapped = "BT /X 12 Tf 72 780 Td <0011002200330044> Tj ET\n";
    let font = "<</Subtype/Type0/BaseFont/Own/Encoding/Identity-H/ToUnicode 5 0 R/DescendantFonts[<<>>]>>";
    for (name, page, expected) in [
        ("text", body(), Source::Text),
        ("nothing", String::new(), Source::Blank),
        ("a page number and a rule", line("R", 290, 800, "2") + "72 60 m 520 60 l S", Source::Blank),
        ("a scan", SCAN.into(), Source::Unread),
        ("a scan under a stamp", SCAN.to_owned() + &line("R", 72, 300, "RECEIVED 3 MAY"), Source::Unread),
        ("a scanner's own layer", format!("{SCAN}3 Tr {}", body()), Source::Unread),
        ("text hidden under a scan", body() + SCAN, Source::Unread),
        ("text on a letterhead", SCAN.to_owned() + &body(), Source::Text),
        ("a logo", body() + "450 0 0 50 72 770 cm /Scan Do", Source::Text),
        ("a signature", body() + "200 0 0 110 72 200 cm /Scan Do", Source::Text),
        ("a pasted paragraph", body() + "450 0 0 90 72 200 cm /Scan Do", Source::Unread),
        ("outlines", body() + &outlines, Source::Unread),
        ("shifted letters", line("R", 72, 300, &shifted), Source::Unread),
        ("a title in shifted letters", body() + &line("B", 72, 60, &shifted), Source::Unread),
        ("a title with no Unicode map", body() + unmapped, Source::Unread),
        ("a font that is missing", body() + &line("Gone", 72, 60, "Title"), Source::Unread),
    ] {
        let sample = Sample { objects: vec![font.into(), stream("", "")], ..Sample::of(page) };
        let document = Bench::new().parse::<PdfParse>(&sample.bytes());
        assert_eq!(document.pages[0].source, expected, "{name}");
        assert!(!texts(&document).concat().contains(char::REPLACEMENT_CHARACTER), "{name}");
    }
}

#[test]
fn a_subset_font_that_names_no_characters_is_not_believed() {
    let font = "<</Subtype/TrueType/BaseFont/ABCDEF+Own/FontDescriptor<</Flags 32>>>>";
    let sample = Sample { objects: vec![font.into()], ..Sample::of(line("X", 72, 300, "\"7+%-")) };
    assert_eq!(Bench::new().run_on::<PdfParse>(&sample.bytes()).unwrap()["ocr_pages"], json!([1]));
}

#[test]
fn pictures_are_listed_with_their_place_and_hash() {
    let document = Bench::new().parse::<PdfParse>(&Sample::of("100 0 0 50 72 742 cm /Scan Do").bytes());
    let image = &document.pages[0].images[0];
    assert_eq!(image.bbox, Some([72.0, 50.0, 172.0, 100.0]));
    assert_eq!(image.md5_hash, hex::encode(<md5::Md5 as md5::Digest>::digest([b'~'; 1024])));
}

#[test]
fn ligatures_symbols_and_stated_text_come_out_as_typed() {
    let ligatures = "<</Subtype/Type1/BaseFont/Times-Roman/Encoding<</Differences[1/fi/fl]>>>>";
    let boxes = "<</Subtype/TrueType/BaseFont/Wingdings/Encoding/WinAnsiEncoding>>";
    for (font, page, expected) in [
        (ligatures, r"BT /X 10 Tf 72 500 Td (con\001dential \002ow) Tj ET".to_owned(), "confidential flow"),
        (boxes, line("X", 72, 300, "þ") + &line("R", 90, 300, "cheque"), "☑ cheque"),
        (boxes, format!("/Span<</ActualText<feff4e00>>>BDC {} EMC", line("R", 72, 300, "-")), "一"),
    ] {
        let sample = Sample { objects: vec![font.into()], ..Sample::of(page) };
        assert_eq!(texts(&Bench::new().parse::<PdfParse>(&sample.bytes())), [expected]);
    }
}

#[test]
fn form_values_are_read_in_their_places() {
    let page_entries = "/Annots[<</Subtype/Widget/Parent<</FT/Tx/V(Alice Ltd)>>/Rect[106 697 190 711]>>\
        <</Subtype/Widget/FT/Btn/AS/Yes/Rect[58 668 69 679]>><</Subtype/Widget/FT/Btn/AS/Off/Rect[58 638 69 649]>>\
        <</Subtype/Widget/FT/Tx/V(hidden)/F 2/Rect[300 300 400 320]>>]";
    let page = line("R", 72, 142, "Buyer: _______________ of Leeds")
        + &line("R", 72, 172, "cash")
        + &line("R", 72, 202, "cheque");
    let document = Bench::new().parse::<PdfParse>(&Sample { page_entries, ..Sample::of(page) }.bytes());
    let read: Vec<String> = texts(&document).iter().map(|text| text.replace('_', "").replace("  ", " ")).collect();
    assert_eq!(read, ["Buyer: Alice Ltd of Leeds", "☑ cash", "□ cheque"]);
}

#[test]
fn a_password_is_needed_only_to_open() {
    let (mut bench, file) = (Bench::new(), Sample::of(line("R", 72, 300, "Secret")).encrypted("sesame"));
    bench.passwords = vec!["wrong"];
    let error = bench.run_on::<PdfParse>(&file).unwrap_err();
    assert!(error.code == ErrorCode::PdfEncrypted && error.message.contains("--password-file"), "{error}");
    bench.passwords.push("sesame");
    assert_eq!(texts(&bench.parse::<PdfParse>(&file)), ["Secret"]);
    assert_eq!(texts(&Bench::new().parse::<PdfParse>(&Sample::of(line("R", 72, 300, "Open")).encrypted(""))), ["Open"]);
}

#[test]
fn a_file_that_is_cut_short_fails_but_a_broken_index_is_repaired() {
    let file = Sample { pages: vec![body(); 4], ..Sample::default() }.bytes();
    for length in [20, file.len() / 2, file.len() * 9 / 10] {
        let error = Bench::new().run_on::<PdfParse>(&file[..length]).unwrap_err();
        assert!(error.code == ErrorCode::DocumentCorrupt && error.message.contains("cut short"), "{error}");
    }
    let output = Bench::new().run_on::<PdfParse>(&replace_bytes(&file, b"\nxref", b"\nxxxx")).unwrap();
    assert_eq!((&output["pages"], &output["unread_pages"]), (&json!(4), &json!([])));
}

#[test]
fn a_page_whose_content_is_lost_is_unread_and_not_sent_to_ocr() {
    let sample = Sample { pages: vec![body(), body()], ..Sample::default() };
    let mut garbled = sample.rewritten(*PdfWriteOptions::default().set_compress(true));
    let last_stream = garbled.windows(9).rposition(|window| window == b"endstream").unwrap();
    garbled[last_stream - 60..last_stream - 1].fill(0xff);
    for file in [replace_bytes(&sample.bytes(), b"/Contents 8 0 R", b"/Contents 9 0 R"), garbled] {
        let output = Bench::new().run_on::<PdfParse>(&file).unwrap();
        assert_eq!((&output["unread_pages"], &output["ocr_pages"]), (&json!([2]), &json!([])));
    }
}

#[test]
fn wrappers_whose_pages_are_not_the_content_are_refused() {
    for catalog_entries in ["/AcroForm<</XFA[]/Fields[]>>", "/NeedsRendering true", "/Collection<<>>"] {
        assert_eq!(
            code(&Sample { catalog_entries, ..Sample::of(line("R", 72, 300, "Please wait")) }.bytes()),
            ErrorCode::UnsupportedFormat
        );
    }
    assert_eq!(code(&Sample::default().bytes()), ErrorCode::DocumentCorrupt);
}

#[test]
fn a_signature_is_noted_but_an_empty_field_for_one_is_not() {
    for (catalog_entries, expected) in
        [("/AcroForm<</Fields[<</FT/Sig/V<</ByteRange[]>>>>]>>", true), ("/AcroForm<</Fields[<</FT/Sig>>]>>", false)]
    {
        let file = Sample { catalog_entries, ..Sample::of(body()) }.bytes();
        assert_eq!(Bench::new().parse::<PdfParse>(&file).digitally_signed, expected);
    }
}

#[test]
fn nonsense_in_a_page_does_not_stop_the_rest_of_it() {
    let huge = "9".repeat(60);
    let nonsense = format!(
        "Q Q EMC ) > ] /Form Do q {huge} 0 0 -{huge} 0 0 cm BT /R 9 Tf (a b) Tj ET 0 0 1 1 re B Q \
         q 0 0 0 0 0 0 cm BT /R 0 Tf (c d) Tj ET Q BT Tf Td 5 TJ ET "
    );
    let sample = Sample {
        objects: vec![stream("/Subtype/Form", "/Form Do")],
        ..Sample::of(nonsense + &line("R", 72, 300, "Still here") + "(open")
    };
    assert!(texts(&Bench::new().parse::<PdfParse>(&sample.bytes())).contains(&"Still here"));
}

#[test]
fn every_page_of_a_long_file_is_read() {
    let pages = (1..=3000).map(|number| line("R", 72, 300, &format!("Item {number} is due."))).collect();
    let document = Bench::new().parse::<PdfParse>(&Sample { pages, ..Sample::default() }.bytes());
    assert!(document.pages.iter().all(|page| page.source == Source::Text));
    assert_eq!(texts(&document)[2999..], ["Item 3000 is due."]);
}

#[test]
fn an_embedded_font_without_a_unicode_map_is_read_by_its_own_table() {
    let face = mupdf::Font::new_cjk(mupdf::CjkFontOrdering::AdobeGb).unwrap();
    let glyphs: String = "买方黎荣"
        .chars()
        .map(|character| format!("{:04x}", face.encode_character(character as i32).unwrap()))
        .collect();
    let font = "<</Subtype/Type0/BaseFont/Own/Encoding/Identity-H/DescendantFonts[<</Subtype/CIDFontType2/BaseFont/Own\
                /CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)>>/FontDescriptor<</Flags 4/FontFile2 5 0 R>>>>]>>";
    let data = stream("/Filter/ASCIIHexDecode", &hex::encode(mupdf_fonts_droid::cjk_font(0, false).unwrap().data));
    let sample =
        Sample { objects: vec![font.into(), data], ..Sample::of(format!("BT /X 12 Tf 72 500 Td <{glyphs}> Tj ET")) };
    let document = Bench::new().parse::<PdfParse>(&sample.bytes());
    assert_eq!((texts(&document), document.pages[0].source), (vec!["买方黎荣"], Source::Text));
}

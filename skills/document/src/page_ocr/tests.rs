use std::fs;
use std::path::PathBuf;

use mupdf::pdf::PdfDocument;
use mupdf::{Colorspace, Matrix};
use skillmesh_sdk::ErrorCode;
use tempfile::TempDir;

use super::merge::{self, OcrMerge};
use super::*;
use crate::geometry::{area, intersection};
use crate::layout::Glyph;
use crate::model::{BBox, BlockKind, Region};

const CLAUSE: &str = "BT /F 12 Tf 72 700 Td 16 TL (The Buyer shall pay USD 143,200.50 within thirty \\(30\\) days after) Tj \
    (delivery of the goods, by wire transfer to account 6222020200112233445.) ' \
    (Late payments bear interest at 1.5% for each month until they are paid.) ' ET";
const CLAUSE_TEXT: &str = "The Buyer shall pay USD 143,200.50 within thirty (30) days after delivery of the goods, by \
    wire transfer to account 6222020200112233445. Late payments bear interest at 1.5% for each month until they are paid.";
const SCAN: &str = "q 612 0 0 792 0 0 cm /Scan Do Q";

fn models() -> PathBuf {
    let beside_sources = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../.tools/models");
    std::env::var_os("SKILLMESH_MODELS_DIR").map_or_else(beside_sources, PathBuf::from)
}

/// A page of 612 × 792 with the fonts F (Helvetica) and C (Chinese), and perhaps the picture Scan.
fn pdf(content: &str, page_keys: &str, scan: Option<&mupdf::Pixmap>) -> Vec<u8> {
    let stream = |keys: &str, bytes: &[u8]| {
        [format!("<<{keys}/Length {}>>stream\n", bytes.len()).as_bytes(), bytes, b"\nendstream"].concat()
    };
    let fonts = "/F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>\
        /C<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font\
        /Subtype/CIDFontType0/BaseFont/STSong-Light/FontDescriptor<</Flags 4>>\
        /CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>>>]>>";
    let resources = format!("/Resources<</Font<<{fonts}>>/XObject<</Scan 5 0 R>>>>");
    let picture = scan.map_or(b"null".to_vec(), |scan| {
        let keys = "/Subtype/Image/ColorSpace/DeviceRGB/BitsPerComponent 8";
        stream(&format!("{keys}/Width {}/Height {}", scan.width(), scan.height()), scan.samples())
    });
    let objects = [
        b"<</Type/Catalog/Pages 2 0 R>>".to_vec(),
        b"<</Type/Pages/Count 1/Kids[3 0 R]>>".to_vec(),
        format!("<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R{resources}{page_keys}>>").into_bytes(),
        stream("", content.as_bytes()),
        picture,
    ];
    let mut file = b"%PDF-1.4\n".to_vec();
    for (number, object) in (1..).zip(objects) {
        file.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
    }
    [&file, &b"trailer<</Root 1 0 R>>\n%%EOF\n"[..]].concat()
}

fn scan_of(content: &str, dpi: f32) -> mupdf::Pixmap {
    let page = PdfDocument::from_bytes(&pdf(content, "", None)).unwrap().load_page(0).unwrap();
    page.to_pixmap(&Matrix::new_scale(dpi / 72.0, dpi / 72.0), &Colorspace::device_rgb(), false, false).unwrap()
}

fn scanned(content: &str) -> Vec<u8> {
    pdf(SCAN, "", Some(&scan_of(content, 200.0)))
}

fn chinese(text: &str, y: u32) -> String {
    let codes: String = text.encode_utf16().map(|code| format!("{code:04x}")).collect();
    format!("BT /C 12 Tf 72 {y} Td <{codes}> Tj ET ")
}

struct Job {
    call: Call,
    file: Blob,
    _scratch: TempDir,
}

impl Job {
    fn new(file: &[u8]) -> Self {
        let scratch = TempDir::new().unwrap();
        let mut call = Call::new(scratch.path(), serde_json::Value::Null);
        Self { file: call.write(file).unwrap(), call, _scratch: scratch }
    }

    fn parse(&self) -> Document {
        pdf::parse(&self.call.path(&self.file).unwrap(), &[]).unwrap().document
    }

    fn ocr(&mut self, page: u32, engine: Engine, models: &std::path::Path) -> Result<PageReading, Failure> {
        read_page(&Input { file: self.file.clone(), page, engine }, models, &mut self.call)
    }

    fn merge(&mut self, reading: Option<PageReading>) -> Document {
        let document = self.call.write(&self.parse().encode().unwrap()).unwrap();
        let output = OcrMerge::run(merge::Input { document, readings: vec![reading] }, &mut self.call).unwrap();
        let document = Document::decode(&self.call.read(&output.document).unwrap()).unwrap();
        assert_eq!(output.unread_pages, document.unread_pages());
        document
    }
}

/// As `scan-read` does.
fn read(file: &[u8]) -> Document {
    let mut job = Job::new(file);
    let reading = job.ocr(1, Engine::Ppocr, &models()).unwrap();
    job.merge(Some(reading))
}

fn texts(document: &Document) -> Vec<&str> {
    document.pages[0].blocks.iter().map(|block| block.text.as_str()).collect()
}

fn place_of(document: &Document, words: &str) -> BBox {
    let mut blocks = document.pages[0].blocks.iter().enumerate();
    let (index, start) = blocks.find_map(|(index, block)| Some((index, block.text.find(words)?))).unwrap();
    let boxes = document.regions(0, index, start..start + words.len()).into_iter().map(|region| match region {
        Region::OnPage { bbox, .. } => bbox,
        Region::InBlock { .. } => unreachable!(),
    });
    boxes.reduce(crate::geometry::union).unwrap()
}

/// Turns what follows about the page's centre.
fn turned(degrees: f32) -> String {
    let (sin, cos) = degrees.to_radians().sin_cos();
    format!("1 0 0 1 306 396 cm {cos:.5} {sin:.5} {:.5} {cos:.5} 0 0 cm 0.8 0 0 0.8 0 0 cm 1 0 0 1 -306 -500 cm ", -sin)
}

#[test]
fn a_scan_reads_the_same_however_it_is_turned_and_its_words_keep_their_places() {
    for degrees in [0.0, 1.5, -4.0, 90.0, 180.0, 272.0] {
        let content = turned(degrees) + CLAUSE;
        let document = read(&scanned(&content));
        assert_eq!((document.pages[0].source, texts(&document)), (Source::Ocr, vec![CLAUSE_TEXT]), "{degrees}°");
        let original = Job::new(&pdf(&content, "", None)).parse();
        for words in ["143,200.50", "transfer", "paid"] {
            let (found, true_place) = (place_of(&document, words), place_of(&original, words));
            let shared = area(intersection(found, true_place));
            assert!(shared > 0.65 * area(found).max(area(true_place)), "{degrees}° {words}: {found:?} {true_place:?}");
        }
    }
}

#[test]
fn places_are_on_the_page_as_it_is_displayed() {
    let keys = "/Rotate 90/CropBox[40 300 560 760]";
    let found = place_of(&read(&pdf(SCAN, keys, Some(&scan_of(CLAUSE, 200.0)))), "transfer");
    let true_place = place_of(&Job::new(&pdf(CLAUSE, keys, None)).parse(), "transfer");
    assert!(
        found.iter().zip(true_place).all(|(found, wanted)| (found - wanted).abs() < 2.5),
        "{found:?} {true_place:?}"
    );
}

#[test]
fn steep_coarse_and_fine_scans_are_read() {
    for (degrees, dpi) in [(30.0, 200.0), (0.0, 90.0), (180.0, 100.0), (0.5, 600.0)] {
        let document = read(&pdf(SCAN, "", Some(&scan_of(&(turned(degrees) + CLAUSE), dpi))));
        assert_eq!(texts(&document), [CLAUSE_TEXT], "{degrees}° at {dpi} dpi");
    }
}

#[test]
fn chinese_is_read_under_a_red_seal_and_in_red_print() {
    let lines = ["甲方应于验收合格后三十日内支付全部价款。", "乙方盖章处浙江恒达机械制造有限公司", "本合同一式两份"];
    let ring =
        "1 0.2 0.2 RG 3 w 210 600 m 210 667 110 667 110 600 c 110 533 210 533 210 600 c S 120 570 m 200 635 l S ";
    let content =
        [ring, &chinese(lines[0], 720), &chinese(lines[1], 600), "1 0 0 rg ", &chinese(lines[2], 450)].concat();
    assert_eq!(texts(&read(&scanned(&content))), lines);
}

#[test]
fn the_strokes_of_a_large_title_are_not_the_walls_of_a_table() {
    let (title, line) = ("川州工程项目建设用地合同", "本合同于二〇二四年十二月二十六日在中国成都签订");
    let content = chinese(title, 700).replace("12 Tf", "32 Tf") + &chinese(line, 650) + &chinese(line, 500);
    assert_eq!(texts(&read(&scanned(&content))), [title, line, line]);
}

#[test]
fn text_with_a_wrong_or_missing_map_gives_way_to_what_is_seen() {
    let seen = || {
        crate::layout::blocks(
            &Glyph::spread("Buyer 黎荣 shall pay", [72.0, 80.0, 200.0, 92.0], 0).collect::<Vec<_>>(),
            &[],
        )
    };
    for (own, source) in [
        ("Buyer 黎荣 shall pav", Source::Text),
        ("Buyer \u{fffd}荣 shall pay", Source::Ocr),
        ("Cvzfs 黎荣 tibmm qbz", Source::Ocr),
    ] {
        let blocks = crate::layout::blocks(&Glyph::spread(own, [72.0, 80.0, 200.0, 92.0], 0).collect::<Vec<_>>(), &[]);
        let (found, combined) = merge::mixed::combine(blocks.clone(), seen());
        assert_eq!((found, combined), (source, if source == Source::Text { blocks } else { seen() }), "{own}");
    }
}

#[test]
fn a_lone_chinese_character_on_an_english_page_is_read() {
    let line = |(index, character): (usize, char)| {
        let y = 600 - 30 * index as u32;
        let english = format!("BT /F 12 Tf 84 {y} Td ( is the sign that stands before this line of English.) Tj ET ");
        english + &chinese(&character.to_string(), y)
    };
    let signs = "万元甲年月日人";
    let text = texts(&read(&scanned(&format!("{CLAUSE} {}", signs.chars().enumerate().map(line).collect::<String>()))))
        .concat();
    assert_eq!(text.chars().filter(|character| !character.is_ascii()).collect::<String>(), signs);
}

#[test]
fn per_mille_is_not_taken_for_per_cent() {
    let english = r"BT /F 11 Tf 72 600 Td (Interest is 0.5\211 per day, or 3\211, and at most 5% or 12%.) Tj ET";
    let document = read(&scanned(&(chinese("每日按千分之三即3‰计付违约金", 700) + english)));
    let text = texts(&document).concat();
    assert!(
        text.contains('‰') && text.ends_with("计付违约金Interest is 0.5‰ per day, or 3‰, and at most 5% or 12%."),
        "{text}"
    );
    assert_eq!(text.matches('‰').count(), 3, "{text}");
}

#[test]
fn a_skewed_table_gives_its_rows() {
    let grid = "0.7 w 72 610 400 90 re 72 640 400 30 re 200 610 130 90 re S ";
    let rows = [["Item", "Quantity", "Price"], ["Pump", "12", "4,500.00"], ["Valve", "7", "318.40"]];
    let cell = |row: usize, column: usize| {
        format!("BT /F 12 Tf {} {} Td ({}) Tj ET ", 80 + 128 * column, 681 - 30 * row, rows[row][column])
    };
    let cells: String = (0..9).map(|index| cell(index / 3, index % 3)).collect();
    let document = read(&scanned(&(turned(1.2) + grid + &cells)));
    assert_eq!(texts(&document), rows.map(|row| row.join("\t")));
    assert!(document.pages[0].blocks.iter().all(|block| block.kind == BlockKind::TableRow));
}

#[test]
fn two_columns_are_read_one_after_the_other() {
    let column = |x: u32, y: u32, side: &str| {
        let lines: String =
            (1..=6).map(|line| format!("(the {side} column runs on in its line number {line}) ' ")).collect();
        format!("BT /F 11 Tf 14 TL {x} {y} Td {lines} ET ")
    };
    let text =
        texts(&read(&scanned(&(turned(-1.0) + &column(80, 700, "first") + &column(315, 694, "other"))))).join(" ");
    assert_eq!((text.matches("first").count(), text.matches("other").count()), (6, 6), "{text}");
    assert!(text.rfind("first") < text.find("other"), "{text}");
}

#[test]
fn pale_print_is_read_and_print_that_shows_through_is_not() {
    let pale = "0.86 g BT /F 12 Tf 72 600 Td (The deposit is refundable on request.) Tj ET";
    let back = "0.75 g BT /F 12 Tf -1 0 0 1 500 500 Tm (This agreement is governed by the laws of Ohio.) Tj ET";
    let document = read(&scanned(&format!("{CLAUSE} {pale} {back}")));
    assert_eq!(texts(&document), [CLAUSE_TEXT, "The deposit is refundable on request."]);
}

#[test]
fn a_blotted_digit_is_doubtful() {
    let blot = "0.15 g 1 J 3.5 w 0.15 G 211.5 702 m 214 706.5 l S";
    let document = read(&scanned(&format!("{CLAUSE} {blot}")));
    let block = &document.pages[0].blocks[0];
    let amount = block.text.find("USD").unwrap() as u32 + 3..block.text.find("within").unwrap() as u32;
    let is_flagged =
        block.doubtful.iter().any(|(range, confidence)| amount.contains(&range.start) && *confidence < 0.85);
    assert!(is_flagged, "{} {:?}", block.text, block.doubtful);
    assert_eq!(read(&scanned(CLAUSE)).pages[0].blocks[0].doubtful, []);
}

#[test]
fn real_text_on_a_scan_is_kept_once_and_a_hidden_layer_is_replaced() {
    let scan = scan_of(CLAUSE, 200.0);
    let stamp = "BT /F 12 Tf 72 500 Td (Received on 18 March 2025) Tj ET";
    let stamped = read(&pdf(&format!("{SCAN} {stamp}"), "", Some(&scan)));
    assert_eq!(
        (stamped.pages[0].source, texts(&stamped)),
        (Source::Mixed, vec![CLAUSE_TEXT, "Received on 18 March 2025"])
    );
    let layered = read(&pdf(&format!("{SCAN} 3 Tr {}", CLAUSE.replace("143,", "148,")), "", Some(&scan)));
    assert_eq!((layered.pages[0].source, texts(&layered)), (Source::Ocr, vec![CLAUSE_TEXT]));
    assert_eq!(layered.pages[0].images[0].is_handwritten, Some(false));
}

#[test]
fn a_sheet_with_only_dust_and_punch_holes_is_blank() {
    let document = read(&scanned("1 J 16 w 25 300 m 25 300 l 25 500 m 25 500 l S 1 w 300 300 m 300 300 l S"));
    assert_eq!((document.pages[0].source, texts(&document)), (Source::Blank, vec![]));
    assert_eq!(document.pages[0].images[0].is_handwritten, None);
}

#[test]
fn a_page_that_is_illegible_or_fails_stays_unread_with_its_own_text() {
    let stamp = "BT /F 12 Tf 72 400 Td (Copy 2) Tj ET";
    let file = pdf(&format!("{SCAN} {stamp}"), "", Some(&scan_of(CLAUSE, 24.0)));
    for document in [read(&file), Job::new(&file).merge(None)] {
        assert_eq!((document.unread_pages(), texts(&document)), (vec![1], vec!["Copy 2"]));
    }
}

#[test]
fn one_line_in_a_script_that_is_not_covered_leaves_the_page_unread_with_the_rest_of_its_text() {
    let body: String = (0..4).map(|copy| CLAUSE.replace("700", &(700 - 70 * copy).to_string()) + " ").collect();
    let document = read(&scanned(&(body + &chinese("жщюяцфдлжщюяцфдлшгч", 400))));
    assert_eq!((document.unread_pages(), texts(&document)), (vec![1], vec![CLAUSE_TEXT; 4]));
}

#[test]
fn failures_name_their_remedy() {
    let (empty, damaged) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    MODEL_FILES.iter().for_each(|file| fs::write(damaged.path().join(file.name), "half a download").unwrap());
    let mut job = Job::new(&pdf(CLAUSE, "", None));
    for (page, engine, folder, code, words) in [
        (1, Engine::Ppocr, empty.path(), ErrorCode::OcrUnavailable, "is missing. Run `skillmesh models fetch`"),
        (
            1,
            Engine::Ppocr,
            damaged.path(),
            ErrorCode::OcrUnavailable,
            "SHA-256 is wrong). Run `skillmesh models fetch`",
        ),
        (1, Engine::Ocrs, &models(), ErrorCode::OcrUnavailable, "text-detection"),
        (2, Engine::Ppocr, &models(), ErrorCode::InvalidInput, "from 1 to 1"),
    ] {
        let failure = job.ocr(page, engine, folder).err().unwrap();
        assert!(!failure.temporary && failure.error.code == code && failure.error.message.contains(words), "{failure}");
    }
}

use super::PdfParse;
use crate::model::{Document, Region};
use crate::pdf::samples::{Sample, line, lines};
use crate::testing::{Bench, blocks, outline, parts, regions_of, texts};

const FULL: &str = "The Buyer shall pay each invoice within thirty days of its date, without any set-off, to the";

fn parse(sample: Sample) -> Document {
    Bench::new().parse::<PdfParse>(&sample.bytes())
}

#[test]
fn lines_make_headings_paragraphs_and_items_whatever_order_they_are_drawn_in() {
    let body = [FULL, "Seller's account.", "(a) Interest runs daily;", "(b) costs are extra."];
    let page = lines("R", 72, 140, &body) + &line("B", 110, 120, "Payment") + &line("B", 72, 120, "4.");
    let paragraph = format!("Paragraph: {FULL} Seller's account.");
    let expected =
        ["Heading: 4. Payment", &paragraph, "ListItem: (a) Interest runs daily;", "ListItem: (b) costs are extra."];
    assert_eq!(outline(&parse(Sample::of(page))), expected);
}

#[test]
fn a_hyphen_that_only_breaks_a_word_is_dropped() {
    let rows = [
        "On termination the Buyer shall return all goods, and if the termi-",
        "nation was its own it shall also give up its worldwide and non-",
        "exclusive licence.",
    ];
    let document = parse(Sample::of(lines("R", 72, 140, &rows)));
    assert!(
        texts(&document)[0]
            .ends_with("the termination was its own it shall also give up its worldwide and non-exclusive licence.")
    );
}

#[test]
fn columns_are_read_one_after_the_other() {
    let column = |x, side: &str| lines("R", x, 140, &[&*format!("words on the {side} side that fill a"); 7]);
    let page = column(400, "third")
        + &column(50, "first")
        + &column(225, "other")
        + &line("B", 180, 100, "A Title Above Them All");
    let whole = |side: &str| vec![format!("words on the {side} side that fill a"); 7].join(" ");
    assert_eq!(
        texts(&parse(Sample::of(page))),
        ["A Title Above Them All", &whole("first"), &whole("other"), &whole("third")]
    );
}

#[test]
fn cells_that_wrap_stay_in_their_row_and_merged_cells_know_their_span() {
    let grid = "72 700 400 40 re 72 680 400 20 re 200 740 m 200 700 l 330 740 m 330 680 l S\n";
    let cells = lines("R", 76, 116, &["On delivery of", "the pumps"])
        + &line("R", 204, 122, "40%")
        + &lines("R", 334, 116, &["within 30", "days"]);
    let document =
        parse(Sample::of(grid.to_owned() + &cells + &line("R", 76, 156, "Total") + &line("R", 334, 156, "100%")));
    assert_eq!(
        outline(&document),
        ["TableRow: On delivery of the pumps\t40%\twithin 30 days", "TableRow: Total\t100%"]
    );
    assert_eq!(document.pages[0].blocks[1].spans, [2, 1]);
}

#[test]
fn chinese_is_joined_without_spaces_and_side_by_side_details_make_rows() {
    let page =
        lines("C", 72, 120, &["第五条 价款", "甲方应于验收合格后三十日内以银行转账方式向乙方支付全部合同", "价款。"])
            + &lines("C", 72, 200, &["开 户 行：甲银行", "日期： 年 月 日"])
            + &line("C", 320, 200, "开 户 行：乙银行");
    let expected = [
        "第五条 价款",
        "甲方应于验收合格后三十日内以银行转账方式向乙方支付全部合同价款。",
        "开户行：甲银行\t开户行：乙银行",
        "日期： 年 月 日",
    ];
    assert_eq!(texts(&parse(Sample::of(page))), expected);
}

#[test]
fn fake_bold_is_read_once_and_as_emphasis() {
    let by_line = line("C", 72, 120, "股票代码") + "1 0 0 1 .3 0 cm " + &line("C", 72, 120, "股票代码");
    let by_letter = "BT /R 10 Tf 72 600 Td [(A) 650 (Al) 210 (ll) 210 (l)] TJ ET";
    let document = parse(Sample::of(by_line + by_letter));
    assert_eq!(
        blocks(&document).flat_map(|block| parts(block, &block.emphasised)).collect::<Vec<_>>(),
        ["股票代码", "All"]
    );
    assert_eq!(texts(&document), ["股票代码", "All"]);
}

#[test]
fn lines_through_and_under_words_are_noted() {
    let page = line("R", 72, 142, "Disputes go to arbitration court.") + "138 703 m 183 703 l S 72 698 39 .5 re f";
    let document = parse(Sample::of(page));
    let block = &document.pages[0].blocks[0];
    assert_eq!((parts(block, &block.struck), parts(block, &block.emphasised)), (vec!["arbitration"], vec!["Disputes"]));
}

#[test]
fn running_text_in_the_margins_is_told_from_the_body() {
    let page = |(body, number): (&str, u32)| {
        line("R", 72, 40, "Supply Agreement")
            + &line("B", 72, 70, &format!("Annex {number}"))
            + &line("R", 72, 200, body)
            + &line("R", 280, 780, &format!("- {number} -"))
            + &line("R", 72, 820, "Source: ACME INC, 10-K, 3/1/2019")
    };
    let watermark = "BT /R 60 Tf .7 .7 -.7 .7 100 400 Tm (DRAFT) Tj ET";
    let mut pages: Vec<String> = ["Prices.", "Drawings.", "Tests."].into_iter().zip(1..).map(page).collect();
    pages[0] += watermark;
    let expected = [
        "Header: DRAFT",
        "Header: Supply Agreement",
        "Heading: Annex 1",
        "Paragraph: Prices.",
        "Footer: - 1 -",
        "Footer: Source: ACME INC, 10-K, 3/1/2019",
    ];
    assert_eq!(outline(&parse(Sample { pages, ..Sample::default() }))[..6], expected);
}

#[test]
fn old_page_numbers_in_mid_page_are_footers() {
    let half = |down, number| lines("R", 72, down, &[FULL; 9]) + &line("R", 72, down + 150, number);
    let document = parse(Sample::of(half(100, "7") + &half(300, "8") + &lines("R", 72, 500, &[FULL; 9])));
    assert_eq!(outline(&document)[3..], ["Footer: 7", "Footer: 8"]);
}

#[test]
fn boxes_are_on_the_page_as_it_is_displayed() {
    for (page_entries, expected) in [
        ("", [100.0, 133.4, 117.2, 144.2]),
        ("/CropBox[50 42 545 742]", [50.0, 33.4, 67.2, 44.2]),
        ("/Rotate 90", [697.8, 100.0, 708.6, 117.2]),
        ("/Rotate 180", [477.8, 697.8, 495.0, 708.6]),
        ("/Rotate 270/CropBox[50 42 545 742]", [33.4, 427.8, 44.2, 445.0]),
    ] {
        let document = parse(Sample { page_entries, ..Sample::of(line("R", 100, 142, "Pay now")) });
        let [Region::OnPage { page: 1, bbox }] = regions_of(&document, "Pay")[..] else { panic!("{page_entries}") };
        assert!(bbox.iter().zip(expected).all(|(a, b)| (a - b).abs() < 0.3), "{page_entries}: {bbox:?}");
    }
}

#[test]
fn parse_prints_rounded_boxes() {
    let printed = serde_json::json!(parse(Sample::of(line("R", 100, 142, "Pay"))).pages_json()).to_string();
    let block = r#"{"bbox":[100.0,133.4,117.2,144.2],"text":"Pay","type":"paragraph"}"#;
    assert_eq!(printed, format!(r#"[{{"page_number":1,"source":"text","text_blocks":[{block}],"images":[]}}]"#));
}

#[test]
fn what_is_clipped_away_is_not_read_but_a_line_that_overruns_is_read_whole() {
    let page = "72 600 60 200 re W n ".to_owned()
        + &line("R", 72, 142, "shall be deemed valid")
        + &line("R", 72, 400, "next page");
    assert_eq!(texts(&parse(Sample::of(page))), ["shall be deemed valid"]);
}

#[test]
fn words_that_overlap_and_footnote_marks_stay_apart() {
    let page = line("R", 72, 142, "It has") + &line("R", 85, 142, "acquired $500") + "BT /R 6 Tf 148 703 Td (1) Tj ET";
    assert_eq!(texts(&parse(Sample::of(page))), ["It has acquired $500 1"]);
}

#[test]
fn cells_without_rules_are_read_one_after_the_other_when_both_wrap() {
    let meaning =
        ["means the day on which the Buyer accepts all of the", "goods in writing.", "means the sum in the Order."];
    let page = lines("R", 72, 140, &["Acceptance", "Date", "Price"]) + &lines("R", 200, 140, &meaning);
    let first = "Acceptance Date\tmeans the day on which the Buyer accepts all of the goods in writing.";
    assert_eq!(texts(&parse(Sample::of(page))), [first, "Price\tmeans the sum in the Order."]);
}

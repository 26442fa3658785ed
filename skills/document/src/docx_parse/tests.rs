use skillmesh_sdk::ErrorCode;

use super::DocxParse;
use crate::docx::samples::{docx, paragraph, run, table};
use crate::model::{Document, Source};
use crate::testing::{Bench, outline, parts, texts};

fn parse(body: &str, parts: &[(&str, &str)]) -> Document {
    Bench::new().parse::<DocxParse>(&docx(body, parts))
}

fn level(index: u32, format: &str, text: &str) -> String {
    format!(
        r#"<w:lvl w:ilvl="{index}"><w:start w:val="1"/><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>"#
    )
}

fn item(list: u32, level: u32, text: &str) -> String {
    paragraph(&format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>"#), text)
}

#[test]
fn automatic_numbers_count_resume_and_restart() {
    let numbering = format!(
        r#"<w:abstractNum w:abstractNumId="0">{}{}</w:abstractNum><w:abstractNum w:abstractNumId="1">{}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num><w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num>
        <w:num w:numId="3"><w:abstractNumId w:val="0"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="11"/></w:lvlOverride></w:num>"#,
        level(0, "chineseCountingThousand", "第%1条"),
        level(1, "lowerLetter", "(%2)"),
        level(0, "bullet", "\u{f0b7}"),
    );
    let styles = r#"<w:style w:styleId="Base"><w:name w:val="heading 1"/><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>
        <w:style w:styleId="Article"><w:basedOn w:val="Base"/></w:style>"#;
    let body = [
        paragraph(r#"<w:pStyle w:val="Article"/>"#, "价款"),
        item(1, 1, "one"),
        item(2, 0, "dot"),
        item(1, 1, "two"),
        item(1, 0, "交付"),
        item(1, 1, "anew"),
        item(0, 0, "plain"),
        item(3, 0, "附则"),
        item(3, 0, "生效"),
    ];
    let document = parse(&body.concat(), &[("numbering", &numbering), ("styles", styles)]);
    let expected = [
        "第一条 价款",
        "(a) one",
        "• dot",
        "(b) two",
        "第二条 交付",
        "(a) anew",
        "plain",
        "第十一条 附则",
        "第十二条 生效",
    ];
    assert_eq!(texts(&document), expected);
    assert_eq!(outline(&document)[..2], ["Heading: 第一条 价款", "ListItem: (a) one"]);
}

#[test]
fn tracked_changes_read_as_accepted_and_are_counted() {
    let deleted = "<w:del><w:r><w:delText>sixty</w:delText></w:r></w:del>";
    let first = format!("<w:p>{}{deleted}<w:ins>{}</w:ins></w:p>", run("", "Pay in "), run("", "thirty days."));
    let joined = paragraph("<w:rPr><w:del/></w:rPr>", "Two halves ") + &paragraph("", "made one.");
    let row = table(&[&[("", "gone"), ("", "too")]]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>");
    let document = parse(&(first + &joined + &row), &[]);
    assert_eq!((texts(&document), document.pending_changes), (vec!["Pay in thirty days.", "Two halves made one."], 4));
}

#[test]
fn merged_cells_and_text_boxes_are_read_once() {
    let span = r#"<w:gridSpan w:val="2"/>"#;
    let cells = table(&[
        &[(r#"<w:vMerge w:val="restart"/>"#, "Fees"), (span, "All")],
        &[("<w:vMerge/>", ""), ("", "a"), ("", "b")],
    ]);
    let text_box = format!("<w:drawing><w:txbxContent>{}</w:txbxContent></w:drawing>", paragraph("", "In a box"));
    let both = format!(
        "<mc:AlternateContent><mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback></mc:AlternateContent>"
    );
    let document = parse(&format!("{cells}<w:p>{}<w:r>{both}</w:r>{}</w:p>", run("", "Around "), run("", "it")), &[]);
    assert_eq!(
        outline(&document),
        ["TableRow: Fees\tAll", "TableRow: \ta\tb", "Paragraph: Around it", "Paragraph: In a box"]
    );
    assert_eq!(document.pages[0].blocks[0].spans, [1, 2]);
}

#[test]
fn runs_give_what_a_reader_sees() {
    let control = |properties: &str, text: &str| {
        format!("<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>", run("", text))
    };
    for (inner, expected) in [
        (r#"<w:r><w:sym w:font="Wingdings 2" w:char="00A3"/><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>"#.to_owned(), "□☑"),
        (run(r#"<w:rFonts w:ascii="Wingdings 2"/>"#, "R") + &run("", "R"), "☑R"),
        ("<w:r><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox></w:ffData></w:fldChar><w:instrText>FORMCHECKBOX</w:instrText></w:r>".into(), "☑"),
        (control("<w14:checkbox/>", "☒") + &control("<w:showingPlcHdr/>", "Click here") + &run("", "tea"), "☒ tea"),
        (run("", "$500") + &run(r#"<w:vertAlign w:val="superscript"/>"#, "1"), "$500 1"),
(run("", "A &amp; B &#x4e59;") + &run("<w:vanish/>", "hidden"), "A & B 乙"),
        (run("", "开 户 行：甲      开 户 行：乙"), "开户行：甲\t开户行：乙"),
        (run("", "按第") + &run(r#"<w:u w:val="single"/>"#, "      ") + &run("", "种：仲裁"), "按第 种：仲裁"),
        ("<w:r><w:t>4.2</w:t><w:tab/><w:t>Term</w:t><w:br/><w:t>and end</w:t></w:r>".into(), "4.2 Term and end"),
    ] {
        assert_eq!(texts(&parse(&format!("<w:p>{inner}</w:p>"), &[])), [expected]);
    }
}

#[test]
fn struck_and_emphasised_words_are_known() {
    let runs =
        [run("<w:b/>", "Forum. "), run("<w:strike/>", "The court"), run(r#"<w:strike w:val="0"/>"#, " Arbitration")];
    let document = parse(&format!("<w:p>{}</w:p>", runs.concat()), &[]);
    let block = &document.pages[0].blocks[0];
    assert_eq!((parts(block, &block.emphasised), parts(block, &block.struck)), (vec!["Forum."], vec!["The court"]));
}

#[test]
fn headers_and_footnotes_stay_out_of_the_body() {
    let notes = format!(
        r#"<w:footnote w:type="separator">{}</w:footnote><w:footnote>{}</w:footnote>"#,
        paragraph("", "---"),
        paragraph("", "Net of tax.")
    );
    let parts = [("footer", &*paragraph("", "Below")), ("footnotes", &notes), ("header", &paragraph("", "Above"))];
    let expected = ["Header: Above", "Paragraph: Body.", "Paragraph: [1] Net of tax.", "Footer: Below"];
    assert_eq!(outline(&parse(&paragraph("", "Body."), &parts)), expected);
}

#[test]
fn a_pasted_scan_makes_the_file_unread_but_a_logo_does_not() {
    for (side, expected) in [(6_000_000, Source::Unread), (900_000, Source::Text)] {
        let picture =
            format!(r#"<wp:inline><wp:extent cx="{side}" cy="{side}"/><a:blip r:embed="image"/></wp:inline>"#);
        let document = parse(
            &format!("<w:p>{}<w:r><w:drawing>{picture}</w:drawing></w:r></w:p>", run("", "Annex")),
            &[("image", "")],
        );
        assert_eq!((document.pages[0].source, document.pages[0].images.len()), (expected, 1));
    }
    assert_eq!(parse("<w:p/>", &[]).pages[0].source, Source::Blank);
}

#[test]
fn damage_is_reported() {
    let (whole, deep) = (docx(&paragraph("", "Text"), &[]), "<w:sdt>".repeat(5000) + &"</w:sdt>".repeat(5000));
    for file in [whole[..whole.len() / 2].to_vec(), docx("<w:p>", &[]), docx(&deep, &[])] {
        assert_eq!(Bench::new().run_on::<DocxParse>(&file).unwrap_err().code, ErrorCode::DocumentCorrupt);
    }
}

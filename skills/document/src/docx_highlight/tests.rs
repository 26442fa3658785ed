use serde_json::json;
use skillmesh_sdk::ErrorCode;

use super::DocxHighlight;
use crate::docx::WordFile;
use crate::docx::samples::{docx, paragraph, run, table};
use crate::docx::xml::Element;
use crate::docx_parse::DocxParse;
use crate::office_convert::OfficeConvert;
use crate::testing::{Bench, regions_of};

fn sample(parts: &[(&str, &str)]) -> Vec<u8> {
    let first = format!(
        "<w:p><w:r><w:t>Terms: pay A &amp; B</w:t></w:r>{}</w:p>",
        run(r#"<w:b/><w:u w:val="single"/>"#, " in cash, or not.")
    );
    docx(&(first + &table(&[&[("", "争议"), ("", "提交仲裁解决")]])), parts)
}

fn highlight(bench: &Bench, file: &[u8], notes: bool) -> Vec<u8> {
    let document = bench.parse::<DocxParse>(file);
    let clause = |kind: &str, words: &str| json!({"type": kind, "regions": regions_of(&document, words)});
    let clauses = [clause("payment", "pay A & B in cash"), clause("dispute_resolution", "仲裁")];
    let findings = json!([{"message": "No <account> & \u{1} bank", "severity": "high"}]);
    let input = json!({"file": bench.put(file), "clauses": clauses, "findings": findings, "notes": notes});
    let copy = bench.get(&bench.run::<DocxHighlight>(input).unwrap()["file"]);
    assert_eq!(bench.parse::<DocxParse>(&copy), document);
    copy
}

fn text(element: Element) -> String {
    let mut text = String::new();
    element
        .descendants()
        .filter(|inner| inner.name() == "t")
        .for_each(|inner| inner.characters(|character, _| text.push(character)));
    text
}

/// The highlighted runs with their colours, and the comments that the text refers to.
fn marks(bench: &Bench, file: &[u8]) -> (Vec<String>, Vec<String>) {
    let mut word = WordFile::open(&bench.path(&bench.put(file))).unwrap();
    let link = word.relationships.iter().find(|link| link.kind == "comments");
    let comments = link.and_then(|link| word.package.xml(&link.target).unwrap());
    let named = |name| word.parts[word.main].xml.root().descendants().filter(move |element| element.name() == name);
    let coloured = named("r")
        .filter(|run| run.child("t").is_some())
        .filter_map(|run| Some(format!("{}: {}", run.child("rPr")?.value("highlight")?, text(run))));
    let said = named("commentReference").map(|reference| {
        let mut comments = comments.as_ref().unwrap().root().children();
        text(comments.find(|comment| comment.attribute("id") == reference.attribute("id")).unwrap())
    });
    (coloured.collect(), said.collect())
}

const COLOURED: [&str; 3] = ["yellow: pay A & B", "yellow:  in cash", "cyan: 仲裁"];
const SAID: [&str; 3] = ["[high] No <account> &   bank", "payment", "dispute resolution"];

#[test]
fn exactly_the_clause_is_highlighted_and_the_text_is_unchanged() {
    let bench = Bench::new();
    let (coloured, said) = marks(&bench, &highlight(&bench, &sample(&[]), true));
    assert_eq!((coloured, said), (COLOURED.map(String::from).into(), SAID.map(String::from).into()));
    assert_eq!(marks(&bench, &highlight(&bench, &sample(&[]), false)), (COLOURED.map(String::from).into(), Vec::new()));
}

#[test]
fn existing_comments_keep_their_ids() {
    let (bench, existing) = (Bench::new(), format!(r#"<w:comment w:id="0">{}</w:comment>"#, paragraph("", "Mine")));
    let copy = highlight(&bench, &sample(&[("comments", &existing)]), true);
    assert_eq!(marks(&bench, &copy).1, SAID);
    let comments =
        WordFile::open(&bench.path(&bench.put(&copy))).unwrap().package.xml("word/comments.xml").unwrap().unwrap();
    assert!(comments.text.contains(&existing));
}

#[test]
fn libreoffice_opens_the_copy_with_its_highlights_and_comments() {
    let bench = Bench::new();
    let copy = highlight(&bench, &sample(&[]), true);
    let (coloured, said) = marks(&bench, &bench.get(&bench.run_on::<OfficeConvert>(&copy).unwrap()["file"]));
    assert_eq!((coloured, said), (COLOURED.map(String::from).into(), SAID.map(String::from).into()));
}

#[test]
fn a_region_of_another_file_is_refused() {
    let bench = Bench::new();
    let clauses = json!([{"type": "payment", "regions": [{"block": 0, "start": 9, "end": 900}]}]);
    let error = bench.run::<DocxHighlight>(json!({"file": bench.put(&sample(&[])), "clauses": clauses})).unwrap_err();
    assert_eq!(error.code, ErrorCode::InvalidInput);
}

//! Each kind of file, through the commands.

use std::fs;
use std::io::{Cursor, Read, Write};

use mupdf::pdf::{Encryption, PdfDocument, PdfWriteOptions};
use mupdf::{Colorspace, ImageFormat, Matrix};
use serde_json::{Value, json};
use zip::write::SimpleFileOptions;
use zip::{ZipArchive, ZipWriter};

use crate::harness::{Ran, Sandbox, pdf, sample};

const TERMS: &str = "The Buyer shall pay each invoice by wire transfer within 45 days after the date of the invoice.";

fn zip(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        archive.start_file(name, SimpleFileOptions::DEFAULT).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn member(archive: &[u8], name: &str) -> Vec<u8> {
    let mut bytes = Vec::new();
    ZipArchive::new(Cursor::new(archive)).unwrap().by_name(name).unwrap().read_to_end(&mut bytes).unwrap();
    bytes
}

fn scan() -> Vec<u8> {
    let page = PdfDocument::from_bytes(&pdf::contract(30, 0)).unwrap().load_page(0).unwrap();
    let (picture, mut file) =
        (page.to_pixmap(&Matrix::IDENTITY, &Colorspace::device_gray(), false, false).unwrap(), Vec::new());
    picture.write_to(&mut file, ImageFormat::PNG).unwrap();
    file
}

fn rtf() -> String {
    format!(r"{{\rtf1 Supply Agreement\par 1. Payment\par {TERMS}\par}}")
}

fn mail(parts: &[(&str, &str)]) -> String {
    let part = |(name, text): &(&str, &str)| {
        format!("--b\r\nContent-Disposition: attachment; filename={name}\r\n\r\n{text}\r\n")
    };
    let head = "From: a@example.com\r\nMIME-Version: 1.0\r\nContent-Type: multipart/mixed; boundary=b";
    format!("{head}\r\n\r\n--b\r\n\r\n{TERMS}\r\n{}--b--\r\n", parts.iter().map(part).collect::<String>())
}

/// What became of one file: its error code, or else its payment period and highlighted copy.
fn outcome(reviews: &[Value], file: &str) -> Value {
    let review =
        reviews.iter().find(|review| review["file"] == file).unwrap_or_else(|| panic!("no {file} in {reviews:?}"));
    if review["status"] == "failed" {
        return review["error"]["code"].clone();
    }
    let days = review["fields"].as_array().unwrap().iter().find(|field| field["name"] == "payment_due_days");
    json!([days.map(|field| &field["value"]), review["highlighted"]])
}

#[test]
fn every_format_is_reviewed_by_its_content() {
    let (sandbox, contract) = (Sandbox::new(), pdf::contract(30, 0));
    sandbox.write("in/misnamed.DOC", &contract);
    sandbox.write("in/old.rtf", rtf());
    sandbox.write("in/plain.txt", format!("Supply Agreement\r\n\r\n1. Payment\r\n{TERMS}"));
    sandbox.write("in/cover.eml", mail(&[("a.pdf", str::from_utf8(&pdf::contract(20, 0)).unwrap())]));
    sandbox.write("in/terms.eml", mail(&[]));
    let inner = zip(&[("b.pdf", &pdf::contract(10, 0))]);
    sandbox.write(
        "in/all.zip",
        zip(&[("inner.zip", &inner), ("large.pdf", &vec![b' '; 3 << 20]), ("x.rar", b"Rar!\x1a\x07\x00")]),
    );
    sandbox.write("in/cut.pdf", &contract[..contract.len() / 2]);
    sandbox.run(&["review", "in", "--max-file-mb", "2"]).exits(1);
    let reviews = sandbox.reviews("out");
    assert_eq!(outcome(&reviews, "misnamed.DOC")[0], 30);
    for (file, expected) in [
        ("old.rtf", json!([45, "highlighted/old.rtf.docx"])),
        ("plain.txt", json!([45, null])),
        ("cover.eml/a.pdf", json!([20, "highlighted/cover.eml/a.pdf"])),
        ("terms.eml", json!([45, null])),
        ("all.zip/inner.zip/b.pdf", json!([10, "highlighted/all.zip/inner.zip/b.pdf"])),
        ("all.zip/large.pdf", json!("FILE_TOO_LARGE")),
        ("all.zip/x.rar", json!("UNSUPPORTED_FORMAT")),
        ("cut.pdf", json!("DOCUMENT_CORRUPT")),
    ] {
        assert_eq!(outcome(&reviews, file), expected, "{file}");
    }
}

#[test]
fn a_word_file_gets_a_word_copy_with_highlights_and_comments() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.docx", sample("software-development.docx"));
    sandbox.run(&["review", "in"]).exits(0);
    let copy = fs::read(sandbox.path("out/highlighted/a.docx")).unwrap();
    let [body, comments] =
        ["word/document.xml", "word/comments.xml"].map(|name| String::from_utf8(member(&copy, name)).unwrap());
    assert!(body.contains(r#"<w:highlight w:val="yellow"/>"#) && comments.contains(">payment<"));
    let pages = |file| sandbox.run(&["parse", file]).exits(0).json()["pages"].clone();
    assert_eq!(pages("out/highlighted/a.docx"), pages("in/a.docx"));
}

#[test]
fn without_libreoffice_only_the_files_that_need_it_fail() {
    let sandbox = Sandbox::new();
    sandbox.write("in/old.rtf", rtf());
    sandbox.write("in/new.pdf", pdf::contract(30, 0));
    Ran::of(sandbox.command(&["review", "in"]).env("PATH", sandbox.path("in"))).exits(1);
    let reviews = sandbox.reviews("out");
    assert_eq!(
        (outcome(&reviews, "old.rtf"), &outcome(&reviews, "new.pdf")[0]),
        (json!("UNSUPPORTED_FORMAT"), &json!(30))
    );
}

#[test]
fn pictures_become_pdfs_and_nothing_is_missing_from_one_that_is_unread() {
    let picture = r#"<w:p><w:r><w:drawing><wp:inline><wp:extent cx="5000000" cy="6500000"/><wp:docPr id="1" name="scan"/>
        <a:graphic xmlns:a="{main}/main"><a:graphicData uri="{main}/picture"><pic:pic xmlns:pic="{main}/picture"><pic:blipFill>
        <a:blip r:embed="scan"/></pic:blipFill><pic:spPr/></pic:pic></a:graphicData></a:graphic></wp:inline></w:drawing></w:r></w:p>"#;
    let (word, office) =
        (sample("software-development.docx"), "http://schemas.openxmlformats.org/officeDocument/2006/relationships");
    let body = format!(
        r#"<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="{office}"
        xmlns:wp="{{main}}/wordprocessingDrawing"><w:body>{picture}</w:body></w:document>"#
    );
    let body = body.replace("{main}", "http://schemas.openxmlformats.org/drawingml/2006");
    let links = format!(
        r#"<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
        <Relationship Id="scan" Type="{office}/image" Target="scan.png"/></Relationships>"#
    );
    let pasted = zip(&[
        ("[Content_Types].xml", &member(&word, "[Content_Types].xml")),
        ("_rels/.rels", &member(&word, "_rels/.rels")),
        ("word/document.xml", body.as_bytes()),
        ("word/_rels/document.xml.rels", links.as_bytes()),
        ("word/scan.png", &scan()),
    ]);
    let sandbox = Sandbox::new();
    sandbox.write("in/pasted.docx", pasted);
    sandbox.write("in/scan.png", scan());
    sandbox.run(&["review", "in"]).exits(0);
    let reviews = sandbox.reviews("out");
    for file in ["pasted.docx", "scan.png"] {
        assert_eq!(outcome(&reviews, file), json!([null, format!("highlighted/{file}.pdf")]));
    }
    for review in reviews {
        assert_eq!((&review["status"], &review["unread_pages"]), (&json!("review_required"), &json!([1])));
        assert!(review["findings"].as_array().unwrap().iter().all(|finding| finding["kind"] != "missing"), "{review}");
    }
}

#[test]
fn a_password_opens_a_pdf_and_still_guards_its_copy() {
    let (sandbox, mut options, mut file) = (Sandbox::new(), PdfWriteOptions::default(), Vec::new());
    options.set_encryption(Encryption::Aes256).set_owner_password("owner").set_user_password("芝麻开门");
    PdfDocument::from_bytes(&pdf::contract(30, 0)).unwrap().write_to_with_options(&mut file, options).unwrap();
    sandbox.write("in/a.pdf", file);
    sandbox.run(&["review", "in"]).exits(1);
    assert_eq!(outcome(&sandbox.reviews("out"), "a.pdf"), "PDF_ENCRYPTED");
    sandbox.write("passwords", "wrong\r\n芝麻开门\r\n");
    sandbox.run(&["review", "in", "--password-file", "passwords"]).exits(0);
    assert_eq!(outcome(&sandbox.reviews("out"), "a.pdf"), json!([30, "highlighted/a.pdf"]));
    sandbox.run(&["parse", "out/highlighted/a.pdf"]).exits(1).says("PDF_ENCRYPTED");
}

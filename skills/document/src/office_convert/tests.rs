use std::net::TcpListener;

use super::*;
use crate::docx_parse::DocxParse;
use crate::testing::{Bench, parts, texts, zip};

fn read(bench: &Bench, file: &[u8]) -> crate::model::Document {
    bench.parse::<DocxParse>(&bench.get(&bench.run_on::<OfficeConvert>(file).unwrap()["file"]))
}

#[test]
fn rtf_keeps_its_chinese_and_its_strike_outs() {
    let document = read(&Bench::new(), br"{\rtf1\ansi \u20184?\u27454? by {\strike cheque} cash\par}");
    let block = &document.pages[0].blocks[0];
    assert_eq!((texts(&document), parts(block, &block.struck)), (vec!["付款 by cheque cash"], vec!["cheque"]));
}

#[test]
fn what_a_document_links_to_is_not_loaded() {
    let (bench, server) = (Bench::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (address, linked) = (server.local_addr().unwrap(), file_url(&bench.path(&bench.put(b"linked words"))));
    let namespaces = ["office", "text"]
        .map(|name| format!(r#"xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0""#))
        .join(" ");
    let content = format!(
        r#"<office:document-content {namespaces} xmlns:xlink="http://www.w3.org/1999/xlink"
        xmlns:draw="urn:oasis:names:tc:opendocument:xmlns:drawing:1.0"><office:body><office:text>
        <text:p>Own words<draw:frame><draw:image xlink:href="http://{address}/logo.png"/></draw:frame></text:p>
        <text:section text:name="a"><text:section-source xlink:href="{linked}" text:filter-name="Text"/><text:p>Stored words</text:p></text:section>
        </office:text></office:body></office:document-content>"#
    );
    let kind = "application/vnd.oasis.opendocument.text";
    let manifest = format!(
        r#"<manifest:manifest xmlns:manifest="urn:oasis:names:tc:opendocument:xmlns:manifest:1.0">
        <manifest:file-entry manifest:full-path="/" manifest:media-type="{kind}"/>
        <manifest:file-entry manifest:full-path="content.xml" manifest:media-type="text/xml"/></manifest:manifest>"#
    );
    let (visits, visited) = std::sync::mpsc::channel();
    std::thread::spawn(move || server.incoming().for_each(|_connection| _ = visits.send(())));
    let file = zip(&[
        ("mimetype", kind.as_bytes()),
        ("content.xml", content.as_bytes()),
        ("META-INF/manifest.xml", manifest.as_bytes()),
    ]);
    assert_eq!(texts(&read(&bench, &file)), ["Own words", "Stored words"]);
    assert_eq!(visited.try_iter().count(), 0);
}

#[test]
fn a_damaged_file_is_not_read_as_plain_text() {
    let error = Bench::new().run_on::<OfficeConvert>(b"\xd0\xcf\x11\xe0 and then nothing of a Word file").unwrap_err();
    assert_eq!(error.code, ErrorCode::DocumentCorrupt);
}

#[test]
fn without_libreoffice_the_error_says_how_to_get_it() {
    let (bench, home) = (Bench::new(), tempfile::tempdir().unwrap());
    let source = bench.path(&bench.put(br"{\rtf1}"));
    let absent = home.path().join("soffice");
    let error = convert(absent.to_str().unwrap(), &source, Target::Docx, home.path(), &home.path().join("out"))
        .unwrap_err()
        .error;
    assert!(error.code == ErrorCode::UnsupportedFormat && error.message.contains("libreoffice-writer"), "{error}");
}

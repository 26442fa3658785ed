use serde_json::json;

use super::FileIdentify;
use crate::testing::{Bench, zip};

fn compound_file(stream: &str) -> Vec<u8> {
    let mut file = vec![0xd0, 0xcf, 0x11, 0xe0];
    file.resize(512, 0);
    file.extend(stream.encode_utf16().flat_map(u16::to_le_bytes));
    file
}

#[test]
fn content_decides_the_format_or_the_error() {
    let archive = zip(&[("a.pdf", b"%PDF-1.7")]);
    // What it is taken for when its name promises a document, and when it does not.
    let cases: [(&[u8], &str, Option<&str>); 22] = [
        (b"%PDF-1.7", "pdf", None),
        (b"\r\n%PDF-1.7\n1 0 obj", "pdf", None),
        (&crate::docx::samples::docx("", &[]), "docx", None),
        (&compound_file("WordDocument"), "office", None),
        (br"{\rtf1", "office", None),
        (&zip(&[("mimetype", b"application/vnd.oasis.opendocument.text")]), "office", None),
        (b"\xff\xd8\xff\xe0", "image", None),
        (b"From: a@example.com\r\nMessage-ID: <1>\r\n\r\nHello", "mail", None),
        (&archive, "zip", None),
        (&archive[..40], "DOCUMENT_CORRUPT", None),
        (b"From: Ann\nTo: Bo\n\nA memo", "text", Some("NOT_A_DOCUMENT")),
        (b"\xff\xfea\0", "text", Some("NOT_A_DOCUMENT")),
        (b"The Buyer shall pay within thirty days of the invoice.\0", "text", Some("NOT_A_DOCUMENT")),
        (b"", "DOCUMENT_CORRUPT", Some("NOT_A_DOCUMENT")),
        (b"\x7fELF\x02\x01\x00", "UNSUPPORTED_FORMAT", Some("NOT_A_DOCUMENT")),
        (b"<!DOCTYPE html><p>Not found", "UNSUPPORTED_FORMAT", Some("NOT_A_DOCUMENT")),
        (b"Rar!\x1a\x07\x00", "UNSUPPORTED_FORMAT", None),
        (b"7z\xbc\xaf\x27\x1c", "UNSUPPORTED_FORMAT", None),
        (&zip(&[("OFD.xml", b"")]), "UNSUPPORTED_FORMAT", None),
        (&zip(&[("[Content_Types].xml", b""), ("xl/workbook.xml", b"")]), "UNSUPPORTED_FORMAT", None),
        (&compound_file("EncryptedPackage"), "UNSUPPORTED_FORMAT", None),
        (&compound_file("__substg1.0_0037"), "UNSUPPORTED_FORMAT", None),
    ];
    let bench = Bench::new();
    for (file, expected, otherwise) in cases {
        let found = [true, false].map(|expect_document| {
            let outcome =
                bench.run::<FileIdentify>(json!({"file": bench.put(file), "expect_document": expect_document}));
            outcome.map_or_else(|error| json!(error.code), |output| output["format"].clone())
        });
        assert_eq!(found, [expected, otherwise.unwrap_or(expected)], "{}", file.escape_ascii());
    }
}

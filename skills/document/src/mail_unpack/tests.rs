use serde_json::json;

use super::MailUnpack;
use crate::testing::Bench;

const HEAD: &str = "From: a@example.com\r\nMIME-Version: 1.0\r\n";

#[test]
fn attachments_are_members_and_logos_are_not() {
    let parts = [
        "Content-Type: text/plain\r\n\r\nSee attached.",
        "Content-Type: application/pdf; name=\"=?GBK?B?us/NrC5wZGY=?=\"\r\nContent-Transfer-Encoding: base64\r\n\r\nJVBERi0=",
        "Content-Type: image/png\r\nContent-ID: <logo>\r\nContent-Disposition: inline\r\n\r\nlogo",
        "Content-Type: message/rfc822\r\n\r\nSubject: earlier\r\n\r\nHello",
        "Content-Type: application/zip\r\n\r\nThis one is longer than the limit allows.",
    ];
    let body: String = parts.iter().map(|part| format!("--b\r\n{part}\r\n")).collect();
    let (bench, mail) =
        (Bench::new(), format!("{HEAD}Content-Type: multipart/mixed; boundary=b\r\n\r\n{body}--b--\r\n"));
    let output = bench.run::<MailUnpack>(json!({"file": bench.put(mail.as_bytes()), "max_member_bytes": 40})).unwrap();
    let members = output["members"].as_array().unwrap();
    assert_eq!(
        members.iter().map(|member| &member["name"]).collect::<Vec<_>>(),
        ["合同.pdf", "attachment-2.eml", "attachment-3"]
    );
    assert_eq!(bench.get(&members[0]["file"]), b"%PDF-");
    assert!(bench.get(&members[1]["file"]).starts_with(b"Subject: earlier"));
    assert_eq!((&members[2]["error"]["code"], &output["body"]), (&json!("FILE_TOO_LARGE"), &json!(null)));
}

#[test]
fn a_mail_without_attachments_is_its_own_text() {
    let (bench, mail) = (Bench::new(), format!("{HEAD}Content-Type: text/html\r\n\r\n<p>We agree &amp; will pay.</p>"));
    let output = bench.run_on::<MailUnpack>(mail.as_bytes()).unwrap();
    assert_eq!(bench.get(&output["body"]).trim_ascii(), b"We agree & will pay.");
}

#[test]
fn more_than_a_cover_note_is_read_beside_the_attachments() {
    let terms = "The Buyer shall pay within 30 days. ".repeat(8);
    let parts = format!("--b\r\n\r\n{terms}\r\n--b\r\nContent-Type: application/pdf\r\n\r\n%PDF-\r\n--b--\r\n");
    let (bench, mail) = (Bench::new(), format!("{HEAD}Content-Type: multipart/mixed; boundary=b\r\n\r\n{parts}"));
    let output = bench.run_on::<MailUnpack>(mail.as_bytes()).unwrap();
    assert_eq!((bench.get(&output["body"]), output["members"].as_array().unwrap().len()), (terms.into_bytes(), 1));
}

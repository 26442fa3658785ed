use serde_json::{Value, json};
use skillmesh_sdk::ErrorCode;
use zip::write::SimpleFileOptions;
use zip::{AesMode, CompressionMethod};

use super::ZipUnpack;
use crate::testing::{Bench, replace_bytes, zip, zip_with};

/// Each member's name, with its text or its error code.
fn unpack(bench: &Bench, file: &[u8], max_member_bytes: u64) -> Value {
    let output =
        bench.run::<ZipUnpack>(json!({"file": bench.put(file), "max_member_bytes": max_member_bytes})).unwrap();
    let describe = |member: &Value| match member.get("file") {
        Some(file) => json!([member["name"], String::from_utf8(bench.get(file)).unwrap()]),
        None => json!([member["name"], member["error"]["code"]]),
    };
    output["members"].as_array().unwrap().iter().map(describe).collect()
}

/// Makes every member claim this size.
fn claiming(mut file: Vec<u8>, size: u32) -> Vec<u8> {
    for at in 0..file.len() - 28 {
        if file[at..].starts_with(b"PK\x01\x02") {
            file[at + 24..at + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    file
}

#[test]
fn names_are_read_in_gbk_and_utf8() {
    let file = zip(&[("folder/", b""), ("folder\\NAME.txt", b"one"), ("协议.txt", b"two")]);
    let file = replace_bytes(&file, b"NAME", &encoding_rs::GBK.encode("合同").0);
    assert_eq!(unpack(&Bench::new(), &file, 100), json!([["folder/合同.txt", "one"], ["协议.txt", "two"]]));
}

#[test]
fn a_bad_member_gets_its_own_error() {
    let stored = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
    let file = zip_with(&[("large", &[b'a'; 101]), ("changed", b"before"), ("good", b"text")], stored);
    let expected = json!([["large", "FILE_TOO_LARGE"], ["changed", "DOCUMENT_CORRUPT"], ["good", "text"]]);
    assert_eq!(unpack(&Bench::new(), &replace_bytes(&file, b"before", b"after!"), 100), expected);
    let understated = claiming(zip(&[("bomb", &[0; 100_000])]), 10);
    assert_eq!(unpack(&Bench::new(), &understated, 100), json!([["bomb", "DOCUMENT_CORRUPT"]]));
}

#[test]
fn passwords_are_tried_in_turn() {
    let file = zip_with(&[("a", b"secret")], SimpleFileOptions::DEFAULT.with_aes_encryption(AesMode::Aes256, "sesame"));
    let mut bench = Bench::new();
    bench.passwords = vec!["wrong"];
    assert_eq!(unpack(&bench, &file, 100), json!([["a", "PDF_ENCRYPTED"]]));
    bench.passwords.push("sesame");
    assert_eq!(unpack(&bench, &file, 100), json!([["a", "secret"]]));
}

#[test]
fn too_many_files_or_bytes_are_refused_before_any_is_unpacked() {
    let names: Vec<String> = (0..10_001).map(|number| number.to_string()).collect();
    let members: Vec<(&str, &[u8])> = names.iter().map(|name| (name.as_str(), &b""[..])).collect();
    let stored = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
    for file in [zip_with(&members, stored), claiming(zip(&members[..50]), 100_000_000)] {
        assert_eq!(Bench::new().run_on::<ZipUnpack>(&file).unwrap_err().code, ErrorCode::ResourceLimit);
    }
}

#[test]
fn a_file_that_hides_behind_another_of_its_name_is_reported() {
    let file = replace_bytes(&zip(&[("a.txt", b"one"), ("b.txt", b"two")]), b"b.txt", b"a.txt");
    let expected = json!([["a.txt", "two"], ["(files of the same name)", "DOCUMENT_CORRUPT"]]);
    assert_eq!(unpack(&Bench::new(), &file, 100), expected);
}

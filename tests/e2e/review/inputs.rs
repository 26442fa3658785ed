//! Bad files, passwords, several paths and archives.

use std::fs;
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::{REVIEW, verdicts};
use crate::harness::{Ran, Sandbox, json_lines, pdf};

fn zip_of(members: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in members {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn encrypted(pdf: &[u8], password: &str) -> Vec<u8> {
    let mut options = mupdf::pdf::PdfWriteOptions::default();
    options.set_encryption(mupdf::pdf::Encryption::Aes256).set_user_password(password).set_owner_password("owner");
    let mut bytes = Vec::new();
    mupdf::pdf::PdfDocument::from_bytes(pdf).unwrap().write_to_with_options(&mut bytes, options).unwrap();
    bytes
}

#[test]
fn every_bad_file_gets_its_own_line_and_stops_nothing() {
    let (sandbox, good) = (Sandbox::new(), pdf::contract(30, 100));
    sandbox.write("in/Thumbs.db", "x");
    sandbox.write("in/big.pdf", [&good[..], &vec![b' '; 1 << 20]].concat());
    symlink("nowhere", sandbox.path("in/broken.pdf")).unwrap();
    sandbox.write("in/empty.pdf", "");
    sandbox.write("in/film.mp4", vec![0; 2 << 20]);
    sandbox.write("in/good.pdf", &good);
    sandbox.write("in/ledger.csv", "a,b\n1,2\n");
    sandbox.write("in/locked.pdf", encrypted(&good, "sesame"));
    symlink(".", sandbox.path("in/loop")).unwrap();
    sandbox.write("in/misnamed.log", &good);
    sandbox.write("in/noise.pdf", Vec::from_iter((0..=255).cycle().take(4000)));
    sandbox.write("in/truncated.pdf", &good[..good.len() / 2]);
    let ran = sandbox
        .run(&["review", "in", "--out", "out", "--max-file-mb", "1"])
        .exits(1)
        .says("12 files")
        .says("6 failed, 4 skipped");
    assert_eq!(ran.stdout, "");
    let expected = [
        ("Thumbs.db", "skipped"),
        ("big.pdf", "FILE_TOO_LARGE"),
        ("broken.pdf", "FILE_NOT_FOUND"),
        ("empty.pdf", "DOCUMENT_CORRUPT"),
        ("film.mp4", "skipped"),
        ("good.pdf", "reviewed"),
        ("ledger.csv", "skipped"),
        ("locked.pdf", "PDF_ENCRYPTED"),
        ("loop", "skipped"),
        ("misnamed.log", "reviewed"),
        ("noise.pdf", "UNSUPPORTED_FORMAT"),
        ("truncated.pdf", "DOCUMENT_CORRUPT"),
    ];
    assert_eq!(verdicts(&sandbox.reviews("out")), expected);
    assert!(
        expected.iter().all(|(file, _)| sandbox.read("out/report.html").contains(file)
            && sandbox.read("out/summary.csv").contains(file))
    );
}

#[test]
fn a_password_opens_the_file_and_is_stored_nowhere() {
    let sandbox = Sandbox::new();
    sandbox.write("in/locked.pdf", encrypted(&pdf::contract(30, 0), "open-sesame"));
    sandbox.run(REVIEW).exits(1).says("--password-file");
    sandbox.write("passwords", "\u{feff}wrong\r\n\r\nopen-sesame \r\n");
    let ran =
        Ran::of(sandbox.command(REVIEW).args(["--password-file", "passwords"]).env("SKILLMESH_LOG", "trace")).exits(0);
    assert!(!ran.stderr.contains("open-sesame"));
    assert_eq!(verdicts(&sandbox.reviews("out")), [("locked.pdf", "reviewed")]);
    for file in
        walkdir::WalkDir::new(sandbox.path("out")).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        assert!(!String::from_utf8_lossy(&fs::read(file.path()).unwrap()).contains("open-sesame"), "{file:?}");
    }
}

#[test]
fn several_paths_keep_their_files_apart() {
    let sandbox = Sandbox::new();
    for (name, days) in [("2023/sales/a.pdf", 1), ("2024/sales/a.pdf", 2), ("b.pdf", 3)] {
        sandbox.write(name, pdf::contract(days, 0));
    }
    sandbox.run(&["review", "2023/sales", "2024/sales/", "./2023/sales", "b.pdf", "absent.pdf"]).exits(1);
    let expected = [
        ("2023/sales/a.pdf", "reviewed"),
        ("2024/sales/a.pdf", "reviewed"),
        ("absent.pdf", "FILE_NOT_FOUND"),
        ("b.pdf", "reviewed"),
    ];
    assert_eq!(verdicts(&sandbox.reviews("out")), expected);
}

#[test]
fn archives_are_opened_to_a_depth_and_never_write_outside_the_output() {
    let (sandbox, contract) = (Sandbox::new(), pdf::contract(30, 0));
    let inner = zip_of(&[("b.pdf", &contract), ("__MACOSX/._b.pdf", b"x")]);
    let big = [&contract[..], &vec![b' '; 2 << 20]].concat();
    sandbox.write("in/a.zip", zip_of(&[("../../../escape.pdf", &contract), ("big.pdf", &big), ("inner.zip", &inner)]));
    sandbox.write("in/deep.zip", (0..5).fold(inner, |inner, _| zip_of(&[("z.zip", &inner)])));
    sandbox.run(&["review", "in", "--out", "out", "--max-file-mb", "1"]).exits(1);
    let expected = [
        ("a.zip/big.pdf", "FILE_TOO_LARGE"),
        ("a.zip/escape.pdf", "reviewed"),
        ("a.zip/inner.zip/__MACOSX/._b.pdf", "skipped"),
        ("a.zip/inner.zip/b.pdf", "reviewed"),
        ("deep.zip/z.zip/z.zip/z.zip/z.zip/z.zip", "RESOURCE_LIMIT"),
    ];
    assert_eq!(verdicts(&sandbox.reviews("out")), expected);
    assert!(sandbox.path("out/highlighted/a.zip/escape.pdf").exists() && !sandbox.path("escape.pdf").exists());

    let parsed = json_lines(&sandbox.run(&["parse", "in", "--max-file-mb", "1"]).exits(1).stdout);
    let mut names = Vec::from_iter(parsed.iter().map(|line| line["file"].as_str().unwrap()));
    names.sort_unstable();
    assert_eq!(names, expected.map(|(name, _)| name));
    let inventory = sandbox.run(&["review", "in", "--dry-run", "--out", "unused", "--max-file-mb", "1"]).exits(1);
    inventory.says("Files: 5 (2 readable, 2 failed, 1 skipped)\nPages: 2\nPages that need OCR: 0\nEstimated time:");
    assert!(!sandbox.path("unused").exists());
}

#[test]
fn inner_archives_share_the_limit_on_what_is_unpacked() {
    let sandbox = Sandbox::new();
    let inner = zip_of(&[("a.txt", &[b'a'; 6000])]);
    sandbox.write("outer.zip", zip_of(&[("1.zip", &inner), ("2.pdf", &inner), ("3.txt", b"text")]));
    let review = |file: &Value, allowance: &Value| {
        sandbox.run(&[
            "run",
            "contract-review",
            "--input",
            &json!({"file": file, "max_unpacked_bytes": allowance}).to_string(),
        ])
    };
    let members =
        review(&json!("outer.zip"), &json!(10_004 + 2 * inner.len())).exits(0).json()["data"]["members"].take();
    assert_eq!([0, 1, 2].map(|index| members[index]["max_unpacked_bytes"].as_u64()), [Some(5000), Some(5000), None]);
    review(&members[0]["file"], &members[0]["max_unpacked_bytes"]).exits(1).says("RESOURCE_LIMIT");
    review(&members[0]["file"], &json!(6000)).exits(0);
}

#[test]
fn an_archive_that_lacked_its_password_is_opened_by_the_next_run() {
    let (sandbox, mut zip) = (Sandbox::new(), zip::ZipWriter::new(Cursor::new(Vec::new())));
    zip.start_file(
        "a.pdf",
        zip::write::SimpleFileOptions::default().with_aes_encryption(zip::AesMode::Aes256, "sesame"),
    )
    .unwrap();
    zip.write_all(&pdf::contract(30, 0)).unwrap();
    sandbox.write("in/a.zip", zip.finish().unwrap().into_inner());
    sandbox.run(REVIEW).exits(1).says("PDF_ENCRYPTED");
    sandbox.write("passwords", "sesame");
    Ran::of(sandbox.command(REVIEW).args(["--password-file", "passwords"])).exits(0);
    assert_eq!(verdicts(&sandbox.reviews("out")), [("a.zip/a.pdf", "reviewed")]);
}

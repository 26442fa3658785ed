//! `review` on one machine.

use std::ffi::OsStr;
use std::fs;
use std::io::{Cursor, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::harness::{Ran, Sandbox, json_lines, pdf, sample};

const REVIEW: &[&str] = &["review", "in", "--out", "out"];

#[test]
fn reviews_a_folder_in_both_languages() {
    let sandbox = Sandbox::new();
    sandbox.write("in/2024/pumps.pdf", pdf::contract(45, 0));
    sandbox.write("in/设备.PDF", sample("equipment-purchase.pdf"));
    sandbox.run(&["review", "in", "--out", "out"]).exits(0).says("2 files");

    let reviews = sandbox.reviews("out");
    for (review, file, language, rate) in
        [(&reviews[0], "2024/pumps.pdf", "en", "1.5%/month"), (&reviews[1], "设备.PDF", "zh", "0.03%/day")]
    {
        assert_eq!(
            (&review["file"], &review["language"], &review["error"]),
            (&json!(file), &json!(language), &json!(null))
        );
        let interest =
            review["fields"].as_array().unwrap().iter().find(|field| field["name"] == "late_interest").unwrap();
        assert_eq!(interest["value"], rate);
        assert_eq!(review["highlighted"], format!("highlighted/{file}"));
        assert!(fs::read(sandbox.path(&format!("out/highlighted/{file}"))).unwrap().starts_with(b"%PDF"));
    }
}

/// Each line's file, and its error code or else whether it was reviewed or skipped.
fn verdicts(reviews: &[Value]) -> Vec<(&str, &str)> {
    let verdicts = reviews.iter().map(|review| {
        let verdict = if review["status"] == "skipped" {
            "skipped"
        } else {
            review["error"]["code"].as_str().unwrap_or("reviewed")
        };
        assert_eq!(review["status"] == "failed", !review["error"].is_null());
        (review["file"].as_str().unwrap(), verdict)
    });
    verdicts.collect()
}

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
fn only_what_has_changed_is_reviewed_again() {
    let sandbox = Sandbox::new();
    for (name, days) in [("in/a.pdf", 30), ("in/b.pdf", 40), ("in/copy of a.pdf", 30)] {
        sandbox.write(name, pdf::contract(days, 0));
    }
    assert!(!sandbox.run(REVIEW).exits(0).stderr.contains("earlier run"));
    let first = sandbox.reviews("out");
    assert_eq!(
        (&first[2]["file"], &first[2]["highlighted"]),
        (&json!("copy of a.pdf"), &json!("highlighted/copy of a.pdf"))
    );
    assert_eq!((&first[2]["sha256"], &first[2]["fields"]), (&first[0]["sha256"], &first[0]["fields"]));
    // Two inputs and their copies, and the playbook.
    assert_eq!(fs::read_dir(sandbox.path("out/.skillmesh/jobs/blobs")).unwrap().count(), 5);

    fs::remove_file(sandbox.path("in/copy of a.pdf")).unwrap();
    fs::remove_file(sandbox.path("out/highlighted/a.pdf")).unwrap();
    sandbox.write("in/b.pdf", pdf::contract(41, 0));
    sandbox.run(REVIEW).exits(0).says("2 files (1 from an earlier run)");
    assert!(sandbox.path("out/highlighted/a.pdf").exists());
    assert!(sandbox.reviews("out")[1]["fields"].to_string().contains("41 days"));

    sandbox.write("mine.yaml", "name: mine\nextends: commercial\n");
    let with_mine = || Ran::of(sandbox.command(REVIEW).args(["--playbook", "mine.yaml"])).exits(0);
    assert!(!with_mine().stderr.contains("earlier run"));
    with_mine().says("2 from an earlier run");
}

#[test]
fn edited_spreadsheets_and_copies_are_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.pdf", pdf::contract(30, 0));
    sandbox.run(REVIEW).exits(0);
    let edited = ["out/summary.xlsx", "out/summary.csv", "out/highlighted/a.pdf"];
    edited.iter().for_each(|name| sandbox.write(name, "a lawyer's work"));
    for days in [31, 32] {
        sandbox.write("in/a.pdf", pdf::contract(days, 0));
        sandbox.run(REVIEW).exits(0).says("summary.xlsx has been edited");
        assert!(edited.iter().all(|name| sandbox.read(name) == "a lawyer's work"));
        assert!(sandbox.read("out/summary (2).csv").contains(&format!(",{days},")));
        assert!(sandbox.path("out/summary (2).xlsx").exists());
        assert_eq!(sandbox.reviews("out")[0]["highlighted"], "highlighted/a (2).pdf");
    }
}

#[test]
fn output_is_private_and_is_never_read_back_in() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.pdf", pdf::contract(30, 0));
    for out in ["in/out", "in/out", "in", "in", "out"] {
        sandbox.run(&["review", "in", "--out", out]).exits(0);
        assert_eq!(verdicts(&sandbox.reviews(out)), [("a.pdf", "reviewed")], "into {out}");
    }
    for private in ["out", "in/.skillmesh", "in/highlighted", "in/report.html"] {
        assert_eq!(fs::metadata(sandbox.path(private)).unwrap().permissions().mode() & 0o077, 0, "{private}");
    }
    sandbox.run(&["review", "out/highlighted", "--out", "out"]).exits(2).says("both input and output");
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
fn contract_text_and_file_names_stay_text() {
    let sandbox = Sandbox::new();
    let text = "SALE AGREEMENT\n1. Payment\nThe Buyer shall pay <script>alert(1)</script> the price within 30 days after the invoice.\n";
    sandbox.write("in/=cmd()<img src=x>\"#.pdf", pdf::of_text(text));
    sandbox.write("in/设备.pdf", sample("equipment-purchase.pdf"));
    sandbox.run(REVIEW).exits(0);

    let html = sandbox.read("out/report.html");
    assert!(html.contains("&lt;script&gt;alert(1)") && !html.contains("<script>alert") && !html.contains("<img"));
    assert!(html.contains("%3Dcmd%28%29%3Cimg%20src%3Dx%3E%22%23.pdf") && !html.contains("://"));
    let csv = sandbox.read("out/summary.csv");
    assert!(csv.starts_with("\u{feff}file,status,") && csv.contains("\r\n\"'=cmd()") && csv.contains("\r\n设备.pdf,"));
    assert!(csv.contains(",'13050162770800002946,"), "an account would lose digits as a number");
    let mut workbook = zip::ZipArchive::new(fs::File::open(sandbox.path("out/summary.xlsx")).unwrap()).unwrap();
    for number in 1..=4 {
        let mut sheet = String::new();
        workbook.by_name(&format!("xl/worksheets/sheet{number}.xml")).unwrap().read_to_string(&mut sheet).unwrap();
        assert!(sheet.contains("=cmd()&lt;img") && !sheet.contains("<f>"), "sheet {number}");
        assert!(number > 1 || sheet.contains("设备.pdf"));
    }
}

#[test]
fn run_takes_files_by_path_and_chains_by_handle() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run(&["run", "echo@1", "--input", r#"{"a": [1]}"#]).exits(0).json()["data"], json!({"a": [1]}));
    sandbox.write("a.pdf", pdf::contract(30, 0));
    let parsed = sandbox.run(&["run", "pdf-parse", "--input", r#"{"file": "a.pdf"}"#]).exits(0).json();
    sandbox.write("input.json", json!({"document": parsed["data"]["document"]}).to_string());
    sandbox.run(&["run", "clause-locate", "--input", "@input.json"]).exits(0).says("pay each invoice by wire transfer");

    let refused = sandbox.run(&["run", "pdf-parse", "--input", "{}"]).exits(1).json();
    assert_eq!((&refused["status"], &refused["error"]["code"]), (&json!("permanent_failure"), &json!("INVALID_INPUT")));
    sandbox.run(&["run", "ecko", "--input", "{}"]).exits(2).says("Did you mean `echo`?");
    sandbox.run(&["run", "echo@2", "--input", "{}"]).exits(2).says("no version 2");
    sandbox.run(&["run", "echo", "--input", "{a"]).exits(2).says("not JSON");
}

#[test]
fn settings_are_layered_and_mistakes_are_named() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.pdf", [pdf::contract(30, 0), vec![b' '; 1 << 20]].concat());
    sandbox.write("s.toml", "\u{feff}max_file_mb = 1\r\n");
    let command = || sandbox.command(&["review", "in", "--config", "s.toml"]);
    Ran::of(&mut command()).exits(1).says("FILE_TOO_LARGE");
    Ran::of(command().env("SKILLMESH_MAX_FILE_MB", "2")).exits(0);
    Ran::of(command().env("SKILLMESH_MAX_FILE_MB", "2").args(["--max-file-mb", "1"])).exits(1);
    Ran::of(command().env("SKILLMESH_MAX_FILES_MB", "2")).exits(1).says("Did you mean SKILLMESH_MAX_FILE_MB?");
    for (settings, complaint) in [
        ("max_fil_mb = 1", "Did you mean `max_file_mb`?"),
        ("\ntoken = \"secret", "line 2: "),
        ("slots = 0", "`slots` must be above 0"),
        ("slots = \"many\"", "slots"),
        ("[skills.pdf-pars]\nmemory_mb = 9", "Did you mean `pdf-parse`?"),
    ] {
        sandbox.write("s.toml", settings);
        Ran::of(&mut command()).exits(2).says(complaint);
    }
}

#[test]
fn copies_are_grouped_and_an_amendment_is_linked_to_its_base() {
    let sandbox = Sandbox::new();
    let parties = "between Alder Pumps Inc. (the \"Supplier\") and Birch Water LLC (the \"Buyer\")";
    let base = format!(
        "SUPPLY AGREEMENT\nThis Supply Agreement is made on March 18, 2025 {parties}.\n\
         1. Payment\nThe Buyer shall pay each invoice within 30 days after the date of the invoice.\n"
    );
    let amendment = format!(
        "AMENDMENT NO. 1 TO SUPPLY AGREEMENT\nThis Amendment is made on June 2, 2025 {parties}.\n\
         The parties entered into the Supply Agreement dated March 18, 2025, and now wish to amend it.\n\
         1. Delivery\nThe delivery date is moved to October 1, 2025. All other terms remain in full force and effect.\n"
    );
    sandbox.write("in/amendment.pdf", pdf::of_text(&amendment));
    sandbox.write("in/base.pdf", pdf::of_text(&base));
    sandbox.write("in/base.txt", base.replace('\n', "\n\n"));
    sandbox.run(REVIEW).exits(0);
    let relations =
        Value::from_iter(sandbox.reviews("out").iter().map(|line| json!([line["amends"], line["copy_of"]])));
    assert_eq!(relations, json!([["base.pdf", null], [null, null], [null, "base.pdf"]]));
    assert!(sandbox.read("out/report.html").contains("Amends base.pdf"));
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

#[test]
fn copies_follow_the_review_and_have_names_that_open() {
    let sandbox = Sandbox::new();
    sandbox.write("in/gone/a.pdf", pdf::contract(1, 0));
    sandbox.write("in/misnamed.doc", pdf::contract(2, 0));
    fs::write(sandbox.path("in").join(OsStr::from_bytes(b"\xba\xcf\xcd\xac.pdf")), pdf::contract(3, 0)).unwrap();
    sandbox.run(REVIEW).exits(0);
    fs::remove_dir_all(sandbox.path("in/gone")).unwrap();
    sandbox.write("out/highlighted/mine.pdf", "a lawyer's work");
    Ran::of(sandbox.command(REVIEW).arg("--no-notes")).exits(0).says("mine.pdf is not from this review");
    let mut copies =
        Vec::from_iter(fs::read_dir(sandbox.path("out/highlighted")).unwrap().map(|file| file.unwrap().file_name()));
    copies.sort();
    assert_eq!(copies, ["mine.pdf", "misnamed.doc.pdf", "合同.pdf"]);
}

#[test]
fn a_slip_or_a_damaged_state_loses_no_results_and_no_inputs() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.pdf", pdf::contract(30, 0));
    sandbox.run(REVIEW).exits(0);
    let first = sandbox.reviews("out");
    sandbox.run(&["review", "typo", "--out", "out"]).exits(2).says("no files at typo");
    assert_eq!(sandbox.reviews("out"), first);

    for lost in ["out/.skillmesh/jobs/blobs", "out/highlighted"] {
        fs::remove_dir_all(sandbox.path(lost)).unwrap();
    }
    sandbox.run(REVIEW).exits(0).says("Run the command again");
    sandbox.run(REVIEW).exits(0);
    assert_eq!(sandbox.reviews("out"), first);

    sandbox.write("out/.skillmesh/jobs/journal.db", [7; 9000]);
    sandbox.run(REVIEW).exits(2).says(".skillmesh/jobs to start afresh");
    fs::remove_dir_all(sandbox.path("out/.skillmesh/jobs")).unwrap();
    assert!(!sandbox.run(REVIEW).exits(0).stderr.contains("edited"));

    sandbox.write("in/report.html", "mine");
    sandbox.run(&["review", "in", "--out", "in"]).exits(2).says("report.html would be both input and output");
}

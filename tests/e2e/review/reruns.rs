//! Running again into the same folder.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use super::{REVIEW, verdicts};
use crate::harness::{Ran, Sandbox, pdf};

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

#[test]
fn blobs_are_copied_where_they_cannot_be_linked() {
    let (sandbox, elsewhere) = (Sandbox::new(), tempfile::tempdir_in("/dev/shm").unwrap());
    sandbox.write("in/a.pdf", pdf::contract(30, 0));
    fs::create_dir_all(sandbox.path("out/.skillmesh/jobs")).unwrap();
    symlink(elsewhere.path(), sandbox.path("out/.skillmesh/jobs/blobs")).unwrap();
    sandbox.run(REVIEW).exits(0);
    assert_eq!(fs::read_dir(elsewhere.path()).unwrap().count(), 3);
    fs::remove_dir_all(sandbox.path("out/highlighted")).unwrap();
    sandbox.run(REVIEW).exits(0).says("1 from an earlier run");
    assert!(sandbox.path("out/highlighted/a.pdf").exists());
}

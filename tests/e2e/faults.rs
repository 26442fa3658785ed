//! A review on one machine, disturbed.

use rustix::process::Signal;
use serde_json::json;

use crate::harness::process::{Process, is_alive, send, until};
use crate::harness::{Ran, Sandbox, batch, pdf};

const REVIEW: &[&str] = &["review", "in", "--out", "out"];

fn start_batch(sandbox: &Sandbox, settings: &str) -> Process {
    batch::write(sandbox);
    sandbox.write("settings.toml", format!("slots = 1\nlog = \"info\"\n{settings}"));
    Process::start(sandbox.command(REVIEW).env("SKILLMESH_CONFIG", "settings.toml"), sandbox.path("log"))
}

fn copies_made(sandbox: &Sandbox) -> usize {
    std::fs::read_dir(sandbox.path("out/highlighted")).map_or(0, Iterator::count)
}

#[test]
fn killing_a_workers_process_changes_nothing() {
    let sandbox = Sandbox::new();
    let mut review = start_batch(&sandbox, "");
    let child = review.freeze_child();
    let scratch_in_use = || {
        let files = walkdir::WalkDir::new(sandbox.path("out/.skillmesh/jobs/work")).into_iter().flatten();
        files.into_iter().any(|file| file.file_type().is_file() && file.path().to_string_lossy().contains("/scratch/"))
    };
    // Twice over, as the first sight may be of an attempt that had just ended.
    until("the child has an attempt", || {
        scratch_in_use() && (std::thread::sleep(std::time::Duration::from_millis(200)), scratch_in_use()).1
    });
    send(child, Signal::KILL);
    assert_eq!(review.wait(), Some(0));
    assert!(review.log().contains("WORKER_CRASHED"), "{}", review.log());
    batch::assert_undisturbed(&sandbox, "out");
}

#[test]
fn a_hung_process_is_killed_at_its_deadline_and_changes_nothing() {
    let sandbox = Sandbox::new();
    let skills = sandbox.run(&["skill", "list", "--json"]).exits(0).json();
    let skills = skills.as_array().unwrap().iter().filter(|skill| skill["runtime"].is_object());
    let deadlines: String = skills.map(|skill| format!("skills.{}.timeout_ms = 4000\n", skill["id"])).collect();
    let mut review = start_batch(&sandbox, &deadlines);
    let child = review.freeze_child();
    until("the deadline passes", || review.log().contains("TIMEOUT"));
    until("the hung process is gone", || !is_alive(child));
    assert_eq!(review.wait(), Some(0));
    batch::assert_undisturbed(&sandbox, "out");
}

#[test]
fn after_a_kill_or_an_interrupt_the_same_command_carries_on() {
    for (signal, status) in [(Signal::KILL, None), (Signal::INT, Some(130))] {
        let sandbox = Sandbox::new();
        let mut review = start_batch(&sandbox, "");
        until("a first copy", || copies_made(&sandbox) > 0);
        let child = review.freeze_child();
        review.signal(signal);
        assert_eq!(review.wait(), status);
        until("the child does not outlive the command", || !is_alive(child));
        let finished = copies_made(&sandbox);
        assert!(finished < batch::FILES, "the batch ended before it was disturbed");

        let again = sandbox.run(REVIEW).exits(0).says("from an earlier run");
        let reused: usize = again.stderr.split(['(', ' ']).nth(3).unwrap().parse().unwrap();
        assert!((finished..batch::FILES).contains(&reused), "{}", again.stderr);
        batch::assert_undisturbed(&sandbox, "out");
    }
}

#[test]
fn two_reviews_never_share_an_output_folder() {
    let sandbox = Sandbox::new();
    let review = start_batch(&sandbox, "");
    review.freeze_child();
    sandbox.run(REVIEW).exits(2).says("another review is writing");
}

#[test]
fn if_highlighting_fails_the_review_arrives_says_so_and_is_mended_by_the_next_run() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.pdf", pdf::contract(30, 0));
    Ran::of(sandbox.command(REVIEW).env("SKILLMESH_SKILLS__PDF_HIGHLIGHT__MEMORY_MB", "1")).exits(0).says("memory_mb");
    let degraded = sandbox.reviews("out").remove(0);
    assert_eq!((&degraded["status"], &degraded["highlighted"]), (&json!("review_required"), &json!(null)));
    assert_eq!(
        (&degraded["degraded"][0]["step"], &degraded["degraded"][0]["code"]),
        (&json!("highlight"), &json!("RESOURCE_LIMIT"))
    );

    sandbox.run(REVIEW).exits(0);
    let mended = sandbox.reviews("out").remove(0);
    assert_eq!((&mended["degraded"], &mended["highlighted"]), (&json!([]), &json!("highlighted/a.pdf")));
    assert_eq!(mended["clauses"], degraded["clauses"]);
    assert!(!mended["clauses"].as_array().unwrap().is_empty());
}

#[test]
fn a_file_that_overruns_every_worker_is_set_aside() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.pdf", pdf::contract(30, 0));
    sandbox.write("in/b.txt", "SALE AGREEMENT\n\nThe Buyer shall pay within 30 days after the invoice.\n");
    let mut command = sandbox.command(REVIEW);
    let ran = Ran::of(command.env("SKILLMESH_SKILLS__PDF_PARSE__MEMORY_MB", "1").env("SKILLMESH_LOG", "info")).exits(1);
    let retries = sandbox.run(&["skill", "show", "pdf-parse", "--json"]).json()["runtime"]["retries"].as_u64().unwrap();
    assert_eq!(ran.stderr.matches("replacing a worker").count() as u64, retries + 1);
    let reviews = sandbox.reviews("out");
    assert_eq!((&reviews[0]["error"]["code"], &reviews[1]["error"]), (&json!("RESOURCE_LIMIT"), &json!(null)));
}

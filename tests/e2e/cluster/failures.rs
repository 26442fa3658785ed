//! Nodes die, freeze, drain and restart in the middle of a batch.

use jiff::{SignedDuration, Timestamp};
use rustix::process::Signal;

use super::rig::Cluster;
use crate::harness::process::{Process, is_alive, send, until};
use crate::harness::{batch, pdf};

#[test]
fn a_killed_workers_attempt_runs_elsewhere_within_a_second() {
    let mut cluster = Cluster::with_workers(2);
    let (review, child) = cluster.start_review_stuck_on(2);
    cluster.await_all_but_one();
    let fault = Timestamp::now();
    cluster.kill(2);
    until("the child dies with its node", || !is_alive(child));
    cluster.start(2);
    cluster.assert_complete(review);
    assert!(cluster.moved_after(2, fault) < SignedDuration::from_secs(1));
    cluster.await_serving(2);
}

#[test]
fn a_frozen_workers_attempt_runs_elsewhere_within_three_seconds_and_its_late_result_is_ignored() {
    let mut cluster = Cluster::with_workers(2);
    let (review, child) = cluster.start_review_stuck_on(2);
    cluster.await_all_but_one();
    let fault = Timestamp::now();
    cluster.node(2).signal(Signal::STOP);
    // The child finishes, so the node wakes with a result in its hands.
    send(child, Signal::CONT);
    cluster.assert_complete(review);
    assert!(cluster.moved_after(2, fault) < SignedDuration::from_secs(3));
    assert_eq!(cluster.node_status(2)["connected"], false);

    let ended = cluster.jobs();
    cluster.node(2).signal(Signal::CONT);
    cluster.await_serving(2);
    assert_eq!(cluster.jobs(), ended);
}

#[test]
fn every_node_is_restarted_in_turn() {
    let mut cluster = Cluster::init(3, 1);
    for node in 1..=3 {
        cluster.set(node, "drain_seconds = 1");
        cluster.start(node);
    }
    (1..=3).for_each(|node| cluster.await_serving(node));
    (1..=3).for_each(|node| _ = cluster.node(node).freeze_child());
    let review = cluster.start_review();
    // Node 1's frozen attempt keeps the batch open until its own turn, the last.
    for node in [3, 2, 1] {
        assert_ne!(cluster.ask(&["cluster", "status"])["jobs"]["succeeded"], batch::FILES);
        cluster.node(node).signal(Signal::TERM);
        assert_eq!(cluster.node(node).wait(), Some(0));
        cluster.start(node);
        cluster.await_serving(node);
    }
    cluster.assert_complete(review);
}

#[test]
fn a_killed_coordinator_carries_on_and_so_does_the_review() {
    let mut cluster = Cluster::with_workers(2);
    let (review, child) = cluster.start_review_stuck_on(2);
    until("some jobs end", || cluster.ask(&["cluster", "status"])["jobs"]["succeeded"].as_u64() > Some(2));
    let ended = Vec::from_iter(cluster.jobs().into_iter().filter(|job| job["state"] == "succeeded"));
    cluster.kill(1);
    until("the worker stops what nobody awaits", || !is_alive(child));
    until("the review notices", || review.log().contains("does not answer"));
    cluster.start(1);
    cluster.assert_complete(review);
    let jobs = cluster.jobs();
    assert!(ended.iter().all(|job| jobs.contains(job)), "a job that had ended was run again");
}

#[test]
fn jobs_wait_for_the_only_node_with_a_skill_and_status_says_why() {
    let mut cluster = Cluster::init(2, 1);
    let skills = cluster.sandbox.run(&["skill", "list", "--json"]).json();
    let others =
        skills.as_array().unwrap().iter().filter(|skill| skill["runtime"].is_object() && skill["id"] != "gap-check");
    cluster.set(1, &format!("only_skills = {}", serde_json::Value::from_iter(others.map(|skill| skill["id"].clone()))));
    cluster.set(2, "only_skills = [\"gap-check\"]");
    (1..=2).for_each(|node| cluster.start(node));
    cluster.await_serving(2);
    cluster.kill(2);
    let review = cluster.start_review();
    until("the review says why it waits", || review.log().contains("no node is serving it: node-2 is away"));
    cluster.run(&["cluster", "status"]).exits(0).says("Waiting for gap-check").says("node-2 is away");
    cluster.run(&["run", "echo", "--input", "{}"]).exits(0);
    cluster.kill(1);
    cluster.start(1);
    until("it is remembered after a restart", || cluster.run(&["cluster", "status"]).stdout.contains("node-2 is away"));
    cluster.run(&["cluster", "drain", "node-2"]).exits(0);
    assert!(cluster.node_status(2).is_null());
    cluster.start(2);
    cluster.assert_complete(review);
}

#[test]
fn a_drain_and_a_sigterm_let_running_attempts_finish() {
    let mut cluster = Cluster::with_workers(2);
    let other_child = cluster.node(3).freeze_child();
    let (review, child) = cluster.start_review_stuck_on(2);
    let mut drain =
        Process::start(&mut cluster.command(&["cluster", "drain", "node-2"]), cluster.sandbox.path("drain.log"));
    cluster.node(3).signal(Signal::TERM);
    until("both are draining", || (2..=3).all(|node| cluster.node_status(node)["offer"]["serving"] == "draining"));
    assert_eq!((drain.log(), cluster.http(2, "GET /readyz", "", "").0), (String::new(), 503));
    [child, other_child].into_iter().for_each(|child| send(child, Signal::CONT));
    assert_eq!((drain.wait(), cluster.node(3).wait()), (Some(0), Some(0)));

    cluster.run(&["cluster", "status"]).says("node-2 is drained");
    cluster.run(&["cluster", "drain", "node-2", "--undo"]).exits(0);
    cluster.assert_complete(review);
    assert!(
        cluster.jobs().iter().flat_map(|job| cluster.attempts(job)).all(|attempt| attempt["verdict"] == "succeeded")
    );
}

#[test]
fn cancel_kills_the_work_and_retry_runs_it_again() {
    let mut cluster = Cluster::with_workers(1);
    let (mut review, child) = cluster.start_review_stuck_on(2);
    let oldest = cluster.jobs().pop().unwrap();
    cluster.run(&["job", "show", oldest["id"].as_str().unwrap()]).exits(0).says("node-2").says("running");
    cluster.run(&["job", "cancel", "--batch", "b"]).exits(0).says("Cancelled: 20 jobs");
    until("the process is killed", || !is_alive(child));
    assert_eq!(review.wait(), Some(1));
    assert!(cluster.sandbox.reviews("out").iter().all(|line| line["error"]["code"] == "CANCELLED"));

    cluster.run(&["job", "retry", oldest["id"].as_str().unwrap()]).exits(0).says("1 job");
    cluster.run(&["job", "retry", "--batch", "b"]).exits(0).says("19 jobs");
    cluster.assert_complete(cluster.start_review());
}

#[test]
fn a_small_request_is_not_stuck_behind_a_large_batch() {
    let cluster = Cluster::with_workers(1);
    (0..600).for_each(|number| cluster.sandbox.write(&format!("large/{number}.pdf"), pdf::contract(number, 400)));
    let _large = Process::start(
        &mut cluster.command(&["review", "large", "--out", "large-out"]),
        cluster.sandbox.path("large.log"),
    );
    let queued = || cluster.ask(&["cluster", "status"])["jobs"]["queued"].as_u64();
    until("a long queue", || queued() > Some(200));
    let ahead = cluster.jobs().remove(0);
    cluster.run(&["review", "in/01.pdf", "--out", "out"]).exits(0);
    assert_eq!(cluster.ask(&["job", "show", ahead["id"].as_str().unwrap()])["job"]["state"], "queued");
}

#[test]
fn blobs_larger_than_every_cache_and_messages_larger_than_a_frame_get_through() {
    let mut cluster = Cluster::init(2, 1);
    cluster.set(1, "roles = [\"coordinator\"]\ncache_mb = 0");
    cluster.set(2, "cache_mb = 0");
    (1..=2).for_each(|node| cluster.start(node));
    cluster.assert_complete(cluster.start_review());
    let large = serde_json::json!({"text": "合".repeat(1 << 20)});
    cluster.sandbox.write("large.json", large.to_string());
    assert_eq!(cluster.run(&["run", "echo", "--input", "@large.json"]).exits(0).json()["data"], large);
    let cached =
        |node: u16| std::fs::read_dir(cluster.sandbox.path(&format!("c/node-{node}/data/cache"))).unwrap().count();
    until("the caches are back within their limit", || cached(1) + cached(2) == 0);
}

#[test]
fn cancelling_one_batch_leaves_another_with_the_same_files_alone() {
    let mut cluster = Cluster::with_workers(0);
    let review = cluster.start_review();
    let mut other = Process::start(
        &mut cluster.command(&["review", "in", "--out", "o", "--batch", "other"]),
        cluster.sandbox.path("log"),
    );
    until("both are accepted", || cluster.jobs().len() == 2 * batch::FILES);
    cluster.run(&["job", "cancel", "--batch", "other"]).exits(0).says("20 jobs");
    assert_eq!(other.wait(), Some(1));
    cluster.sandbox.run(&["cluster", "add", "c", "node-2"]).exits(0);
    cluster.start(2);
    cluster.assert_complete(review);
}

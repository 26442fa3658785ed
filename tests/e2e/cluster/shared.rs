//! Two coordinators on PostgreSQL and S3.

use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::rig::Cluster;
use super::services::Services;
use crate::harness::process::{Process, send, until};
use crate::harness::{Ran, batch, pdf};

const TAKEOVER_LIMIT: Duration = Duration::from_secs(10);

/// Nodes 1 and 2 coordinate and work. Node 1 starts at once, before its database is up.
fn first_of_two(services: &Services) -> Cluster {
    let mut cluster = Cluster::init(2, 2);
    (1..=2).for_each(|node| cluster.set(node, &services.settings()));
    cluster.start(1);
    cluster.await_serving(1);
    cluster
}

/// Node 1 holds every job, and the first is held fast in its own child. Node 2 is up, and has none.
fn with_jobs_stuck_on_the_first(services: &Services) -> (Cluster, Process, u32) {
    let mut cluster = first_of_two(services);
    cluster.asked = vec![1, 2];
    let (review, child) = cluster.start_review_stuck_on(1);
    until("every job is claimed", || services.sql("SELECT count(*) FROM jobs WHERE state = 'queued'") == "0");
    cluster.start(2);
    until("both hold a lease", || services.sql("SELECT count(*) FROM coordinators") == "2");
    cluster.asked = vec![2];
    (cluster, review, child)
}

fn await_takeover(services: &Services) {
    let began = Instant::now();
    let others = "SELECT count(*) FROM jobs WHERE finished IS NULL
                  AND owner IS DISTINCT FROM (SELECT epoch FROM coordinators WHERE name = 'node-2')";
    until("node 2 has every unfinished job", || services.sql(others) == "0");
    println!("taken over after {:?}", began.elapsed());
    assert!(began.elapsed() < TAKEOVER_LIMIT);
}

#[test]
fn a_coordinator_that_is_gone_for_good_is_taken_over_within_ten_seconds() {
    let services = Services::start();
    let (mut cluster, review, _) = with_jobs_stuck_on_the_first(&services);
    cluster.kill(1);
    std::fs::remove_dir_all(cluster.sandbox.path("c/node-1")).unwrap();
    await_takeover(&services);
    cluster.assert_complete(review);

    cluster.run(&["job", "delete", "--batch", "b"]).exits(0).says("20 jobs");
    assert_eq!(services.sql("SELECT count(*) FROM attempts"), "0");
}

#[test]
fn a_coordinator_that_wakes_from_a_freeze_commits_nothing_stale() {
    let services = Services::start();
    let (mut cluster, review, child) = with_jobs_stuck_on_the_first(&services);
    cluster.node(1).signal(Signal::STOP);
    send(child, Signal::CONT);
    await_takeover(&services);
    cluster.assert_complete(review);

    let everything = "SELECT md5(string_agg(jobs::text, '' ORDER BY seq)), (SELECT count(*) FROM attempts) FROM jobs";
    let before = services.sql(everything);
    cluster.node(1).signal(Signal::CONT);
    until("it learns that it was replaced", || cluster.node(1).log().contains("its jobs have passed to another"));
    until("it enlists anew", || services.sql("SELECT count(*) FROM coordinators") == "2");
    assert_eq!(services.sql(everything), before);
    cluster.asked = vec![1];
    cluster.run(&["run", "echo", "--input", "{}"]).exits(0);
}

#[test]
fn coordinators_share_a_batch_and_its_passwords_are_never_journalled_in_clear() {
    let services = Services::start();
    let mut cluster = first_of_two(&services);
    cluster.start(2);
    (1..=2).for_each(|node| cluster.await_serving(node));
    let children = [1, 2].map(|node| cluster.node(node).freeze_child());
    (0..100).for_each(|number| cluster.sandbox.write(&format!("many/{number}.pdf"), pdf::contract(number, 0)));
    cluster.sandbox.write("passwords", "open-sesame");
    let mut review = Process::start(
        &mut cluster.command(&["review", "many", "--password-file", "passwords"]),
        cluster.sandbox.path("log"),
    );
    until("each holds some jobs", || services.sql("SELECT count(DISTINCT owner) FROM jobs") == "2");
    assert_eq!(services.sql("SELECT count(*) FROM jobs WHERE context IS NULL OR jobs::text LIKE '%open-sesame%'"), "0");
    children.into_iter().for_each(|child| send(child, Signal::CONT));
    assert_eq!(review.wait(), Some(0));
    assert_eq!(
        services.sql("SELECT count(*) FROM jobs WHERE state = 'succeeded' AND run = 1 AND context IS NULL"),
        "100"
    );

    services.sql("INSERT INTO _sqlx_migrations (version, description, success, checksum, execution_time) VALUES (999, '', true, '', 0)");
    cluster.kill(2);
    Ran::of(&mut cluster.sandbox.command(&["node", "--config", "c/node-2.toml"])).exits(2).says("a newer version");
}

#[test]
fn a_database_outage_refuses_new_work_and_loses_nothing_accepted() {
    let mut services = Services::start();
    let mut cluster = first_of_two(&services);
    let (review, child) = cluster.start_review_stuck_on(1);
    services.stop_database();
    send(child, Signal::CONT);
    let (status, problem) = cluster.http(1, "POST /v1/jobs", &cluster.token(), r#"{"skill": "echo", "input": {}}"#);
    assert!(status == 503 && problem.contains("STORAGE_UNAVAILABLE"), "{problem}");
    until("it is not ready", || cluster.http(1, "GET /readyz", "", "").0 == 503);
    cluster.run(&["cluster", "status"]).exits(0).says("Storage is not usable");
    services.start_database();
    cluster.assert_complete(review);
}

#[test]
fn no_result_is_committed_before_its_blobs_are_in_the_bucket() {
    let services = Services::start();
    let mut cluster = first_of_two(&services);
    let (review, child) = cluster.start_review_stuck_on(1);
    services.s3.signal(Signal::STOP);
    send(child, Signal::CONT);
    let last_steps = "SELECT count(*) FROM attempts WHERE step LIKE 'highlight%'";
    until("every step has run", || services.sql(last_steps) == batch::FILES.to_string());
    assert_eq!(services.sql("SELECT count(*) FROM jobs WHERE finished IS NOT NULL"), "0");
    services.s3.signal(Signal::CONT);
    cluster.assert_complete(review);
}

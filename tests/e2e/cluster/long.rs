//! Tests that take long or need root: `make test-long`.

use std::process::Command;
use std::time::{Duration, Instant};

use jiff::{SignedDuration, Timestamp};
use rustix::process::Signal;

use super::rig::Cluster;
use crate::harness::process::{Process, send, until};
use crate::harness::{Ran, batch};

fn shell(script: &str) -> Ran {
    Ran::of(Command::new("sh").args(["-ec", script]))
}

/// A script that undoes a test's changes to the machine, however the test ends.
struct Undo(String);

impl Drop for Undo {
    fn drop(&mut self) {
        shell(&self.0);
    }
}

#[test]
#[ignore = "needs root, for network namespaces"]
fn a_partition_is_survived_and_healed() {
    let [near, far] = ["near", "far"].map(|side| format!("skillmesh-{side}-{}", std::process::id()));
    let _undo = Undo(format!("ip netns delete {near}; ip netns delete {far}"));
    shell(&format!(
        "ip netns add {near}; ip netns add {far}; ip link add wire netns {near} type veth peer name wire netns {far}"
    ))
    .exits(0);
    for (side, host) in [(&near, 1), (&far, 2)] {
        shell(&format!("ip -n {side} address add 10.77.0.{host}/24 dev wire; ip -n {side} link set wire up; ip -n {side} link set lo up")).exits(0);
    }
    let mut cluster = Cluster::init(2, 1);
    cluster.namespaces = [(1, near), (2, far.clone())].into();
    cluster.set(1, "cluster_listen = \"10.77.0.1:7401\"");
    cluster.set(2, "seeds = [\"10.77.0.1:7401\"]");
    (1..=2).for_each(|node| cluster.start(node));
    cluster.await_serving(2);
    let (review, child) = cluster.start_review_stuck_on(2);
    cluster.await_all_but_one();

    // Packets vanish both ways, with no error to either end.
    let drop_all = |hook: &str| format!("chain {hook} {{ type filter hook {hook} priority 0; policy drop; }}; ");
    let fault = Timestamp::now();
    shell(&format!("ip netns exec {far} nft 'table inet cut {{ {}{} }}'", drop_all("input"), drop_all("output")))
        .exits(0);
    send(child, Signal::CONT);
    cluster.assert_complete(review);
    assert!(cluster.moved_after(2, fault) < SignedDuration::from_secs(3));

    let ended = cluster.jobs();
    shell(&format!("ip netns exec {far} nft delete table inet cut")).exits(0);
    cluster.await_serving(2);
    assert_eq!(cluster.jobs(), ended);
    cluster.run(&["cluster", "drain", "node-1"]).exits(0);
    cluster.run(&["run", "pdf-parse", "--input", r#"{"file": "in/01.pdf"}"#]).exits(0);
}

#[test]
#[ignore = "needs root, to mount a small filesystem"]
fn a_disk_that_really_fills_up_loses_nothing() {
    let mut cluster = Cluster::init(1, 1);
    let disk = cluster.sandbox.path("disk").display().to_string();
    shell(&format!("mkdir {disk}; mount -t tmpfs -o size=128m none {disk}")).exits(0);
    let _undo = Undo(format!("umount --lazy {disk}"));
    cluster.set(1, &format!("data_dir = \"{disk}/data\""));
    cluster.start(1);
    cluster.await_serving(1);
    let (review, child) = cluster.start_review_stuck_on(1);
    shell(&format!("cat /dev/zero > {disk}/filler")).says("No space left");
    send(child, Signal::CONT);
    until("it says so", || cluster.node(1).log().contains("Storage is not usable"));
    cluster.run(&["run", "echo", "--input", "{}", "--out", "unused"]).exits(1).says("STORAGE_UNAVAILABLE");
    cluster.run(&["cluster", "status"]).says("node-1 is low on disk");
    shell(&format!("rm {disk}/filler")).exits(0);
    cluster.assert_complete(review);
}

#[test]
#[ignore = "takes ten minutes"]
fn ten_minutes_with_every_core_saturated_evict_no_node() {
    let cluster = Cluster::with_workers(3);
    let cores = std::thread::available_parallelism().unwrap().get();
    let burn =
        |_| Process::start(Command::new("sh").args(["-c", "while :; do :; done"]), cluster.sandbox.path("burner.log"));
    let _burners = Vec::from_iter((0..cores).map(burn));
    let (began, mut batches) = (Instant::now(), 0);
    while began.elapsed() < Duration::from_secs(600) {
        cluster.run(&["review", "in", "--out", "out", "--batch", "b"]).exits(0);
        batch::assert_undisturbed(&cluster.sandbox, "out");
        cluster.run(&["job", "delete", "--batch", "b"]).exits(0);
        batches += 1;
    }
    println!("{batches} batches");
    let log = cluster.sandbox.read("node-1.log");
    assert_eq!((log.matches("a node joined").count(), log.matches("link ended").count()), (3, 0), "{log}");
}

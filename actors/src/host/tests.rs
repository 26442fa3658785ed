//! The host against real processes: a shell script that misbehaves as its input says.

use std::time::Duration;

use serde_json::{Value, json};
use skillmesh_sdk::{Blob, Builtin, Call, ErrorCode, Failure, Outcome, Skill};
use tempfile::TempDir;

use super::*;
use crate::attempt::Availability;

const SCRIPT: &str = r#"
while read -r line; do
  scratch=${line##*\"scratch\":\"}; scratch=${scratch%%\"*}
  case "$line" in
    *'"crash"'*) kill -SEGV $$ ;;
    *'"hang"'*) sleep 1000 & echo $! > "$PID_FILE"; wait ;;
    *'"hog"'*) head -c 2000000000 /dev/zero | tail -c 1000000000 | sleep 1000 ;;
    *'"babble"'*) echo hello ;;
    *'"misfit"'*) echo '{"status":"success","data":[]}' ;;
    *'"escape"'*) echo '{"status":"success","data":{"file":{"$blob":"../../lock"}}}' ;;
    *'"write"'*) printf made > "$scratch/new-1"; echo '{"status":"success","data":{"file":{"$blob":"new-1"}}}' ;;
    *) echo "{\"status\":\"success\",\"data\":{\"pid\":$$,\"home\":\"$HOME\"}}" ;;
  esac
done"#;

struct Scripted;

impl Skill for Scripted {
    const MANIFEST: &'static str = "{id: scripted, version: 1.0.0, description: d, author: a, category: c,
        input: {type: string}, output: {type: object}, runtime: {memory_mb: 40}}";
    type Input = Value;
    type Output = Value;

    fn run(_: Value, _: &mut Call) -> Result<Value, Failure> {
        unreachable!("the script stands in for this")
    }
}

async fn start(shell: &str, timeout_ms: u64) -> (Host, TempDir) {
    let dir = TempDir::new().unwrap();
    let env = vec![("PATH".into(), "/usr/bin:/bin".into()), ("PID_FILE".into(), dir.path().join("pid").into())];
    let options = HostOptions {
        slots: 1,
        skills: [("scripted".to_owned(), SkillOptions { timeout_ms: Some(timeout_ms), ..SkillOptions::default() })]
            .into(),
        program: Program { path: shell.into(), args: vec!["-c".into(), SCRIPT.into()], env },
        scratch_dir: dir.path().join("scratch"),
        warm_up: false,
    };
    let registry = Registry::new(vec![Builtin::of::<Scripted>()], &[]).unwrap();
    let cache = Cache::open(dir.path().join("cache"), 1 << 20).unwrap();
    (Host::start(options, &registry, cache).await.unwrap(), dir)
}

fn attempt(input: Value) -> Attempt {
    Attempt { skill: "scripted".into(), input: Arc::new(input), context: Arc::default(), blobs: Vec::new() }
}

async fn answer(host: &Host, input: Value) -> Outcome {
    match host.run(attempt(input)).await {
        Report::Answered(outcome, _) => outcome,
        Report::HandedBack(error) => panic!("handed back: {error}"),
    }
}

async fn eventually(what: &str, check: impl Fn() -> bool) {
    for _ in 0..1000 {
        if check() {
            return;
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    panic!("never happened: {what}");
}

fn sleeper(dir: &TempDir) -> Option<u32> {
    std::fs::read_to_string(dir.path().join("pid")).ok()?.trim().parse().ok()
}

fn is_dead(pid: u32) -> bool {
    std::fs::read_to_string(format!("/proc/{pid}/stat")).map_or(true, |stat| stat.contains(") Z "))
}

#[tokio::test]
async fn a_child_is_kept_warm_and_has_a_clean_environment() {
    let (host, _dir) = start("/bin/sh", 30_000).await;
    let first = answer(&host, json!("who")).await;
    assert_eq!(first.data.as_ref().unwrap()["home"], "");
    assert_eq!(answer(&host, json!("who")).await, first);
}

#[tokio::test]
async fn each_misbehaviour_gets_its_code_and_harms_no_later_attempt() {
    let (host, _dir) = start("/bin/sh", 30_000).await;
    for (input, code, temporary) in [
        (json!("crash"), ErrorCode::WorkerCrashed, true),
        (json!("hog"), ErrorCode::ResourceLimit, true),
        (json!("babble"), ErrorCode::InvalidOutput, false),
        (json!("misfit"), ErrorCode::InvalidOutput, false),
        (json!("escape"), ErrorCode::InvalidOutput, false),
        (json!(5), ErrorCode::InvalidInput, false),
    ] {
        let failure = answer(&host, input.clone()).await.failure().unwrap();
        assert_eq!((failure.error.code, failure.temporary), (code, temporary), "{input}");
        assert_eq!(answer(&host, json!("write")).await.data, Some(json!({"file": Blob::of(b"made")})), "after {input}");
    }
}

#[tokio::test]
async fn a_deadline_kills_the_child_and_all_that_it_started() {
    let (host, dir) = start("/bin/sh", 1000).await;
    assert_eq!(answer(&host, json!("hang")).await.error.unwrap().code, ErrorCode::Timeout);
    eventually("the grandchild dies", || is_dead(sleeper(&dir).unwrap())).await;
}

#[tokio::test]
async fn a_drain_waits_for_work_and_cancelling_kills_it() {
    let (host, dir) = start("/bin/sh", 30_000).await;
    let running = tokio::spawn({
        let host = host.clone();
        async move { host.run(attempt(json!("hang"))).await }
    });
    eventually("the child starts", || sleeper(&dir).is_some()).await;
    host.set_draining(true);
    assert!(matches!(host.run(attempt(json!("who"))).await, Report::HandedBack(_)));
    assert_eq!(host.offer().borrow().serving, Serving::Draining);
    running.abort();
    host.drained().await;
    eventually("the grandchild dies", || is_dead(sleeper(&dir).unwrap())).await;
}

#[tokio::test]
async fn files_that_kill_workers_never_stop_the_pool() {
    let (host, _dir) = start("/bin/sh", 30_000).await;
    for _ in 0..20 {
        assert_eq!(answer(&host, json!("crash")).await.error.unwrap().code, ErrorCode::WorkerCrashed);
    }
    eventually("the restarts are counted", || host.offer().borrow().skills["scripted"].restarts == 20).await;
    assert_eq!(host.offer().borrow().skills["scripted"].availability, Availability::Ready);
}

#[tokio::test(start_paused = true)]
async fn a_pool_that_cannot_start_workers_backs_off_stops_and_is_tried_again() {
    let (host, _dir) = start("/no/such/program", 30_000).await;
    let began = tokio::time::Instant::now();
    for _ in 0..6 {
        assert!(matches!(host.run(attempt(json!("who"))).await, Report::HandedBack(_)));
    }
    assert_eq!(began.elapsed().as_millis() / 100, 1 + 2 + 4 + 8 + 16);
    let mut offer = host.offer();
    offer
        .wait_for(|offer| matches!(offer.skills["scripted"].availability, Availability::Unavailable(_)))
        .await
        .unwrap();
    offer.wait_for(|offer| offer.skills["scripted"].availability == Availability::Ready).await.unwrap();
}

//! The HTTP API, and what is kept and removed.

use serde_json::{Value, json};

use super::rig::{Cluster, free_ports, http};
use crate::harness::process::{Process, until};
use crate::harness::{Ran, Sandbox, pdf};

fn parsed((status, body): (u16, String)) -> (u16, Value) {
    (status, serde_json::from_str(&body).unwrap_or_else(|_| panic!("{status}: {body}")))
}

fn stored_blobs(cluster: &Cluster) -> usize {
    std::fs::read_dir(cluster.sandbox.path("c/node-1/data/blobs")).unwrap().count()
}

#[test]
fn a_node_with_no_settings_makes_its_token_and_runs_a_job_over_http() {
    let (sandbox, port) = (Sandbox::new(), free_ports());
    let on_port = |args: &[&str]| {
        let mut command = sandbox.command(args);
        command.env("SKILLMESH_HTTP_LISTEN", format!("127.0.0.1:{port}"));
        command
    };
    let node = Process::start(&mut on_port(&["node"]), sandbox.path("log"));
    until("it is ready", || http(port, "GET /readyz", "", "").0 == 200);
    assert!(node.log().contains(".local/share/skillmesh/admin.token"));
    Ran::of(&mut on_port(&["node"])).exits(2).says("another node is using");
    let token = sandbox.read(".local/share/skillmesh/admin.token");
    let ask = |request: &str, body: &str| http(port, request, token.trim(), body);

    let (status, file) = parsed(ask("POST /v1/blobs", std::str::from_utf8(&pdf::contract(30, 0)).unwrap()));
    assert_eq!(status, 201);
    let (status, job) =
        parsed(ask("POST /v1/jobs", &json!({"skill": "contract-review", "input": {"file": file}}).to_string()));
    assert_eq!(status, 202);
    let (_, ended) = parsed(ask("POST /v1/jobs/wait", &json!({"ids": [job["id"]], "seconds": 20}).to_string()));
    assert_eq!(ended["jobs"][0]["outcome"]["data"]["language"], "en");
    let id = job["id"].as_str().unwrap();
    assert!(ask(&format!("GET /v1/jobs/{id}/blobs/{}", file["$blob"].as_str().unwrap()), "").1.starts_with("%PDF"));
    Ran::of(&mut on_port(&["job", "show", id])).exits(0).says("locate").says("clause-locate@").says(" ms");
    assert!(
        ask("GET /metrics", "")
            .1
            .contains("skillmesh_jobs_finished_total{skill=\"contract-review\",outcome=\"succeeded\"} 1")
    );

    let absent = json!({"skill": "pdf-parse", "input": {"file": {"$blob": "0".repeat(64)}}}).to_string();
    for (request, body, status, code) in [
        ("POST /v1/jobs", "{", 400, "INVALID_INPUT"),
        ("POST /v1/jobs", r#"{"skill": "echo", "inptu": {}}"#, 422, "INVALID_INPUT"),
        ("POST /v1/jobs", r#"{"skill": "echo", "input": 1}"#, 422, "INVALID_INPUT"),
        ("POST /v1/jobs", r#"{"skill": "none", "input": {}}"#, 404, "NOT_FOUND"),
        ("POST /v1/jobs", &absent, 422, "FILE_NOT_FOUND"),
        ("GET /v1/jobs?state=lost", "", 400, "INVALID_INPUT"),
        ("GET /v1/jobs/none", "", 404, "NOT_FOUND"),
        (&format!("GET /v1/jobs/{id}/blobs/..%2Fadmin.token"), "", 404, "NOT_FOUND"),
    ] {
        let (answered, problem) = parsed(ask(request, body));
        assert_eq!((answered, &problem["code"]), (status, &json!(code)), "{request} {body}");
    }
}

#[test]
fn every_route_needs_the_token_and_every_node_has_health_and_metrics() {
    let cluster = Cluster::with_workers(1);
    let manual = std::fs::read_to_string(crate::harness::repository().join("docs/api.md")).unwrap();
    let routes = manual
        .lines()
        .filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0))
        .filter(|route| route.contains(" /v1/"));
    let routes = Vec::from_iter(routes.map(|route| route.replace(['{', '}'], "")));
    assert!(routes.len() > 12);
    for route in routes {
        for token in ["", "wrong"] {
            assert_eq!(cluster.http(1, &route, token, "").0, 401, "{route}");
        }
        let (status, body) = cluster.http(1, &route, &cluster.token(), "");
        assert!(![401, 405].contains(&status) && !body.contains("no such address"), "{route}");
    }
    for node in 1..=2 {
        assert_eq!(["GET /healthz", "GET /readyz"].map(|request| cluster.http(node, request, "", "").0), [200, 200]);
        until("there are metrics", || cluster.http(node, "GET /metrics", "", "").1.contains("# TYPE skillmesh_"));
    }
    Ran::of(cluster.command(&["review", "in"]).env("SKILLMESH_TOKEN", "wrong")).exits(2).says("UNAUTHORIZED");
}

#[test]
fn a_full_disk_refuses_new_work_and_accepted_work_still_ends() {
    let mut cluster = Cluster::with_workers(0);
    let review = cluster.start_review();
    cluster.kill(1);
    cluster.set(1, "reserve_disk_mb = 1000000000\nroles = [\"coordinator\", \"worker\"]");
    cluster.start(1);
    let (status, problem) =
        parsed(cluster.http(1, "POST /v1/jobs", &cluster.token(), r#"{"skill": "echo", "input": {}}"#));
    assert_eq!((status, &problem["code"]), (503, &json!("STORAGE_UNAVAILABLE")));
    assert_eq!(cluster.http(1, "GET /readyz", "", "").0, 503);
    cluster.run(&["cluster", "status"]).says("the disk is full");
    cluster.assert_complete(review);
}

#[test]
fn jobs_and_blobs_go_only_by_a_delete_or_the_retention_setting() {
    let mut cluster = Cluster::with_workers(1);
    for (file, batch) in [("in/01.pdf", "first"), ("in/02.pdf", "second")] {
        cluster.run(&["review", file, "--out", batch, "--batch", batch]).exits(0);
    }
    // An input and a copy each, and the playbook that they share.
    assert_eq!(stored_blobs(&cluster), 5);
    cluster.run(&["job", "delete", "--batch", "first"]).exits(0).says("Deleted: 1 job");
    assert_eq!((cluster.jobs().len(), stored_blobs(&cluster)), (1, 3));
    cluster.run(&["review", "in/02.pdf", "--out", "again", "--batch", "second"]).exits(0).says("1 from an earlier run");

    let holds_terms = |days: usize| {
        let files = walkdir::WalkDir::new(cluster.sandbox.path("c/node-1/data")).into_iter().flatten();
        files
            .filter_map(|file| std::fs::read(file.path()).ok())
            .any(|bytes| String::from_utf8_lossy(&bytes).contains(&format!("within {days} days")))
    };
    assert_eq!((holds_terms(11), holds_terms(12)), (false, true));

    cluster.kill(1);
    cluster.set(1, "retention_days = 0.00001");
    cluster.start(1);
    until("everything has expired", || cluster.jobs().is_empty() && stored_blobs(&cluster) == 0);
}

#[test]
fn a_damaged_blob_is_never_served_and_the_next_run_replaces_it() {
    let mut cluster = Cluster::with_workers(0);
    let mut review = cluster.start_review();
    cluster.kill(1);
    let blob = skillmesh_sdk::Blob::of(&std::fs::read(cluster.sandbox.path("in/01.pdf")).unwrap());
    let stored = format!("c/node-1/data/blobs/{}", blob.id());
    std::fs::remove_file(cluster.sandbox.path(&stored)).unwrap();
    cluster.sandbox.write(&stored, pdf::contract(999, 0));
    cluster.set(1, "roles = [\"coordinator\", \"worker\"]");
    cluster.start(1);
    assert_eq!(review.wait(), Some(1));
    assert_eq!(cluster.sandbox.reviews("out")[0]["error"]["code"], "FILE_NOT_FOUND");
    cluster.run(&["review", "in", "--out", "out", "--batch", "b"]).exits(0).says("19 from an earlier run");
    crate::harness::batch::assert_undisturbed(&cluster.sandbox, "out");
}

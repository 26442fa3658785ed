//! Who gets in.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::os::unix::fs::PermissionsExt;

use super::rig::{Cluster, free_ports};
use crate::harness::process::{Process, until};
use crate::harness::{Ran, Sandbox};

#[test]
fn strangers_get_nothing_and_hold_up_nobody() {
    let mut cluster = Cluster::with_workers(0);
    cluster.ask(&["cluster", "status"]);
    let address = ("127.0.0.1", cluster.port + 99);
    let mut babbler = TcpStream::connect(address).unwrap();
    babbler.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    let mut answer = Vec::new();
    let _ = babbler.read_to_end(&mut answer);
    assert!(answer.len() <= 7, "more than a TLS alert: {answer:?}");

    // A node of another cluster, which trusts ours so that it is ours that has to refuse.
    cluster.sandbox.run(&["cluster", "init", "other", "--local", "2", "--port", &cluster.port.to_string()]).exits(0);
    let mut foreign = cluster.sandbox.command(&["node", "--config", "other/node-2.toml"]);
    foreign
        .env("SKILLMESH_CA_FILE", "c/ca.crt")
        .env("SKILLMESH_NAME", "node-9")
        .env("SKILLMESH_HTTP_LISTEN", "127.0.0.1:0");
    let foreign = Process::start(&mut foreign, cluster.sandbox.path("foreign.log"));
    until("the foreign node is refused", || foreign.log().contains("no link to the coordinator"));

    let mut silent = Vec::from_iter((0..400).map(|_| TcpStream::connect(address).unwrap()));
    cluster.sandbox.run(&["cluster", "add", "c", "node-2"]).exits(0);
    cluster.start(2);
    cluster.await_serving(2);
    assert!(!cluster.node(2).log().contains("no link"), "it had to try twice");
    assert!(cluster.node_status(9).is_null());
    assert!(
        silent.iter_mut().all(|socket| socket.read(&mut [0]).unwrap_or(0) == 0),
        "every silent connection is closed"
    );
}

#[test]
fn a_revoked_node_is_cut_off_for_good_until_it_has_a_new_certificate() {
    let mut cluster = Cluster::with_workers(2);
    let (review, _) = cluster.start_review_stuck_on(2);
    cluster.sandbox.run(&["cluster", "revoke", "c", "node-2"]).exits(0);
    cluster.assert_complete(review);
    cluster.kill(1);
    cluster.kill(2);
    cluster.sandbox.write("node-2.log", "");
    (1..=2).for_each(|node| cluster.start(node));
    until("it is told why", || cluster.node(2).log().contains("is revoked"));
    assert!(cluster.node_status(2).is_null());

    cluster.sandbox.run(&["cluster", "renew", "c", "--days", "10"]).exits(0);
    cluster.run(&["cluster", "status"]).says("The certificate of node-1 expires");
    cluster.sandbox.run(&["cluster", "renew", "c", "node-2", "--days", "10"]).exits(0);
    cluster.await_serving(2);
    cluster.run(&["cluster", "status"]).says("The certificate of node-2 expires");
    cluster.sandbox.run(&["cluster", "revoke", "c", "node-1"]).exits(2).says("the only coordinator");
    cluster.sandbox.run(&["cluster", "revoke", "c", "node-1", "--old"]).exits(0);
    until("the workers link to the new certificate", || {
        cluster.sandbox.read("c/node-2/data/revoked").lines().count() == 2
    });
    cluster.run(&["run", "echo", "--input", "{}"]).exits(0);
}

#[test]
fn hosts_get_https_and_only_the_secrets_that_they_need() {
    let (sandbox, port) = (Sandbox::new(), free_ports());
    let init =
        ["cluster", "init", "c", "--coordinator", "localhost", "--worker", "w1.example", "--port", &port.to_string()];
    sandbox.run(&init).exits(0);
    sandbox.run(&init).exits(2).says("already holds a cluster");
    let mut worker_files =
        Vec::from_iter(std::fs::read_dir(sandbox.path("c/w1.example")).unwrap().map(|file| file.unwrap().file_name()));
    worker_files.sort();
    assert_eq!(worker_files, ["ca.crt", "node.crt", "node.key"]);
    for entry in walkdir::WalkDir::new(sandbox.path("c")) {
        assert_eq!(entry.unwrap().metadata().unwrap().permissions().mode() & 0o077, 0);
    }

    // The settings listen on every interface, which a test must not.
    let node = |file: &str, http_port: u16| {
        let mut node = sandbox.command(&["node", "--config", &format!("c/{file}.toml")]);
        node.env("SKILLMESH_HTTP_LISTEN", format!("127.0.0.1:{http_port}")).env("SKILLMESH_HTTPS", "true");
        node.env("SKILLMESH_CLUSTER_LISTEN", format!("127.0.0.1:{}", port + 1)).env("SKILLMESH_DATA_DIR", file);
        node
    };
    Ran::of(node("w1.example", 0).env("SKILLMESH_ROLES", "coordinator"))
        .exits(2)
        .says("a worker's certificate cannot coordinate");
    let _nodes = [("localhost", port), ("w1.example", 0)]
        .map(|(file, port)| Process::start(&mut node(file, port), sandbox.path(&format!("{file}.log"))));
    let server = format!("https://localhost:{port}");
    let status = |trust: &[&str]| {
        Ran::of(
            sandbox.command(&["cluster", "status", "--server", &server, "--token-file", "c/admin.token"]).args(trust),
        )
    };
    until("the worker joins by name", || status(&["--ca-file", "c/ca.crt"]).stdout.contains("w1.example"));
    status(&[]).exits(2).says("--ca-file");
}

#[test]
fn unsafe_or_incomplete_settings_are_refused() {
    for (settings, complaint) in [
        ("http_listen = \"0.0.0.0:1\"", "off loopback the API uses HTTPS"),
        ("seeds = [\"127.0.0.1:1\"]", "only over mutual TLS"),
        ("roles = [\"worker\"]", "a worker needs `seeds`"),
        ("roles = [\"worker\"]\nseeds = [\"http://127.0.0.1:1\"]", "is not `host:port`"),
        ("database_url = \"postgres://127.0.0.1:1/a\"", "set `s3_endpoint`"),
        ("s3_endpoint = \"http://127.0.0.1:1\"", "needs `s3_access_key`"),
        ("token_file = \"short\"", "too short"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("short", "admin");
        let any_port = if settings.contains("http_listen") { "" } else { "http_listen = \"127.0.0.1:0\"" };
        sandbox.write("node.toml", format!("{settings}\n{any_port}"));
        sandbox.run(&["node", "--config", "node.toml"]).exits(2).says(complaint);
    }
}

//! Sets a cluster up as an operator would, and drives it through the commands.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;
use std::sync::atomic::{AtomicU32, Ordering};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use crate::harness::process::{Process, eventually, until};
use crate::harness::{Ran, Sandbox, batch};

/// The first of 100 ports, below those that the system hands out.
pub fn free_ports() -> u16 {
    static TAKEN: AtomicU32 = AtomicU32::new(0);
    eventually("free ports", || {
        let first = 20_000 + 100 * ((std::process::id() * 37 + TAKEN.fetch_add(1, Ordering::Relaxed)) % 120) as u16;
        (first..first + 100).all(|port| TcpListener::bind(("127.0.0.1", port)).is_ok()).then_some(first)
    })
}

/// Nodes count from 1. Node 1 coordinates; each has one slot, so that a test knows which process has the work.
pub struct Cluster {
    nodes: HashMap<u16, Process>,
    pub sandbox: Sandbox,
    pub port: u16,
    /// The coordinators that commands talk to.
    pub asked: Vec<u16>,
    /// By node, the network namespace that it runs in. Commands run in node 1's.
    pub namespaces: HashMap<u16, String>,
}

impl Cluster {
    pub fn init(nodes: u16, coordinators: u16) -> Self {
        let (sandbox, port) = (Sandbox::new(), free_ports());
        let [nodes_text, coordinators, port_text] = [nodes, coordinators, port].map(|number| number.to_string());
        sandbox
            .run(&[
                "cluster",
                "init",
                "c",
                "--local",
                &nodes_text,
                "--coordinators",
                &coordinators,
                "--port",
                &port_text,
            ])
            .exits(0);
        batch::write(&sandbox);
        let cluster = Self { nodes: HashMap::new(), sandbox, port, asked: vec![1], namespaces: HashMap::new() };
        (1..=nodes).for_each(|node| cluster.set(node, "slots = 1"));
        cluster
    }

    /// Node 1 only coordinates, and the others only work. They start before it.
    pub fn with_workers(workers: u16) -> Self {
        let mut cluster = Self::init(workers + 1, 1);
        cluster.set(1, "roles = [\"coordinator\"]");
        (1..=workers + 1).rev().for_each(|node| cluster.start(node));
        (2..=workers + 1).for_each(|node| cluster.await_serving(node));
        cluster
    }

    /// Adds settings to a node's file, in place of any with the same keys.
    pub fn set(&self, node: u16, settings: &str) {
        let file = format!("c/node-{node}.toml");
        let replaced = |line: &str| settings.lines().any(|new| new.split(' ').next() == line.split(' ').next());
        let kept: String =
            self.sandbox.read(&file).lines().filter(|line| !replaced(line)).map(|line| format!("{line}\n")).collect();
        self.sandbox.write(&file, kept + settings + "\n");
    }

    pub fn start(&mut self, node: u16) {
        let mut command = self.command_on(node, &["node", "--config", &format!("c/node-{node}.toml")]);
        self.nodes.insert(node, Process::start(&mut command, self.sandbox.path(&format!("node-{node}.log"))));
    }

    pub fn node(&mut self, node: u16) -> &mut Process {
        self.nodes.get_mut(&node).unwrap()
    }

    pub fn kill(&mut self, node: u16) {
        self.nodes.remove(&node).unwrap();
    }

    fn command_on(&self, node: u16, args: &[&str]) -> Command {
        let plain = self.sandbox.command(args);
        let Some(namespace) = self.namespaces.get(&node) else { return plain };
        let mut command = Command::new("ip");
        command
            .args(["netns", "exec", namespace])
            .arg(plain.get_program())
            .args(args)
            .current_dir(self.sandbox.path(""));
        command.env_clear().envs(plain.get_envs().filter_map(|(name, value)| Some((name, value?))));
        command
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let servers =
            Vec::from_iter(self.asked.iter().map(|node| format!("http://127.0.0.1:{}", self.port + node - 1)));
        let mut command = self.command_on(1, args);
        command.args(["--server", &servers.join(",")]).env("SKILLMESH_TOKEN", self.token());
        command
    }

    pub fn token(&self) -> String {
        self.sandbox.read("c/admin.token").trim().to_owned()
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    /// Waits for a coordinator that is not up yet.
    #[track_caller]
    pub fn ask(&self, args: &[&str]) -> Value {
        eventually("an answer", || Some(Ran::of(self.command(args).arg("--json"))).filter(|ran| ran.code == 0)).json()
    }

    pub fn node_status(&self, node: u16) -> Value {
        let status = self.ask(&["cluster", "status"]);
        status["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .find(|other| other["name"] == format!("node-{node}"))
            .cloned()
            .unwrap_or_default()
    }

    #[track_caller]
    pub fn await_serving(&self, node: u16) {
        until("the node is linked and warm", || {
            let status = self.node_status(node);
            status["connected"] == true && !status.to_string().contains("warming")
        });
    }

    pub fn jobs(&self) -> Vec<Value> {
        self.ask(&["job", "list"]).as_array().unwrap().clone()
    }

    pub fn attempts(&self, job: &Value) -> Vec<Value> {
        self.ask(&["job", "show", job["id"].as_str().unwrap()])["attempts"].as_array().unwrap().clone()
    }

    /// Returns once every job of the batch has been accepted.
    pub fn start_review(&self) -> Process {
        until("a coordinator", || self.run(&["cluster", "status"]).code == 0);
        let review = Process::start(
            &mut self.command(&["review", "in", "--out", "out", "--batch", "b"]),
            self.sandbox.path("review.log"),
        );
        until("the batch is accepted", || self.jobs().len() == batch::FILES);
        review
    }

    /// Starts the batch with an attempt of it held fast on `node`. Returns the review and the frozen child.
    pub fn start_review_stuck_on(&mut self, node: u16) -> (Process, u32) {
        let child = self.node(node).freeze_child();
        let review = self.start_review();
        until("the node has an attempt", || self.node_status(node)["busy_slots"] == 1);
        (review, child)
    }

    pub fn await_all_but_one(&self) {
        until("the other jobs end", || self.ask(&["cluster", "status"])["jobs"]["succeeded"] == batch::FILES - 1);
    }

    /// The results are those of a single node, each job has ended once, and no attempt was held against a file.
    #[track_caller]
    pub fn assert_complete(&self, mut review: Process) {
        assert_eq!(review.wait(), Some(0));
        batch::assert_undisturbed(&self.sandbox, "out");
        let jobs = Vec::from_iter(self.jobs().into_iter().filter(|job| job["batch"] == "b"));
        assert_eq!(jobs.len(), batch::FILES);
        for job in jobs {
            assert_eq!(job["state"], "succeeded");
            assert!(
                self.attempts(&job).iter().all(|attempt| attempt["verdict"] != "failed"),
                "{:?}",
                self.attempts(&job)
            );
        }
    }

    /// How long after `fault` the one attempt that was taken back from `node` was running elsewhere.
    #[track_caller]
    pub fn moved_after(&self, node: u16, fault: Timestamp) -> SignedDuration {
        let attempts = Vec::from_iter(self.jobs().iter().flat_map(|job| self.attempts(job)));
        let moved = attempts
            .windows(2)
            .filter(|pair| pair[0]["verdict"] == "handed_back" && pair[0]["node"] == format!("node-{node}"));
        let [[lost, next]] = Vec::from_iter(moved)[..] else {
            panic!("not exactly one attempt was taken back: {attempts:?}")
        };
        assert!(next["step"] == lost["step"] && next["node"] != lost["node"]);
        let delay = next["started"].as_str().unwrap().parse::<Timestamp>().unwrap().duration_since(fault);
        println!("the work was running elsewhere after {delay:#}");
        delay
    }

    /// The status and the body. `request` is a method and a path.
    pub fn http(&self, node: u16, request: &str, token: &str, body: &str) -> (u16, String) {
        http(self.port + node - 1, request, token, body)
    }
}

#[track_caller]
pub fn http(port: u16, request: &str, token: &str, body: &str) -> (u16, String) {
    let mut socket = eventually("the port opens", || TcpStream::connect(("127.0.0.1", port)).ok());
    let headers = format!(
        "Host: localhost\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json\r\nConnection: close"
    );
    socket
        .write_all(
            format!("{request} HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).as_bytes(),
        )
        .unwrap();
    let mut answer = String::new();
    socket.read_to_string(&mut answer).unwrap();
    (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
}

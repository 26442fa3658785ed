//! A real PostgreSQL and a real S3 server, on loopback, for one test.

use std::fs;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use rustix::process::Signal;

use super::rig::free_ports;
use crate::harness::process::{Process, until};
use crate::harness::{Ran, Sandbox, repository};

const NOBODY: u32 = 65_534;
const S3_KEYS: (&str, &str) = ("test-access-key", "test-secret-key");

pub struct Services {
    database: Option<Process>,
    pub s3: Process,
    sandbox: Sandbox,
    port: u16,
}

impl Services {
    pub fn start() -> Self {
        let (sandbox, port) = (Sandbox::new(), free_ports());
        let mut services = Self { database: None, s3: start_s3(&sandbox, port), sandbox, port };
        if rustix::process::getuid().is_root() {
            std::os::unix::fs::chown(services.sandbox.path(""), Some(NOBODY), None).unwrap();
        }
        Ran::of(services.postgres("initdb").args([
            "--no-sync",
            "--auth=trust",
            "--username=test",
            "--encoding=UTF8",
            "--locale=C",
            "db",
        ]))
        .exits(0);
        services.start_database();
        let mut create_bucket = Command::new("curl");
        create_bucket.args([
            "--fail",
            "--noproxy",
            "*",
            "--request",
            "PUT",
            "--aws-sigv4",
            "aws:amz:us-east-1:s3",
            "--user",
        ]);
        create_bucket
            .arg(format!("{}:{}", S3_KEYS.0, S3_KEYS.1))
            .args(["--header", "x-amz-content-sha256: UNSIGNED-PAYLOAD"]);
        create_bucket.arg(format!("http://127.0.0.1:{}/skillmesh", port + 1));
        until("the bucket is made", || Ran::of(&mut create_bucket).code == 0);
        services
    }

    pub fn settings(&self) -> String {
        let (port, (access_key, secret_key)) = (self.port, S3_KEYS);
        format!(
            "database_url = \"postgres://test@127.0.0.1:{port}/postgres\"\ns3_endpoint = \"http://127.0.0.1:{}\"\n\
             s3_access_key = \"{access_key}\"\ns3_secret_key = \"{secret_key}\"",
            port + 1
        )
    }

    pub fn start_database(&mut self) {
        let mut server = self.postgres("postgres");
        server.args(["-D", "db", "-h", "127.0.0.1", "-k", "", "-p", &self.port.to_string()]);
        self.database = Some(Process::start(&mut server, self.sandbox.path("postgres.log")));
    }

    /// As in a crash: no connection is closed in good order.
    pub fn stop_database(&mut self) {
        if let Some(mut database) = self.database.take() {
            database.signal(Signal::QUIT);
            database.wait();
        }
    }

    pub fn sql(&self, statement: &str) -> String {
        let address = format!("postgres://test@127.0.0.1:{}/postgres", self.port);
        Ran::of(self.postgres("psql").args([&address, "--no-psqlrc", "--tuples-only", "--command", statement]))
            .exits(0)
            .stdout
            .trim()
            .to_owned()
    }

    fn postgres(&self, program: &str) -> Command {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let installed =
            versions.map(|version| version.path().join("bin")).filter(|dir| dir.join("initdb").exists()).max();
        let mut command = Command::new(installed.map_or(PathBuf::from(program), |dir| dir.join(program)));
        // PostgreSQL refuses to run as root.
        if rustix::process::getuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command.current_dir(self.sandbox.path(""));
        command
    }
}

impl Drop for Services {
    fn drop(&mut self) {
        self.stop_database();
    }
}

fn start_s3(sandbox: &Sandbox, port: u16) -> Process {
    fs::create_dir(sandbox.path("s3")).unwrap();
    let mut weed = Command::new(repository().join(".tools/seaweedfs/bin/weed"));
    weed.args([
        "server",
        "-s3",
        "-dir=s3",
        "-ip=127.0.0.1",
        "-ip.bind=127.0.0.1",
        "-master.peers=none",
        "-master.telemetry=false",
    ]);
    weed.args([
        "-master.volumeSizeLimitMB=64",
        "-volume.max=16",
        "-s3.port.iceberg=0",
        "-filer.localSocket=filer.sock",
        "-s3.localSocket=s3.sock",
    ]);
    for (part, first) in ["s3", "master", "volume", "filer"].into_iter().zip((port + 1..).step_by(2)) {
        weed.args([format!("-{part}.port={first}"), format!("-{part}.port.grpc={}", first + 1)]);
    }
    weed.env("AWS_ACCESS_KEY_ID", S3_KEYS.0)
        .env("AWS_SECRET_ACCESS_KEY", S3_KEYS.1)
        .env("AWS_EC2_METADATA_DISABLED", "true");
    Process::start(weed.current_dir(sandbox.path("")), sandbox.path("s3.log"))
}

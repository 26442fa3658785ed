//! One child process: started clean, asked one thing at a time, watched, and killed when dropped.

use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, io};

use rustix::process::{Pid, Signal};
use skillmesh_sdk::pipe::MAX_LINE_BYTES;
use skillmesh_sdk::{ErrorCode, Failure, Limits};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout, Command};

use super::scratch::Scratch;

/// An address-space limit would refuse memory that is mapped but never used, so resident memory is polled.
const MEMORY_POLL: Duration = Duration::from_millis(20);

/// How to start a process that speaks `skillmesh_sdk::pipe`.
#[derive(Clone, Debug)]
pub struct Program {
    pub path: PathBuf,
    pub args: Vec<OsString>,
    /// Its whole environment.
    pub env: Vec<(OsString, OsString)>,
}

pub struct Child {
    process: tokio::process::Child,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    pub scratch: Scratch,
    pub last_skill: String,
}

impl Child {
    pub fn spawn(program: &Program, scratch_root: &Path) -> io::Result<Self> {
        let scratch = Scratch::new(scratch_root)?;
        let mut process = Command::new(&program.path)
            .arg0("skillmesh")
            .args(&program.args)
            .env_clear()
            .envs(program.env.iter().cloned())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            // Libraries and panics print pieces of the document there.
            .stderr(Stdio::null())
            // A group of its own: Ctrl-C does not look like a crash, and a kill reaches what it started.
            .process_group(0)
            .spawn()?;
        let (stdin, stdout) = process.stdin.take().zip(process.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok(Self {
            process,
            stdin,
            stdout: BufReader::with_capacity(64 << 10, stdout),
            scratch,
            last_skill: String::new(),
        })
    }

    /// Sends one line and reads one back. After an error the child must be dropped.
    pub async fn ask(&mut self, request: &[u8], skill: &str, limits: &Limits) -> Result<Vec<u8>, Failure> {
        skill.clone_into(&mut self.last_skill);
        let pid = self.process.id();
        let mut answer = Vec::new();
        let exchange = async {
            self.stdin.write_all(request).await?;
            (&mut self.stdout).take(MAX_LINE_BYTES).read_until(b'\n', &mut answer).await
        };
        let overrun = async {
            loop {
                tokio::time::sleep(MEMORY_POLL).await;
                if resident_mb(pid) > limits.memory_mb {
                    return;
                }
            }
        };
        let overran = tokio::select! {
            // If this process was itself paused, an answer that is waiting beats the deadline.
            biased;
            _ = exchange => resident_mb(pid) > limits.memory_mb,
            () = overrun => true,
            () = tokio::time::sleep(Duration::from_millis(limits.timeout_ms)) => {
                let remedy = format!("Raise `skills.{skill}.timeout_ms`, or split the file.");
                let message = format!("`{skill}` did not finish within {} ms. {remedy}", limits.timeout_ms);
                return Err(Failure::temporary(limits.timeout_code.clone(), message));
            }
        };
        if overran {
            let remedy = format!("Raise `skills.{skill}.memory_mb`, or split the file.");
            let message = format!("`{skill}` needed more than its {} MB of memory. {remedy}", limits.memory_mb);
            return Err(Failure::temporary(ErrorCode::ResourceLimit, message));
        }
        if answer.ends_with(b"\n") {
            return Ok(answer);
        }
        if answer.len() as u64 >= MAX_LINE_BYTES {
            let message = format!("`{skill}` answered with more than {} MB. Split the file.", MAX_LINE_BYTES >> 20);
            return Err(Failure::permanent(ErrorCode::ResourceLimit, message));
        }
        let ending = self.ending().await;
        let remedy = "If this recurs on one file, save that file again from its own program.";
        Err(Failure::temporary(ErrorCode::WorkerCrashed, format!("The process of `{skill}` {ending}. {remedy}")))
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.process.try_wait(), Ok(None))
    }

    pub fn resident_mb(&self) -> u64 {
        resident_mb(self.process.id())
    }

    /// Kills it, and waits until it has gone.
    pub async fn end(mut self) {
        self.kill();
        let _ = self.process.wait().await;
    }

    fn kill(&self) {
        // There is an id only until the process is reaped, so this never hits a reused one.
        if let Some(group) = self.process.id().and_then(|id| Pid::from_raw(id.try_into().ok()?)) {
            let _ = rustix::process::kill_process_group(group, Signal::KILL);
        }
    }

    async fn ending(&mut self) -> String {
        match tokio::time::timeout(Duration::from_millis(200), self.process.wait()).await {
            Ok(Ok(status)) => match status.signal() {
                Some(signal) => format!("was ended by signal {signal}"),
                None => format!("exited with status {}", status.code().unwrap_or_default()),
            },
            _ => "closed its output".to_owned(),
        }
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Of the process and all that it started.
fn resident_mb(pid: Option<u32>) -> u64 {
    let (mut pages, mut unvisited) = (0, Vec::from_iter(pid));
    while let Some(pid) = unvisited.pop() {
        let read = |file: &str| fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default();
        pages += read("statm").split(' ').nth(1).and_then(|count| count.parse::<u64>().ok()).unwrap_or(0);
        unvisited.extend(read(&format!("task/{pid}/children")).split(' ').filter_map(|id| id.parse::<u32>().ok()));
    }
    (pages * rustix::param::page_size() as u64) >> 20
}

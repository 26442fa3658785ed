//! This program as a worker's child process, where the built-in skills run.

use std::fs::File;
use std::io;
use std::process::ExitCode;

use rustix::process::Signal;
use skillmesh_actors::{Entry, Program};

use crate::builtins;
use crate::settings::Settings;

#[derive(clap::Args)]
pub struct Args {
    /// Yield the processor to the node, so that busy skills never make it look dead.
    #[arg(long)]
    nice: bool,
}

pub fn program(settings: &Settings, nice: bool) -> Program {
    let inherited = ["PATH", "LANG"].into_iter().filter_map(|name| Some((name.into(), std::env::var_os(name)?)));
    let own = [
        ("SKILLMESH_MODELS_DIR".into(), settings.models_dir.clone().into()),
        // In milliseconds. Freed memory counts as resident until it is given back, by default only after a second.
        ("MIMALLOC_PURGE_DELAY".into(), "25".into()),
    ];
    Program {
        // Still this very program after an upgrade has replaced its file.
        path: "/proc/self/exe".into(),
        args: ["child"].into_iter().chain(nice.then_some("--nice")).map(Into::into).collect(),
        env: inherited.chain(own).collect(),
    }
}

pub fn serve(args: &Args) -> anyhow::Result<ExitCode> {
    // An idle child sees its input end. One that is stuck needs this, if its node is killed.
    rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
    // A core dump would hold the document.
    rustix::process::setrlimit(
        rustix::process::Resource::Core,
        rustix::process::Rlimit { current: Some(0), maximum: Some(0) },
    )?;
    let _ = std::fs::write("/proc/self/comm", "skillmesh-child");
    if args.nice {
        rustix::process::nice(10)?;
    }
    // The answers get a descriptor of their own, so that nothing a library prints can garble them.
    let answers = File::from(rustix::io::fcntl_dupfd_cloexec(io::stdout(), 0)?);
    rustix::stdio::dup2_stdout(io::stderr())?;

    let registry = builtins::registry()?;
    let find = |id: &str| match registry.find(id) {
        Ok(Entry::Skill(_, skill)) => Some(*skill),
        _ => None,
    };
    skillmesh_sdk::pipe::serve(find, io::BufReader::with_capacity(64 << 10, io::stdin()), answers)?;
    Ok(ExitCode::SUCCESS)
}

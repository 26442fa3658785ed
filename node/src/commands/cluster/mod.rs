//! `skillmesh cluster`.

mod ledger;
mod setup;
mod status;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use reqwest::Method;
use skillmesh_actors::Serving;

pub use setup::write_secret;

use crate::client::{Client, ServerArgs};
use crate::http::{ClusterStatus, Revocation, TOKEN_FILE};
use crate::output;
use crate::settings::Settings;
use setup::Setup;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a cluster's authority, certificates, settings and admin token
    Init(setup::InitArgs),
    /// Make the certificate and settings of one more node
    Add {
        /// The folder that `cluster init` made
        dir: PathBuf,
        /// The node's host name; in a cluster made with --local, any name
        name: String,
        /// It coordinates as well as works
        #[arg(long)]
        coordinator: bool,
        #[command(flatten)]
        validity: setup::Validity,
    },
    /// Give nodes new certificates; a running node takes its own up without a restart
    Renew {
        dir: PathBuf,
        /// With none, every node that is not revoked
        names: Vec<String>,
        #[command(flatten)]
        validity: setup::Validity,
    },
    /// Cut a node off at once, until it is given a new certificate
    Revoke {
        dir: PathBuf,
        name: String,
        /// Only the certificates that it had before its last renewal
        #[arg(long)]
        old: bool,
        #[command(flatten)]
        server: ServerArgs,
    },
    /// Show the nodes, pools, slots, restarts and queue
    Status {
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        server: ServerArgs,
    },
    /// Let a node finish its work and take no more until it restarts; or stop waiting for one that is away
    Drain {
        node: String,
        /// Let it take work again
        #[arg(long)]
        undo: bool,
        #[command(flatten)]
        server: ServerArgs,
    },
}

pub async fn run(command: Command, mut settings: Settings) -> anyhow::Result<ExitCode> {
    match command {
        Command::Init(args) => Setup::init(&args)?,
        Command::Add { dir, name, coordinator, validity } => Setup::open(&dir)?.add(&name, coordinator, validity)?,
        Command::Renew { dir, names, validity } => Setup::open(&dir)?.renew(&names, validity)?,
        Command::Revoke { dir, name, old, mut server } => {
            let mut setup = Setup::open(&dir)?;
            let serials = setup.serials(&name, old)?;
            if server.server.is_empty() {
                server.server = setup.coordinator_urls(if old { "" } else { &name })?;
            }
            settings.token_file = Some(dir.join(TOKEN_FILE));
            settings.ca_file = Some(setup.authority_file());
            let count = output::count(serials.len() as u64, "certificate");
            let client = Client::new(&server, &settings)?;
            let () = client.send(Method::POST, &["cluster", "revocations"], &Revocation { serials }).await?;
            if !old {
                setup.mark_revoked(&name)?;
                forget(&client, &name).await?;
            }
            output::line(format_args!("Revoked {count} of {name}."))?;
        }
        Command::Status { json, server } => {
            let status: ClusterStatus = Client::new(&server, &settings)?.get(&["cluster"], &()).await?;
            if json { output::json(&status)? } else { status::print(&status)? }
        }
        Command::Drain { node, undo, server } => drain(&Client::new(&server, &settings)?, &node, undo).await?,
    }
    Ok(ExitCode::SUCCESS)
}

/// Once its link has ended, so that no job waits for it.
async fn forget(client: &Client, name: &str) -> anyhow::Result<()> {
    for _ in 0..50 {
        let status: ClusterStatus = client.get(&["cluster"], &()).await?;
        match status.nodes.iter().find(|node| node.name == name) {
            Some(node) if node.connected => tokio::time::sleep(Duration::from_millis(100)).await,
            Some(_) => return client.send(Method::POST, &["cluster", "nodes", name, "drain"], &()).await,
            None => break,
        }
    }
    Ok(())
}

async fn drain(client: &Client, name: &str, undo: bool) -> anyhow::Result<()> {
    let (method, wanted, result) = match undo {
        true => (Method::DELETE, Serving::Serving, "takes work again"),
        false => (Method::POST, Serving::Drained, "is drained, and can be stopped"),
    };
    let () = client.send(method, &["cluster", "nodes", name, "drain"], &()).await?;
    loop {
        let status: ClusterStatus = client.get(&["cluster"], &()).await?;
        let mut named = status.nodes.iter().filter(|node| node.name == name && node.connected);
        if named.all(|node| node.offer.serving == wanted && (undo || node.busy_slots == 0)) {
            return Ok(output::line(format_args!("{name} {result}."))?);
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

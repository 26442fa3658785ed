//! The folder that `cluster init` makes: the authority, and for each node `NAME.toml` and `NAME/`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use reqwest::Url;
use skillmesh_actors::cluster::Authority;
use skillmesh_actors::{disk, random_id};

use super::ledger::{Ledger, SECRET_FILE};
use crate::http::TOKEN_FILE;
use crate::output;

#[derive(clap::Args)]
pub struct InitArgs {
    dir: PathBuf,
    /// This many nodes on 127.0.0.1
    #[arg(long, value_name = "N", required_unless_present = "coordinator", conflicts_with_all = ["coordinator", "worker"])]
    local: Option<u16>,
    /// How many of the local nodes coordinate; more than one need PostgreSQL and S3
    #[arg(long, value_name = "N", default_value_t = 1, conflicts_with = "coordinator")]
    coordinators: u16,
    /// A host that coordinates and works; repeat for more
    #[arg(long, value_name = "HOST")]
    coordinator: Vec<String>,
    /// A host that only works; repeat for more
    #[arg(long, value_name = "HOST")]
    worker: Vec<String>,
    /// The HTTP port. Hosts use the next one too, and local nodes the next 99
    #[arg(long, default_value_t = 7400, value_parser = clap::value_parser!(u16).range(1..=65_436))]
    port: u16,
    #[command(flatten)]
    validity: Validity,
}

#[derive(clap::Args, Clone, Copy)]
pub struct Validity {
    /// How long the certificates are valid
    #[arg(long, default_value_t = 730, value_parser = clap::value_parser!(u16).range(1..=3650))]
    days: u16,
}

pub struct Setup {
    dir: PathBuf,
    authority: Authority,
    ledger: Ledger,
}

pub fn write_secret(file: &Path) -> std::io::Result<()> {
    disk::write_private(file, format!("{}{}\n", random_id(), random_id()).as_bytes())
}

impl Setup {
    pub fn init(args: &InitArgs) -> anyhow::Result<()> {
        let dir = &args.dir;
        ensure!(
            !dir.join("authority").exists(),
            "{} already holds a cluster; use `cluster add`, or another folder",
            dir.display()
        );
        let mut ledger = Ledger { local: args.local.is_some(), port: args.port, nodes: Vec::new() };
        if let Some(count) = args.local {
            ensure!(
                (1..=count).contains(&args.coordinators),
                "--local must be at least --coordinators, and that at least 1"
            );
            (1..=count).try_for_each(|number| ledger.add(&format!("node-{number}"), number <= args.coordinators))?;
        }
        args.coordinator.iter().try_for_each(|host| ledger.add(host, true))?;
        args.worker.iter().try_for_each(|host| ledger.add(host, false))?;

        disk::create_private_dir(&dir.join("authority")).with_context(|| format!("cannot make {}", dir.display()))?;
        let mut setup = Self { dir: dir.clone(), authority: Authority::generate()?, ledger };
        disk::write_private(&setup.authority_file(), setup.authority.certificate.as_bytes())?;
        disk::write_private(&dir.join("authority/ca.key"), setup.authority.key.as_bytes())?;
        write_secret(&dir.join("authority").join(SECRET_FILE))?;
        write_secret(&dir.join(TOKEN_FILE))?;
        (0..setup.ledger.nodes.len()).try_for_each(|index| setup.equip(index, args.validity))?;
        let server = setup.coordinator_urls("")?.remove(0);
        let trust =
            if setup.ledger.local { String::new() } else { format!(" --ca-file {}", setup.authority_file().display()) };
        let token = dir.join(TOKEN_FILE);
        Ok(output::line(format_args!(
            "Then: skillmesh cluster status --server {server} --token-file {}{trust}",
            token.display()
        ))?)
    }

    pub fn open(dir: &Path) -> anyhow::Result<Self> {
        let read = |file: &str| {
            fs::read_to_string(dir.join(file))
                .with_context(|| format!("{} was not made by `cluster init`", dir.display()))
        };
        let authority = Authority { certificate: read("ca.crt")?, key: read("authority/ca.key")? };
        Ok(Self { dir: dir.to_owned(), authority, ledger: serde_json::from_str(&read("authority/ledger.json")?)? })
    }

    pub fn add(&mut self, name: &str, coordinator: bool, validity: Validity) -> anyhow::Result<()> {
        self.ledger.add(name, coordinator)?;
        self.equip(self.ledger.nodes.len() - 1, validity)?;
        if let Some(node) = self.ledger.nodes.last().filter(|_| coordinator) {
            output::line(format_args!(
                "Add \"{}\" to `seeds` on the other nodes.",
                self.ledger.address(node, node.cluster_port)
            ))?;
        }
        Ok(())
    }

    pub fn renew(&mut self, names: &[String], validity: Validity) -> anyhow::Result<()> {
        let chosen: Vec<usize> = match names {
            [] => (0..self.ledger.nodes.len()).filter(|index| !self.ledger.nodes[*index].revoked).collect(),
            _ => names.iter().map(|name| self.ledger.find(name)).collect::<Result<_, _>>()?,
        };
        for index in chosen {
            let dir = self.certify(index, validity)?;
            let step = if self.ledger.local { "" } else { " Copy node.key, and then node.crt, to that host." };
            output::line(format_args!("Renewed {}.{step}", dir.display()))?;
        }
        Ok(())
    }

    pub fn serials(&self, name: &str, only_old: bool) -> anyhow::Result<Vec<String>> {
        let serials = &self.ledger.nodes[self.ledger.find(name)?].serials;
        Ok(serials[..serials.len().saturating_sub(only_old.into())].to_vec())
    }

    pub fn mark_revoked(&mut self, name: &str) -> anyhow::Result<()> {
        let index = self.ledger.find(name)?;
        self.ledger.nodes[index].revoked = true;
        self.save()
    }

    pub fn coordinator_urls(&self, except: &str) -> anyhow::Result<Vec<Url>> {
        let scheme = if self.ledger.local { "http" } else { "https" };
        let urls = self.ledger.coordinators().filter(|node| node.name != except);
        let urls: Vec<Url> = urls
            .map(|node| format!("{scheme}://{}", self.ledger.address(node, node.http_port)).parse())
            .collect::<Result<_, _>>()?;
        ensure!(!urls.is_empty(), "that is the only coordinator; use `cluster renew`, and then `cluster revoke --old`");
        Ok(urls)
    }

    pub fn authority_file(&self) -> PathBuf {
        self.dir.join("ca.crt")
    }

    /// Writes all that a new node needs, and no secret that it does not.
    fn equip(&mut self, index: usize, validity: Validity) -> anyhow::Result<()> {
        let dir = self.certify(index, validity)?;
        let node = &self.ledger.nodes[index];
        if node.coordinator {
            disk::write_private(&dir.join(SECRET_FILE), &fs::read(self.dir.join("authority").join(SECRET_FILE))?)?;
            disk::write_private(&dir.join(TOKEN_FILE), &fs::read(self.dir.join(TOKEN_FILE))?)?;
        }
        let file = self.dir.join(format!("{}.toml", node.name));
        disk::write_private(&file, self.ledger.settings(node).as_bytes())?;
        let step = match self.ledger.local {
            true => format!("skillmesh node --config {}", file.display()),
            false => format!("copy {} and {}/ to that host", file.display(), dir.display()),
        };
        Ok(output::line(format_args!("{}: {step}", node.name))?)
    }

    fn certify(&mut self, index: usize, validity: Validity) -> anyhow::Result<PathBuf> {
        let node = &mut self.ledger.nodes[index];
        let hosts = [node.name.clone(), "localhost".to_owned(), "127.0.0.1".to_owned()];
        let issued = self.authority.issue(&node.name, node.coordinator, &hosts, validity.days)?;
        node.serials.push(issued.serial);
        node.revoked = false;
        let dir = self.dir.join(&node.name);
        // The ledger first, so that there is never a certificate that cannot be revoked.
        self.save()?;
        disk::create_private_dir(&dir)?;
        // A running node looks at the certificate's time, so it comes last.
        for (file, text) in
            [("ca.crt", &self.authority.certificate), ("node.key", &issued.key), ("node.crt", &issued.certificate)]
        {
            disk::write_private(&dir.join(file), text.as_bytes())?;
        }
        Ok(dir)
    }

    fn save(&self) -> anyhow::Result<()> {
        Ok(disk::write_private(&self.dir.join("authority/ledger.json"), &serde_json::to_vec_pretty(&self.ledger)?)?)
    }
}

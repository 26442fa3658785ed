//! The nodes that a cluster's authority knows: their ports, certificates and first settings.

use std::net::Ipv6Addr;

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};

use crate::http::TOKEN_FILE;

/// On one machine, HTTP ports count up from the first port, and the coordinators' other ports down from the last.
const LOCAL_PORTS: u16 = 100;
pub const SECRET_FILE: &str = "secret.key";

#[derive(Serialize, Deserialize)]
pub struct Ledger {
    pub local: bool,
    pub port: u16,
    pub nodes: Vec<Node>,
}

#[derive(Serialize, Deserialize)]
pub struct Node {
    pub name: String,
    pub coordinator: bool,
    pub http_port: u16,
    pub cluster_port: u16,
    /// Oldest first.
    pub serials: Vec<String>,
    pub revoked: bool,
}

impl Ledger {
    pub fn add(&mut self, name: &str, coordinator: bool) -> anyhow::Result<()> {
        let is_label =
            |label: &str| !label.is_empty() && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let is_host = name.len() <= 200 && (name.split('.').all(is_label) || name.parse::<Ipv6Addr>().is_ok());
        ensure!(
            is_host && !["authority", "ca.crt", TOKEN_FILE].contains(&name),
            "`{name}` cannot be a node's name; give a host name or address, with no port"
        );
        ensure!(
            self.find(name).is_err(),
            "there is already a node `{name}`; `cluster renew` gives it a new certificate"
        );
        let (mut http_port, mut cluster_port) = (self.port, self.port + 1);
        if self.local {
            let (nodes, coordinators) =
                (self.nodes.len() as u16, self.nodes.iter().filter(|node| node.coordinator).count() as u16);
            ensure!(
                nodes + coordinators + u16::from(coordinator) < LOCAL_PORTS,
                "a local cluster has only {LOCAL_PORTS} ports; use fewer nodes"
            );
            (http_port, cluster_port) = (self.port + nodes, self.port + (LOCAL_PORTS - 1) - coordinators);
        }
        self.nodes.push(Node {
            name: name.to_owned(),
            coordinator,
            http_port,
            cluster_port,
            serials: Vec::new(),
            revoked: false,
        });
        Ok(())
    }

    pub fn find(&self, name: &str) -> anyhow::Result<usize> {
        let names = || Vec::from_iter(self.nodes.iter().map(|node| node.name.as_str())).join(", ");
        self.nodes
            .iter()
            .position(|node| node.name == name)
            .with_context(|| format!("there is no node `{name}`; there are {}", names()))
    }

    pub fn coordinators(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().filter(|node| node.coordinator && !node.revoked)
    }

    pub fn address(&self, node: &Node, port: u16) -> String {
        match &node.name {
            _ if self.local => format!("127.0.0.1:{port}"),
            name if name.contains(':') => format!("[{name}]:{port}"),
            name => format!("{name}:{port}"),
        }
    }

    /// Names are checked to be plain, so they need no escaping.
    pub fn settings(&self, node: &Node) -> String {
        let Node { name, http_port, cluster_port, .. } = node;
        let (interface, data_dir) = match self.local {
            true => ("127.0.0.1", format!("{name}/data")),
            false => (if name.contains(':') { "[::]" } else { "0.0.0.0" }, "/var/lib/skillmesh".to_owned()),
        };
        let seeds = Vec::from_iter(
            self.coordinators()
                .filter(|other| other.name != *name)
                .map(|other| self.address(other, other.cluster_port)),
        );
        let role = match node.coordinator {
            false => "roles = [\"worker\"]\n".to_owned(),
            true => format!(
                "roles = [\"coordinator\", \"worker\"]\ncluster_listen = \"{interface}:{cluster_port}\"\n\
                 token_file = \"{name}/{TOKEN_FILE}\"\nsecret_file = \"{name}/{SECRET_FILE}\"\n\n\
                 # To share jobs with other coordinators, set database_url, s3_endpoint, s3_access_key and s3_secret_key.\n"
            ),
        };
        format!(
            "# Paths are relative to this file. See docs/settings.md.\nname = \"{name}\"\ndata_dir = \"{data_dir}\"\n\
             http_listen = \"{interface}:{http_port}\"\nseeds = {seeds:?}\nca_file = \"{name}/ca.crt\"\n\
             cert_file = \"{name}/node.crt\"\nkey_file = \"{name}/node.key\"\n{role}"
        )
    }
}

//! The cluster's status, for a person.

use std::collections::BTreeMap;
use std::io;

use skillmesh_actors::{Availability, NodeStatus, Serving};

use crate::http::ClusterStatus;
use crate::output;

pub fn print(status: &ClusterStatus) -> io::Result<()> {
    output::line(format_args!(
        "Coordinators: {}",
        Vec::from_iter(status.coordinators.iter().map(String::as_str)).join(", ")
    ))?;
    let jobs = Vec::from_iter(status.jobs.iter().map(|(state, count)| format!("{count} {}", state.as_str())));
    output::line(format_args!("Jobs: {}\n", if jobs.is_empty() { "none".to_owned() } else { jobs.join(", ") }))?;
    output::table(
        ["NODE", "STATE", "SLOTS", "RESTARTS", "DISK FREE", "CERTIFICATE UNTIL"],
        status.nodes.iter().map(node_row),
    )?;

    output::line("")?;
    let mut pools: BTreeMap<String, (usize, usize, u64)> = BTreeMap::new();
    for (skill, offer) in status.nodes.iter().filter(|node| node.connected).flat_map(|node| &node.offer.skills) {
        let (nodes, workers, restarts) = pools.entry(format!("{skill}@{}", offer.version)).or_default();
        let ready = usize::from(offer.availability == Availability::Ready);
        (*nodes, *workers, *restarts) =
            (*nodes + ready, *workers + ready * offer.pool_size, *restarts + offer.restarts);
    }
    let row = |(skill, (nodes, workers, restarts)): (String, (usize, usize, u64))| {
        [skill, nodes.to_string(), workers.to_string(), restarts.to_string()]
    };
    output::table(["POOL", "NODES READY", "WORKERS", "RESTARTS"], pools.into_iter().map(row))?;

    let waiting = status.waiting.iter().map(|waiting| {
        format!(
            "Waiting for {}: {}, as {}.",
            waiting.skill,
            output::count(waiting.steps as u64, "step"),
            waiting.reason
        )
    });
    let remarks = Vec::from_iter(waiting.chain(status.warnings.iter().map(|warning| format!("Warning: {warning}"))));
    if !remarks.is_empty() {
        output::line("")?;
    }
    remarks.iter().try_for_each(|remark| output::line(output::plain(remark)))
}

fn node_row(node: &NodeStatus) -> [String; 6] {
    let offer = &node.offer;
    let state = match offer.serving {
        _ if !node.connected => "away",
        Serving::Draining => "draining",
        Serving::Drained => "drained",
        Serving::Serving if offer.skills.values().any(|skill| skill.availability == Availability::Warming) => "warming",
        Serving::Serving => "serving",
    };
    [
        node.name.clone(),
        state.to_owned(),
        format!("{}/{} busy", node.busy_slots, offer.slots),
        offer.skills.values().map(|skill| skill.restarts).sum::<u64>().to_string(),
        format!("{:.1} GB", offer.free_disk_mb as f64 / 1024.0),
        node.certificate_expires.map(|at| at.strftime("%F").to_string()).unwrap_or_default(),
    ]
}

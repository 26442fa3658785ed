//! The nodes that the orchestrator can send work to, and how busy each is.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use skillmesh_sdk::SkillError;
use tokio::time::Instant;

use super::status::NodeStatus;
use crate::attempt::{Availability, Executor, Offer, Serving, SkillOffer};
use crate::workflow::SkillRef;

/// A node that hands work back gets none for this long, so that the work goes elsewhere and nothing spins.
pub const COOL_OFF: Duration = Duration::from_millis(500);
/// For this long, jobs wait for a node that has left, rather than make do without its skills.
pub const REMEMBER_AWAY: Duration = Duration::from_secs(24 * 3600);

/// New for every link, so that a node's next life is never mistaken for its last.
pub type NodeId = u64;

pub struct Member {
    pub name: String,
    /// It is in this process, so its disk is the coordinator's.
    pub is_own: bool,
    pub executor: Arc<dyn Executor>,
    pub certificate_expires: Option<Timestamp>,
}

pub struct Node {
    pub member: Arc<Member>,
    pub offer: Offer,
    busy_slots: usize,
    busy_by_skill: HashMap<String, usize>,
    cool_until: Option<Instant>,
}

#[derive(Default)]
pub struct NodeTable {
    connected: BTreeMap<NodeId, Node>,
    away: BTreeMap<String, (Offer, Instant)>,
}

impl Node {
    /// The share of its capacity for the skill that is in use, if there is room for more.
    fn load(&self, skill: &SkillRef, now: Instant) -> Option<f32> {
        let offer = offered(&self.offer, skill).filter(|offer| offer.availability == Availability::Ready)?;
        let in_pool = self.busy_by_skill.get(&skill.id).copied().unwrap_or(0);
        let (busy, capacity) =
            if offer.takes_slot { (self.busy_slots, self.offer.slots) } else { (in_pool, offer.pool_size) };
        let is_open = self.offer.serving == Serving::Serving && self.cool_until.is_none_or(|until| now >= until);
        (is_open && busy < capacity && in_pool < offer.pool_size).then(|| busy as f32 / capacity as f32)
    }

    fn takes_slot(&self, skill: &str) -> usize {
        self.offer.skills.get(skill).is_some_and(|offer| offer.takes_slot).into()
    }
}

fn offered<'a>(offer: &'a Offer, skill: &SkillRef) -> Option<&'a SkillOffer> {
    offer.skills.get(&skill.id).filter(|offer| skill.accepts(&offer.version))
}

impl NodeTable {
    pub fn offered(&mut self, id: NodeId, member: &Arc<Member>, offer: Offer) {
        self.away.remove(&member.name);
        let new = || Node {
            member: member.clone(),
            offer: Offer::default(),
            busy_slots: 0,
            busy_by_skill: HashMap::new(),
            cool_until: None,
        };
        self.connected.entry(id).or_insert_with(new).offer = offer;
    }

    pub fn left(&mut self, id: NodeId) {
        if let Some(node) = self.connected.remove(&id)
            && !self.connected.values().any(|other| other.member.name == node.member.name)
        {
            self.away.insert(node.member.name.clone(), (node.offer, Instant::now()));
        }
    }

    /// For a node that has not been linked since this coordinator started.
    pub fn expect(&mut self, name: String, offer: Offer) {
        if !self.connected.values().any(|node| node.member.name == name) {
            self.away.insert(name, (offer, Instant::now()));
        }
    }

    pub fn forget(&mut self, name: &str) -> bool {
        self.away.remove(name).is_some()
    }

    pub fn forget_long_gone(&mut self) {
        self.away.retain(|_, (_, since)| since.elapsed() < REMEMBER_AWAY);
    }

    pub fn get(&self, id: NodeId) -> Option<&Node> {
        self.connected.get(&id)
    }

    pub fn connected(&self) -> usize {
        self.connected.len()
    }

    pub fn slots(&self) -> usize {
        self.connected.values().map(|node| node.offer.slots).sum()
    }

    pub fn cool_off(&mut self, id: NodeId, now: Instant) {
        if let Some(node) = self.connected.get_mut(&id) {
            node.cool_until = Some(now + COOL_OFF);
        }
    }

    pub fn set_draining(&self, name: &str, draining: bool) -> bool {
        let named = self.connected.values().filter(|node| node.member.name == name);
        named.map(|node| node.member.executor.set_draining(draining)).count() > 0
    }

    /// The node that holds the job's blobs if it has room, or else the least busy one.
    pub fn choose(&self, skill: &SkillRef, near: Option<NodeId>, now: Instant) -> Option<NodeId> {
        let nearest = near.filter(|id| self.get(*id).is_some_and(|node| node.load(skill, now).is_some()));
        nearest.or_else(|| {
            let loads = self.connected.iter().filter_map(|(id, node)| Some((*id, node.load(skill, now)?)));
            loads.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id)
        })
    }

    pub fn occupy(&mut self, id: NodeId, skill: &str) {
        if let Some(node) = self.connected.get_mut(&id) {
            node.busy_slots += node.takes_slot(skill);
            *node.busy_by_skill.entry(skill.to_owned()).or_default() += 1;
        }
    }

    pub fn vacate(&mut self, id: NodeId, skill: &str) {
        if let Some(node) = self.connected.get_mut(&id) {
            node.busy_slots = node.busy_slots.saturating_sub(node.takes_slot(skill));
            node.busy_by_skill.entry(skill.to_owned()).and_modify(|busy| *busy = busy.saturating_sub(1));
        }
    }

    /// Why the skill cannot run, if every node that has it, here or away, says that it cannot.
    /// While any node could, or none has it, waiting is right.
    pub fn hopeless(&self, skill: &SkillRef) -> Option<&SkillError> {
        let mut reason = None;
        for (_, _, offer) in self.all() {
            match offered(offer, skill).map(|offer| &offer.availability) {
                Some(Availability::Unavailable(error)) => reason = Some(error),
                Some(_) => return None,
                None => {}
            }
        }
        reason
    }

    /// `None` if some node is serving the skill.
    pub fn obstacle(&self, skill: &SkillRef) -> Option<String> {
        let mut reasons = Vec::new();
        for (name, node, offer) in self.all() {
            let Some(own) = offer.skills.get(&skill.id) else { continue };
            reasons.push(match &own.availability {
                _ if node.is_none() => format!("{name} is away"),
                _ if !skill.accepts(&own.version) => format!("{name} has version {}", own.version),
                _ if offer.serving != Serving::Serving => format!("{name} is drained"),
                Availability::Warming => format!("{name} is warming up"),
                Availability::Unavailable(error) => format!("{name} cannot run it ({})", error.code),
                Availability::Ready => return None,
            });
        }
        if reasons.is_empty() {
            reasons.push("start a worker node that runs it".to_owned());
        }
        Some(format!("no node is serving it: {}", reasons.join("; ")))
    }

    pub fn status(&self) -> Vec<NodeStatus> {
        let mut nodes = Vec::from_iter(self.all().map(|(name, node, offer)| NodeStatus {
            name: name.to_owned(),
            connected: node.is_some(),
            busy_slots: node.map_or(0, |node| node.busy_slots),
            certificate_expires: node.and_then(|node| node.member.certificate_expires),
            offer: offer.clone(),
        }));
        nodes.sort_by(|a, b| a.name.cmp(&b.name));
        nodes
    }

    fn all(&self) -> impl Iterator<Item = (&str, Option<&Node>, &Offer)> {
        let connected = self.connected.values().map(|node| (node.member.name.as_str(), Some(node), &node.offer));
        connected.chain(self.away.iter().map(|(name, (offer, _))| (name.as_str(), None, offer)))
    }
}

//! Decides which waiting attempt gets the next free slot, and where.
//!
//! Batches share the slots evenly, so a small one is never stuck behind a large one. Within a batch the
//! oldest job goes first, so that jobs finish, and their blobs are released, before new ones start.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use skillmesh_sdk::SkillError;
use tokio::time::Instant;

use super::node_table::{NodeId, NodeTable};
use super::status::Waiting;
use crate::workflow::{SkillRef, Ticket};

/// A job's serial number, which rises with its start, and one of its attempts.
pub type Key = (u64, Ticket);

#[derive(Default)]
pub struct Scheduler {
    pub nodes: NodeTable,
    lanes: HashMap<Arc<str>, Lane>,
    running: HashMap<Key, (NodeId, Arc<SkillRef>)>,
    turn: u64,
}

/// One batch's attempts.
#[derive(Default)]
struct Lane {
    queues: Vec<Queue>,
    running: usize,
    last_turn: u64,
}

struct Queue {
    skill: Arc<SkillRef>,
    /// With the node that each would like.
    waiting: BTreeMap<Key, Option<NodeId>>,
}

impl Scheduler {
    pub fn enqueue(&mut self, key: Key, batch: &Arc<str>, skill: &Arc<SkillRef>, near: Option<NodeId>) {
        let queues = &mut self.lanes.entry(batch.clone()).or_default().queues;
        match queues.iter_mut().find(|queue| queue.skill == *skill) {
            Some(queue) => queue.waiting.extend([(key, near)]),
            None => queues.push(Queue { skill: skill.clone(), waiting: [(key, near)].into() }),
        }
    }

    /// Takes the attempt that should run next, and counts it as running on the node.
    pub fn next(&mut self, now: Instant) -> Option<(Key, NodeId)> {
        let nodes = &self.nodes;
        let candidates = self.lanes.values_mut().filter_map(|lane| {
            let placeable = lane.queues.iter().enumerate().filter_map(|(index, queue)| {
                let (key, near) = queue.waiting.first_key_value()?;
                Some((*key, index, nodes.choose(&queue.skill, *near, now)?))
            });
            let oldest = placeable.min()?;
            Some((lane, oldest))
        });
        let (lane, (key, index, node)) = candidates.min_by_key(|(lane, _)| (lane.running, lane.last_turn))?;
        self.turn += 1;
        (lane.running, lane.last_turn) = (lane.running + 1, self.turn);
        let queue = &mut lane.queues[index];
        queue.waiting.remove(&key);
        self.nodes.occupy(node, &queue.skill.id);
        self.running.insert(key, (node, queue.skill.clone()));
        Some((key, node))
    }

    /// Forgets an attempt, waiting or running.
    pub fn remove(&mut self, key: Key, batch: &str) {
        let Some(lane) = self.lanes.get_mut(batch) else { return };
        match self.running.remove(&key) {
            Some((node, skill)) => {
                self.nodes.vacate(node, &skill.id);
                lane.running -= 1;
            }
            None => lane.queues.iter_mut().for_each(|queue| _ = queue.waiting.remove(&key)),
        }
    }

    /// An idle lane is kept until now, so that a batch does not get a fresh turn between two steps of one job.
    pub fn forget_idle_lanes(&mut self) {
        self.lanes.retain(|_, lane| lane.running > 0 || lane.queues.iter().any(|queue| !queue.waiting.is_empty()));
    }

    /// Takes the attempts that no node will be able to run.
    pub fn take_hopeless(&mut self) -> Vec<(Key, SkillError)> {
        let mut taken = Vec::new();
        for queue in self.lanes.values_mut().flat_map(|lane| &mut lane.queues).filter(|queue| !queue.waiting.is_empty())
        {
            if let Some(error) = self.nodes.hopeless(&queue.skill) {
                taken.extend(std::mem::take(&mut queue.waiting).into_keys().map(|key| (key, error.clone())));
            }
        }
        taken
    }

    pub fn waiting(&self) -> Vec<Waiting> {
        let mut by_skill = BTreeMap::new();
        for Queue { skill, waiting } in
            self.lanes.values().flat_map(|lane| &lane.queues).filter(|queue| !queue.waiting.is_empty())
        {
            by_skill.entry(format!("{}@{}", skill.id, skill.version)).or_insert((skill, 0)).1 += waiting.len();
        }
        let describe = |(name, (skill, steps)): (String, (&Arc<SkillRef>, usize))| {
            let obstacle = self.nodes.obstacle(skill);
            let blocked = obstacle.is_some();
            Waiting { skill: name, steps, blocked, reason: obstacle.unwrap_or_else(|| "every slot is busy".to_owned()) }
        };
        by_skill.into_iter().map(describe).collect()
    }
}

#[cfg(test)]
mod tests {
    use futures::future::BoxFuture;
    use skillmesh_sdk::ErrorCode;

    use super::*;
    use crate::attempt::{Attempt, Availability, Executor, Offer, Report, SkillOffer};
    use crate::orchestrator::Member;

    struct Unused;

    impl Executor for Unused {
        fn run(self: Arc<Self>, _: Attempt) -> BoxFuture<'static, Report> {
            unreachable!("the scheduler only decides")
        }

        fn set_draining(&self, _: bool) {}
    }

    fn skill(id: &str) -> Arc<SkillRef> {
        Arc::new(SkillRef { id: id.into(), version: "1.2.0".parse().unwrap(), retries: 0, backoff_ms: 0 })
    }

    fn join(scheduler: &mut Scheduler, id: NodeId, slots: usize, skills: &[(&str, &str, Availability)]) {
        let skills = skills.iter().map(|(id, version, availability)| {
            let (version, availability) = (version.parse().unwrap(), availability.clone());
            (id.to_string(), SkillOffer { version, pool_size: slots, takes_slot: true, availability, restarts: 0 })
        });
        let member =
            Member { name: format!("node-{id}"), is_own: false, executor: Arc::new(Unused), certificate_expires: None };
        scheduler.nodes.offered(id, &Arc::new(member), Offer { slots, skills: skills.collect(), ..Offer::default() });
    }

    fn all_next(scheduler: &mut Scheduler) -> Vec<(u64, NodeId)> {
        std::iter::from_fn(|| scheduler.next(Instant::now())).map(|((job, _), node)| (job, node)).collect()
    }

    #[test]
    fn a_late_small_batch_gets_the_next_slot() {
        let mut scheduler = Scheduler::default();
        join(&mut scheduler, 1, 2, &[("a", "1.2.0", Availability::Ready)]);
        (0..1000).for_each(|job| scheduler.enqueue((job, 1), &"large".into(), &skill("a"), None));
        assert_eq!(all_next(&mut scheduler), [(0, 1), (1, 1)]);
        scheduler.enqueue((5000, 1), &"small".into(), &skill("a"), None);
        scheduler.remove((0, 1), "large");
        assert_eq!(all_next(&mut scheduler), [(5000, 1)]);
    }

    #[test]
    fn slots_are_shared_by_all_the_pools_of_a_node() {
        let mut scheduler = Scheduler::default();
        join(&mut scheduler, 1, 1, &[("a", "1.2.0", Availability::Ready), ("b", "1.2.0", Availability::Ready)]);
        scheduler.enqueue((2, 1), &"batch".into(), &skill("a"), None);
        scheduler.enqueue((1, 1), &"batch".into(), &skill("b"), None);
        assert_eq!(all_next(&mut scheduler), [(1, 1)]);
    }

    #[test]
    fn work_goes_to_its_data_while_there_is_room() {
        let mut scheduler = Scheduler::default();
        (1..=2).for_each(|id| join(&mut scheduler, id, 2, &[("a", "1.2.0", Availability::Ready)]));
        (0..3).for_each(|job| scheduler.enqueue((job, 1), &"batch".into(), &skill("a"), Some(2)));
        assert_eq!(all_next(&mut scheduler), [(0, 2), (1, 2), (2, 1)]);
    }

    #[test]
    fn only_a_warm_node_with_a_compatible_version_gets_work() {
        let mut scheduler = Scheduler::default();
        scheduler.enqueue((1, 1), &"batch".into(), &skill("a"), None);
        join(&mut scheduler, 1, 1, &[("a", "1.1.0", Availability::Ready)]);
        join(&mut scheduler, 2, 1, &[("a", "2.0.0", Availability::Ready)]);
        join(&mut scheduler, 3, 1, &[("a", "1.2.0", Availability::Warming)]);
        assert_eq!(all_next(&mut scheduler), []);
        let reason = "no node is serving it: node-1 has version 1.1.0; node-2 has version 2.0.0; node-3 is warming up";
        assert_eq!(scheduler.waiting()[0].reason, reason);
        join(&mut scheduler, 4, 1, &[("a", "1.3.0", Availability::Ready)]);
        assert_eq!(all_next(&mut scheduler), [(1, 4)]);
    }

    #[test]
    fn work_fails_only_when_no_node_here_or_away_could_do_it() {
        let error = SkillError::new(ErrorCode::OcrUnavailable, "no models");
        let mut scheduler = Scheduler::default();
        scheduler.enqueue((1, 1), &"batch".into(), &skill("a"), None);
        assert_eq!(scheduler.take_hopeless(), []);
        join(&mut scheduler, 1, 1, &[("a", "1.2.0", Availability::Unavailable(error.clone()))]);
        join(&mut scheduler, 2, 1, &[("a", "1.2.0", Availability::Ready)]);
        scheduler.nodes.left(2);
        assert_eq!(scheduler.take_hopeless(), []);
        join(&mut scheduler, 2, 1, &[]);
        assert_eq!(scheduler.take_hopeless(), [((1, 1), error)]);
    }
}

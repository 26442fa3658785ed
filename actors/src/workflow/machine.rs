//! One job's state machine: `(state, event) → commands`, with no clock and no I/O.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use skillmesh_sdk::{Failure, Outcome, PARTIAL, Status};

use super::frame::{Frame, Next};
use super::plan::{Plan, SkillRef, Target};

const MAX_BACKOFF_MS: u64 = 60_000;

/// Names one attempt of a job. An event counts only while its ticket is open, and closes it, so a late or
/// doubled one changes nothing.
pub type Ticket = u32;

#[derive(Clone)]
pub enum Event {
    Answered(Ticket, Outcome),
    /// The attempt went with its node or was handed back. That is not held against the input.
    Lost(Ticket),
    /// The time that [`Command::Wait`] asked for has passed.
    Waited(Ticket),
}

impl Event {
    pub fn ticket(&self) -> Ticket {
        let (Self::Answered(ticket, _) | Self::Lost(ticket) | Self::Waited(ticket)) = self;
        *ticket
    }
}

pub enum Command {
    Run(Ticket, Run),
    Wait(Ticket, Duration),
    /// The attempt's answer is no longer wanted.
    Abandon(Ticket),
    Finish {
        outcome: Outcome,
        degraded: bool,
    },
}

#[derive(Clone)]
pub struct Run {
    /// Its place in the workflow, such as `read/ocr[3]`.
    pub step: String,
    pub skill: Arc<SkillRef>,
    pub input: Arc<Value>,
    pub checkpoint: bool,
}

/// The frame, and the item of its running step, that awaits a result. `None` is the job itself.
type Caller = Option<(u32, usize)>;

struct Call {
    run: Run,
    caller: Caller,
    failures: u32,
    backing_off: bool,
}

#[derive(Default)]
pub struct Machine {
    frames: BTreeMap<u32, (Frame, Caller)>,
    calls: BTreeMap<Ticket, Call>,
    /// Failed attempts by step from before a restart, so that a restart gives a bad file no new lives.
    earlier_failures: HashMap<String, u32>,
    side_effects: Vec<String>,
    partial: bool,
    last_id: u32,
    commands: Vec<Command>,
}

impl Machine {
    pub fn start(plan: &Plan, input: Value, earlier_failures: HashMap<String, u32>) -> (Self, Vec<Command>) {
        let mut machine = Self { earlier_failures, ..Self::default() };
        machine.call(&plan.root, plan.name.clone(), input, false, None);
        let commands = std::mem::take(&mut machine.commands);
        (machine, commands)
    }

    pub fn handle(&mut self, event: Event) -> Vec<Command> {
        let ticket = event.ticket();
        let expected = |call: &Call| call.backing_off == matches!(event, Event::Waited(_));
        if self.calls.get(&ticket).is_some_and(expected)
            && let Some(call) = self.calls.remove(&ticket)
        {
            match event {
                Event::Answered(_, outcome) => self.answered(call, outcome),
                Event::Lost(_) | Event::Waited(_) => self.send(call),
            }
        }
        std::mem::take(&mut self.commands)
    }

    fn call(&mut self, target: &Target, step: String, input: Value, checkpoint: bool, caller: Caller) {
        match target {
            Target::Skill(skill) => {
                let failures = self.earlier_failures.remove(&step).unwrap_or(0);
                let run = Run { step, skill: skill.clone(), input: Arc::new(input), checkpoint };
                self.send(Call { run, caller, failures, backing_off: false });
            }
            Target::Workflow(workflow) => {
                let path = if caller.is_some() { format!("{step}/") } else { String::new() };
                match Frame::enter(workflow.clone(), path, &input) {
                    Ok(frame) => {
                        let id = self.new_id();
                        self.frames.insert(id, (frame, caller));
                        self.advance(id);
                    }
                    Err(failure) => self.deliver(caller, failure.into(), Vec::new()),
                }
            }
        }
    }

    fn send(&mut self, call: Call) {
        let ticket = self.new_id();
        self.commands.push(Command::Run(ticket, call.run.clone()));
        self.calls.insert(ticket, Call { backing_off: false, ..call });
    }

    fn answered(&mut self, call: Call, mut outcome: Outcome) {
        self.side_effects.append(&mut outcome.side_effects);
        self.partial |= outcome.hint.as_deref() == Some(PARTIAL);
        let skill = &call.run.skill;
        if outcome.status != Status::TemporaryFailure || call.failures >= skill.retries {
            return self.deliver(call.caller, outcome, Vec::new());
        }
        let backoff = skill.backoff_ms.saturating_mul(2u64.saturating_pow(call.failures)).min(MAX_BACKOFF_MS);
        let ticket = self.new_id();
        self.commands.push(Command::Wait(ticket, Duration::from_millis(backoff)));
        self.calls.insert(ticket, Call { failures: call.failures + 1, backing_off: true, ..call });
    }

    fn advance(&mut self, id: u32) {
        let Some((frame, _)) = self.frames.get_mut(&id) else { return };
        let workflow = frame.workflow.clone();
        match frame.next() {
            Ok(Next::Calls(index, calls)) => {
                let step = &workflow.steps[index];
                for (item, (label, input)) in calls.into_iter().enumerate() {
                    // An earlier item may have failed at once, and ended the frame.
                    if self.frames.contains_key(&id) {
                        self.call(&step.target, label, input, step.checkpoint, Some((id, item)));
                    }
                }
            }
            Ok(Next::Result(result)) => self.leave(id, Ok(result)),
            Err(failure) => self.leave(id, Err(failure)),
        }
    }

    fn deliver(&mut self, caller: Caller, outcome: Outcome, degraded: Vec<Value>) {
        let Some((id, item)) = caller else {
            let outcome = Outcome { side_effects: std::mem::take(&mut self.side_effects), ..outcome };
            return self.commands.push(Command::Finish { outcome, degraded: self.partial || !degraded.is_empty() });
        };
        let Some((frame, _)) = self.frames.get_mut(&id) else { return };
        match frame.take(item, outcome.into_result(), degraded) {
            Ok(true) => self.advance(id),
            Ok(false) => {}
            Err(failure) => self.leave(id, Err(failure)),
        }
    }

    fn leave(&mut self, id: u32, result: Result<Value, Failure>) {
        let Some((frame, caller)) = self.frames.remove(&id) else { return };
        if result.is_err() {
            self.abandon_orphans();
        }
        self.deliver(caller, result.into(), frame.degraded);
    }

    /// Drops whatever was working for a frame that has gone.
    fn abandon_orphans(&mut self) {
        // A caller's id is lower than its callee's, so one pass in order reaches every descendant.
        for (id, (frame, caller)) in std::mem::take(&mut self.frames) {
            if self.is_awaited(caller) {
                self.frames.insert(id, (frame, caller));
            }
        }
        for (ticket, call) in std::mem::take(&mut self.calls) {
            if self.is_awaited(call.caller) {
                self.calls.insert(ticket, call);
            } else {
                self.commands.push(Command::Abandon(ticket));
            }
        }
    }

    fn is_awaited(&self, caller: Caller) -> bool {
        caller.is_none_or(|(id, _)| self.frames.contains_key(&id))
    }

    fn new_id(&mut self) -> u32 {
        self.last_id = self.last_id.wrapping_add(1);
        self.last_id
    }
}

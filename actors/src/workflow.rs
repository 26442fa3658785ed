//! Workflows: their YAML, its compiled form, and the pure state machine that runs it.

mod definition;
mod expression;
mod frame;
mod machine;
mod plan;
#[cfg(test)]
mod tests;

pub use definition::Definition;
pub use machine::{Command, Event, Machine, Run, Ticket};
pub use plan::{Plan, PlanSource, SkillRef};

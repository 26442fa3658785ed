//! The trait that a built-in skill implements.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

use crate::{Call, ErrorCode, Failure, Outcome};

/// A skill is stateless, calls no other skill and tries once. It may cache what is costly to load.
pub trait Skill {
    /// The text of its `skill.yaml`.
    const MANIFEST: &'static str;
    type Input: DeserializeOwned;
    type Output: Serialize;

    fn run(input: Self::Input, call: &mut Call) -> Result<Self::Output, Failure>;

    /// Loads the skill's models and tools. A node offers the skill to a cluster only once this has passed.
    /// `run` must work without it.
    fn warm_up() -> Result<(), Failure> {
        Ok(())
    }
}

/// A [`Skill`] with its types erased, as a registry holds it.
#[derive(Clone, Copy)]
pub struct Builtin {
    pub manifest: &'static str,
    pub warm_up: fn() -> Result<(), Failure>,
    run: fn(&str, &mut Call) -> Result<Box<RawValue>, Failure>,
}

impl Builtin {
    pub fn of<S: Skill>() -> Self {
        Self { manifest: S::MANIFEST, warm_up: S::warm_up, run: run_on_json::<S> }
    }

    pub fn run(&self, input_json: &str, mut call: Call) -> Outcome<Box<RawValue>> {
        let outcome = Outcome::from((self.run)(input_json, &mut call));
        Outcome { side_effects: call.side_effects, hint: call.hint, ..outcome }
    }
}

fn run_on_json<S: Skill>(input: &str, call: &mut Call) -> Result<Box<RawValue>, Failure> {
    // serde's own message may quote the value, which may be contract text.
    let input = serde_json::from_str(input).map_err(|error| {
        let message = format!("The input has a wrong value near byte {}. See `skillmesh skill show`.", error.column());
        Failure::permanent(ErrorCode::InvalidInput, message)
    })?;
    to_raw_value(&S::run(input, call)?).map_err(|error| {
        Failure::permanent(ErrorCode::InvalidOutput, format!("The output is not JSON ({error}). Mend the skill."))
    })
}

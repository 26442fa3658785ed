use std::collections::HashMap;
use std::sync::Arc;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use skillmesh_sdk::{ErrorCode, Failure, Outcome};

use super::*;

const OUTER: &str = "
id: outer
version: 1.0.0
description: d
input: { type: object, required: [numbers] }
output: { type: object }
steps:
  - { id: first, skill: double@1, with: { n: input.first } }
  - { id: never, skill: double@1, if: steps.first.n > 1000, with: { n: 1 } }
  - { id: each, skill: inner@1, for_each: input.numbers, on_failure: degrade, with: { numbers: [item, 1] } }
result: { first: steps.first.n, never: steps.never, left_out: steps.never.n, each: steps.each, degraded: degraded }
";

const INNER: &str = "
id: inner
version: 1.0.0
description: d
input: { type: object }
output: { type: number }
steps:
  - { id: both, skill: double@1, for_each: input.numbers, with: { n: item } }
result: steps.both | map(attribute='n') | sum
";

fn plan(workflows: &[&str]) -> Result<Plan, String> {
    let double = SkillRef { id: "double".into(), version: "1.0.0".parse().unwrap(), retries: 2, backoff_ms: 10 };
    let mut source = PlanSource { root: "outer".into(), ..PlanSource::default() };
    source.skills.insert("double".into(), Arc::new(double));
    for text in workflows {
        let definition = Definition::from_yaml(text)?;
        source.workflows.insert(definition.id.clone(), definition);
    }
    // Through the stored form, as a job that outlives its coordinator goes.
    let stored = Plan::compile(&source).map_err(|failure| failure.to_string())?.source_json;
    Ok(Plan::from_json(&stored).unwrap())
}

/// 13 is a bad input, 7 kills every worker, and 5 works on the third try.
fn double(run: &Run, earlier_answers: u32) -> Outcome {
    match run.input["n"].as_i64().unwrap() {
        13 => Failure::permanent(ErrorCode::DocumentCorrupt, "bad").into(),
        7 => Failure::temporary(ErrorCode::WorkerCrashed, "crash").into(),
        5 if earlier_answers < 2 => Failure::temporary(ErrorCode::Timeout, "slow").into(),
        n => Outcome::success(json!({"n": n * 2})),
    }
}

#[derive(Debug, Default, PartialEq)]
struct Ending {
    outcomes: Vec<(Outcome, bool)>,
    /// By step, the answers that were not lost.
    answers: HashMap<String, u32>,
    waits_ms: Vec<u128>,
}

/// Runs a job with its events in random order. With probability `faults` each, an attempt is lost (and its
/// answer comes late all the same) and an old event is sent again.
fn drive(input: Value, earlier_failures: &[(&str, u32)], seed: u64, faults: f64) -> Ending {
    let mut random = StdRng::seed_from_u64(seed);
    let earlier_failures = earlier_failures.iter().map(|(step, count)| (step.to_string(), *count)).collect();
    let (mut machine, mut open) = Machine::start(&plan(&[OUTER, INNER]).unwrap(), input, earlier_failures);
    let (mut ending, mut stale) = (Ending::default(), Vec::<Event>::new());
    while !open.is_empty() {
        if !stale.is_empty() && random.random_bool(faults) {
            assert!(machine.handle(stale[random.random_range(0..stale.len())].clone()).is_empty(), "seed {seed}");
        }
        let event = match open.swap_remove(random.random_range(0..open.len())) {
            Command::Run(ticket, _) if random.random_bool(faults) => {
                stale.push(Event::Answered(ticket, Outcome::success(json!({"n": -1}))));
                Event::Lost(ticket)
            }
            Command::Run(ticket, run) => {
                let answers = ending.answers.entry(run.step.clone()).or_default();
                *answers += 1;
                stale.push(Event::Lost(ticket));
                Event::Answered(ticket, double(&run, *answers - 1))
            }
            Command::Wait(ticket, delay) => {
                ending.waits_ms.push(delay.as_millis());
                Event::Waited(ticket)
            }
            Command::Abandon(ticket) => Event::Answered(ticket, Outcome::success(json!({"n": -1}))),
            Command::Finish { outcome, degraded } => {
                ending.outcomes.push((outcome, degraded));
                continue;
            }
        };
        stale.push(event.clone());
        open.extend(machine.handle(event));
    }
    assert!(stale.into_iter().all(|event| machine.handle(event).is_empty()), "seed {seed}");
    ending
}

#[test]
fn lost_late_and_doubled_results_never_change_the_outcome() {
    let expected = json!({
        "first": 10, "never": null, "each": [6, null, 12, null, 8],
        "degraded": [
            {"step": "each[1]", "code": "DOCUMENT_CORRUPT", "message": "bad"},
            {"step": "each[3]", "code": "WORKER_CRASHED", "message": "crash"},
        ],
    });
    for seed in 0..1000 {
        let ending = drive(json!({"first": 5, "numbers": [2, 13, 5, 7, 3]}), &[], seed, 0.4);
        assert_eq!(ending.outcomes, [(Outcome::success(expected.clone()), true)], "seed {seed}");
        assert_eq!((ending.answers["each[1]/both[0]"], ending.answers["each[3]/both[0]"]), (1, 3), "seed {seed}");
    }
}

#[test]
fn a_step_that_keeps_failing_backs_off_and_then_fails_the_job() {
    let ending = drive(json!({"first": 7, "numbers": [1]}), &[], 0, 0.0);
    assert_eq!(ending.outcomes, [(Failure::temporary(ErrorCode::WorkerCrashed, "crash").into(), false)]);
    assert_eq!((ending.answers, ending.waits_ms), (HashMap::from([("first".to_owned(), 3)]), vec![10, 20]));
}

#[test]
fn failures_from_before_a_restart_still_count() {
    assert_eq!(drive(json!({"first": 7, "numbers": []}), &[("first", 2)], 0, 0.0).answers["first"], 1);
}

#[test]
fn an_empty_list_gives_an_empty_result() {
    let expected = json!({"first": 2, "never": null, "each": [], "degraded": []});
    assert_eq!(drive(json!({"first": 1, "numbers": []}), &[], 0, 0.0).outcomes, [(Outcome::success(expected), false)]);
}

#[test]
fn input_is_checked_before_any_step_runs() {
    let ending = drive(json!({"first": 1}), &[], 0, 0.0);
    assert_eq!(ending.outcomes[0].0.error.as_ref().unwrap().code, ErrorCode::InvalidInput);
    assert!(ending.answers.is_empty());
}

#[test]
fn mistakes_are_found_on_loading() {
    for (from, to, expected) in [
        ("steps.first.n > 1000", "steps.each", "`each` is not an earlier step"),
        ("input.first", "plain", "put a literal string in quotes"),
        ("input.first", "input.first +", "syntax error"),
        ("inner@1", "inner", "must pin a major version"),
        ("inner@1", "outer@1", "CIRCULAR_CALL"),
        ("id: never", "id: first", "id of an earlier step"),
        ("on_failure", "on_falure", "Did you mean `on_failure`?"),
    ] {
        let error = plan(&[&OUTER.replace(from, to), INNER]).err().unwrap();
        assert!(error.contains(expected), "{error}");
    }
}

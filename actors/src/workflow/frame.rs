//! One workflow's progress within a job: what it has so far, and what it needs next.

use std::sync::Arc;

use minijinja::{Value, context};
use serde_json::{Value as Json, json};
use skillmesh_sdk::{ErrorCode, Failure, Schema};

use super::definition::OnFailure;
use super::expression::{Template, from_json};
use super::plan::{Step, Workflow};

pub(super) struct Frame {
    pub workflow: Arc<Workflow>,
    /// The steps that lead here, such as `read/scan/`.
    path: String,
    input: Value,
    /// One for each step that has ended.
    results: Vec<Value>,
    /// The calls of the step that is running.
    items: Vec<Item>,
    open: usize,
    /// Its own degraded steps and those of the workflows that it called, in the order of the steps.
    pub degraded: Vec<Json>,
}

#[derive(Clone, Default)]
struct Item {
    result: Value,
    degraded: Vec<Json>,
}

pub(super) enum Next {
    /// The step at this index, and the label and input of each of its calls. Never empty.
    Calls(usize, Vec<(String, Json)>),
    Result(Json),
}

impl Frame {
    pub fn enter(workflow: Arc<Workflow>, path: String, input: &Json) -> Result<Self, Failure> {
        check(&workflow.id, &workflow.input, input, ErrorCode::InvalidInput)?;
        let input = from_json(input);
        Ok(Self { workflow, path, input, results: Vec::new(), items: Vec::new(), open: 0, degraded: Vec::new() })
    }

    /// Moves past the steps that have nothing to do.
    pub fn next(&mut self) -> Result<Next, Failure> {
        let workflow = self.workflow.clone();
        while let Some(step) = workflow.steps.get(self.results.len()) {
            let Some(calls) = self.calls_of(step)? else {
                self.results.push(Value::from(()));
                continue;
            };
            if calls.is_empty() {
                self.results.push(Value::from(Vec::<Value>::new()));
                continue;
            }
            self.open = calls.len();
            self.items = vec![Item::default(); calls.len()];
            return Ok(Next::Calls(self.results.len(), calls));
        }
        let result = self.json(&workflow.result, Value::UNDEFINED)?;
        check(&workflow.id, &workflow.output, &result, ErrorCode::InvalidOutput)?;
        Ok(Next::Result(result))
    }

    /// Takes one call's result, and says whether the step is now complete. An error ends the workflow.
    pub fn take(
        &mut self,
        item: usize,
        result: Result<Json, Failure>,
        mut degraded: Vec<Json>,
    ) -> Result<bool, Failure> {
        let Some(step) = self.workflow.steps.get(self.results.len()) else { return Ok(false) };
        let result = match result {
            Ok(data) => from_json(&data),
            Err(Failure { error, .. }) if step.on_failure == OnFailure::Degrade => {
                degraded.push(json!({"step": self.label(step, item), "code": error.code, "message": error.message}));
                Value::from(())
            }
            Err(failure) => return Err(failure),
        };
        self.items[item] = Item { result, degraded };
        self.open -= 1;
        if self.open > 0 {
            return Ok(false);
        }
        let mut results = Vec::with_capacity(self.items.len());
        for item in self.items.drain(..) {
            self.degraded.extend(item.degraded);
            results.push(item.result);
        }
        self.results.push(if step.for_each.is_some() { Value::from(results) } else { results.remove(0) });
        Ok(true)
    }

    /// `None` if the step's condition does not hold.
    fn calls_of(&self, step: &Step) -> Result<Option<Vec<(String, Json)>>, Failure> {
        if let Some(condition) = &step.condition
            && !self.evaluate(condition, Value::UNDEFINED)?.is_true()
        {
            return Ok(None);
        }
        let items: Vec<Value> = match &step.for_each {
            Some(list) => {
                self.evaluate(list, Value::UNDEFINED)?.try_iter().map_err(|error| self.faulty(error))?.collect()
            }
            None => vec![Value::UNDEFINED],
        };
        let calls = items
            .into_iter()
            .enumerate()
            .map(|(index, item)| Ok((self.label(step, index), self.json(&step.with, item)?)));
        calls.collect::<Result<_, _>>().map(Some)
    }

    fn label(&self, step: &Step, item: usize) -> String {
        match step.for_each {
            Some(_) => format!("{}{}[{item}]", self.path, step.id),
            None => format!("{}{}", self.path, step.id),
        }
    }

    fn evaluate(&self, template: &Template, item: Value) -> Result<Value, Failure> {
        let ids = self.workflow.steps.iter().map(|step| step.id.as_str());
        let steps = Value::from_pairs(ids.zip(self.results.iter().cloned()));
        let scope = context! { input => self.input.clone(), steps, item, degraded => from_json(&self.degraded) };
        template.evaluate(&scope).map_err(|error| self.faulty(error))
    }

    fn json(&self, template: &Template, item: Value) -> Result<Json, Failure> {
        serde_json::to_value(self.evaluate(template, item)?).map_err(|error| self.faulty(error))
    }

    fn faulty(&self, error: impl std::fmt::Display) -> Failure {
        let place = self.workflow.steps.get(self.results.len()).map_or("result", |step| &step.id);
        let message =
            format!("An expression in `{place}` of `{}` failed ({error}). Mend the workflow.", self.workflow.id);
        Failure::permanent(ErrorCode::InvalidInput, message)
    }
}

fn check(id: &str, schema: &Schema, value: &Json, code: ErrorCode) -> Result<(), Failure> {
    schema.check(value).map_err(|problem| Failure::mismatch(code, id, &problem))
}

//! A workflow with every name and version resolved. A job stores its plan, so an upgrade does not change it.

use std::collections::BTreeMap;
use std::sync::Arc;

use semver::Version;
use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, ErrorCode, Failure, Manifest, Schema};

use super::definition::{Definition, OnFailure, StepDefinition};
use super::expression::Template;

const MAX_NESTING: usize = 5;

/// A skill, with what the orchestrator needs to know of it.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct SkillRef {
    pub id: String,
    pub version: Version,
    pub retries: u32,
    pub backoff_ms: u64,
}

impl SkillRef {
    pub fn of(manifest: &Manifest) -> Self {
        let Manifest { id, version, runtime, .. } = manifest;
        Self { id: id.clone(), version: version.clone(), retries: runtime.retries, backoff_ms: runtime.backoff_ms }
    }

    /// A later version of the same major one will do, so that jobs outlive a rolling upgrade.
    pub fn accepts(&self, offered: &Version) -> bool {
        offered.major == self.version.major && *offered >= self.version
    }
}

/// A plan as the journal stores it.
#[derive(Default, Serialize, Deserialize)]
pub struct PlanSource {
    pub root: String,
    pub skills: BTreeMap<String, Arc<SkillRef>>,
    pub workflows: BTreeMap<String, Definition>,
}

pub struct Plan {
    /// The id of the skill or workflow at its root.
    pub name: String,
    pub source_json: String,
    /// Differs whenever any workflow or skill version in the plan does.
    pub hash: String,
    pub(super) root: Target,
}

#[derive(Clone)]
pub(super) enum Target {
    Skill(Arc<SkillRef>),
    Workflow(Arc<Workflow>),
}

pub(super) struct Workflow {
    pub id: String,
    pub input: Schema,
    pub output: Schema,
    pub steps: Vec<Step>,
    pub result: Template,
}

pub(super) struct Step {
    pub id: String,
    pub target: Target,
    pub condition: Option<Template>,
    pub for_each: Option<Template>,
    pub with: Template,
    pub checkpoint: bool,
    pub on_failure: OnFailure,
}

impl Plan {
    pub fn compile(source: &PlanSource) -> Result<Self, Failure> {
        let source_json = serde_json::json!(source).to_string();
        let hash = Blob::of(source_json.as_bytes()).id().to_owned();
        Ok(Self { name: source.root.clone(), root: source.target(&source.root, 0)?, source_json, hash })
    }

    pub fn from_json(json: &str) -> Result<Self, Failure> {
        let source = serde_json::from_str(json).map_err(|error| {
            let message = format!("This version cannot read the job's plan ({error}). Upgrade it, and retry the job.");
            Failure::permanent(ErrorCode::InvalidInput, message)
        })?;
        Self::compile(&source)
    }
}

impl PlanSource {
    fn target(&self, id: &str, depth: usize) -> Result<Target, Failure> {
        if let Some(skill) = self.skills.get(id) {
            return Ok(Target::Skill(skill.clone()));
        }
        let definition = self.workflows.get(id).ok_or_else(|| miswired(id, "it is not in the plan".to_owned()))?;
        if depth >= MAX_NESTING {
            let message =
                format!("Workflows nest more than {MAX_NESTING} deep at `{id}`. Remove the loop, or flatten them.");
            return Err(Failure::permanent(ErrorCode::CircularCall, message));
        }
        let mut steps = Vec::new();
        for (index, step) in definition.steps.iter().enumerate() {
            let target = self.target(step.skill_id(), depth + 1)?;
            let compiled = compile_step(step, target, &definition.steps[..index]);
            steps.push(compiled.map_err(|problem| miswired(id, format!("step `{}`: {problem}", step.id)))?);
        }
        let result = Template::compile(&definition.result).and_then(|result| wired(result, &definition.steps));
        Ok(Target::Workflow(Arc::new(Workflow {
            id: id.to_owned(),
            input: definition.input.clone(),
            output: definition.output.clone(),
            steps,
            result: result.map_err(|problem| miswired(id, format!("result: {problem}")))?,
        })))
    }
}

fn compile_step(step: &StepDefinition, target: Target, earlier: &[StepDefinition]) -> Result<Step, String> {
    if step.checkpoint && matches!(target, Target::Workflow(_)) {
        return Err("only a skill can be checkpointed; put `checkpoint` on the steps inside the workflow".to_owned());
    }
    let optional =
        |source: Option<&str>| source.map(|source| wired(Template::expression(source)?, earlier)).transpose();
    Ok(Step {
        id: step.id.clone(),
        target,
        condition: optional(step.condition.as_deref())?,
        for_each: optional(step.for_each.as_deref())?,
        with: wired(Template::compile(&step.with)?, earlier)?,
        checkpoint: step.checkpoint,
        on_failure: step.on_failure,
    })
}

/// A mistyped name would otherwise be undefined, and silently leave its key out.
fn wired(template: Template, earlier: &[StepDefinition]) -> Result<Template, String> {
    for variable in template.variables() {
        let mut parts = variable.split('.');
        match (parts.next(), parts.next()) {
            (Some("steps"), Some(id)) if !earlier.iter().any(|step| step.id == id) => {
                return Err(format!("`{id}` is not an earlier step"));
            }
            (Some("input" | "steps" | "item" | "degraded" | "dict" | "range"), _) => {}
            _ => {
                return Err(format!("`{variable}` is unknown; put a literal string in quotes, as in \"'{variable}'\""));
            }
        }
    }
    Ok(template)
}

fn miswired(workflow: &str, problem: String) -> Failure {
    Failure::permanent(ErrorCode::InvalidInput, format!("The workflow `{workflow}` has a mistake: {problem}."))
}

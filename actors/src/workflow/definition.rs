//! A workflow as it is written.

use semver::Version;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use skillmesh_sdk::{Schema, check_id, yaml};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Definition {
    pub id: String,
    pub version: Version,
    pub description: String,
    pub input: Schema,
    pub output: Schema,
    pub steps: Vec<StepDefinition>,
    pub result: Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StepDefinition {
    pub id: String,
    /// `id@version`, of a skill or another workflow.
    pub skill: String,
    #[serde(rename = "if", skip_serializing_if = "Option::is_none")]
    pub condition: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub for_each: Option<String>,
    pub with: Value,
    #[serde(default)]
    pub checkpoint: bool,
    #[serde(default)]
    pub on_failure: OnFailure,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OnFailure {
    #[default]
    Fail,
    /// The step's result is none, the failure is listed in `degraded`, and the workflow goes on.
    Degrade,
}

impl Definition {
    pub fn from_yaml(text: &str) -> Result<Self, String> {
        let definition: Self = yaml::parse(text)?;
        check_id(&definition.id)?;
        for (index, step) in definition.steps.iter().enumerate() {
            let place = format!("step `{}` of `{}`", step.id, definition.id);
            if definition.steps[..index].iter().any(|earlier| earlier.id == step.id) {
                return Err(format!("{place} has the id of an earlier step: rename it"));
            }
            if step.skill.split_once('@').is_none_or(|(_, version)| version == "latest") {
                return Err(format!("{place} must pin a major version, as in `{}@1`", step.skill_id()));
            }
        }
        Ok(definition)
    }
}

impl StepDefinition {
    pub fn skill_id(&self) -> &str {
        self.skill.split('@').next().unwrap_or_default()
    }
}

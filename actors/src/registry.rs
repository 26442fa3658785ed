//! The skills and workflows that this program knows, by id.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use semver::{Version, VersionReq};
use skillmesh_sdk::{Builtin, ErrorCode, Failure, Manifest, Schema, yaml};

use crate::lock;
use crate::workflow::{Definition, Plan, PlanSource, SkillRef};

pub enum Entry {
    Skill(Arc<Manifest>, Builtin),
    Workflow(Box<Definition>),
}

impl Entry {
    pub fn id(&self) -> &str {
        match self {
            Self::Skill(manifest, _) => &manifest.id,
            Self::Workflow(definition) => &definition.id,
        }
    }

    pub fn version(&self) -> &Version {
        match self {
            Self::Skill(manifest, _) => &manifest.version,
            Self::Workflow(definition) => &definition.version,
        }
    }

    pub fn input(&self) -> &Schema {
        match self {
            Self::Skill(manifest, _) => &manifest.input,
            Self::Workflow(definition) => &definition.input,
        }
    }

    /// The manifest or the workflow, as JSON.
    pub fn describe(&self) -> serde_json::Value {
        match self {
            Self::Skill(manifest, _) => serde_json::json!(manifest),
            Self::Workflow(definition) => serde_json::json!(definition),
        }
    }
}

pub struct Registry {
    entries: BTreeMap<String, Entry>,
    plans: Mutex<HashMap<String, Arc<Plan>>>,
}

impl Registry {
    pub fn new(skills: Vec<Builtin>, workflows: &[&str]) -> Result<Self, String> {
        let skills =
            skills.into_iter().map(|skill| Ok(Entry::Skill(Arc::new(Manifest::from_yaml(skill.manifest)?), skill)));
        let workflows = workflows.iter().map(|text| Ok(Entry::Workflow(Box::new(Definition::from_yaml(text)?))));
        let mut entries = BTreeMap::new();
        for entry in skills.chain(workflows) {
            let entry: Entry = entry.map_err(|error: String| format!("a skill or workflow does not load: {error}"))?;
            if let Some(twin) = entries.insert(entry.id().to_owned(), entry) {
                return Err(format!("`{}` is defined twice", twin.id()));
            }
        }
        Ok(Self { entries, plans: Mutex::default() })
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries.values()
    }

    /// Finds `id` or `id@version`, where the version may be cut short: `1`, `1.2` or `1.2.3`.
    pub fn find(&self, reference: &str) -> Result<&Entry, Failure> {
        let (id, wanted) = reference.split_once('@').unwrap_or((reference, "latest"));
        let not_found = |message: String| Failure::permanent(ErrorCode::NotFound, message);
        let Some(entry) = self.entries.get(id) else {
            let advice = match yaml::nearest(id, self.entries.keys().map(String::as_str)) {
                Some(near) => format!("Did you mean `{near}`?"),
                None => "See `skillmesh skill list`.".to_owned(),
            };
            return Err(not_found(format!("There is no skill `{id}`. {advice}")));
        };
        let version = entry.version();
        if wanted == "latest" || VersionReq::parse(&format!("={wanted}")).is_ok_and(|wanted| wanted.matches(version)) {
            return Ok(entry);
        }
        Err(not_found(format!("There is no version {wanted} of `{id}`. Ask for `{id}@{version}`.")))
    }

    /// Everything that a job of this skill or workflow needs, with each version resolved.
    pub(crate) fn plan(&self, reference: &str) -> Result<Arc<Plan>, Failure> {
        let root = self.find(reference)?.id();
        if let Some(plan) = lock(&self.plans).get(root) {
            return Ok(plan.clone());
        }
        let mut source = PlanSource { root: root.to_owned(), ..PlanSource::default() };
        let mut unvisited = vec![reference];
        while let Some(reference) = unvisited.pop() {
            match self.find(reference)? {
                Entry::Skill(manifest, _) => {
                    source.skills.insert(manifest.id.clone(), Arc::new(SkillRef::of(manifest)));
                }
                Entry::Workflow(definition) => {
                    if source.workflows.insert(definition.id.clone(), (**definition).clone()).is_none() {
                        unvisited.extend(definition.steps.iter().map(|step| step.skill.as_str()));
                    }
                }
            }
        }
        let plan = Arc::new(Plan::compile(&source)?);
        lock(&self.plans).insert(root.to_owned(), plan.clone());
        Ok(plan)
    }

    /// Compiles every schema and workflow, which otherwise happens on first use.
    pub fn check(&self) -> Result<(), String> {
        for entry in self.entries() {
            let output = match entry {
                Entry::Skill(manifest, _) => &manifest.output,
                Entry::Workflow(definition) => &definition.output,
            };
            let schemas = entry.input().compile().and(output.compile());
            let planned = schemas.and_then(|_| self.plan(entry.id()).map_err(|failure| failure.to_string()));
            planned.map_err(|error| format!("{}: {error}", entry.id()))?;
        }
        Ok(())
    }
}

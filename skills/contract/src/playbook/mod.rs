//! Playbooks: which clauses to look for, and which rules to hold a contract to.

mod check;
pub mod format;
mod load;
pub mod matcher;
pub mod quantity;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use serde::Deserialize;
use skillmesh_sdk::{Blob, Call, Failure};

pub use load::load;

use crate::cache::Cache;
use crate::fields::calibration::Calibration;
use crate::model::{self, Model};
use crate::reading::Language;
use format::{ClauseType, Source};
use matcher::{Matcher, Test};

/// Each built-in playbook's name and YAML. The first is the default.
pub const BUILT_IN: &[(&str, &str)] = &[
    ("commercial", include_str!("../../playbooks/commercial.yaml")),
    ("due-diligence", include_str!("../../playbooks/due-diligence.yaml")),
];

/// A skill's `playbook` input.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Choice {
    Name(String),
    Text(Blob),
}

pub struct Playbook {
    pub source: Source,
    pub types: Vec<Type>,
    /// Holds the wording of every type.
    pub matcher: Matcher,
    pub(crate) models: Vec<Arc<Model>>,
}

/// A clause type, ready to be looked for.
pub struct Type {
    pub name: String,
    pub source: ClauseType,
    pub headings: Test,
    pub topic: Test,
    pub wording: Test,
    pub unless: Test,
}

impl Playbook {
    /// From YAML that extends no file, such as [`load`] returns.
    pub fn parse(text: &str) -> Result<Self, Failure> {
        let mut source = load::resolve("text", text, None, 0)?;
        source.clauses.retain(|_, clause| !clause.off);
        source.rules.retain(|_, rule| !rule.off);
        let mut matcher = Matcher::default();
        let compile = |(name, clause): (&String, &ClauseType)| Type {
            name: name.clone(),
            headings: matcher.add(&clause.headings),
            topic: matcher.add(&clause.topic),
            wording: matcher.add(&clause.wording),
            unless: matcher.add(&clause.unless),
            source: clause.clone(),
        };
        let types = source.clauses.iter().map(compile).collect();
        let models = load::models("text", &source)?;
        Ok(Self { source, types, matcher, models })
    }

    pub fn chosen(choice: Option<&Choice>, call: &Call) -> Result<Arc<Self>, Failure> {
        static RECENT: Cache<Playbook> = Cache::new(16 << 20);
        let name = match choice {
            Some(Choice::Text(blob)) => {
                return RECENT.get(blob, || {
                    let bytes = call.read(blob)?;
                    Ok((Self::parse(load::text_of("text", &bytes)?)?, bytes.len()))
                });
            }
            Some(Choice::Name(name)) => name,
            None => BUILT_IN[0].0,
        };
        RECENT.get(&Blob::of(name.as_bytes()), || match BUILT_IN.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => Ok((Self::parse(text)?, text.len())),
            None => Err(load::unknown(name)),
        })
    }

    /// The built-in model's, unless one of the playbook's own has learnt a field.
    pub fn calibration(&self) -> Calibration {
        let models = std::iter::once(&*model::BUILT_IN).chain(&self.models);
        Calibration(models.flat_map(|model| model.calibration.0.clone()).collect())
    }

    /// Whether the playbook, or one type of it, can be applied to a text in `language`.
    pub fn covers(&self, language: Language, clause: Option<&str>) -> bool {
        let allows = |languages: &[Language]| languages.is_empty() || languages.contains(&language);
        let clause = clause.and_then(|name| self.source.clauses.get(name));
        language != Language::Und
            && allows(&self.source.languages)
            && clause.is_none_or(|clause| allows(&clause.languages))
    }
}

impl Type {
    pub fn is_worded(&self) -> bool {
        !self.headings.is_empty() || !self.wording.is_empty()
    }
}

//! `clause-extract`: the values that a contract states, each with its quote and confidence.

use serde::{Deserialize, Serialize};
use skillmesh_sdk::{Blob, Call, Failure, Skill};

use crate::fields::profile::{self, Profile};
use crate::fields::rank::{self, Field};
use crate::fields::{Found, NAMES, Remark, RemarkKind};
use crate::playbook::{Choice, Playbook};
use crate::reading::Reading;

/// A candidate with less evidence than this was not worth calling considered.
const CONSIDERED: f32 = -2.5;

pub struct ClauseExtract;

#[derive(Deserialize)]
pub struct Input {
    document: Blob,
    playbook: Option<Choice>,
}

#[derive(Serialize, Deserialize)]
pub struct Extracted {
    pub profile: Profile,
    pub fields: Vec<Field>,
    pub remarks: Vec<Remark>,
}

impl Skill for ClauseExtract {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Input;
    type Output = Extracted;

    fn run(input: Input, call: &mut Call) -> Result<Extracted, Failure> {
        let playbook = Playbook::chosen(input.playbook.as_ref(), call)?;
        Ok(extract(&*Reading::of_blob(&input.document, call)?, &playbook))
    }
}

pub fn extract(reading: &Reading, playbook: &Playbook) -> Extracted {
    let found = Found::all(reading);
    let (profile, mut fields) = (profile::profile(&found), rank::fields(&found, &playbook.calibration()));
    if profile.kind == profile::NOT_A_CONTRACT {
        fields.clear();
    }
    let mut remarks: Vec<Remark> =
        found.remarks.iter().filter(|remark| remark.kind == RemarkKind::Risk).cloned().collect();
    // Of a field with no value, the one remark that best explains why.
    for name in NAMES.iter().filter(|name| !fields.iter().any(|field| field.name == **name)) {
        let stated = found.remarks.iter().filter(|remark| remark.about == *name).min_by_key(|remark| remark.kind);
        let rejected =
            found.candidates.iter().filter(|candidate| candidate.name == *name && candidate.evidence > CONSIDERED);
        let nearest = rejected.max_by(|a, b| a.evidence.total_cmp(&b.evidence)).map(|candidate| Remark {
            about: (*name).to_owned(),
            kind: RemarkKind::Nearest,
            span: candidate.quote.clone(),
            detail: None,
        });
        remarks.extend(stated.cloned().or(nearest));
    }
    Extracted { profile, fields, remarks }
}

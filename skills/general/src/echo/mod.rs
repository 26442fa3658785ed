use serde_json::value::RawValue;
use skillmesh_sdk::{Call, Failure, Skill};

pub struct Echo;

impl Skill for Echo {
    const MANIFEST: &'static str = include_str!("skill.yaml");
    type Input = Box<RawValue>;
    type Output = Box<RawValue>;

    fn run(input: Self::Input, _: &mut Call) -> Result<Self::Output, Failure> {
        Ok(input)
    }
}

//! The skills and workflows that are compiled in.

use skillmesh_actors::Registry;

pub fn registry() -> anyhow::Result<Registry> {
    let skills = [skillmesh_general::skills(), skillmesh_document::skills(), skillmesh_contract::skills()].concat();
    let workflows = [skillmesh_document::workflows(), skillmesh_contract::workflows()].concat();
    Registry::new(skills, &workflows).map_err(anyhow::Error::msg)
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_schema_compiles_and_every_workflow_is_wired() {
        assert_eq!(super::registry().unwrap().check(), Ok(()));
    }
}

//! JSON Schemas, compiled on first use so that a short command pays only for the skills it runs.

use std::sync::{Arc, OnceLock};

use jsonschema::Validator;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Schema {
    source: Value,
    #[serde(skip)]
    validator: Arc<OnceLock<Result<Validator, String>>>,
}

impl Schema {
    pub fn source(&self) -> &Value {
        &self.source
    }

    pub fn compile(&self) -> Result<&Validator, String> {
        let compile = || jsonschema::validator_for(&self.source).map_err(|error| format!("invalid schema: {error}"));
        self.validator.get_or_init(compile).as_ref().map_err(String::clone)
    }

    /// The error says where and why, but never shows the value, which may be contract text.
    pub fn check(&self, value: &Value) -> Result<(), String> {
        let validator = self.compile()?;
        if validator.is_valid(value) {
            return Ok(());
        }
        let problems = validator.iter_errors(value).take(3).map(|error| match error.instance_path().as_str() {
            "" => error.masked().to_string(),
            path => format!("at {path}: {}", error.masked()),
        });
        Err(problems.collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn schema(source: Value) -> Schema {
        serde_json::from_value(source).unwrap()
    }

    #[test]
    fn errors_give_the_place_but_not_the_value() {
        let schema = schema(json!({"properties": {"days": {"type": "integer"}}}));
        assert_eq!(schema.check(&json!({"days": 3})), Ok(()));
        let error = schema.check(&json!({"days": "secret"})).unwrap_err();
        assert!(error.contains("/days") && error.contains("integer") && !error.contains("secret"), "{error}");
    }

    #[test]
    fn references_to_files_are_not_followed() {
        let file = concat!("file://", env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
        let error = schema(json!({"$ref": file})).check(&json!(1)).unwrap_err();
        assert!(error.contains("resolve-file"), "{error}");
    }
}

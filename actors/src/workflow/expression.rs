//! Data passing between steps: JSON in which every string is a Jinja expression.

use std::sync::LazyLock;

use minijinja::{Environment, Expression, UndefinedBehavior, Value};

static ENVIRONMENT: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Chainable);
    // Debug errors print the values in scope, which may be contract text.
    environment.set_debug(false);
    environment
});

pub enum Template {
    Expression(Box<Expression<'static, 'static>>),
    Map(Vec<(String, Template)>),
    List(Vec<Template>),
    Literal(Value),
}

impl Template {
    pub fn expression(source: &str) -> Result<Self, String> {
        let compiled = ENVIRONMENT.compile_expression_owned(source.to_owned());
        compiled
            .map(|expression| Self::Expression(Box::new(expression)))
            .map_err(|error| format!("`{source}`: {error}"))
    }

    pub fn compile(source: &serde_json::Value) -> Result<Self, String> {
        use serde_json::Value as Json;
        match source {
            Json::String(source) => Self::expression(source),
            Json::Array(items) => items.iter().map(Self::compile).collect::<Result<_, _>>().map(Self::List),
            Json::Object(map) => {
                let entries = map.iter().map(|(key, value)| Ok((key.clone(), Self::compile(value)?)));
                entries.collect::<Result<_, _>>().map(Self::Map)
            }
            literal => Ok(Self::Literal(from_json(literal))),
        }
    }

    /// The dotted names that it reads, such as `steps.parse.document`.
    pub fn variables(&self) -> Vec<String> {
        match self {
            Self::Expression(expression) => expression.undeclared_variables(true).into_iter().collect(),
            Self::Map(entries) => entries.iter().flat_map(|(_, inner)| inner.variables()).collect(),
            Self::List(items) => items.iter().flat_map(Self::variables).collect(),
            Self::Literal(_) => Vec::new(),
        }
    }

    pub fn evaluate(&self, scope: &Value) -> Result<Value, minijinja::Error> {
        match self {
            Self::Expression(expression) => expression.eval(scope.clone()),
            Self::Literal(value) => Ok(value.clone()),
            Self::List(items) => {
                items.iter().map(|item| item.evaluate(scope)).collect::<Result<Vec<_>, _>>().map(Value::from)
            }
            Self::Map(entries) => {
                let mut defined = Vec::with_capacity(entries.len());
                for (key, template) in entries {
                    let value = template.evaluate(scope)?;
                    if !value.is_undefined() {
                        defined.push((key.as_str(), value));
                    }
                }
                Ok(Value::from_pairs(defined))
            }
        }
    }
}

pub fn from_json(json: &impl serde::Serialize) -> Value {
    Value::from(minijinja::value::Serde(json))
}

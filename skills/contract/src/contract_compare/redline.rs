//! The comparison as one page that needs nothing else to be read or printed.

use minijinja::value::Serde;
use minijinja::{Environment, context};
use skillmesh_sdk::{ErrorCode, Failure};

use super::Comparison;
use crate::gap_check::messages::say;
use crate::reading::Language;

pub fn page(comparison: &Comparison, names: [Option<String>; 2], language: Language) -> Result<String, Failure> {
    let mut templates = Environment::new();
    templates.add_filter("say", move |key: &str| say(key, language, &[]));
    let values = context! { comparison => Serde(comparison), names => Serde(names), language => Serde(language) };
    // The name's extension is what turns escaping on.
    templates.render_named_str("redline.html", include_str!("redline.html"), values).map_err(|error| {
        Failure::permanent(ErrorCode::InvalidOutput, format!("Cannot write the redline page: {}", error.kind()))
    })
}

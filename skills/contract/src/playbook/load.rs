//! Reads a playbook and whatever it extends into one.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use base64::prelude::*;
use serde_json::Value;
use skillmesh_sdk::{ErrorCode, Failure, yaml};

use super::format::Source;
use super::{BUILT_IN, check};
use crate::model::{self, BUILT_IN_NAME, Model};

const EMBEDDED: &str = "base64:";
const RETRAIN: &str = "Name a file that `skillmesh playbook train` wrote, from the playbook's folder.";
const LONGEST_CHAIN: usize = 8;
const MOST_BYTES: u64 = 32 << 20;

/// Checks a built-in playbook or a file, and returns it as one text that refers to no other file.
pub fn load(name_or_path: &str) -> Result<String, Failure> {
    let source = named(name_or_path, Some(Path::new("")), 0)?;
    let mut value = serde_json::to_value(source).map_err(|error| invalid(name_or_path, &error.to_string()))?;
    drop_unset(&mut value);
    Ok(value.to_string())
}

/// Keys that say nothing would only bury those that do.
fn drop_unset(value: &mut Value) {
    if let Value::Object(keys) = value {
        keys.retain(|_, value| {
            !value.is_null() && *value != false && value.as_array().is_none_or(|list| !list.is_empty())
        });
        keys.values_mut().for_each(drop_unset);
    }
}

fn invalid(name: &str, problem: &str) -> Failure {
    Failure::permanent(ErrorCode::InvalidInput, format!("Playbook {name}: {problem}"))
}

/// With no `folder`, as on a server, only built-in names are followed.
fn named(name: &str, folder: Option<&Path>, depth: usize) -> Result<Source, Failure> {
    if let Some((_, text)) = BUILT_IN.iter().find(|(known, _)| *known == name) {
        return resolve(name, text, None, depth);
    }
    let Some(folder) = folder else { return Err(unknown(name)) };
    let path = folder.join(name);
    let bytes = read(&path).map_err(|error| {
        Failure::permanent(
            ErrorCode::FileNotFound,
            format!("Playbook {} cannot be read ({error}). {}", path.display(), fix_for(name)),
        )
    })?;
    let name = path.display().to_string();
    resolve(&name, text_of(&name, &bytes)?, path.parent(), depth)
}

pub fn unknown(name: &str) -> Failure {
    invalid(name, &format!("no built-in playbook has this name. {}", fix_for(name)))
}

fn fix_for(name: &str) -> String {
    let names = || BUILT_IN.iter().map(|(known, _)| *known);
    match yaml::nearest(name, names()) {
        Some(word) => format!("Did you mean `{word}`?"),
        None => format!("Give a YAML file, or one of: {}.", names().collect::<Vec<_>>().join(", ")),
    }
}

pub fn text_of<'a>(name: &str, bytes: &'a [u8]) -> Result<&'a str, Failure> {
    let text =
        std::str::from_utf8(bytes).map_err(|_| invalid(name, "the file is not UTF-8 text. Save it as UTF-8."))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

fn read(path: &Path) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MOST_BYTES { Err(std::io::Error::other("it is over 32 MB")) } else { Ok(bytes) }
}

pub fn resolve(name: &str, text: &str, folder: Option<&Path>, depth: usize) -> Result<Source, Failure> {
    // What `load` wrote is JSON, which is YAML too but far quicker to read.
    let mut source: Source =
        serde_json::from_str(text).or_else(|_| yaml::parse(text)).map_err(|error| invalid(name, &error))?;
    for entry in source.models.iter_mut().filter(|entry| *entry != BUILT_IN_NAME && !entry.starts_with(EMBEDDED)) {
        let unread = |cause: String| invalid(name, &format!("the model {entry} cannot be read ({cause}). {RETRAIN}"));
        let folder = folder.ok_or_else(|| unread("files are read only by the command line".to_owned()))?;
        let bytes = read(&folder.join(&entry)).map_err(|error| unread(error.to_string()))?;
        *entry = format!("{EMBEDDED}{}", BASE64_STANDARD.encode(bytes));
    }
    if let Some(base) = source.extends.clone() {
        if depth == LONGEST_CHAIN {
            return Err(invalid(name, "`extends` goes round in a circle. Take it out of one of the playbooks."));
        }
        source = source.over(named(&base, folder, depth + 1)?);
    }
    let models = models(name, &source)?;
    let learnt: Vec<&str> = models.iter().flat_map(|model| &model.classes).map(|class| class.name.as_str()).collect();
    let problems = check::problems(&source, text, &learnt);
    if problems.is_empty() { Ok(source) } else { Err(invalid(name, &problems.join(&format!("\nPlaybook {name}: ")))) }
}

pub fn models(name: &str, source: &Source) -> Result<Vec<Arc<Model>>, Failure> {
    let decode = |entry: &String| match entry.strip_prefix(EMBEDDED) {
        Some(encoded) => Model::decode(&BASE64_STANDARD.decode(encoded).ok()?).map(Arc::new),
        None => Some(Arc::clone(&model::BUILT_IN)),
    };
    let models: Option<_> = source.models.iter().map(decode).collect();
    models.ok_or_else(|| invalid(name, &format!("one of `models` is damaged, or from another version. {RETRAIN}")))
}

//! Settings: defaults, then the file, then `SKILLMESH_*` variables. Commands lay their flags on top.
//! Each is described in `docs/settings.md`.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use config::{Config, File, FileFormat};
use serde::{Deserialize, Serialize};
use skillmesh_actors::{Entry, Registry, SkillOptions};
use skillmesh_sdk::yaml;

use crate::output;

const PREFIX: &str = "SKILLMESH_";
/// Comma-separated in a variable.
const LISTS: &[&str] = &["roles", "seeds", "only_skills"];

#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Settings {
    pub data_dir: PathBuf,
    pub models_dir: PathBuf,
    pub log: Option<String>,
    pub max_file_mb: u64,
    pub max_archive_mb: u64,
    pub slots: usize,
    pub cache_mb: u64,
    pub reserve_disk_mb: u64,
    pub only_skills: Option<Vec<String>>,
    pub skills: BTreeMap<String, SkillSettings>,

    pub name: String,
    pub roles: Vec<Role>,
    pub http_listen: SocketAddr,
    pub https: Option<bool>,
    pub cluster_listen: Option<SocketAddr>,
    pub seeds: Vec<String>,
    pub ca_file: Option<PathBuf>,
    pub cert_file: Option<PathBuf>,
    pub key_file: Option<PathBuf>,
    pub secret_file: Option<PathBuf>,
    pub token_file: Option<PathBuf>,
    pub drain_seconds: u64,
    pub retention_days: Option<f64>,

    pub database_url: Option<String>,
    pub s3_endpoint: Option<String>,
    pub s3_bucket: String,
    pub s3_region: String,
    pub s3_access_key: Option<String>,
    pub s3_secret_key: Option<String>,

    pub token: Option<String>,
    pub server_patience_seconds: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Coordinator,
    Worker,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SkillSettings {
    pool_size: Option<usize>,
    timeout_ms: Option<u64>,
    memory_mb: Option<u64>,
}

impl Default for Settings {
    fn default() -> Self {
        let data_home = std::env::var_os("XDG_DATA_HOME").filter(|dir| !dir.is_empty()).map(PathBuf::from);
        let data_dir = data_home
            .unwrap_or_else(|| std::env::home_dir().unwrap_or_default().join(".local/share"))
            .join("skillmesh");
        Self {
            models_dir: data_dir.join("models"),
            data_dir,
            log: None,
            max_file_mb: 100,
            max_archive_mb: 4096,
            slots: std::thread::available_parallelism().map_or(1, usize::from),
            cache_mb: 2048,
            reserve_disk_mb: 64,
            only_skills: None,
            skills: BTreeMap::new(),
            name: rustix::system::uname().nodename().to_string_lossy().into_owned(),
            roles: vec![Role::Coordinator, Role::Worker],
            http_listen: ([127, 0, 0, 1], 7400).into(),
            https: None,
            cluster_listen: None,
            seeds: Vec::new(),
            ca_file: None,
            cert_file: None,
            key_file: None,
            secret_file: None,
            token_file: None,
            drain_seconds: 20,
            retention_days: None,
            database_url: None,
            s3_endpoint: None,
            s3_bucket: "skillmesh".to_owned(),
            s3_region: "us-east-1".to_owned(),
            s3_access_key: None,
            s3_secret_key: None,
            token: None,
            server_patience_seconds: 300,
        }
    }
}

impl Settings {
    pub fn load(file: Option<&Path>) -> anyhow::Result<Self> {
        let mut layers = Config::builder();
        if let Some(file) = file {
            layers = layers.add_source(
                read_file(file).with_context(|| format!("cannot read the settings in {}", file.display()))?,
            );
        }
        for (key, value) in variables() {
            layers = match LISTS.contains(&key.as_str()) {
                true => layers.set_override(
                    key,
                    Vec::from_iter(value.split(',').map(str::trim).filter(|item| !item.is_empty())),
                )?,
                false => layers.set_override(key, value)?,
            };
        }
        let settings: Self = layers
            .build()?
            .try_deserialize()
            .map_err(|error| anyhow::anyhow!("a setting is wrong: {}", yaml::with_suggestion(error.to_string())))?;
        for (key, value) in [("slots", settings.slots as u64), ("max_file_mb", settings.max_file_mb)] {
            ensure!(value > 0, "the setting `{key}` must be above 0");
        }
        ensure!(settings.slots <= 4096, "the setting `slots` must be at most 4096");
        Ok(Self { models_dir: std::path::absolute(&settings.models_dir)?, ..settings })
    }

    pub fn max_file_bytes(&self) -> u64 {
        megabytes(self.max_file_mb)
    }

    pub fn max_archive_bytes(&self) -> u64 {
        megabytes(self.max_archive_mb.max(self.max_file_mb))
    }

    pub fn serves_https(&self) -> bool {
        self.https.unwrap_or(!self.http_listen.ip().is_loopback())
    }

    /// Every skill, or those in `only`, each with what the settings say of it.
    pub fn skill_options(
        &self,
        registry: &Registry,
        only: Option<&[String]>,
    ) -> anyhow::Result<BTreeMap<String, SkillOptions>> {
        for id in self.skills.keys().chain(only.unwrap_or_default()) {
            if let Entry::Workflow(_) = registry.find(id).context("a setting is wrong")? {
                bail!("a setting names the workflow `{id}`; name the skills of its steps");
            }
        }
        let chosen = registry
            .entries()
            .map(Entry::id)
            .filter(|id| only.is_none_or(|only| only.iter().any(|wanted| wanted == id)));
        let options = chosen.map(|id| {
            let SkillSettings { pool_size, timeout_ms, memory_mb } = self.skills.get(id).copied().unwrap_or_default();
            ensure!(
                pool_size != Some(0) && timeout_ms != Some(0) && memory_mb != Some(0),
                "the settings of `{id}` must be above 0"
            );
            Ok((id.to_owned(), SkillOptions { pool_size, timeout_ms, memory_mb }))
        });
        options.collect()
    }
}

pub fn megabytes(count: u64) -> u64 {
    count.saturating_mul(1 << 20)
}

fn keys() -> Vec<String> {
    serde_json::json!(Settings::default()).as_object().map(|map| map.keys().cloned().collect()).unwrap_or_default()
}

/// A path in the file is relative to the file, so that a node's folder can be moved as a whole.
fn read_file(file: &Path) -> anyhow::Result<Config> {
    let text = std::fs::read_to_string(file)?;
    // The parser's own message shows the line, which may hold a password.
    if let Err(error) = text.parse::<toml::Table>() {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        bail!("line {}: {}", before.matches('\n').count() + 1, error.message());
    }
    let written = Config::builder().add_source(File::from_str(&text, FileFormat::Toml)).build()?;
    let dir = std::path::absolute(file)?.with_file_name("");
    let mut resolved = Config::builder().add_source(written.clone());
    for key in keys().into_iter().filter(|key| key.ends_with("_dir") || key.ends_with("_file")) {
        if let Ok(path) = written.get_string(&key) {
            resolved = resolved.set_override(key, dir.join(path).to_string_lossy().as_ref())?;
        }
    }
    Ok(resolved.build()?)
}

/// `SKILLMESH_SKILLS__PDF_PARSE__MEMORY_MB` is `skills.pdf-parse.memory_mb`. An empty variable counts as unset.
fn variables() -> Vec<(String, String)> {
    let (known, mut found) = (keys(), Vec::new());
    for (name, value) in std::env::vars_os() {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        let Some(key) = name.strip_prefix(PREFIX).filter(|_| !value.is_empty()).map(str::to_lowercase) else {
            continue;
        };
        match key.split("__").collect::<Vec<_>>()[..] {
            ["skills", skill, setting] => {
                found.push((format!("skills.{}.{setting}", skill.replace('_', "-")), value.trim().to_owned()))
            }
            [_] if known.contains(&key) => found.push((key, value.trim().to_owned())),
            // Not an error, as container platforms make up variables from the names of services.
            _ => {
                if let Some(near) = yaml::nearest(&key, known.iter().map(String::as_str))
                    .filter(|near| strsim::osa_distance(near, &key) <= 3)
                {
                    output::note(format_args!(
                        "warning: {name} is not a setting. Did you mean {PREFIX}{}?",
                        near.to_uppercase()
                    ));
                }
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_setting_is_documented() {
        let manual = include_str!("../../docs/settings.md");
        let missing = Vec::from_iter(super::keys().into_iter().filter(|key| !manual.contains(&format!("`{key}"))));
        assert_eq!(missing, [""; 0]);
    }
}

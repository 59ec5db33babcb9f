//! Settings: the environment, then git config, then the shared TOML, then the default.

mod base;
mod keys;
pub mod shared;
pub mod shared_edit;

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};
use crate::git::{ConfigEntry, Repo};
use crate::sys::env::Env;
use crate::sys::files::{self, MIB};
use crate::sys::glob;
pub use keys::{KEYS, Key, Type, split_list};

/// Not keys: two lists of globs that both apply cannot be joined into one.
const SECOND_INCLUDE: &str = "include too";
const SECOND_EXCLUDE: &str = "exclude too";

/// The values in force. A job carries them, so the worker sees what the commit saw.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Config(BTreeMap<String, String>);

/// A [`Config`] with where it came from and what was wrong with it.
#[derive(Debug, Default)]
pub struct Loaded {
    pub config: Config,
    /// By key name; defaults are absent.
    pub origins: BTreeMap<&'static str, String>,
    /// What the TOML says, including values that wait for `init`.
    pub shared: Vec<(&'static Key, String)>,
    /// Broken values, in whose place the next source counts.
    pub faults: Vec<Error>,
    /// Keys that have no effect.
    pub warnings: Vec<Error>,
}

impl Config {
    /// Reads every source as git resolves it.
    pub fn load(repo: &Repo, env: &Env) -> Loaded {
        Loaded::new(repo, env, repo.config_entries())
    }

    /// The same values, found faster and with vaguer origins.
    pub fn load_quickly(repo: &Repo, env: &Env) -> Loaded {
        Loaded::new(repo, env, repo.own_config_entries(env))
    }

    /// The value of a key, by its name in [`KEYS`]; `None` where it has none.
    pub fn get(&self, name: &str) -> Option<&str> {
        let default = || {
            KEYS.iter()
                .find(|key| key.name == name)
                .map(|key| key.default)
        };
        self.0
            .get(name)
            .map(String::as_str)
            .or_else(default)
            .filter(|value| !value.is_empty())
    }

    /// Overrides a key, as a flag does.
    pub fn set(&mut self, key: &Key, value: &str) -> Result<()> {
        self.0.insert(key.name.to_owned(), key.check(value)?);
        Ok(())
    }

    /// Whether anything but the default gives the key its value.
    pub fn is_set(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn is_on(&self, name: &str) -> bool {
        self.get(name) == Some("true")
    }

    fn number(&self, name: &str) -> usize {
        self.get(name)
            .and_then(|value| value.parse().ok())
            .unwrap_or_default()
    }

    pub fn enabled(&self) -> bool {
        self.is_on("enabled")
    }

    pub fn is_async(&self) -> bool {
        self.is_on("async")
    }

    pub fn auto_sync(&self) -> bool {
        self.is_on("autoSync")
    }

    pub fn checks_concerns(&self) -> bool {
        self.get("atomic").is_some_and(|mode| mode != "off")
    }

    pub fn notes_ref(&self) -> &str {
        self.get("noteref").unwrap_or_default()
    }

    pub fn max_diff_lines(&self) -> usize {
        self.number("maxDiffLines")
    }

    pub fn keep_local(&mut self) {
        self.0.insert("provider".to_owned(), "none".to_owned());
    }

    /// Whether the hooks may call a model.
    pub fn has_pinned_provider(&self) -> bool {
        !matches!(self.get("provider"), Some("auto" | "none") | None)
    }

    /// These settings, with the other's provider, model and endpoint.
    pub fn with_model_of(&self, other: &Self) -> Self {
        let is_model = |name: &str| ["provider", "model", "baseUrl", "timeout"].contains(&name);
        let mut config = self.clone();
        config.0.retain(|name, _| !is_model(name));
        config.0.extend(
            other
                .0
                .iter()
                .filter(|(name, _)| is_model(name))
                .map(|(name, value)| (name.clone(), value.clone())),
        );
        config
    }

    /// These settings, excluding also what the other does.
    pub fn narrowed_by(&self, other: &Self) -> Self {
        let mut config = self.clone();
        for (name, second) in [("include", SECOND_INCLUDE), ("exclude", SECOND_EXCLUDE)] {
            if let Some(globs) = other.get(name) {
                config.0.insert(second.to_owned(), globs.to_owned());
            }
        }
        config
    }

    /// How many lines of code a trivial change has at most, unless that rule is off.
    pub fn trivial_threshold(&self) -> Option<usize> {
        self.is_on("skipTrivial")
            .then(|| self.number("trivialThreshold"))
    }

    /// How long a provider may take over one request.
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.number("timeout") as u64)
    }

    pub fn excludes(&self, path: &str) -> bool {
        let lists = |names: [&str; 2]| names.map(|name| self.get(name)).into_iter().flatten();
        lists(["exclude", SECOND_EXCLUDE]).any(|globs| glob::excludes(globs, path))
            || lists(["include", SECOND_INCLUDE]).any(|globs| !glob::includes(globs, path))
    }
}

impl Loaded {
    fn new(repo: &Repo, env: &Env, entries: Result<Vec<ConfigEntry>>) -> Self {
        let mut loaded = repo.work_tree().map(shared::read).unwrap_or_default();
        for (key, value) in loaded.shared.clone() {
            if !key.needs_consent(&value) {
                loaded.put(key, value, shared::FILE);
            }
        }
        match entries {
            Ok(entries) => entries
                .iter()
                .filter(|entry| entry.key.starts_with("ultragit."))
                .for_each(|entry| loaded.put_git(repo, entry)),
            Err(error) => loaded.faults.push(error),
        }
        if let (true, Ok(key)) = (env.disabled(), Key::find("enabled")) {
            loaded.put(key, "false".to_owned(), "ULTRAGIT_DISABLED");
        }
        loaded
    }

    fn put(&mut self, key: &'static Key, value: String, origin: &str) {
        self.config.0.insert(key.name.to_owned(), value);
        self.origins.insert(key.name, origin.to_owned());
    }

    fn put_git(&mut self, repo: &Repo, entry: &ConfigEntry) {
        let origin = repo.relative(entry.origin.as_ref()).display().to_string();
        let key = match Key::find(&entry.key) {
            Ok(key) => key,
            Err(error) => return self.warnings.push(error.during(&origin)),
        };
        match key.check(entry.value.as_deref().unwrap_or("true")) {
            Ok(value) => match self.config.get(key.name).filter(|_| key.kind == Type::Many) {
                Some(earlier) => self.put(key, format!("{earlier}\n{value}"), &origin),
                None => self.put(key, value, &origin),
            },
            Err(error) => {
                let place = line_of(entry, key)
                    .map_or_else(|| origin.clone(), |line| format!("{origin}:{line}"));
                self.faults.push(error.during(place).hint(format!(
                    "correct it with: git ultragit config set {} VALUE",
                    key.name
                )));
            }
        }
    }

    /// Fails on the first broken value.
    pub fn checked(self) -> Result<Self> {
        self.faults.first().cloned().map_or(Ok(self), Err)
    }
}

/// Git does not report the line of a setting, so look for it.
fn line_of(entry: &ConfigEntry, key: &Key) -> Option<usize> {
    let text = files::read_text(entry.origin.as_ref(), 64 * MIB)
        .ok()??
        .to_lowercase();
    let mut ours = false;
    let index = text.lines().map(str::trim).position(|line| {
        ours = if line.starts_with('[') {
            line.starts_with("[ultragit]")
        } else {
            ours
        };
        ours && line
            .split('=')
            .next()
            .is_some_and(|name| name.trim().eq_ignore_ascii_case(key.name))
    })?;
    Some(index + 1)
}

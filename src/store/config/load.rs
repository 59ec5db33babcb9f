//! Reads the settings from all their sources, and remembers where each value came from.

use std::collections::BTreeMap;

use super::keys::Key;
use super::shared;
use super::values::Config;
use crate::error::{Error, Result};
use crate::git::{ConfigEntry, Repo};
use crate::sys::env::Env;
use crate::sys::files::{self, MIB};

/// The largest git config file that is searched for the line of a broken value.
const MAX_CONFIG_FILE_BYTES: u64 = 64 * MIB;

/// A [`Config`] with where it came from and what was wrong with it.
#[derive(Debug, Default)]
pub struct Loaded {
    pub config: Config,
    /// The file or variable that gave each key its value. Keys with their default are absent.
    pub origins: BTreeMap<Key, String>,
    /// What the TOML says, including values that wait for `init`.
    pub shared: Vec<(Key, String)>,
    /// The broken values. The next source counts in the place of each.
    pub faults: Vec<Error>,
    /// The keys that have no effect.
    pub warnings: Vec<Error>,
}

impl Config {
    /// Reads every source as git resolves it.
    pub fn load(repo: &Repo, env: &Env) -> Loaded {
        Loaded::new(repo, env, repo.config_entries())
    }

    /// Finds the same values as [`Self::load`], faster and with vaguer origins.
    pub fn load_quickly(repo: &Repo, env: &Env) -> Loaded {
        Loaded::new(repo, env, repo.own_config_entries(env))
    }
}

impl Loaded {
    /// Applies the sources from the weakest to the strongest.
    fn new(repo: &Repo, env: &Env, entries: Result<Vec<ConfigEntry>>) -> Self {
        let toml = repo.work_tree().map(shared::read).unwrap_or_default();
        let mut loaded = Self {
            faults: toml.faults,
            warnings: toml.warnings,
            ..Self::default()
        };
        for (key, value) in &toml.values {
            if !key.needs_consent(value) {
                let fault = loaded.set(*key, value, shared::FILE).err();
                loaded.faults.extend(fault);
            }
        }
        loaded.shared = toml.values;
        match entries {
            Ok(entries) => {
                for entry in &entries {
                    if entry.key.starts_with("ultragit.") {
                        loaded.set_from_git(repo, entry);
                    }
                }
            }
            Err(error) => loaded.faults.push(error),
        }
        if env.disabled() {
            let fault = loaded.set(Key::Enabled, "false", "ULTRAGIT_DISABLED").err();
            loaded.faults.extend(fault);
        }
        loaded
    }

    fn set(&mut self, key: Key, text: &str, origin: &str) -> Result<()> {
        self.config.set(key, text)?;
        self.origins.insert(key, origin.to_owned());
        Ok(())
    }

    fn set_from_git(&mut self, repo: &Repo, entry: &ConfigEntry) {
        let origin = repo.relative(entry.origin.as_ref()).display().to_string();
        let key = match Key::find(&entry.key) {
            Ok(key) => key,
            Err(error) => return self.warnings.push(error.during(&origin)),
        };
        // In git config, a key without `=` means true.
        if let Err(error) = self.set(key, entry.value.as_deref().unwrap_or("true"), &origin) {
            let location = match line_of(entry, key) {
                Some(line) => format!("{origin}:{line}"),
                None => origin,
            };
            self.faults.push(error.during(location).hint(format!(
                "correct it with: git ultragit config set {} VALUE",
                key.name()
            )));
        }
    }

    /// Fails on the first broken value.
    pub fn checked(self) -> Result<Self> {
        self.faults.first().cloned().map_or(Ok(self), Err)
    }
}

/// Searches the entry's file for the line of a setting, which git does not report.
fn line_of(entry: &ConfigEntry, key: Key) -> Option<usize> {
    let text = files::read_text(entry.origin.as_ref(), MAX_CONFIG_FILE_BYTES)
        .ok()??
        .to_lowercase();
    let mut is_our_section = false;
    let index = text.lines().map(str::trim).position(|line| {
        if line.starts_with('[') {
            is_our_section = line.starts_with("[ultragit]");
        }
        let name = line.split('=').next().unwrap_or_default();
        is_our_section && name.trim().eq_ignore_ascii_case(key.name())
    })?;
    Some(index + 1)
}

//! What init did that the files themselves cannot tell uninstall.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::config_undo::{Setting, Undo};
use super::plan::Plan;
use super::{Level, Line};
use crate::error::Result;
use crate::git::Repo;
use crate::sys::files;

const FILE: &str = "install.json";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// The user chose `--no-hooks`, so missing hooks are no fault.
    pub no_hooks: bool,
    /// Each folder that got hooks; `core.hooksPath` may have moved on since.
    pub hook_folders: StoredPaths,
    /// Lefthook's local config, in each worktree where it got our entries.
    pub lefthook_files: StoredPaths,
    /// Init has had to replace config hooks for a git that ignores them.
    pub has_older_git: bool,
    /// A wired agent turns hook files off, so config hooks are used wherever git has them.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub prefers_config_hooks: bool,
    /// Folders and files that were not there, and go again once they are empty.
    pub created: StoredPaths,
    /// The keys that init set, by their name in git config.
    pub settings: BTreeMap<String, Setting>,
    /// What `settings` had before a run that has not finished, and may not have reached the config.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    superseded: BTreeMap<String, Setting>,
    /// Those of the settings that came from the TOML or the environment, not from a flag.
    pub adopted: BTreeSet<String>,
    pub config_undo: Option<Undo>,
    /// What the user last asked of sync, if anything.
    pub sharing: Option<Sharing>,
}

/// How much of sync is automatic.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Sharing {
    Off,
    Fetch,
    Publish,
}

/// A set of paths. They are stored relative to the git folder where possible, so that the
/// repository can move.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredPaths(BTreeSet<String>);

impl StoredPaths {
    pub fn add(&mut self, repo: &Repo, path: &Path) {
        let common = repo.common_dir();
        let beside = || Some(Path::new("..").join(path.strip_prefix(common.parent()?).ok()?));
        let short = path.strip_prefix(common).ok().map(Path::to_owned);
        let short = short.or_else(beside).unwrap_or_else(|| path.to_owned());
        self.0.insert(short.to_string_lossy().into_owned());
    }

    /// Returns the paths, each folder before what it holds.
    pub fn paths(&self, repo: &Repo) -> Vec<PathBuf> {
        let common = repo.common_dir();
        let full = |short: &String| match (Path::new(short).strip_prefix(".."), common.parent()) {
            (Ok(rest), Some(parent)) => parent.join(rest),
            _ => common.join(short),
        };
        self.0.iter().map(full).collect()
    }
}

impl Record {
    /// Reads the record. Returns `None` if init has not run.
    pub fn load(repo: &Repo) -> Result<Option<Self>> {
        let Some(mut record) = files::read_json::<Self>(&repo.shared_state(FILE))? else {
            return Ok(None);
        };
        for (key, setting) in std::mem::take(&mut record.superseded) {
            if repo.local_config_is(&key, &setting.value) {
                record.settings.insert(key, setting);
            }
        }
        Ok(Some(record))
    }

    /// Works like [`Record::load`], but a corrupt record only causes a warning.
    pub fn load_for(plan: &mut Plan) -> Option<Self> {
        Self::load(plan.repo).unwrap_or_else(|error| {
            let line = Line::from_error(Level::Warning, "state", error);
            plan.say(line.hint("the values that git config had before init are no longer known"));
            None
        })
    }

    /// Tells whether init, and not the user, chose this value.
    pub fn is_adopted(&self, key: &str, value: &str) -> bool {
        self.adopted.contains(key)
            && self
                .settings
                .get(key)
                .is_some_and(|ours| ours.value == value)
    }

    /// Plans to write the record before anything else, so that uninstall can follow an interrupted
    /// init.
    pub fn save(&self, plan: &mut Plan) -> Result<()> {
        let path = plan.repo.shared_state(FILE);
        let mut superseded = Self::load(plan.repo)
            .ok()
            .flatten()
            .unwrap_or_default()
            .settings;
        superseded.retain(|key, setting| self.settings.get(key) != Some(setting));
        let meanwhile = Self {
            superseded,
            ..self.clone()
        };
        plan.first(|plan| {
            plan.make_folder(path.parent().unwrap_or(&path));
            plan.write(&path, files::to_json(&path, &meanwhile)?)
        })?;
        plan.write(&path, files::to_json(&path, self)?)
    }
}

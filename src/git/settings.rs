//! Reads and writes git's configuration. libgit2 is used where it would give the same answer as
//! git.

use bstr::ByteSlice;

use super::Repo;
use super::program::Git;
use crate::error::Result;
use crate::sys::env::Env;

/// Ways to configure git that libgit2 does not see.
const OVERRIDES: [&str; 4] = [
    "GIT_CONFIG_PARAMETERS",
    "GIT_CONFIG_COUNT",
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
];

#[derive(Debug, Clone)]
pub struct ConfigEntry {
    /// The key, with its section and name in lowercase.
    pub key: String,
    /// `None` for a key with no `=`, which means true.
    pub value: Option<String>,
    /// The file, or `command line`.
    pub origin: String,
}

impl Repo {
    /// Returns every setting as git resolves it; of two with one key, the later wins.
    pub fn config_entries(&self) -> Result<Vec<ConfigEntry>> {
        list(self.git(["config"]))
    }

    /// Returns every setting but those that hold only for this command.
    pub fn stored_config_entries(&self) -> Result<Vec<ConfigEntry>> {
        list(self.git(["config"]).with_stored_config())
    }

    /// Returns the `ultragit.*` settings, without running git unless libgit2 would be wrong.
    pub fn own_config_entries(&self, env: &Env) -> Result<Vec<ConfigEntry>> {
        let overridden = OVERRIDES.iter().any(|name| env.is_set(name));
        let quick = if overridden {
            None
        } else {
            self.own_entries_by_libgit2(env)
        };
        let mut entries = quick.map_or_else(|| self.config_entries(), Ok)?;
        entries.retain(|entry| entry.key.starts_with("ultragit."));
        Ok(entries)
    }

    fn own_entries_by_libgit2(&self, env: &Env) -> Option<Vec<ConfigEntry>> {
        let config = self.raw.config().ok()?;
        let mut all = config.entries(None).ok()?;
        let mut entries = Vec::new();
        while let Some(entry) = all.next() {
            let entry = entry.ok()?;
            let key = entry.name_bytes().to_str_lossy();
            if key.starts_with("includeif.hasconfig")
                || self.refs_need_git() && key.starts_with("includeif.onbranch")
            {
                return None;
            }
            let ignored =
                entry.level() == git2::ConfigLevel::System && env.is_on("GIT_CONFIG_NOSYSTEM");
            if key.starts_with("ultragit.") && !ignored {
                let value = entry
                    .has_value()
                    .then(|| entry.value_bytes().to_str_lossy().into_owned());
                entries.push(ConfigEntry {
                    key: key.into_owned(),
                    value,
                    origin: "git config".to_owned(),
                });
            }
        }
        Some(entries)
    }

    pub fn config_path(&self, key: &str) -> Option<std::path::PathBuf> {
        self.raw.config().ok()?.get_path(key).ok()
    }

    /// Has git fetch, in one request, the blobs of this commit that a partial clone lacks.
    pub fn fetch_blobs(&self, commit: super::CommitId) -> crate::error::Result<()> {
        let empty = self.git(["hash-object", "-t", "tree", "--stdin"]).text()?;
        self.git([
            "diff-tree",
            "-r",
            "--shortstat",
            &empty,
            &commit.to_string(),
        ])
        .run()
        .map(drop)
    }

    pub fn remotes(&self) -> Vec<String> {
        self.raw
            .remotes()
            .map(|names| {
                names
                    .iter_bytes()
                    .map(|name| name.to_str_lossy().into_owned())
                    .collect()
            })
            .unwrap_or_default()
    }

    /// Sets a key in the repository's own config file.
    pub fn set_config(&self, key: &str, value: &str) -> Result<()> {
        self.git(["config", "--local", "--replace-all", "--", key, value])
            .run()
            .map(drop)
    }

    /// Removes a key from the repository's own config file, and says whether it was there.
    pub fn unset_config(&self, key: &str) -> Result<bool> {
        let present = self
            .git(["config", "--local", "--get-all", "--", key])
            .output()?
            .status
            .success();
        if present {
            self.git(["config", "--local", "--unset-all", "--", key])
                .run()?;
        }
        Ok(present)
    }
}

fn list(config: Git) -> Result<Vec<ConfigEntry>> {
    let output = config.args(["--list", "--null", "--show-origin"]).run()?;
    let text = output.to_str_lossy();
    let mut fields = text.split('\0');
    let mut entries = Vec::new();
    while let (Some(origin), Some(setting)) = (fields.next(), fields.next()) {
        let (key, value) = setting
            .split_once('\n')
            .map_or((setting, None), |(key, value)| {
                (key, Some(value.to_owned()))
            });
        let origin = origin
            .strip_prefix("file:")
            .unwrap_or(origin.trim_end_matches(':'))
            .to_owned();
        entries.push(ConfigEntry {
            key: key.to_owned(),
            value,
            origin,
        });
    }
    Ok(entries)
}

//! A scratch copy of the repository's config, which git edits.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::shims::config_hooks;
use crate::error::{Error, Result};
use crate::git::{Git, Repo};
use crate::sys::files;

/// What tells our fetch refspecs from the user's, even after a remote is renamed.
pub const OUR_REFSPEC: &str = ":refs/ultragit/remotes/";

pub struct Draft {
    path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Draft {
    pub fn new(repo: &Repo, text: &[u8]) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder
            .tempdir()
            .or_else(|_| builder.tempdir_in(repo.common_dir()))
            .map_err(|cause| Error::io("write to", repo.common_dir(), &cause))?;
        let path = folder.path().join("config");
        files::write(&path, text)?;
        Ok(Self {
            path,
            _folder: folder,
        })
    }

    pub fn git<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Git {
        Git::anywhere(["config", "--file"])
            .arg(&self.path)
            .args(args)
    }

    pub fn values(&self, key: &str) -> Result<Vec<String>> {
        let output = self.git(["--null", "--get-all", "--", key]).output()?;
        let text = output.stdout.to_str_lossy();
        Ok(text.split_terminator('\0').map(str::to_owned).collect())
    }

    pub fn put(&self, key: &str, values: &[String]) -> Result<()> {
        let Some((first, others)) = values.split_first() else {
            return self.git(["--unset-all", "--", key]).run().map(drop);
        };
        self.git(["--replace-all", "--", key, first]).run()?;
        for value in others {
            self.git(["--add", "--", key, value]).run()?;
        }
        Ok(())
    }

    pub fn set_refspecs(&self, refspec: impl Fn(&str) -> Option<String>) -> Result<Vec<String>> {
        let query = [
            "--null",
            "--name-only",
            "--get-regexp",
            r"^remote\..*\.fetch$",
        ];
        let keys = self.git(query).output()?.stdout;
        let keys = keys.to_str_lossy();
        let mut changed = Vec::new();
        for key in keys.split_terminator('\0').collect::<BTreeSet<_>>() {
            let remote = key
                .strip_prefix("remote.")
                .and_then(|rest| rest.strip_suffix(".fetch"));
            let remote = remote.unwrap_or_default();
            let (ours, theirs): (Vec<_>, Vec<_>) =
                (self.values(key)?.into_iter()).partition(|value| value.contains(OUR_REFSPEC));
            // Alone, ours would replace the default of fetching HEAD.
            let wanted = refspec(remote).filter(|_| !theirs.is_empty());
            if ours == wanted.as_slice() {
                continue;
            }
            if !ours.is_empty() {
                self.git(["--unset-all", "--", key, OUR_REFSPEC]).run()?;
            }
            if let Some(wanted) = wanted {
                self.git(["--add", "--", key, &wanted]).run()?;
            }
            changed.push(remote.to_owned());
        }
        Ok(changed)
    }

    pub fn remove_hooks(&self) -> Result<()> {
        let keys = self.git(["--null", "--name-only", "--list"]).run()?;
        let keys = keys.to_str_lossy();
        let sections: BTreeSet<&str> = (keys.split('\0'))
            .filter(|key| key.starts_with(config_hooks::PREFIX))
            .filter_map(|key| Some(key.rsplit_once('.')?.0))
            .collect();
        (sections.into_iter())
            .try_for_each(|section| self.git(["--remove-section", section]).run().map(drop))
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        Ok(files::read(&self.path, 64 * files::MIB)?.unwrap_or_default())
    }
}

//! A scratch copy of the repository's config, which git edits.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::config_undo::Setting;
use super::shims::config_hooks;
use crate::error::{Error, Result};
use crate::git::{ConfigEditor, Repo};
use crate::sys::files;

/// This text tells our fetch refspecs from the user's, even after a remote is renamed.
pub const OUR_REFSPEC: &str = ":refs/ultragit/remotes/";

pub struct Draft {
    pub editor: ConfigEditor,
    path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Draft {
    pub fn new(repo: &Repo, text: &[u8]) -> Result<Self> {
        #[cfg_attr(not(unix), allow(unused_mut, reason = "only Unix sets a mode"))]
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
            editor: ConfigEditor::new(path.clone()),
            path,
            _folder: folder,
        })
    }

    pub fn set_refspecs(&self, refspec: impl Fn(&str) -> Option<String>) -> Result<Vec<String>> {
        let keys = self.editor.keys_matching(r"^remote\..*\.fetch$")?;
        let mut changed = Vec::new();
        for key in BTreeSet::from_iter(&keys) {
            let remote = key
                .strip_prefix("remote.")
                .and_then(|rest| rest.strip_suffix(".fetch"));
            let remote = remote.unwrap_or_default();
            let (ours, theirs): (Vec<_>, Vec<_>) = self
                .editor
                .values(key)?
                .into_iter()
                .partition(|value| value.contains(OUR_REFSPEC));
            // As a remote's only refspec, ours would replace the default of fetching `HEAD`.
            let wanted = refspec(remote).filter(|_| !theirs.is_empty());
            if ours == wanted.as_slice() {
                continue;
            }
            if !ours.is_empty() {
                self.editor.unset_matching(key, OUR_REFSPEC)?;
            }
            if let Some(wanted) = wanted {
                self.editor.add(key, &wanted)?;
            }
            changed.push(remote.to_owned());
        }
        Ok(changed)
    }

    pub fn remove_hooks(&self) -> Result<()> {
        let keys = self.editor.keys()?;
        let sections: BTreeSet<&str> = keys
            .iter()
            .filter(|key| key.starts_with(config_hooks::PREFIX))
            .filter_map(|key| Some(key.rsplit_once('.')?.0))
            .collect();
        sections
            .into_iter()
            .try_for_each(|section| self.editor.remove_section(section))
    }

    /// Gives the key its previous values, unless the user has changed it since we set it.
    pub fn take_back(&self, key: &str, setting: &Setting) -> Result<()> {
        match self.editor.values(key)? == [setting.value.as_str()] {
            true => self.editor.set_values(key, &setting.previous),
            false => Ok(()),
        }
    }

    pub fn bytes(&self) -> Result<Vec<u8>> {
        Ok(files::read(&self.path, 64 * files::MIB)?.unwrap_or_default())
    }
}

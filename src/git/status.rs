//! Reports the state of the working tree: its changed files, its branch and any stopped operation.

use bstr::ByteSlice;
use serde::Serialize;

use super::Repo;
use crate::error::Result;

/// A file that differs from `HEAD`.
#[derive(Debug, Clone, Serialize)]
pub struct DirtyFile {
    pub file: String,
    /// The two letters of `git status --short`.
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
}

impl DirtyFile {
    pub fn is_conflicted(&self) -> bool {
        self.status.contains('U') || self.status == "AA" || self.status == "DD"
    }

    pub fn old_path(&self) -> &str {
        self.renamed_from.as_ref().unwrap_or(&self.file)
    }
}

impl Repo {
    pub fn dirty_files(&self) -> Result<Vec<DirtyFile>> {
        let output = self
            .git([
                "status",
                "--porcelain",
                "-z",
                "--untracked-files=all",
                "--ignore-submodules=dirty",
            ])
            .run()?;
        let text = output.to_str_lossy();
        let (mut fields, mut files) = (text.split('\0'), Vec::new());
        while let Some((status, file)) = fields
            .next()
            .and_then(|field| Some((field.get(..2)?, field.get(3..)?)))
        {
            let renamed_from = status
                .contains(['R', 'C'])
                .then(|| fields.next())
                .flatten()
                .map(str::to_owned);
            files.push(DirtyFile {
                file: file.to_owned(),
                status: status.to_owned(),
                renamed_from,
            });
        }
        Ok(files)
    }

    /// Returns the git command that has stopped halfway, if one has.
    pub fn stopped_operation(&self) -> Option<&'static str> {
        let has = |name: &str| self.git_dir().join(name).exists();
        // With another ref store these two refs are not files, but git always leaves a message file
        // with them.
        let has_ref = |name: &str| {
            has(name)
                || self.refs_need_git()
                    && has("MERGE_MSG")
                    && self.read_ref(name).is_ok_and(|id| id.is_some())
        };
        let next_step = std::fs::read(self.git_dir().join("sequencer/todo")).unwrap_or_default();
        let signs = [
            ("am", has("rebase-apply/applying")),
            ("rebase", has("rebase-merge") || has("rebase-apply")),
            ("merge", has("MERGE_HEAD")),
            (
                "cherry-pick",
                next_step.starts_with(b"pick") || has_ref("CHERRY_PICK_HEAD"),
            ),
            (
                "revert",
                next_step.starts_with(b"revert") || has_ref("REVERT_HEAD"),
            ),
        ];
        signs
            .into_iter()
            .find(|(_, is_there)| *is_there)
            .map(|(name, _)| name)
    }

    /// Returns the current branch, or the one being rebased.
    pub fn branch(&self) -> Option<String> {
        let rebased = || {
            ["rebase-merge", "rebase-apply"].iter().find_map(|state| {
                std::fs::read_to_string(self.git_dir().join(state).join("head-name")).ok()
            })
        };
        Some(
            self.symbolic_target("HEAD")
                .or_else(rebased)?
                .trim()
                .strip_prefix("refs/heads/")?
                .to_owned(),
        )
    }
}

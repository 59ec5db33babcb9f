//! Reports the state of the working tree: its changed files, its branch and any stopped operation.

use bstr::ByteSlice;
use serde::Serialize;

use super::{ObjectId, Repo};
use crate::error::Result;

/// A file that differs from `HEAD`.
#[derive(Debug, Clone, Serialize)]
pub struct DirtyFile {
    pub file: String,
    /// The two letters of `git status --short`.
    pub status: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renamed_from: Option<String>,
    /// `None` when the index lacks it.
    #[serde(skip)]
    pub(super) in_index: Option<ObjectId>,
    #[serde(skip)]
    pub(super) is_submodule: bool,
}

impl DirtyFile {
    /// Reads an entry of `git status --porcelain=v2`. The old name of a rename follows in `rest`.
    fn parse<'a>(entry: &str, rest: &mut impl Iterator<Item = &'a str>) -> Option<Self> {
        let (kind, entry) = entry.split_once(' ')?;
        let field_count = match kind {
            "1" => 8,
            "2" => 9,
            "u" => 10,
            "?" => 1,
            _ => return None,
        };
        let fields = Vec::from_iter(entry.splitn(field_count, ' '));
        let (file, fields) = fields.split_last()?;
        let in_index = fields.get(6).filter(|_| kind != "u");
        Some(Self {
            file: (*file).to_owned(),
            status: fields.first().unwrap_or(&"??").replace('.', " "),
            renamed_from: (kind == "2").then(|| rest.next().unwrap_or_default().to_owned()),
            in_index: (in_index.and_then(|id| ObjectId::parse(id))).filter(|id| !id.0.is_zero()),
            is_submodule: fields.get(1).is_some_and(|it| it.starts_with('S')),
        })
    }

    pub fn is_conflicted(&self) -> bool {
        self.status.contains('U') || self.status == "AA" || self.status == "DD"
    }

    pub fn old_path(&self) -> &str {
        self.renamed_from.as_ref().unwrap_or(&self.file)
    }
}

impl Repo {
    pub fn dirty_files(&self) -> Result<Vec<DirtyFile>> {
        self.status(&["--untracked-files=all", "--ignore-submodules=dirty"])
    }

    pub(super) fn status(&self, options: &[&str]) -> Result<Vec<DirtyFile>> {
        let status = self.git(["status", "--porcelain=v2", "-z"]);
        let output = status.args(options).run()?;
        let text = output.to_str_lossy();
        let (mut entries, mut files) = (text.split('\0'), Vec::new());
        while let Some(entry) = entries.next() {
            files.extend(DirtyFile::parse(entry, &mut entries));
        }
        // This format lists conflicts after the other tracked files.
        files.sort_by(|a, b| (a.status == "??", &a.file).cmp(&(b.status == "??", &b.file)));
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

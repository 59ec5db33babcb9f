//! A file that is open in the editor, and where it is in its worktree.

use std::path::{Path, PathBuf};

use super::position::{Range, heading_line};
use super::uri;
use crate::git::{MAX_FILE_BYTES, Repo};
use crate::read::{Dependent, Focus, Query};
use crate::sys::env::Env;

/// One state of the editor's text. Each edit or save makes a new one.
pub struct Document {
    pub uri: String,
    pub location: Location,
    pub text: String,
    /// The editor's own count of edits.
    pub version: i64,
    /// Tells this state from every other one of any document.
    pub serial: u64,
}

#[derive(Clone)]
pub struct Location {
    /// The real path of the worktree.
    pub top: PathBuf,
    /// The file's path from there, as git spells it.
    pub path: String,
    /// The worktree as the editor names it, which may lead through a symlink.
    shown_top: PathBuf,
}

impl Location {
    /// Returns `None` for a file that is in no worktree.
    pub fn find(uri: &str, env: &Env) -> Option<Self> {
        let shown = uri::to_path(uri)?;
        let real = match shown.canonicalize() {
            Ok(real) => real,
            Err(_) => (shown.parent()?.canonicalize().ok()?).join(shown.file_name()?),
        };
        let repo = Repo::discover_in(real.parent()?, env).ok()?;
        if real.starts_with(repo.common_dir()) {
            return None;
        }
        let top = repo.work_tree()?.canonicalize().ok()?;
        let inside = real.strip_prefix(&top).ok()?;
        let shown_top = (shown.ancestors().nth(inside.iter().count()))
            .filter(|folder| folder.canonicalize().is_ok_and(|it| it == top));
        Some(Self {
            path: inside.to_str()?.replace(std::path::MAIN_SEPARATOR, "/"),
            shown_top: shown_top.map_or_else(|| top.clone(), Path::to_owned),
            top,
        })
    }

    /// The URI of another file of the same worktree.
    pub fn uri_of(&self, path: &str) -> String {
        uri::from_path(&self.shown_top.join(path))
    }
}

impl Document {
    /// Whether a text is neither binary nor too large to find definitions in.
    pub fn is_readable(text: &str) -> bool {
        text.len() as u64 <= MAX_FILE_BYTES && !text.contains('\0')
    }

    pub fn query(&self, focus: Focus) -> Query {
        Query {
            focus,
            text: Some(self.text.clone().into_bytes()),
            ..Query::of(self.location.top.join(&self.location.path))
        }
    }

    /// The line that stands for a target in this text.
    pub fn range_of_target(&self, dependent: &Dependent) -> Range {
        let line = match (&dependent.on.anchor, dependent.on.lines) {
            (Some(name), Some(span)) => heading_line(&self.location.path, &self.text, name, span),
            (_, span) => span.map_or(1, |span| span.start),
        };
        Range::of_line(&self.text, line)
    }
}

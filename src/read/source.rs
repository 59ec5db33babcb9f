//! The file that is asked about: its text now, and the committed version behind it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use crate::code::outline::{squeeze, words};
use crate::error::{Error, Result};
use crate::git::{CommitId, ObjectId, Patch, Repo};
use crate::sys::files::{self, MIB};

const MAX_BYTES: u64 = 16 * MIB;
/// More new lines than this in one place are a rewrite, and no edit of the lines that were there.
const MAX_EDITED_LINES: usize = 20;

pub struct SourceFile {
    pub path: String,
    pub text: Vec<u8>,
    /// Whether the text is the working tree's, and not a revision's.
    pub is_working: bool,
    /// Whether the caller gave the text, so that the disk may not have it.
    pub is_from_editor: bool,
    /// Where the tip has it, which differs after a staged rename; `None` for a new file.
    pub committed: Option<(PathBuf, ObjectId)>,
}

impl SourceFile {
    pub fn open(
        repo: &Repo,
        tip: CommitId,
        file: &Path,
        in_revision: bool,
        unsaved: Option<Vec<u8>>,
    ) -> Result<Self> {
        let path = file.to_string_lossy().into_owned();
        let mut committed = repo
            .entry(repo.commit(tip)?.tree, file)
            .map(|blob| (file.to_owned(), blob));
        let on_disk = repo.work_tree().filter(|_| !in_revision);
        let is_from_editor = unsaved.is_some();
        let text = match (unsaved, &on_disk, &committed) {
            (Some(text), ..) if text.len() as u64 > MAX_BYTES => {
                return Err(files::too_large(&path, MAX_BYTES));
            }
            (Some(text), ..) => repo.stored_form_of_unsaved(file, text)?,
            (None, Some(top), _) => stored_text(repo, top, file)?
                .ok_or_else(|| missing(repo, tip, &path, committed.is_some()))?,
            (None, None, Some((_, blob))) => committed_text(repo, *blob)?,
            (None, None, None) => {
                return Err(
                    Error::new(format!("{path} does not exist in {}", tip.short()))
                        .hint("check the path and the revision"),
                );
            }
        };
        if text.get(..8000).unwrap_or(&text).contains(&0) {
            return Err(Error::new(format!("{path} is a binary file"))
                .hint(format!("see its commits with: git ultragit log -- {path}")));
        }
        if committed.is_none() {
            committed = staged_source(repo, tip, file)?;
        }
        Ok(Self {
            path,
            text,
            is_working: on_disk.is_some(),
            is_from_editor,
            committed,
        })
    }

    pub fn length(&self) -> u32 {
        let has_open_line = self.text.last().is_some_and(|byte| *byte != b'\n');
        (memchr::memchr_iter(b'\n', &self.text).count() + usize::from(has_open_line)) as u32
    }

    /// For each line of the committed text, where it is now. Reindented and moved lines are
    /// followed. In an editor a line also keeps its reasons while it is being changed.
    pub(super) fn line_map(&self, committed: &[u8]) -> Result<Vec<Option<u32>>> {
        if committed == self.text {
            return Ok((1..=self.length()).map(Some).collect());
        }
        let bare = |text: &[u8]| text.lines().map(squeeze).collect::<Vec<_>>();
        let (old, new) = (bare(committed), bare(&self.text));
        let joined = |lines: &[String]| {
            lines
                .iter()
                .flat_map(|line| line.bytes().chain([b'\n']))
                .collect()
        };
        let hunks = Patch::between(joined(&old), joined(&new))
            .unwrap_or_default()
            .hunks;
        let typed = hunks
            .iter()
            .flat_map(|hunk| hunk.new.clone())
            .filter_map(|at| Some((new.get(at)?, at)));
        let mut typed: HashMap<&String, usize> =
            typed.filter(|(line, _)| line.len() >= 8).collect();
        let [then, now] = [committed, &self.text].map(|text| Vec::from_iter(text.lines()));
        let (mut map, mut next) = (Vec::new(), 0);
        for hunk in &hunks {
            let edited = |at: usize| {
                let is_small = hunk.new.len() <= MAX_EDITED_LINES;
                let lines = hunk.new.clone().filter(|_| self.is_from_editor && is_small);
                edited_into(
                    then.get(at)?,
                    lines.filter_map(|at| Some((at, *now.get(at)?))),
                )
            };
            let place = |at| typed.remove(old.get(at)?).or_else(|| edited(at));
            map.extend((next..hunk.new.start).map(Some));
            map.extend(hunk.old.clone().map(place));
            next = hunk.new.end;
        }
        map.extend((next..new.len()).map(Some));
        Ok(map.into_iter().map(|at| Some(at? as u32 + 1)).collect())
    }
}

/// The number of the line that has the most of an old line's words, if that is over half of them.
fn edited_into<'a>(old: &[u8], lines: impl Iterator<Item = (usize, &'a [u8])>) -> Option<usize> {
    let own = words([old]);
    let kept = lines.map(|(at, line)| (words([line]).intersection(&own).count(), at));
    let (kept, at) = kept.max()?;
    (2 * kept > own.len()).then_some(at)
}

/// What git would store for a file of the working tree, whose top is `top`.
pub(super) fn stored_text(repo: &Repo, top: &Path, path: &Path) -> Result<Option<Vec<u8>>> {
    let file = top.join(path);
    match working_text(&file)? {
        Some(bytes) if !file.is_symlink() => repo.stored_form(path, bytes).map(Some),
        other => Ok(other),
    }
}

/// The bytes of a file of the working tree, or where a symbolic link points.
pub(super) fn working_text(file: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read_link(file) {
        Ok(target) => Ok(Some(target.into_os_string().into_encoded_bytes())),
        Err(_) => files::read(file, MAX_BYTES),
    }
}

pub(super) fn committed_text(repo: &Repo, blob: ObjectId) -> Result<Vec<u8>> {
    (repo.fetched_blob(blob, MAX_BYTES)?).ok_or_else(|| files::too_large("the file", MAX_BYTES))
}

fn missing(repo: &Repo, tip: CommitId, path: &str, is_committed: bool) -> Error {
    let error = Error::new(format!("{path} does not exist in the working tree"));
    if is_committed {
        return error.hint("read the committed version with --rev HEAD");
    }
    let files = repo
        .commit(tip)
        .and_then(|tip| repo.files(tip.tree))
        .unwrap_or_default();
    let is_namesake = |other: &String| Path::new(other).file_name() == Path::new(path).file_name();
    let namesakes: Vec<String> = files.into_keys().filter(is_namesake).take(3).collect();
    if !path.contains(['/', '.']) && namesakes.is_empty() {
        error.hint(
            "no definition has that name either; check the spelling, or try: git ultragit search",
        )
    } else if namesakes.is_empty() {
        error.hint("check the path, or name a revision that has it with --rev")
    } else {
        error.hint(format!("did you mean: {}", namesakes.join(", ")))
    }
}

/// The file that a staged file was renamed from.
fn staged_source(repo: &Repo, tip: CommitId, file: &Path) -> Result<Option<(PathBuf, ObjectId)>> {
    if !repo.is_tracked(file)? {
        return Err(Error::new(format!(
            "{} is untracked, so it has no history",
            file.display()
        ))
        .hint("commit it with a reason: git ultragit commit --reasoning TEXT"));
    }
    let old = repo.staged_rename_source(tip, file)?;
    let tree = repo.commit(tip)?.tree;
    Ok(old.and_then(|old| repo.entry(tree, &old).map(|blob| (old, blob))))
}

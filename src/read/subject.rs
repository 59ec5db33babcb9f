//! The file that is asked about: its text now, and the committed version behind it.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use bstr::ByteSlice;

use crate::code::outline::squeeze;
use crate::error::{Error, Result};
use crate::git::{CommitId, ObjectId, Patch, Repo};
use crate::sys::files::{self, MIB};

const LIMIT: u64 = 16 * MIB;

pub struct Subject {
    pub path: String,
    pub text: Vec<u8>,
    /// Whether the text is the working tree's, and not a revision's.
    pub is_working: bool,
    /// Where the tip has it, which differs after a staged rename; `None` for a new file.
    pub committed: Option<(PathBuf, ObjectId)>,
}

/// A path that the user typed, as the repository names it.
pub fn repository_path(repo: &Repo, typed: &Path) -> Result<PathBuf> {
    let Some(top) = repo.work_tree() else {
        return Ok(typed.to_owned());
    };
    let mut full = PathBuf::new();
    for part in std::path::absolute(typed)
        .map_err(|cause| Error::io("find", typed, &cause))?
        .components()
    {
        match part {
            Component::ParentDir => _ = full.pop(),
            _ => full.push(part),
        }
    }
    // The way to the working tree may lead through a symlink.
    let real = full
        .parent()
        .and_then(|folder| Some(folder.canonicalize().ok()?.join(full.file_name()?)));
    let real_top = top.canonicalize().unwrap_or_default();
    let inside = full
        .strip_prefix(top)
        .ok()
        .or_else(|| real.as_ref()?.strip_prefix(&real_top).ok());
    inside
        .map(Path::to_owned)
        .ok_or_else(|| Error::new(format!("{} is outside this repository", typed.display())))
}

impl Subject {
    pub fn open(repo: &Repo, tip: CommitId, file: &Path, in_revision: bool) -> Result<Self> {
        let path = file.to_string_lossy().into_owned();
        let mut committed = repo
            .entry(repo.commit(tip)?.tree, file)
            .map(|blob| (file.to_owned(), blob));
        let on_disk = repo
            .work_tree()
            .filter(|_| !in_revision)
            .map(|top| top.join(file));
        if on_disk.as_ref().is_some_and(|file| file.is_dir())
            || committed.as_ref().is_some_and(|(_, id)| repo.is_tree(*id))
        {
            let path = if path.is_empty() { "." } else { &path };
            return Err(Error::new(format!("{path} is a folder")).hint(format!(
                "name a file, or see its commits with: git ultragit log -- {path}"
            )));
        }
        let text = match (&on_disk, &committed) {
            (Some(file), _) => {
                working_text(file)?.ok_or_else(|| missing(repo, tip, &path, committed.is_some()))?
            }
            (None, Some((_, blob))) => committed_text(repo, *blob)?,
            (None, None) => {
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
            committed,
        })
    }

    pub fn length(&self) -> u32 {
        self.text.lines().count() as u32
    }

    /// For each line of the committed text, where it is now. Reindented and moved lines are followed.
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
        let hunks = Patch::between(joined(&old), joined(&new))?
            .unwrap_or_default()
            .hunks;
        let typed = hunks
            .iter()
            .flat_map(|hunk| hunk.new.clone())
            .filter_map(|at| Some((new.get(at)?, at)));
        let mut typed: HashMap<&String, usize> =
            typed.filter(|(line, _)| line.len() >= 8).collect();
        let (mut map, mut next) = (Vec::new(), 0);
        for hunk in &hunks {
            map.extend((next..hunk.new.start).map(Some));
            map.extend(hunk.old.clone().map(|at| typed.remove(old.get(at)?)));
            next = hunk.new.end;
        }
        map.extend((next..new.len()).map(Some));
        Ok(map.into_iter().map(|at| Some(at? as u32 + 1)).collect())
    }
}

/// What git would store for a file of the working tree.
pub(super) fn working_text(file: &Path) -> Result<Option<Vec<u8>>> {
    match std::fs::read_link(file) {
        Ok(target) => Ok(Some(target.into_os_string().into_encoded_bytes())),
        Err(_) => files::read(file, LIMIT),
    }
}

pub(super) fn committed_text(repo: &Repo, blob: ObjectId) -> Result<Vec<u8>> {
    match repo.blob(blob, LIMIT) {
        Ok(text) => text.ok_or_else(|| files::too_large("the file", LIMIT)),
        // Git fetches what a partial clone lacks.
        Err(_) => {
            let ask = |what| repo.git(["cat-file", what, &blob.to_string()]).run();
            match String::from_utf8_lossy(&ask("-s")?).trim().parse() {
                Ok(0..=LIMIT) => ask("blob"),
                _ => Err(files::too_large("the file", LIMIT)),
            }
        }
    }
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
    if namesakes.is_empty() {
        error.hint("check the path, or name a revision that has it with --rev")
    } else {
        error.hint(format!("did you mean: {}", namesakes.join(", ")))
    }
}

/// The file that a staged file was renamed from.
fn staged_source(repo: &Repo, tip: CommitId, file: &Path) -> Result<Option<(PathBuf, ObjectId)>> {
    if repo
        .git(["--literal-pathspecs", "ls-files", "--"])
        .arg(file)
        .run()?
        .is_empty()
    {
        return Err(Error::new(format!(
            "{} is untracked, so it has no history",
            file.display()
        ))
        .hint("commit it with a reason: git ultragit commit --reasoning TEXT"));
    }
    let renames = repo
        .git([
            "diff-index",
            "--cached",
            "-M",
            "--diff-filter=R",
            "--name-status",
            "-z",
            &tip.to_string(),
        ])
        .run()?;
    let fields: Vec<PathBuf> = renames
        .split_str("\0")
        .map(files::path_from_bytes)
        .collect();
    let old = fields
        .as_chunks()
        .0
        .iter()
        .find(|[_, _, new]| new == file)
        .map(|[_, old, _]| old);
    let tree = repo.commit(tip)?.tree;
    Ok(old.and_then(|old| Some((old.clone(), repo.entry(tree, old)?))))
}

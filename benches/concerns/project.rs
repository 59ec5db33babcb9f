//! A project's history, read with the git program.

use std::collections::{BTreeSet, HashMap};
use std::io::{Error, Result, Write};
use std::ops::Range;
use std::process::{Command, Stdio};

use crate::edit::{Edit, Side};
use crate::footprint::{FileHistory, Footprint, HISTORY_DEPTH};
use crate::role::Role;

/// Cases are made from this many of the newest commits.
pub const NEWEST: usize = 3000;

pub struct File {
    pub path: String,
    old_path: String,
    /// The file's blob before and after the commit.
    blobs: [String; 2],
}

pub struct Commit {
    pub id: String,
    /// The parents' indexes in the project's list, where a parent follows its children.
    pub parents: Vec<usize>,
    pub author: String,
    pub time: i64,
    pub subject: String,
    pub core: Vec<File>,
    pub footprint: Footprint,
}

type Spans = [Vec<Range<usize>>; 2];

pub struct Project {
    pub commits: Vec<Commit>,
    folder: String,
    spans: HashMap<[String; 2], Spans>,
    blobs: HashMap<String, Vec<u8>>,
}

fn git(folder: &str, args: &str, input: String) -> Result<Vec<u8>> {
    let mut child = Command::new("git")
        .args(["-C", folder, "-c", "core.quotePath=false"])
        .args(args.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let stdin = child.stdin.take();
    std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
    let output = child.wait_with_output()?;
    if output.status.success() {
        Ok(output.stdout)
    } else {
        Err(Error::other(format!("git {args} failed in {folder}")))
    }
}

fn parse_commit(entry: &str, places: &HashMap<&str, usize>) -> Option<Commit> {
    let mut lines = entry.lines();
    let (id, parents) = (lines.next()?.to_owned(), lines.next()?.split(' '));
    let mut commit = Commit {
        id,
        parents: parents.filter_map(|id| places.get(id).copied()).collect(),
        author: lines.next()?.to_owned(),
        time: lines.next()?.parse().ok()?,
        subject: lines.next()?.to_lowercase(),
        core: Vec::new(),
        footprint: Footprint::default(),
    };
    let mut changed = Vec::new();
    for line in lines.filter(|line| line.starts_with(':')) {
        let (fields, paths) = line.split_once('\t')?;
        let (old_path, path) = paths.split_once('\t').unwrap_or((paths, paths));
        let mut blobs = fields.split(' ').skip(2).map(str::to_owned);
        changed.push(path.as_bytes());
        if old_path != path {
            changed.push(old_path.as_bytes());
        }
        if Role::of(path) != Role::Companion {
            commit.core.push(File {
                path: path.to_owned(),
                old_path: old_path.to_owned(),
                blobs: [blobs.next()?, blobs.next()?],
            });
        }
    }
    commit.footprint = Footprint::of(&mut changed.into_iter());
    Some(commit)
}

/// Parses a span of a hunk's header, such as `-3,2`, into lines counted from 0.
fn parse_span(text: &str) -> Option<Range<usize>> {
    let text = text.get(1..)?;
    let (start, count) = text.split_once(',').unwrap_or((text, "1"));
    let (start, count): (usize, usize) = (start.parse().ok()?, count.parse().ok()?);
    let first = start.saturating_sub(usize::from(count > 0));
    Some(first..first + count)
}

impl File {
    pub fn overlaps(&self, other: &Self) -> bool {
        let names = [&other.path, &other.old_path];
        names.contains(&&self.path) || names.contains(&&self.old_path)
    }
}

impl Project {
    pub fn open(folder: &str) -> Result<Self> {
        let count = NEWEST + HISTORY_DEPTH;
        let args = "--date-order --raw -M --no-abbrev --format=%x01%H%n%P%n%ae%n%at%n%s";
        let log = git(folder, &format!("log -n {count} {args}"), String::new())?;
        let log = String::from_utf8_lossy(&log);
        let entries = || log.split('\x01').skip(1);
        let places = entries()
            .filter_map(|entry| entry.lines().next())
            .zip(0..)
            .collect();
        let commits: Option<_> = entries()
            .map(|entry| parse_commit(entry, &places))
            .collect();
        Ok(Self {
            commits: commits
                .ok_or_else(|| Error::other(format!("cannot read the log of {folder}")))?,
            folder: folder.to_owned(),
            spans: HashMap::new(),
            blobs: HashMap::new(),
        })
    }

    /// Reads the diffs and files of these commits.
    pub fn load(&mut self, wanted: &BTreeSet<usize>) -> Result<()> {
        let commits = || wanted.iter().map(|at| &self.commits[*at]);
        let ids = commits().map(|commit| commit.id.clone() + "\n").collect();
        let diffs = git(
            &self.folder,
            "diff-tree --stdin -r -M -p -U0 --full-index",
            ids,
        )?;
        let mut blobs = <[String; 2]>::default();
        for line in String::from_utf8_lossy(&diffs).lines() {
            let mut words = line.split(' ');
            match (words.next(), words.next(), words.next()) {
                (Some("index"), Some(pair), _) => {
                    let (old, new) = pair.split_once("..").unwrap_or_default();
                    blobs = [old.to_owned(), new.to_owned()];
                    self.spans.remove(&blobs);
                }
                (Some("@@"), Some(old), Some(new)) => {
                    let spans = self.spans.entry(blobs.clone()).or_default();
                    spans[0].extend(parse_span(old));
                    spans[1].extend(parse_span(new));
                }
                _ => {}
            }
        }
        let files = commits().flat_map(|commit| &commit.core);
        let names: BTreeSet<_> = files.flat_map(|file| &file.blobs).collect();
        let names = names.into_iter().map(|name| name.clone() + "\n").collect();
        let batch = git(&self.folder, "cat-file --batch", names)?;
        let mut rest = batch.as_slice();
        while let Some(end) = rest.iter().position(|byte| *byte == b'\n') {
            let header = String::from_utf8_lossy(&rest[..end]);
            rest = &rest[end + 1..];
            if let [name, _, size] = header.split(' ').collect::<Vec<_>>()[..] {
                let size: usize = size.parse().map_err(Error::other)?;
                if !rest[..size.min(8000)].contains(&0) {
                    self.blobs.insert(name.to_owned(), rest[..size].to_vec());
                }
                rest = &rest[size + 1..];
            }
        }
        Ok(())
    }

    /// Returns the core files of `commits`, oldest commit first, with only the history before them.
    pub fn edits(&self, commits: &[usize]) -> Vec<Edit> {
        let mut open: BTreeSet<usize> = self.commits[commits[0]].parents.iter().copied().collect();
        let mut history = Vec::new();
        while let Some(at) = open.pop_first().filter(|_| history.len() < HISTORY_DEPTH) {
            let commit = &self.commits[at];
            open.extend(&commit.parents);
            if commit.parents.len() == 1 {
                history.push(&commit.footprint);
            }
        }
        let edit = |file: &File| {
            let [old, new] = [0, 1].map(|side| Side {
                text: self.blobs.get(&file.blobs[side]).map_or(&[], Vec::as_slice),
                spans: (self.spans.get(&file.blobs))
                    .map_or_else(Vec::new, |spans| spans[side].clone()),
            });
            Edit::new(
                &file.path,
                &old,
                &new,
                FileHistory::of(&file.old_path, &history),
            )
        };
        let files = commits.iter().flat_map(|at| &self.commits[*at].core);
        files.map(edit).collect()
    }
}

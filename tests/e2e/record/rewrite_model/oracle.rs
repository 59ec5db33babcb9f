//! Which reason belongs where. It knows what each step copied, and reads only marker lines.
//!
//! A reason is given to every edit of the commit that it is written for. A new commit's
//! edit has the reasons that the same edit had in the step's sources, and no others.
//! In a squash, the version of a piece that is left has the reasons of those that it overwrote.
//! A merge commit has no edits of its own, and so no reasons.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{Code, marker, move_behind};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub piece: usize,
    pub adds: bool,
}

impl Edit {
    pub fn adding(piece: usize) -> Self {
        Self { piece, adds: true }
    }

    pub fn make(self, present: &mut BTreeSet<usize>) {
        if self.adds {
            present.insert(self.piece);
        } else {
            present.remove(&self.piece);
        }
    }

    pub fn undone(self) -> Self {
        Self {
            adds: !self.adds,
            ..self
        }
    }
}

/// The edits in a diff that was made with `--no-renames`.
pub fn edits_in(diff: &str) -> BTreeSet<Edit> {
    let mut counts = BTreeMap::<usize, i32>::new();
    for line in diff.lines() {
        let path = line.strip_prefix("+++ b/").or(line.strip_prefix("--- a/"));
        let piece = match path {
            Some(path) => move_behind(path),
            None => line.strip_prefix(['+', '-']).and_then(marker),
        };
        let Some(piece) = piece else { continue };
        *counts.entry(piece).or_default() += if line.starts_with('+') { 1 } else { -1 };
    }
    // A diff may show a line or a file that stays as removed and added.
    counts.retain(|_, count| *count != 0);
    let edit = |(piece, count)| Edit {
        piece,
        adds: count > 0,
    };
    counts.into_iter().map(edit).collect()
}

/// The file that each piece is written in, in the same kind of diff.
fn paths_in(diff: &str) -> BTreeMap<usize, String> {
    let (mut paths, mut path) = (BTreeMap::new(), "");
    for line in diff.lines() {
        path = line.strip_prefix("+++ b/").unwrap_or(path);
        let piece = line.strip_prefix('+').and_then(marker);
        paths.extend(piece.map(|piece| (piece, path.to_owned())));
    }
    paths
}

pub type Edits = BTreeMap<Edit, BTreeSet<String>>;

pub struct Commit {
    pub parents: Vec<String>,
    pub edits: Edits,
    paths: BTreeMap<usize, String>,
}

#[derive(Default)]
pub struct Oracle {
    pub commits: BTreeMap<String, Commit>,
    /// `HEAD` and the branches.
    pub tips: BTreeMap<String, String>,
}

impl Oracle {
    pub const LOG: [&str; 8] = [
        "log",
        "HEAD",
        "--branches",
        "--remotes",
        "--no-renames",
        "-p",
        "-U0",
        "--format=commit %H;%P;%D",
    ];

    /// Reads the output of `LOG`, and describes the commits that are new.
    pub fn learn(&mut self, log: &str, sources: &Edits) -> Vec<String> {
        let mut news = Vec::new();
        for entry in format!("\n{log}").split("\ncommit ").skip(1) {
            let header: Vec<&str> = entry.lines().next().unwrap().split(';').collect();
            let id = header[0].to_owned();
            for name in header[2].split([' ', ',']) {
                self.tips.insert(name.to_owned(), id.clone());
            }
            if self.commits.contains_key(&id) {
                continue;
            }
            let edits: Edits = edits_in(entry)
                .into_iter()
                .map(|edit| (edit, sources.get(&edit).cloned().unwrap_or_default()))
                .collect();
            let show = |(edit, reasons): (&Edit, _)| {
                format!(
                    " {}{}{reasons:?}",
                    if edit.adds { '+' } else { '-' },
                    edit.piece
                )
            };
            let shown: String = edits.iter().map(show).collect();
            let parents: Vec<_> = header[1].split_whitespace().map(str::to_owned).collect();
            let short: Vec<&str> = parents.iter().map(|parent| &parent[..7]).collect();
            news.push(format!("{id:.7} on {}:{shown}", short.join(" and ")));
            let paths = paths_in(entry);
            self.commits.insert(
                id,
                Commit {
                    parents,
                    edits,
                    paths,
                },
            );
        }
        news
    }

    /// Children before their parents, without the root.
    pub fn history(&self, tip: &str) -> Vec<String> {
        let mut ids = Vec::new();
        self.add_ancestry(&self.tips[tip], &mut ids);
        ids.reverse();
        ids.pop();
        ids
    }

    fn add_ancestry(&self, id: &String, ids: &mut Vec<String>) {
        if !ids.contains(id) {
            for parent in &self.commits[id].parents {
                self.add_ancestry(parent, ids);
            }
            ids.push(id.clone());
        }
    }

    pub fn is_merge(&self, id: &str) -> bool {
        self.commits[id].parents.len() > 1
    }

    /// What `tip` has and `other` lacks, oldest first.
    pub fn ahead(&self, tip: &str, other: &str) -> Vec<String> {
        let theirs = self.history(other);
        let ours = self.history(tip).into_iter().rev();
        ours.filter(|id| !theirs.contains(id)).collect()
    }

    pub fn edits(&self, ids: &[String]) -> Edits {
        ids.iter()
            .flat_map(|id| self.commits[id].edits.clone())
            .collect()
    }

    /// The edits of these commits as one. `None` when an edit repeats, or is undone with nothing
    /// in its place: no line is then left for its reason to speak for.
    pub fn squashed(&self, ids: &[String], code: &Code) -> Option<Edits> {
        let (mut sum, mut seen) = (Edits::new(), BTreeSet::new());
        for id in ids {
            let mut edits = self.commits[id].edits.clone();
            for edit in self.commits[id].edits.keys() {
                seen.insert(*edit).then_some(())?;
                let Some(mut reasons) = sum.remove(&edit.undone()) else {
                    continue;
                };
                reasons.extend(edits.remove(edit)?);
                let (_, heir) = edits.iter_mut().find(|(new, _)| {
                    new.adds && !edit.adds && code.family(new.piece) == code.family(edit.piece)
                })?;
                heir.extend(reasons);
            }
            sum.extend(edits);
        }
        Some(sum)
    }

    /// Whether no edit repeats or undoes another, so that each has one source.
    pub fn are_independent(&self, ids: &[String]) -> bool {
        let mut seen = BTreeSet::new();
        let mut edits = ids.iter().flat_map(|id| self.commits[id].edits.keys());
        edits.all(|edit| seen.insert(edit.piece))
    }

    /// The files in which the commit adds a piece that has this reason.
    pub fn files_of(&self, id: &str, reason: &str) -> BTreeSet<&String> {
        let Commit { edits, paths, .. } = &self.commits[id];
        let own = edits
            .iter()
            .filter(|(edit, reasons)| edit.adds && reasons.contains(reason));
        own.filter_map(|(edit, _)| paths.get(&edit.piece)).collect()
    }

    pub fn reasons(&self, id: &str) -> Vec<String> {
        let reasons: BTreeSet<_> = self.commits[id].edits.values().flatten().collect();
        reasons.into_iter().cloned().collect()
    }
}

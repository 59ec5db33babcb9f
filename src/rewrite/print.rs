//! A commit's fingerprint: how often it adds or removes each line of each file.
//!
//! The counts add up over a run of commits, whatever the diff algorithm, so a
//! squash equals the sum of its sources even where they overwrote each other.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use bstr::ByteSlice;

use super::bag::{Bag, Line, Mark, Renames, hash};
use super::boilerplate::is_boilerplate;
use crate::error::Result;
use crate::git::{Change, Commit, CommitId, FILE_LIMIT, Patch, Repo};

/// Past this many lines, a commit's further files count as a whole.
const LINE_LIMIT: usize = 200_000;

pub struct File {
    pub key: u64,
    pub change: Change,
    /// Each hunk's place in the old file, and its lines.
    pub hunks: Vec<(Range<usize>, Vec<u64>)>,
}

pub struct Print {
    pub commit: Commit,
    pub files: Vec<File>,
    /// Where each is among `files`, by its key.
    places: HashMap<u64, usize>,
    pub lines: Bag,
}

impl Print {
    pub fn of(repo: &Repo, id: CommitId) -> Result<Self> {
        let commit = repo.commit(id)?;
        let (mut files, mut lines) = (Vec::new(), Bag::default());
        for change in repo.changes(&commit)?.unwrap_or_default() {
            let mut file = File {
                key: hash(&change.path),
                change,
                hunks: Vec::new(),
            };
            let patch = if lines.len() < LINE_LIMIT {
                repo.patch(&file.change)?
            } else {
                None
            };
            let mut own = patch
                .as_ref()
                .map(|patch| file.read(patch))
                .unwrap_or_default();
            if own.is_empty() {
                // A binary, a rename, a mode or only whitespace: the file's versions stand for its lines.
                let (change, is_weak) = (&file.change, patch.is_some());
                own.put(
                    Line {
                        file: file.key,
                        text: hash(&(&change.path, change.new)),
                    },
                    Mark { count: 1, is_weak },
                );
                let old = if change.old == change.new {
                    None
                } else {
                    change.old
                };
                own.put(
                    Line {
                        file: file.key,
                        text: hash(&(&change.old_path, old)),
                    },
                    Mark {
                        count: -1,
                        is_weak: true,
                    },
                );
                file.hunks
                    .iter_mut()
                    .for_each(|(_, texts)| texts.extend(own.0.keys().map(|line| line.text)));
            }
            lines.add(&own);
            files.push(file);
        }
        let places = (0..).zip(&files).map(|(at, file)| (file.key, at)).collect();
        Ok(Self {
            commit,
            files,
            places,
            lines,
        })
    }

    pub fn is_same_change(&self, other: &Self) -> bool {
        let same = |(line, mark): (&Line, &Mark)| {
            other
                .lines
                .0
                .get(line)
                .is_some_and(|theirs| theirs.count == mark.count)
        };
        self.lines.len() == other.lines.len() && self.lines.0.iter().all(same)
    }

    pub fn file(&self, key: u64) -> Option<&File> {
        self.files.get(*self.places.get(&key)?)
    }

    /// The lines, under the file names that `other` uses.
    pub fn lines_as(&self, other: &Self, repo: &Repo) -> Bag {
        self.lines.renamed(&self.renames_to(other, repo))
    }

    /// A file counts as renamed when `other`'s tree lacks it, and `other` changes a file that
    /// this commit's tree lacks: one that was much the same, or in much the same way.
    pub fn renames_to(&self, other: &Self, repo: &Repo) -> Renames {
        let strangers = |print: &Self, elsewhere: &Self| -> Vec<usize> {
            let is_strange = |file: &File| {
                elsewhere.file(file.key).is_none()
                    && repo
                        .entry(elsewhere.commit.tree, &file.change.path)
                        .is_none()
            };
            print
                .files
                .iter()
                .enumerate()
                .filter(|(_, file)| is_strange(file))
                .map(|(index, _)| index)
                .take(100)
                .collect()
        };
        let mut renames = Renames::default();
        let gone = strangers(self, other);
        let arrived = if gone.is_empty() {
            Vec::new()
        } else {
            strangers(other, self)
        };
        for file in gone.iter().filter_map(|index| self.files.get(*index)) {
            let own = self
                .lines
                .only(|line, mark| line.file == file.key && !mark.is_weak);
            let score = |candidate: &File| {
                let shared = own
                    .0
                    .iter()
                    .filter(|(line, mark)| {
                        other.lines.agrees(
                            &Line {
                                file: candidate.key,
                                ..**line
                            },
                            mark,
                        )
                    })
                    .count();
                let is_named = candidate.change.old_path == file.change.path
                    || file.change.new.is_some() && candidate.change.new == file.change.new;
                if is_named {
                    usize::MAX
                } else if 3 * shared > 2 * own.len()
                    || are_alike(repo, &file.change, &candidate.change)
                {
                    shared + 1
                } else {
                    0
                }
            };
            let scored = arrived
                .iter()
                .filter_map(|index| other.files.get(*index))
                .map(|candidate| (score(candidate), candidate.key));
            renames.0.extend(
                scored
                    .max()
                    .filter(|(score, _)| *score > 0)
                    .map(|(_, key)| (file.key, key)),
            );
        }
        renames
    }
}

impl File {
    /// Whether the file had all of these lines before the change.
    pub fn began_with(&self, lines: &Bag, repo: &Repo) -> bool {
        let texts: HashSet<u64> = old_text(repo, &self.change).lines().map(bare).collect();
        lines.0.keys().all(|line| texts.contains(&line.text))
    }

    fn read(&mut self, patch: &Patch) -> Bag {
        let (old, new): (Vec<&[u8]>, Vec<&[u8]>) =
            (patch.old.lines().collect(), patch.new.lines().collect());
        let mut bag = Bag::default();
        for hunk in &patch.hunks {
            let mut texts = Vec::new();
            for (lines, count) in [
                (old.get(hunk.old.clone()), -1),
                (new.get(hunk.new.clone()), 1),
            ] {
                for line in lines
                    .unwrap_or_default()
                    .iter()
                    .filter(|line| !line.trim_ascii().is_empty())
                {
                    let text = bare(line);
                    bag.put(
                        Line {
                            file: self.key,
                            text,
                        },
                        Mark {
                            count,
                            is_weak: is_boilerplate(&self.change.path, line),
                        },
                    );
                    texts.push(text);
                }
            }
            self.hunks.push((hunk.old.clone(), texts));
        }
        // A line that the file has more than once does not tell one change from another.
        let mut seen = HashSet::new();
        for text in old.iter().chain(&new).map(|line| bare(line)) {
            if let Some(mark) = bag.0.get_mut(&Line {
                file: self.key,
                text,
            }) {
                mark.is_weak |= !seen.insert(text);
            }
        }
        bag
    }
}

/// The hash of a line without its whitespace.
fn bare(line: &[u8]) -> u64 {
    let bytes = line
        .iter()
        .copied()
        .filter(|byte| !byte.is_ascii_whitespace());
    hash(&bytes.collect::<Vec<u8>>())
}

fn old_text(repo: &Repo, change: &Change) -> Vec<u8> {
    let blob = change.old.and_then(|id| repo.blob(id, FILE_LIMIT).ok()?);
    blob.unwrap_or_default()
}

/// Whether two files had most of their lines in common before these changes.
fn are_alike(repo: &Repo, a: &Change, b: &Change) -> bool {
    let lines =
        |change: &Change| -> HashSet<u64> { old_text(repo, change).lines().map(hash).collect() };
    let (a, b) = (lines(a), lines(b));
    2 * a.intersection(&b).count() > a.len().max(b.len())
}

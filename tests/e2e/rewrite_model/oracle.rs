//! Which reason belongs where. It knows what each step copied, and reads only marker lines.
//!
//! A reason is given to every edit of the commit that it is written for. A new commit's
//! edit has the reasons that the same edit had in the step's sources, and no others.

use std::collections::{BTreeMap, BTreeSet};

use super::code::marker;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Edit {
    pub piece: usize,
    pub adds: bool,
}

pub type Edits = BTreeMap<Edit, BTreeSet<String>>;

pub struct Commit {
    pub parent: Option<String>,
    pub edits: Edits,
}

#[derive(Default)]
pub struct Oracle {
    pub commits: BTreeMap<String, Commit>,
    /// `HEAD` and the branches.
    pub tips: BTreeMap<String, String>,
}

impl Oracle {
    pub const LOG: [&str; 6] = [
        "log",
        "HEAD",
        "--branches",
        "-p",
        "-U0",
        "--format=commit %H;%P;%D",
    ];

    /// Reads the output of `LOG`, and describes the commits that are new.
    pub fn learn(&mut self, log: &str, sources: &Edits) -> Vec<String> {
        let mut news = Vec::new();
        for entry in format!("\n{log}").split("\ncommit ").skip(1) {
            let mut lines = entry.lines();
            let header: Vec<&str> = lines.next().unwrap().split(';').collect();
            let id = header[0].to_owned();
            for name in header[2].split([' ', ',']) {
                self.tips.insert(name.to_owned(), id.clone());
            }
            if self.commits.contains_key(&id) {
                continue;
            }
            let mut edits = Edits::new();
            for (sign, text) in lines.filter_map(|line| line.split_at_checked(1)) {
                let Some(piece) = marker(text) else { continue };
                let adds = sign == "+";
                // A diff may show a line that stays as removed and added.
                if edits.remove(&Edit { piece, adds: !adds }).is_none() {
                    let edit = Edit { piece, adds };
                    edits.insert(edit, sources.get(&edit).cloned().unwrap_or_default());
                }
            }
            let show = |(edit, reasons): (&Edit, _)| {
                format!(
                    " {}{}{reasons:?}",
                    if edit.adds { '+' } else { '-' },
                    edit.piece
                )
            };
            let shown: String = edits.iter().map(show).collect();
            news.push(format!("{id:.7} on {:.7}:{shown}", header[1]));
            let parent = Some(header[1].to_owned()).filter(|parent| !parent.is_empty());
            self.commits.insert(id, Commit { parent, edits });
        }
        news
    }

    /// Newest first, without the root.
    pub fn history(&self, tip: &str) -> Vec<String> {
        let parent = |id: &String| self.commits[id].parent.clone();
        let mut ids: Vec<_> = std::iter::successors(Some(self.tips[tip].clone()), parent).collect();
        ids.pop();
        ids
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

    /// Whether no edit repeats or undoes another, so that each has one source.
    pub fn are_independent(&self, ids: &[String]) -> bool {
        let mut seen = BTreeSet::new();
        let mut edits = ids.iter().flat_map(|id| self.commits[id].edits.keys());
        edits.all(|edit| seen.insert(edit.piece))
    }

    pub fn reasons(&self, id: &str) -> Vec<String> {
        let reasons: BTreeSet<_> = self.commits[id].edits.values().flatten().collect();
        reasons.into_iter().cloned().collect()
    }
}

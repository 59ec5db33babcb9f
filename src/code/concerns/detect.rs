//! Splits a change into its concerns.
//!
//! The fitted model groups the files that hold code, tests and settings. Each companion file, such
//! as a doc or a lockfile, then joins the group of the file that it is most strongly linked to.

use serde::Serialize;

use super::edit::{Edit, Side};
use super::footprint::{FileHistory, Footprint};
use super::role::Role;
use super::{history, model, signals, weights};
use crate::git::{CommitId, Patch, Repo};

/// A change to more files is a sweep or an import, and is not judged.
pub const MAX_FILES: usize = 100;

pub struct Changed {
    pub path: String,
    pub old_path: String,
    pub patch: Option<Patch>,
}

#[derive(Debug, Serialize, Clone)]
pub struct Concern {
    pub label: String,
    /// The concern's files, with both names of a renamed one.
    pub files: Vec<String>,
}

/// Returns the separate concerns of a change made on `base`, or nothing when it has only one.
pub fn detect(repo: &Repo, base: Option<CommitId>, changed: &[Changed]) -> Vec<Concern> {
    let (companions, core): (Vec<_>, Vec<_>) = changed
        .iter()
        .partition(|file| Role::of(&file.path) == Role::Companion);
    if core.len() < 2 || changed.len() > MAX_FILES {
        return Vec::new();
    }
    let history = base.map_or_else(Vec::new, |base| history::load(repo, base));
    let edits: Vec<Edit> = core.iter().map(|file| file.edit(&history)).collect();
    let groups = weights::FITTED.groups(&edits);
    if groups.len() < 2 {
        return Vec::new();
    }
    let companions: Vec<_> = companions
        .into_iter()
        .filter_map(|file| Some((closest(&file.edit(&history), &edits)?, file)))
        .collect();
    let concern = |group: &Vec<usize>| {
        let following = companions.iter().filter(|(host, _)| group.contains(host));
        let members = group.iter().filter_map(|at| core.get(*at));
        let mut files: Vec<String> = members
            .chain(following.map(|(_, file)| file))
            .flat_map(|file| [file.path.clone(), file.old_path.clone()])
            .filter(|path| !path.is_empty())
            .collect();
        files.sort();
        files.dedup();
        let lead = group.iter().filter_map(|at| edits.get(*at));
        let lead = lead.max_by_key(|edit| (edit.role == Role::Source, edit.added + edit.removed));
        Concern {
            label: lead.map(|edit| edit.path.clone()).unwrap_or_default(),
            files,
        }
    };
    groups.iter().map(concern).collect()
}

/// Returns the file that a doc or a lockfile follows.
fn closest(companion: &Edit, edits: &[Edit]) -> Option<usize> {
    let strength = |edit| model::score(&weights::FITTED.link, &signals::link(companion, edit));
    let links = edits.iter().map(strength).enumerate();
    links.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| at)
}

impl Changed {
    fn edit(&self, history: &[Footprint]) -> Edit {
        let (old, new) = self.patch.as_ref().map_or_else(Default::default, |patch| {
            let (old, new) = (patch.hunks.iter())
                .map(|hunk| (hunk.old.clone(), hunk.new.clone()))
                .unzip();
            let side = |text, spans| Side { text, spans };
            (side(&patch.old, old), side(&patch.new, new))
        });
        let history = FileHistory::of(&self.old_path, history);
        Edit::new(&self.path, &old, &new, history)
    }
}

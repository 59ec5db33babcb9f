//! Tangled and clean changes, made from real history.

use std::collections::BTreeSet;
use std::io::Result;

use crate::edit::Edit;
use crate::project::{Commit, NEWEST, Project};
use crate::role::pieces;
use crate::signals::{self, LINK_SIGNALS};

const FORTNIGHT: i64 = 14 * 24 * 3600;

pub struct Case {
    pub is_tangled: bool,
    /// A clean case chosen for having about as many core files as a tangled one.
    pub is_matched: bool,
    pub files: usize,
    pub folders: usize,
    /// The edits of the case's files. The list is empty for a single file, which is never flagged.
    pub edits: Vec<Edit>,
    /// How many of the edits are those of the first commit.
    pub first: usize,
    /// The signals of each file with the files before it.
    pub pairs: Vec<Vec<[f64; LINK_SIGNALS]>>,
}

fn is_usable(commit: &Commit) -> bool {
    let is_repair = ["revert", "fixup!", "squash!", "amend!"]
        .iter()
        .any(|start| commit.subject.starts_with(start));
    let is_sweep = commit.footprint.files.is_empty();
    commit.parents.len() == 1 && !is_sweep && !commit.core.is_empty() && !is_repair
}

fn tangle(child: &Commit, parent: &Commit) -> bool {
    let overlap = (child.core.iter()).any(|a| parent.core.iter().any(|b| a.overlaps(b)));
    is_usable(parent)
        && child.author == parent.author
        && (child.time - parent.time).abs() <= FORTNIGHT
        && !overlap
}

pub fn of(folder: &str) -> Result<Vec<Case>> {
    let mut project = Project::open(folder)?;
    let commits = &project.commits;
    let mut clean: Vec<usize> = (0..commits.len().min(NEWEST))
        .filter(|at| is_usable(&commits[*at]))
        .collect();
    let (mut tangled, mut wanted) = (Vec::new(), BTreeSet::new());
    for &child in &clean {
        let parent = commits[child].parents[0];
        if !wanted.contains(&child)
            && !wanted.contains(&parent)
            && tangle(&commits[child], &commits[parent])
        {
            wanted.extend([parent, child]);
            tangled.push([parent, child]);
        }
    }
    // Sorting by id breaks ties at random, and the same way every time.
    clean.sort_by_key(|at| &commits[*at].id);
    let size = |at: &usize| commits[*at].core.len();
    let mut matched = BTreeSet::new();
    for pair in &tangled {
        let files: usize = pair.iter().map(size).sum();
        let free = clean
            .iter()
            .filter(|at| size(at) > 1 && !matched.contains(*at));
        matched.extend(free.min_by_key(|at| size(at).abs_diff(files)).copied());
    }
    wanted.extend(clean.iter().filter(|at| size(at) > 1));
    project.load(&wanted)?;
    let tangled = tangled.iter().map(|pair| case(&project, pair, false));
    let clean = clean
        .iter()
        .map(|at| case(&project, &[*at], matched.contains(at)));
    Ok(tangled.chain(clean).collect())
}

fn case(project: &Project, commits: &[usize], is_matched: bool) -> Case {
    let files: Vec<_> = commits
        .iter()
        .flat_map(|at| &project.commits[*at].core)
        .collect();
    let folders: BTreeSet<_> = files.iter().map(|file| pieces(&file.path).0).collect();
    let edits = if files.len() > 1 {
        project.edits(commits)
    } else {
        Vec::new()
    };
    Case {
        is_tangled: commits.len() > 1,
        is_matched,
        files: files.len(),
        folders: folders.len(),
        first: project.commits[commits[0]].core.len(),
        pairs: signals::pairs(&edits),
        edits,
    }
}

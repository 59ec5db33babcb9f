//! What is known about the revision before any page is written.

use std::collections::HashMap;
use std::path::Path;

use super::address;
use super::assumption::{Assumption, Code, State};
use crate::error::Result;
use crate::git::{CommitId, Mainline, Repo, TreeFile};
use crate::read::{Links, View};

pub struct Site {
    pub name: String,
    pub tip: CommitId,
    /// The day on which the tip was committed.
    pub date: String,
    pub mainline: Mainline,
    pub links: Links,
    pub files: Vec<TreeFile>,
    /// Those that need attention come first.
    pub assumptions: Vec<Assumption>,
    /// Notes name a file by the text of its path. This gives its page.
    pages: HashMap<String, String>,
    /// For each file, the places in `assumptions` of those that it makes or is the target of.
    assumptions_by_file: HashMap<String, Vec<usize>>,
}

impl Site {
    pub fn of(view: &View<'_>, rev: &str) -> Result<Self> {
        let commit = view.repo.commit(view.repo.resolve(rev)?)?;
        let files = view.repo.tree_files(commit.tree)?;
        let states = view.assumptions(Some(&commit.id.to_string()))?;
        let mut assumptions = Vec::from_iter(states.into_iter().map(Assumption::of));
        assumptions.sort_by_cached_key(|it| (it.state, it.target.clone(), it.dependent.clone()));

        let mut assumptions_by_file: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, it) in assumptions.iter().enumerate() {
            let elsewhere = it.target.iter().filter(|on| on.file != it.dependent.file);
            for code in elsewhere.chain([&it.dependent]) {
                let indexes = assumptions_by_file.entry(code.file.clone()).or_default();
                indexes.push(index);
            }
        }
        let page = |file: &TreeFile| {
            let name = file.path.to_string_lossy().into_owned();
            (name, address::file(&file.path))
        };
        let time = jiff::Timestamp::from_second(commit.commit_time).unwrap_or_default();
        Ok(Self {
            name: project_name(view.repo),
            tip: commit.id,
            date: time.strftime("%F").to_string(),
            mainline: view.repo.mainline(commit.id)?,
            links: view.links(),
            pages: files.iter().map(page).collect(),
            files,
            assumptions,
            assumptions_by_file,
        })
    }

    /// The address of some code, unless its file is gone.
    pub fn address_of(&self, code: &Code) -> Option<String> {
        let page = self.pages.get(&code.file)?;
        Some(match code.lines {
            Some(lines) => format!("{page}#L{}", lines.start),
            None => page.clone(),
        })
    }

    /// The assumptions that a file makes or is the target of, with their places in the list.
    pub fn assumptions_in(&self, file: &str) -> Vec<(usize, &Assumption)> {
        let indexes = self.assumptions_by_file.get(file).into_iter().flatten();
        let found = indexes.filter_map(|index| Some((*index, self.assumptions.get(*index)?)));
        found.collect()
    }

    pub fn count(&self, state: State) -> usize {
        let all = self.assumptions.iter();
        all.filter(|it| it.state == state).count()
    }
}

/// The name on the remote, since CI often clones into a folder with some other name.
fn project_name(repo: &Repo) -> String {
    let path = match repo.remote_url("origin") {
        Some(url) => url.path.into(),
        None => repo.work_tree().unwrap_or(repo.common_dir()).to_owned(),
    };
    let name = Path::file_name(&path).unwrap_or_default().to_string_lossy();
    name.trim_end_matches(".git").to_owned()
}

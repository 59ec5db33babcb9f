//! Walks history, and looks up refs and the entries of trees.

use std::collections::BTreeSet;
use std::path::Path;

use super::{CommitId, ObjectId, Repo};
use crate::error::Result;

impl Repo {
    /// Returns at most `limit` commits that `tips` reach and `hidden` do not, newest first. Missing
    /// commits are ignored.
    pub fn walk(
        &self,
        tips: &[CommitId],
        hidden: &[CommitId],
        limit: usize,
    ) -> Result<Vec<CommitId>> {
        let walk = self.revwalk(tips, hidden)?.map_while(|id| id.ok());
        Ok(walk.take(limit).map(ObjectId).collect())
    }

    /// Works like [`Self::walk`], but has no limit, and a commit that cannot be read is an error.
    pub fn walk_all(&self, tips: &[CommitId], hidden: &[CommitId]) -> Result<Vec<CommitId>> {
        let walk = self.revwalk(tips, hidden)?;
        walk.map(|id| Ok(ObjectId(id?))).collect()
    }

    fn revwalk(&self, tips: &[CommitId], hidden: &[CommitId]) -> Result<git2::Revwalk<'_>> {
        let mut walk = self.raw.revwalk()?;
        for tip in tips.iter().filter(|id| self.has_commit(**id)) {
            walk.push(tip.0)?;
        }
        for tip in hidden.iter().filter(|id| self.has_commit(**id)) {
            walk.hide(tip.0)?;
        }
        Ok(walk)
    }

    /// Returns every commit that `tip` reaches. Git lists a whole history much faster than libgit2.
    pub fn ancestors(&self, tip: CommitId) -> Result<Vec<CommitId>> {
        self.git(["rev-list", &tip.to_string(), "--"]).ids()
    }

    /// Sorts the commits so that each comes after its parents.
    pub fn parents_first(&self, commits: &[CommitId]) -> Vec<CommitId> {
        let mut waiting: std::collections::HashSet<CommitId> = commits.iter().copied().collect();
        let mut stack: Vec<(CommitId, bool)> = commits.iter().map(|id| (*id, false)).collect();
        let mut ordered = Vec::new();
        while let Some((id, is_ready)) = stack.pop() {
            if is_ready {
                ordered.push(id);
            } else if waiting.remove(&id) {
                stack.push((id, true));
                stack.extend(
                    self.commit(id)
                        .map(|commit| commit.parents)
                        .unwrap_or_default()
                        .into_iter()
                        .map(|parent| (parent, false)),
                );
            }
        }
        ordered
    }

    /// Tells whether `tip` is `commit` or descends from it.
    pub fn reaches(&self, tip: CommitId, commit: CommitId) -> bool {
        tip == commit
            || self
                .raw
                .graph_descendant_of(tip.0, commit.0)
                .unwrap_or(false)
    }

    /// Returns those of the commits that one of the tips reaches. After an error it returns none.
    pub fn reached_from(&self, tips: &[CommitId], commits: &[CommitId]) -> BTreeSet<CommitId> {
        let find = || -> Result<_> {
            let present = commits.iter().copied().filter(|id| self.has_commit(*id));
            let (mut reached, mut walk) =
                (BTreeSet::from_iter(present), self.revwalk(commits, tips)?);
            while !reached.is_empty()
                && let Some(unreached) = walk.next()
            {
                reached.remove(&ObjectId(unreached?));
            }
            Ok(reached)
        };
        find().unwrap_or_default()
    }

    pub fn merge_base(&self, a: CommitId, b: CommitId) -> Option<CommitId> {
        self.raw.merge_base(a.0, b.0).ok().map(ObjectId)
    }

    /// Returns a value that changes when a shallow clone is deepened or cut, which changes a
    /// commit's ancestors.
    pub fn history_version(&self) -> String {
        sha1_smol::Sha1::from(std::fs::read(self.common_dir().join("shallow")).unwrap_or_default())
            .hexdigest()
    }

    /// The commits whose parents a shallow clone has left out.
    pub fn shallow_boundary(&self) -> Vec<CommitId> {
        let listed = std::fs::read_to_string(self.common_dir().join("shallow")).unwrap_or_default();
        let has_parents = |id: &CommitId| self.commit(*id).is_ok_and(|it| !it.parents.is_empty());
        let listed = listed.lines().filter_map(CommitId::parse);
        listed.filter(has_parents).collect()
    }

    /// A line of commits from `from` to `to`, with both ends, that takes first parents where it
    /// can. If `to` does not descend from `from`, it is just the two.
    pub fn path_between(&self, from: CommitId, to: CommitId) -> Result<Vec<CommitId>> {
        let list = self.git(["rev-list", "--ancestry-path", "--parents"]);
        let listed = list.args([&format!("{from}..{to}"), "--"]).text()?;
        let parents: std::collections::HashMap<&str, &str> =
            (listed.lines().filter_map(|line| line.split_once(' '))).collect();
        let (first, last) = (from.to_string(), to.to_string());
        let next = |commit: &&str| {
            let mut own = parents.get(commit)?.split(' ');
            own.find(|parent| *parent == first || parents.contains_key(parent))
        };
        let back = std::iter::successors(Some(last.as_str()), next);
        let mut path: Vec<CommitId> = back.filter_map(CommitId::parse).collect();
        if path.last() != Some(&from) {
            path.push(from);
        }
        path.reverse();
        Ok(path)
    }

    pub fn is_tree(&self, id: ObjectId) -> bool {
        self.raw.find_tree(id.0).is_ok()
    }

    /// Returns every file of a tree, by path.
    pub fn files(&self, tree: ObjectId) -> Result<std::collections::BTreeMap<String, ObjectId>> {
        let changes = self
            .diff_trees(None, tree)?
            .into_iter()
            .filter(|change| !change.is_submodule);
        Ok(changes
            .filter_map(|change| Some((change.path, change.new?)))
            .collect())
    }

    /// Returns the refs whose names start with `prefix`, and where they point.
    pub fn refs_under(&self, prefix: &str) -> Result<Vec<(String, ObjectId)>> {
        if self.refs_need_git() {
            let list = self
                .git(["for-each-ref", "--format=%(refname) %(objectname)", prefix])
                .text()?;
            let parse = |line: &str| {
                line.split_once(' ')
                    .and_then(|(name, id)| Some((name.to_owned(), ObjectId::parse(id)?)))
            };
            return Ok(list.lines().filter_map(parse).collect());
        }
        let refs = self.raw.references_glob(&format!("{prefix}*"))?.flatten();
        Ok(refs
            .filter_map(|found| {
                Some((
                    String::from_utf8_lossy(found.name_bytes()).into_owned(),
                    ObjectId(found.target()?),
                ))
            })
            .collect())
    }

    /// Returns where the refs under `prefix` point.
    pub fn tips(&self, prefix: &str) -> Result<Vec<CommitId>> {
        Ok(self
            .refs_under(prefix)?
            .into_iter()
            .map(|(_, id)| id)
            .collect())
    }

    /// Returns the tips of local and remote-tracking branches, and `HEAD`.
    pub fn branch_tips(&self) -> Result<Vec<CommitId>> {
        let mut tips = [
            self.tips("refs/heads/")?,
            self.tips("refs/remotes/")?,
            self.head()?.into_iter().collect(),
        ]
        .concat();
        tips.sort();
        tips.dedup();
        Ok(tips)
    }

    /// Returns what a tree holds at a path.
    pub fn entry(&self, tree: ObjectId, path: impl AsRef<Path>) -> Option<ObjectId> {
        Some(ObjectId(
            self.raw
                .find_tree(tree.0)
                .ok()?
                .get_path(path.as_ref())
                .ok()?
                .id(),
        ))
    }
}

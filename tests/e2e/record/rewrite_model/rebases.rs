//! Rebases, with what a user does where they stop.

use super::oracle::Edits;
use super::world::World;
use crate::harness::Outcome;

const VERBS: [&str; 8] = [
    "pick", "pick", "reword", "drop", "edit", "edit", "squash", "fixup",
];

impl World {
    pub fn rebase(&mut self) -> Option<()> {
        let (branch, base) = (self.branch, self.other);
        let ids = self.oracle.ahead(branch, base);
        let edits = self.oracle.edits(&ids);
        let count: usize = ids
            .iter()
            .map(|id| self.oracle.commits[id].edits.len())
            .sum();
        // An edit that is made twice has no one source.
        if ids.is_empty() || edits.len() < count {
            return None;
        }
        if self.oracle.ahead(base, branch).is_empty() {
            self.move_base();
        }
        let has_merge = ids.iter().any(|id| self.oracle.is_merge(id));
        let backend = match has_merge && self.dice.one_in(2) {
            true => "--rebase-merges",
            false => self.dice.pick(&["--merge", "--apply"]),
        };
        let outcome = self.git(&["rebase", backend, base]).run();
        self.finish_rebase(outcome, edits);
        Some(())
    }

    pub fn rebase_interactively(&mut self) -> Option<()> {
        let mut ids = self.latest(5)?;
        let base = self.oracle.commits[&ids[0]].parents[0].clone();
        // After a skip, a fixup can go into the base.
        let involved = [&ids[..], std::slice::from_ref(&base)].concat();
        if !self.oracle.are_independent(&involved) {
            return None;
        }
        if self.dice.one_in(2) {
            self.dice.shuffle(&mut ids);
        }
        let (mut todo, mut can_fold) = (String::new(), false);
        for id in &ids {
            let verb = self.dice.pick(if can_fold { &VERBS } else { &VERBS[..6] });
            // A fixup that fell into a merge would hide its edits from the oracle.
            can_fold |= verb != "drop" && !self.oracle.is_merge(&base);
            todo += &format!("{verb} {id:.7}\n");
        }
        self.say(format!("  todo: {}", todo.trim().replace('\n', ", ")));
        self.repo.write(self.repo.sandbox.path("todo"), todo);
        let outcome = self
            .git(&["rebase", "-i", &base])
            .env("GIT_SEQUENCE_EDITOR", "cp ../todo")
            .env("GIT_EDITOR", "echo Reworded >")
            .run();
        self.finish_rebase(outcome, self.oracle.edits(&involved));
        Some(())
    }

    pub fn finish_rebase(&mut self, mut outcome: Outcome, mut edits: Edits) {
        let folders = ["rebase-merge", "rebase-apply"].map(|name| self.repo.git_dir.join(name));
        while folders.iter().any(|folder| folder.exists()) {
            let next = if self.dice.one_in(10) {
                "--abort"
            } else if outcome.code == Some(0) {
                self.observe(&edits);
                self.edit_at_stop();
                let mut made = self.oracle.history("HEAD");
                made.truncate(2);
                made.reverse();
                edits.extend(self.oracle.edits(&made));
                "--continue"
            } else {
                let stopped = [self.repo.rev("REBASE_HEAD")];
                let is_resolved = if self.oracle.is_merge(&stopped[0]) {
                    self.resolve_merge();
                    true
                } else {
                    !self.dice.one_in(4) && self.resolve(&self.oracle.edits(&stopped))
                };
                if is_resolved {
                    "--continue"
                } else if self.would_fold_into_root() {
                    "--abort"
                } else {
                    "--skip"
                }
            };
            outcome = self.git(&["rebase", next]).run();
        }
        outcome.exits(0);
        self.observe(&edits);
    }

    /// Whether a skip would have git amend the first commit, and so leave the branches unrelated.
    fn would_fold_into_root(&self) -> bool {
        let todo = self.repo.git_dir.join("rebase-merge/git-rebase-todo");
        let todo = std::fs::read_to_string(todo).unwrap_or_default();
        let next = todo.lines().find(|line| !line.starts_with("drop"));
        let parents = ["show", "-s", "--format=%P"];
        next.is_some_and(|line| line.starts_with("squash") || line.starts_with("fixup"))
            && self.repo.git(&parents).ok().text().is_empty()
    }

    fn edit_at_stop(&mut self) {
        match self.dice.below(6) {
            0 | 1 => _ = self.amend(),
            2 | 3 => self.recommit_these(&[self.oracle.tips["HEAD"].clone()]),
            4 => _ = self.add_commit(),
            _ => {}
        }
    }
}

//! What a user may do next. A step that does not fit the history gives `None` and does nothing.

use super::oracle::{Edit, Edits};
use super::world::World;

type Step = fn(&mut World) -> Option<()>;

/// Each step's name and weight.
const STEPS: [(&str, usize, Step); 13] = [
    ("commit", 3, World::add_commit),
    ("commit on the other branch", 2, World::move_base),
    ("amend", 3, World::amend),
    ("rebase", 3, World::rebase),
    ("interactive rebase", 6, World::rebase_interactively),
    ("reset and commit", 3, World::recommit),
    ("reset --hard", 1, World::discard),
    ("revert", 1, World::revert),
    ("cherry-pick", 4, World::cherry_pick),
    ("merge --squash", 2, World::merge_squash),
    ("format-patch and am", 2, World::mail),
    ("a forge's squash", 2, World::forge_squash),
    ("switch", 1, World::change_branch),
];

impl World {
    pub fn begin(&mut self) {
        for _ in 0..2 + self.dice.below(2) {
            self.add_commit();
        }
    }

    pub fn step(&mut self) {
        self.pause();
        let weighted = STEPS
            .iter()
            .flat_map(|(name, weight, step)| vec![(name, step); *weight]);
        let steps: Vec<_> = weighted.collect();
        loop {
            let (name, step) = self.dice.pick(&steps);
            self.hooks_are_off = self.dice.one_in(5);
            if step(self).is_some() {
                return self.say(format!("that was: {name}"));
            }
        }
    }

    /// Writes new pieces into the work tree.
    fn write_pieces(&mut self, count: usize) -> Edits {
        let pieces = (0..count).map(|_| self.code.invent(&mut self.dice));
        let edits: Edits = pieces
            .map(|piece| (Edit { piece, adds: true }, [].into()))
            .collect();
        self.apply(edits.keys());
        edits
    }

    /// Up to `most` of the latest commits, oldest first.
    pub fn latest(&mut self, most: usize) -> Option<Vec<String>> {
        let mut ids = self.oracle.history("HEAD");
        ids.truncate(1 + self.dice.below(most));
        ids.reverse();
        (!ids.is_empty() && self.oracle.are_independent(&ids)).then_some(ids)
    }

    /// The edits of these commits, if they all make sense on `tip`.
    fn edits_for(&self, ids: &[String], tip: &str) -> Option<Edits> {
        let edits = self.oracle.edits(ids);
        let there = self.oracle.edits(&self.oracle.history(tip));
        let is_new = |edit: &Edit| {
            let family = self.code.family(edit.piece);
            edit.adds
                && there
                    .keys()
                    .all(|old| self.code.family(old.piece) != family)
        };
        // A known limit: a copy of lines that were reverted and put back looks like a copy of the first.
        let here = self.oracle.history("HEAD");
        let is_written_once = |edit: &Edit| {
            here.iter()
                .filter(|id| self.oracle.commits[*id].edits.contains_key(edit))
                .count()
                == 1
        };
        (!edits.is_empty()
            && edits
                .keys()
                .all(|edit| is_new(edit) && is_written_once(edit)))
        .then_some(edits)
    }

    pub fn add_commit(&mut self) -> Option<()> {
        let (count, with_reason) = (1 + self.dice.below(2), !self.dice.one_in(6));
        let edits = self.write_pieces(count);
        self.commit(&[], edits, with_reason);
        Some(())
    }

    fn change_branch(&mut self) -> Option<()> {
        self.switch();
        Some(())
    }

    pub fn move_base(&mut self) -> Option<()> {
        self.switch();
        self.add_commit();
        self.change_branch()
    }

    pub fn amend(&mut self) -> Option<()> {
        let head = self.latest(1)?;
        let mut edits = self.oracle.edits(&head);
        let added: Vec<Edit> = edits.keys().copied().filter(|edit| edit.adds).collect();
        let kind = self.dice.below(5);
        match kind {
            0 | 1 => edits.extend(self.write_pieces(1)),
            2 if !added.is_empty() => {
                let old = self.dice.pick(&added);
                let piece = self.code.rework(old.piece, &mut self.dice);
                let new = Edit { piece, adds: true };
                self.apply(&[Edit { adds: false, ..old }, new]);
                edits.insert(new, edits[&old].clone());
            }
            3 if added.len() > 1 => {
                let old = self.dice.pick(&added);
                self.apply(&[Edit { adds: false, ..old }]);
            }
            _ => {}
        }
        self.commit(&["--amend"], edits, kind == 0);
        Some(())
    }

    /// Resets, and commits the same edits again as one commit or two.
    pub fn recommit(&mut self) -> Option<()> {
        let ids = self.latest(3)?;
        self.recommit_these(&ids);
        Some(())
    }

    pub fn recommit_these(&mut self, ids: &[String]) {
        let edits = self.oracle.edits(ids);
        let mode = self.dice.pick(&["--soft", "--mixed"]);
        self.git(&["reset", "-q", mode, &format!("HEAD~{}", ids.len())])
            .ok();
        let mut later: Vec<Edit> = edits.keys().copied().collect();
        self.dice.shuffle(&mut later);
        later.truncate(self.dice.below(later.len()));
        let undone: Vec<Edit> = later
            .iter()
            .map(|edit| Edit {
                adds: !edit.adds,
                ..*edit
            })
            .collect();
        self.apply(&undone);
        self.commit(&[], edits.clone(), false);
        if self.apply(&later) {
            self.commit(&[], edits, false);
        }
    }

    fn discard(&mut self) -> Option<()> {
        let count = self.latest(2)?.len();
        self.git(&["reset", "-q", "--hard", &format!("HEAD~{count}")])
            .ok();
        self.add_commit()
    }

    fn revert(&mut self) -> Option<()> {
        let mut id = self.latest(3)?.remove(0);
        for _ in 0..1 + self.dice.below(2) {
            if self.git(&["revert", "--no-edit", &id]).run().code != Some(0) {
                self.git(&["revert", "--abort"]).ok();
                break;
            }
            self.observe(&Edits::new());
            id = "HEAD".into();
        }
        Some(())
    }

    /// Goes to the other branch, with one or two commits in a row to take there.
    fn take_across(&mut self) -> Option<(Vec<String>, Edits)> {
        let ahead = self.oracle.ahead(self.branch, self.other);
        let start = self.dice.below(ahead.len().max(1));
        let ids: Vec<_> = ahead
            .into_iter()
            .skip(start)
            .take(1 + self.dice.below(2))
            .collect();
        let edits = self.edits_for(&ids, self.other)?;
        self.switch();
        Some((ids, edits))
    }

    fn cherry_pick(&mut self) -> Option<()> {
        let (ids, edits) = self.take_across()?;
        let names: Vec<&str> = ids.iter().map(String::as_str).collect();
        if self.dice.one_in(3) {
            for (done, id) in ids.iter().enumerate() {
                if self.git(&["cherry-pick", "-n", id]).run().code != Some(0) {
                    self.resolve(&self.oracle.edits(&ids[..=done]));
                }
            }
            self.commit(&[], edits, false);
            return Some(());
        }
        let mut outcome = self.git(&[&["cherry-pick"], &names[..]].concat()).run();
        while outcome.code != Some(0) {
            if self.dice.one_in(4) {
                self.git(&["cherry-pick", "--abort"]).ok();
                self.add_commit();
                break;
            }
            self.resolve(&self.oracle.edits(&[self.repo.rev("CHERRY_PICK_HEAD")]));
            outcome = self.git(&["cherry-pick", "--continue"]).run();
        }
        self.observe(&edits);
        Some(())
    }

    fn mail(&mut self) -> Option<()> {
        let (ids, edits) = self.take_across()?;
        let range = format!("{}^..{}", ids[0], ids[ids.len() - 1]);
        let patches = self.git(&["format-patch", "--stdout", &range]).ok().stdout;
        if self.git(&["am", "-3"]).stdin(patches).run().code != Some(0) {
            self.git(&["am", "--abort"]).ok();
        }
        self.needs_recovery = true;
        self.observe(&edits);
        Some(())
    }

    fn merge_squash(&mut self) -> Option<()> {
        let topic = self.branch;
        let edits = self.edits_for(&self.oracle.ahead(topic, self.other), self.other)?;
        self.switch();
        if self.git(&["merge", "--squash", topic]).run().code != Some(0) {
            self.resolve(&edits);
        }
        if self.dice.one_in(3) {
            // Unlike a reset, this leaves SQUASH_MSG behind.
            self.git(&["restore", "--staged", "--worktree", "."]).ok();
            return self.add_commit();
        }
        self.commit(&[], edits, false);
        Some(())
    }

    /// The squash is made away from any work tree, and arrives as a fast-forward.
    fn forge_squash(&mut self) -> Option<()> {
        let (topic, base) = (self.branch, self.other);
        let edits = self.edits_for(&self.oracle.ahead(topic, base), base)?;
        let merged = self
            .repo
            .git(&["merge-tree", "--write-tree", base, topic])
            .run();
        let tree = (merged.code == Some(0)).then(|| merged.text())?;
        let squash = self
            .git(&["commit-tree", &tree, "-p", base, "-m", "Merge a request"])
            .env("GIT_AUTHOR_EMAIL", "author@noreply.example.com")
            .env("GIT_COMMITTER_NAME", "Test Forge")
            .ok()
            .text();
        self.switch();
        self.git(&["merge", "-q", "--ff-only", &squash]).ok();
        if self.dice.one_in(2) {
            self.git(&["branch", "-f", topic]).ok();
        }
        self.needs_recovery = true;
        self.observe(&edits);
        Some(())
    }
}

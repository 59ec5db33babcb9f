//! What a user may do next. A step that does not fit the history gives `None` and does nothing.

use super::oracle::{Edit, Edits};
use super::world::World;

/// A step's name, its weight, and what it does.
pub type Step = (&'static str, usize, fn(&mut World) -> Option<()>);

/// A test replays one seed of these alone, so a new step goes in the other table.
pub const BASIC_STEPS: [Step; 13] = [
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

pub const FURTHER_STEPS: [Step; 11] = [
    ("rename or split a file", 1, World::commit_move),
    ("amend that moves code", 3, World::amend_moving),
    ("rebase over a move", 2, World::rebase_over_move),
    ("merge", 2, World::merge),
    ("merge a side branch", 1, World::merge_side_branch),
    ("overwrite", 2, World::overwrite),
    ("overwrite and squash", 3, World::squash_overwritten),
    ("autosquash", 3, World::autosquash),
    ("split with no hook", 3, World::split_unseen),
    (
        "a suggestion and a forge's squash",
        3,
        World::forge_suggestion,
    ),
    (
        "merge the base and a forge's squash",
        1,
        World::forge_update,
    ),
];

impl World {
    pub fn begin(&mut self) {
        for _ in 0..2 + self.dice.below(2) {
            self.add_commit();
        }
    }

    pub fn step(&mut self, steps: &[Step]) {
        self.pause();
        let weighted = steps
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
    pub fn write_pieces(&mut self, count: usize) -> Edits {
        let pieces = (0..count).map(|_| self.code.invent(&mut self.dice));
        let edits: Edits = pieces
            .map(|piece| (Edit { piece, adds: true }, [].into()))
            .collect();
        self.apply(edits.keys());
        edits
    }

    /// Up to `most` of the commits since the last merge, oldest first.
    pub fn latest(&mut self, most: usize) -> Option<Vec<String>> {
        let mut ids = self.since_last_merge();
        ids.truncate(1 + self.dice.below(most));
        ids.reverse();
        (!ids.is_empty() && self.oracle.are_independent(&ids)).then_some(ids)
    }

    /// Newest first.
    pub fn since_last_merge(&self) -> Vec<String> {
        let ids = self.oracle.history("HEAD").into_iter();
        ids.take_while(|id| !self.oracle.is_merge(id)).collect()
    }

    /// The pieces of text that these commits add, and that are still in the work tree.
    pub fn surviving(&self, ids: &[String]) -> Vec<usize> {
        let (edits, present) = (self.oracle.edits(ids), self.code.read(&self.repo));
        let added = edits.keys().filter(|edit| edit.adds).map(|edit| edit.piece);
        added
            .filter(|piece| present.contains(piece) && !self.code.is_move(*piece))
            .collect()
    }

    /// The edits of this branch as one commit, if they all make sense on the other.
    pub fn branch_squashed(&self) -> Option<Edits> {
        let ids = self.oracle.ahead(self.branch, self.other);
        self.fitting(self.oracle.squashed(&ids, &self.code)?, self.other)
    }

    /// These edits, if they all make sense on `tip`.
    fn fitting(&self, edits: Edits, tip: &str) -> Option<Edits> {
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
        let added = self.surviving(&head).into_iter().map(Edit::adding);
        let added: Vec<Edit> = added.collect();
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
        let mut changes = self.changes(&edits);
        self.dice.shuffle(&mut changes);
        changes.truncate(self.dice.below(changes.len()));
        let later = changes.concat();
        let undone: Vec<Edit> = later.iter().map(|edit| edit.undone()).collect();
        self.apply(&undone);
        // If git had merged a piece in twice, writing the files anew leaves nothing to commit.
        self.commit(&["--allow-empty"], edits.clone(), false);
        if self.apply(&later) {
            self.commit(&[], edits, false);
        }
    }

    /// The edits in groups that a split keeps whole: a rework is a removal with its addition.
    pub fn changes(&self, edits: &Edits) -> Vec<Vec<Edit>> {
        let mut changes: Vec<Vec<Edit>> = Vec::new();
        for &edit in edits.keys() {
            let is_partner = |other: &Edit| {
                other.adds != edit.adds
                    && self.code.family(other.piece) == self.code.family(edit.piece)
            };
            match changes.iter_mut().find(|group| is_partner(&group[0])) {
                Some(group) => group.push(edit),
                None => changes.push(vec![edit]),
            }
        }
        changes
    }

    /// Splits a recent commit as `git history split` does: no hook runs, each part has the
    /// commit's author and author date, and one ref update takes it off the branch.
    fn split_unseen(&mut self) -> Option<()> {
        let ids = self.latest(3)?;
        let edits = self.oracle.edits(&ids);
        let mut first = self.changes(&self.oracle.edits(&ids[..1]));
        let own = self.oracle.ahead(self.branch, self.other);
        if first.len() < 2 || !own.contains(&ids[0]) {
            return None;
        }
        self.dice.shuffle(&mut first);
        let second = first.split_off(1 + self.dice.below(first.len() - 1));
        let mut parts = vec![(&ids[0], first.concat()), (&ids[0], second.concat())];
        for id in &ids[1..] {
            parts.push((id, self.oracle.commits[id].edits.keys().copied().collect()));
        }
        let mut present = self.code.read(&self.repo);
        edits
            .keys()
            .for_each(|edit| edit.undone().make(&mut present));
        let mut tip = self.oracle.commits[&ids[0]].parents[0].clone();
        let reworded = self.dice.below(2);
        for (number, (source, part)) in parts.into_iter().enumerate() {
            let show = ["show", "-s", "--date=raw", "--format=%an <%ae> %ad%n%s"];
            let shown = self.repo.git(&show).arg(source).ok().text();
            let (author, subject) = shown.split_once('\n').unwrap();
            let subject = if number == reworded {
                "A part"
            } else {
                subject
            };
            part.iter().for_each(|edit| edit.make(&mut present));
            tip = self.import(&tip, author, subject, &present);
        }
        let branch = format!("refs/heads/{}", self.branch);
        self.git(&["update-ref", "-m", "split", &branch, &tip]).ok();
        self.observe(&edits);
        Some(())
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
        let parents = |id: &String| &self.oracle.commits[id].parents[..];
        if ids.iter().any(|id| self.oracle.is_merge(id))
            || ids.windows(2).any(|pair| parents(&pair[1]) != &pair[..1])
        {
            return None;
        }
        let edits = self.fitting(self.oracle.edits(&ids), self.other)?;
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

    pub fn merge_squash(&mut self) -> Option<()> {
        let topic = self.branch;
        let edits = self.branch_squashed()?;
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
}

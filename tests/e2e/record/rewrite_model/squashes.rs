//! Commits that overwrite earlier ones, and the ways to fold them together.

use super::oracle::{Edit, Edits};
use super::world::World;

impl World {
    /// Reworks in the work tree a piece that one of these commits added.
    fn rework_one_of(&mut self, ids: &[String]) -> Option<Edits> {
        let pieces = self.surviving(ids);
        let old = (!pieces.is_empty()).then(|| self.dice.pick(&pieces))?;
        let new = self.code.rework(old, &mut self.dice);
        let edits = [Edit::adding(old).undone(), Edit::adding(new)];
        self.apply(&edits);
        Some(edits.map(|edit| (edit, [].into())).into())
    }

    /// The commit has its own reason, and not that of the lines that it replaces.
    fn commit_over(&mut self, ids: &[String]) -> Option<()> {
        let edits = self.rework_one_of(ids)?;
        let with_reason = !self.dice.one_in(4);
        self.commit(&[], edits, with_reason);
        Some(())
    }

    pub fn overwrite(&mut self) -> Option<()> {
        self.commit_over(&self.oracle.ahead(self.branch, self.other))
    }

    /// Where the squash does not fit the history, the overwriting commit is all that is made.
    pub fn squash_overwritten(&mut self) -> Option<()> {
        let mut ids = self.latest(2)?;
        self.commit_over(&ids)?;
        ids.push(self.oracle.tips["HEAD"].clone());
        let _ = match self.dice.below(4) {
            0 => self.merge_squash(),
            1 => self.forge_squash(),
            2 => self.squash_by_reset(&ids),
            _ => self.squash_by_rebase(&ids),
        };
        Some(())
    }

    fn squash_by_reset(&mut self, ids: &[String]) -> Option<()> {
        let edits = self.oracle.squashed(ids, &self.code)?;
        self.git(&["reset", "-q", "--soft", &format!("HEAD~{}", ids.len())])
            .ok();
        self.commit(&[], edits, false);
        Some(())
    }

    fn squash_by_rebase(&mut self, ids: &[String]) -> Option<()> {
        let edits = self.oracle.squashed(ids, &self.code)?;
        let mut todo = format!("pick {}\n", ids[0]);
        for id in &ids[1..] {
            todo += &format!("{} {id}\n", self.dice.pick(&["squash", "fixup"]));
        }
        self.repo.write(self.repo.sandbox.path("todo"), todo);
        self.git(&["rebase", "-i", &format!("HEAD~{}", ids.len())])
            .env("GIT_SEQUENCE_EDITOR", "cp ../todo")
            .env("GIT_EDITOR", "echo Squashed >")
            .ok();
        self.observe(&edits);
        Some(())
    }

    /// Adds to or overwrites a recent commit with a `fixup!`, and folds it, often with no hooks.
    pub fn autosquash(&mut self) -> Option<()> {
        let mut ids = self.latest(3)?;
        let target = ids[0].clone();
        let edits = match self.dice.one_in(2) {
            true => self.rework_one_of(&ids[..1])?,
            false => self.write_pieces(1),
        };
        let with_reason = self.dice.one_in(2);
        // Subjects repeat, so the target is named by its id.
        self.commit_as(&["-m", &format!("fixup! {target}")], edits, with_reason);
        let fixup = self.oracle.tips["HEAD"].clone();
        ids.push(fixup.clone());
        let base = format!("{target}^");
        // The fixup may be skipped at a conflict, which leaves the target's edits as they were.
        let mut sources = self.oracle.edits(&ids);
        // Git may have merged a piece in twice. The fixup then removes a copy, and is left as it is.
        let Some(folded) = self.oracle.squashed(&[target, fixup], &self.code) else {
            return Some(());
        };
        sources.extend(folded);
        // A fixup that an aborted rebase left behind would be folded as well.
        let range = format!("{base}..HEAD^");
        let subjects = self.repo.git(&["log", "--format=%s", &range]).ok().stdout;
        if !subjects.contains("fixup!") {
            self.hooks_are_off |= self.dice.one_in(2);
            let rebase = self.git(&["rebase", "-i", "--autosquash", &base]);
            let outcome = rebase.env("GIT_SEQUENCE_EDITOR", "true").run();
            self.finish_rebase(outcome, sources);
        }
        Some(())
    }
}

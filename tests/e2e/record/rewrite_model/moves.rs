//! Renamed files, and code that goes from one file to another.

use super::oracle::{Edit, Edits};
use super::world::World;

impl World {
    /// A rename or a split of the file that holds one of these pieces.
    fn plan_move(&mut self, pieces: &[usize]) -> Option<Edit> {
        let piece = (!pieces.is_empty()).then(|| self.dice.pick(pieces))?;
        let number = self.code.invent_move(piece, &mut self.dice)?;
        self.say(format!("  {number} moves the file of {piece}"));
        Some(Edit::adding(number))
    }

    /// The commit that only moves code takes none of that code's reasons.
    fn make_move(&mut self, edit: Edit) {
        let with_reason = self.dice.one_in(3);
        self.apply(&[edit]);
        self.commit(&[], Edits::from([(edit, [].into())]), with_reason);
    }

    pub fn commit_move(&mut self) -> Option<()> {
        let edit = self.plan_move(&self.surviving(&self.oracle.history("HEAD")))?;
        self.make_move(edit);
        Some(())
    }

    pub fn rebase_over_move(&mut self) -> Option<()> {
        let own = self.oracle.ahead(self.branch, self.other);
        let edit = self.plan_move(&self.surviving(&own))?;
        self.switch();
        self.make_move(edit);
        self.switch();
        self.rebase();
        Some(())
    }

    /// Takes a piece of the last commit to another file, alone or with its file, and may edit it.
    pub fn amend_moving(&mut self) -> Option<()> {
        let head = self.latest(1)?;
        let mut edits = self.oracle.edits(&head);
        let pieces = self.surviving(&head);
        let old = (!pieces.is_empty()).then(|| self.dice.pick(&pieces))?;
        if self.dice.one_in(2) {
            let edit = self.plan_move(&[old])?;
            self.apply(&[edit]);
        } else if self.is_only_in(old, &head[0]) {
            self.say(format!("  {old} goes to another file"));
            self.code.relocate(old, &mut self.dice);
            self.apply(&[]);
        } else {
            return None;
        }
        // Wholly new text at another place would look like other work.
        if self.dice.one_in(2) {
            let (old, new) = (Edit::adding(old), Edit::adding(self.code.touch_up(old)));
            self.apply(&[old.undone(), new]);
            edits.insert(new, edits[&old].clone());
        }
        self.commit(&["--amend"], edits, false);
        Some(())
    }

    /// A version that stayed behind in the old file would be there twice after a merge.
    fn is_only_in(&self, piece: usize, commit: &String) -> bool {
        let mut others = self.oracle.history(self.branch);
        others.retain(|id| id != commit);
        others.extend(self.oracle.history(self.other));
        let edits = self.oracle.edits(&others);
        let mut families = edits.keys().map(|edit| self.code.family(edit.piece));
        families.all(|family| family != self.code.family(piece))
    }
}

//! What a forge does to a branch. Its commits are made away from any work tree.

use super::oracle::{Edit, Edits};
use super::world::World;

/// A forge keeps the author's name, and hides the address.
const MASKED_EMAIL: &str = "author@noreply.example.com";
/// A suggestion changes one line. In a smaller branch, too little would be left to know it by.
const MIN_LINES_FOR_SUGGESTION: usize = 5;

impl World {
    pub fn forge_squash(&mut self) -> Option<()> {
        let edits = self.branch_squashed()?;
        self.squash_on_forge(self.branch, &edits)
    }

    /// The branch is brought up to date by a merge before it is squashed.
    pub fn forge_update(&mut self) -> Option<()> {
        self.branch_squashed()?;
        self.merge();
        self.forge_squash();
        Some(())
    }

    /// A reviewer's suggestion is committed in the web page, and then the branch is squashed.
    /// The clone pulls that commit, only fetches it, or never hears of it.
    pub fn forge_suggestion(&mut self) -> Option<()> {
        let mut edits = self.branch_squashed()?;
        let pieces = self.surviving(&self.oracle.ahead(self.branch, self.other));
        let lines: usize = pieces.iter().map(|piece| self.code.own_lines(*piece)).sum();
        if lines < MIN_LINES_FOR_SUGGESTION {
            return None;
        }
        let old = Edit::adding(self.dice.pick(&pieces));
        let new = Edit::adding(self.code.touch_up(old.piece));
        edits.insert(new, edits[&old].clone());
        let mut present = self.code.read(&self.repo);
        old.undone().make(&mut present);
        new.make(&mut present);

        let identity = self.repo.git(&["var", "GIT_AUTHOR_IDENT"]).ok().text();
        let (name, _) = identity.split_once('<').unwrap();
        let author = format!("{name}<{MASKED_EMAIL}> {}", self.now());
        let pushed = self.oracle.tips[self.branch].clone();
        let suggestion = self.import(&pushed, &author, "Apply a suggestion", &present);
        let tracking = format!("refs/remotes/origin/{}", self.branch);
        let (is_fetched, is_pulled) =
            self.dice
                .pick(&[(false, false), (true, false), (true, true)]);
        let known = if is_fetched { &suggestion } else { &pushed };
        self.git(&["update-ref", &tracking, known]).ok();
        if is_pulled {
            self.git(&["merge", "-q", "--ff-only", &suggestion]).ok();
        }
        self.observe(&Edits::new());
        self.squash_on_forge(&suggestion, &edits);
        if self.dice.one_in(2) {
            self.git(&["update-ref", "-d", &tracking]).ok();
        }
        Some(())
    }

    /// The squash arrives as a fast-forward. A forge refuses one that conflicts.
    fn squash_on_forge(&mut self, tip: &str, edits: &Edits) -> Option<()> {
        let (topic, base) = (self.branch, self.other);
        let merged = self
            .repo
            .git(&["merge-tree", "--write-tree", base, tip])
            .run();
        let tree = (merged.code == Some(0)).then(|| merged.text())?;
        let squash = self
            .git(&["commit-tree", &tree, "-p", base, "-m", "Merge a request"])
            .env("GIT_AUTHOR_EMAIL", MASKED_EMAIL)
            .env("GIT_COMMITTER_NAME", "Test Forge")
            .ok()
            .text();
        self.switch();
        self.git(&["merge", "-q", "--ff-only", &squash]).ok();
        if self.dice.one_in(2) {
            self.git(&["branch", "-f", topic]).ok();
        }
        self.needs_recovery = true;
        self.observe(edits);
        Some(())
    }
}

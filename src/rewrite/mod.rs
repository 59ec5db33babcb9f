//! Which commits carry a change now. This returns matches, and writes nothing.
//!
//! A reason belongs to the lines that it was written for. Where git vouches for a
//! rewrite, a context follows unless its change is gone; elsewhere only content decides.

mod bag;
mod boilerplate;
mod claim;
mod print;
mod rebase;
mod recover;
mod reset;
mod run;
mod share;

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use crate::error::Result;
use crate::git::{Commit, CommitId, Repo};
use crate::links::{Link, Links};
use crate::note::{Context, Operation};
use crate::notes::Overlay;
use claim::Claim;
use print::Print;
pub use recover::Search;

/// The most lines of fingerprints to keep in memory.
const CACHED_LINES: usize = 1_000_000;

/// Contexts of one commit that belong on another.
#[derive(Debug)]
pub struct Match {
    pub source: CommitId,
    pub operation: Operation,
    /// With their files narrowed to the new commit.
    pub contexts: Vec<Context>,
    /// Whether the two commits make the very same change.
    pub is_unchanged: bool,
}

pub struct Matcher<'r> {
    repo: &'r Repo,
    pub links: Links<'r>,
    prints: RefCell<(HashMap<CommitId, Rc<Print>>, usize)>,
}

impl<'r> Matcher<'r> {
    pub fn new(repo: &'r Repo) -> Self {
        Self {
            repo,
            links: Links::load(repo),
            prints: RefCell::default(),
        }
    }

    /// What follows a rewrite that is known to have happened.
    pub fn follow(&self, notes: &Overlay<'_>, link: Link) -> Result<Match> {
        let (source, target) = (self.print(link.source)?, self.print(link.target)?);
        let is_unchanged = source.is_same_change(&target);
        let mut claims = self.claims(notes, &source, &target);
        claims.retain(|claim| link.whole || is_unchanged || self.survives(claim, &target));
        let contexts = claims.iter().map(|claim| claim.narrowed(&target)).collect();
        Ok(Match {
            source: link.source,
            operation: link.operation,
            contexts,
            is_unchanged,
        })
    }

    fn print(&self, id: CommitId) -> Result<Rc<Print>> {
        let (prints, lines) = &mut *self.prints.borrow_mut();
        if let Some(print) = prints.get(&id) {
            return Ok(Rc::clone(print));
        }
        let print = Rc::new(Print::of(self.repo, id)?);
        *lines += print.lines.len() + 10;
        if *lines > CACHED_LINES {
            (*prints, *lines) = (HashMap::new(), print.lines.len());
        }
        prints.insert(id, Rc::clone(&print));
        Ok(print)
    }

    /// The fingerprints of those that are there and are no merges, whose diffs repeat others' lines.
    fn prints(&self, ids: &[CommitId]) -> Vec<Rc<Print>> {
        let is_plain = |id: &&CommitId| {
            self.repo
                .commit(**id)
                .is_ok_and(|commit| commit.parents.len() <= 1)
        };
        ids.iter()
            .filter(is_plain)
            .filter_map(|id| self.print(*id).ok())
            .collect()
    }
}

/// One match for each source of these claims. Several sources make a squash.
fn matches(claims: &[Claim], target: &Print, operation: Operation) -> Vec<Match> {
    let groups: Vec<&[Claim]> = claims
        .chunk_by(|a, b| a.source.commit.id == b.source.commit.id)
        .collect();
    let operation = if groups.len() > 1 && operation != Operation::Recovered {
        Operation::Squash
    } else {
        operation
    };
    let to_match = |claims: &[Claim]| {
        let source = &claims.first()?.source;
        let contexts = claims.iter().map(|claim| claim.narrowed(target)).collect();
        Some(Match {
            source: source.commit.id,
            operation,
            contexts,
            is_unchanged: source.is_same_change(target),
        })
    };
    groups.into_iter().filter_map(to_match).collect()
}

/// A revert, even of a revert, inherits by content only as a copy of itself.
fn is_revert(commit: &Commit) -> bool {
    let mut lines = commit.message.lines();
    lines.any(|line| line.starts_with("This reverts commit "))
}

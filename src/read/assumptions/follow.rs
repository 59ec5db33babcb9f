//! Follows a target or a dependent through history, from one place to the next.
//!
//! Most code is still where it was recorded, which takes one look. Otherwise the commit in which
//! it left is found by bisection, and that one change shows where it went. Renames and edits that
//! add up beyond recognition are thus taken one at a time. Each step is remembered, so code that is
//! long gone is looked for once.

use serde::{Deserialize, Serialize};

use super::engine::Engine;
use super::moves::Search;
use super::presence::{Place, Sought};
use super::version::Version;
use crate::error::Result;
use crate::git::CommitId;

/// A move may be made in two commits this far apart: one that adds and one that deletes.
const MAX_COMMITS_IN_MOVE: usize = 10;

/// A commit, and the place that something has in it.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Start {
    pub commit: CommitId,
    pub place: Place,
}

pub enum Location {
    At(Place),
    /// With the place in which it was last.
    Gone(Place),
}

/// What has become of something by this commit, and so in every history that holds the commit.
#[derive(Serialize, Deserialize)]
struct Step {
    commit: CommitId,
    /// `None` when it is gone.
    place: Option<Place>,
}

impl Engine<'_> {
    pub fn follow(&self, start: &Start, sought: &Sought, to: &Version) -> Result<Location> {
        let (mut start, committed) = (start.clone(), Version::of(to.commit));
        loop {
            if self.holds(to, &start.place, sought)? {
                return Ok(Location::At(start.place));
            }
            if to.has_edits() && self.holds(&committed, &start.place, sought)? {
                let moved = self.find_moved(&Search {
                    place: &start.place,
                    sought,
                    seen: to.commit,
                    old: to.commit,
                    new: to,
                })?;
                return Ok(moved.map_or(Location::Gone(start.place), Location::At));
            }
            if start.commit == to.commit {
                return Ok(Location::Gone(start.place));
            }
            let Step { commit, place } = self.step(&start, sought, to.commit)?;
            match place {
                Some(place) => start = Start { commit, place },
                None => return Ok(Location::Gone(start.place)),
            }
        }
    }

    /// The next step on the way to a commit that lacks what is sought in its place.
    fn step(&self, start: &Start, sought: &Sought, to: CommitId) -> Result<Step> {
        let key = ("step", start, sought);
        if let Some(step) = self.memo.get::<Step>(key)
            && self.reaches(to, step.commit)?
        {
            return Ok(step);
        }
        self.memo.get_or((key, to), || {
            let path = self.repo.path_between(start.commit, to)?;
            let at = |index: usize| path.get(index).copied().unwrap_or(to);
            let left = self.first_without(&path, &start.place, sought)?;
            let (early, late) = (
                left.saturating_sub(1 + MAX_COMMITS_IN_MOVE),
                left + MAX_COMMITS_IN_MOVE,
            );
            let search = |old, new| {
                self.find_moved(&Search {
                    place: &start.place,
                    sought,
                    seen: at(left - 1),
                    old: at(old),
                    new: &Version::of(at(new)),
                })
            };
            let mut step = Step {
                commit: at(left),
                place: search(left - 1, left)?,
            };
            if step.place.is_none() {
                step.place = self.through_side_branch(at(left - 1), at(left), start, sought)?;
            }
            if step.place.is_none() {
                (step.commit, step.place) = (at(late), search(early, late)?);
            }
            if step.place.is_some() || late < path.len() {
                self.memo.put(key, &step);
            } else if early > 0 {
                // It may still turn up, so later commits look again. They can start from here.
                let (commit, place) = (at(early), Some(start.place.clone()));
                self.memo.put(key, &Step { commit, place });
            }
            Ok(step)
        })
    }

    /// The index of a commit on the path that lacks what is sought, and follows one that has it.
    /// The first commit has it, and the last does not.
    fn first_without(&self, path: &[CommitId], place: &Place, sought: &Sought) -> Result<usize> {
        let version = |index: usize| path.get(index).copied().map(Version::of);
        let mentions = |index| version(index).map_or(Ok(false), |it| self.mentions(&it, place));
        let holds = |index| version(index).map_or(Ok(false), |it| self.holds(&it, place, sought));
        let mut end = path.len().saturating_sub(1).max(1);
        // The name usually goes with its definition, and is found without parsing.
        if mentions(0)? && !mentions(end)? {
            end = bisect(end, mentions)?;
        }
        match holds(end - 1)? {
            true => Ok(end),
            false => bisect(end, holds),
        }
    }

    /// A merge shows a branch's work as one change. The branch's own commits may show more.
    fn through_side_branch(
        &self,
        seen: CommitId,
        merge: CommitId,
        start: &Start,
        sought: &Sought,
    ) -> Result<Option<Place>> {
        let parents = self.repo.commit(merge)?.parents;
        for &side in parents.iter().filter(|_| parents.len() > 1) {
            let Some(fork) = self.repo.merge_base(seen, side).filter(|it| *it != side) else {
                continue;
            };
            let fork = Start {
                commit: fork,
                place: start.place.clone(),
            };
            if self.holds(&Version::of(fork.commit), &fork.place, sought)?
                && let Location::At(place) = self.follow(&fork, sought, &Version::of(side))?
                && self.holds(&Version::of(merge), &place, sought)?
            {
                return Ok(Some(place));
            }
        }
        Ok(None)
    }
}

/// An index from 1 to `end` that fails the test and follows one that passes. The test is taken to
/// pass at 0 and to fail at `end`.
fn bisect(end: usize, test: impl Fn(usize) -> Result<bool>) -> Result<usize> {
    let (mut passing, mut failing) = (0, end);
    while failing - passing > 1 {
        let middle = passing.midpoint(failing);
        match test(middle)? {
            true => passing = middle,
            false => failing = middle,
        }
    }
    Ok(failing)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #[test]
        fn bisection_ends_where_passing_turns_to_failing(middle: Vec<bool>) {
            let passes = [&[true][..], &middle, &[false]].concat();
            let found = super::bisect(passes.len() - 1, |index| Ok(passes[index])).unwrap();
            prop_assert!(passes[found - 1] && !passes[found]);
        }
    }
}

//! The post-rewrite hook, which queues the pairs of old and new commits of an amend or a rebase.

use super::Capture;
use super::rebase::State;
use super::running_commit::RunningCommit;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::note::Operation;
use crate::store::queue::{Event, Job, Queue, Rebase, Step};
use crate::store::rewrite_log::Link;

/// A warning names at most this many bad lines.
const MAX_NAMED_LINES: usize = 3;

impl Capture<'_> {
    /// Queues a rewrite. `kind` is the hook's argument, and `input` is its stdin.
    pub fn post_rewrite(&mut self, kind: &str, input: &str) -> Result<()> {
        if kind == "amend" {
            // Post-commit has just reported any fault in the settings.
            self.warnings.clear();
        }
        let rebase = State::find(self.repo);
        // The pre-commit framework does not pass stdin on to a hook that it has displaced.
        let pairs = match (input, kind, &rebase) {
            ("", "amend", _) => self.last_amend().into_iter().collect(),
            ("", "rebase", Some(rebase)) => self.pairs(&rebase.rewritten()),
            _ => self.pairs(input),
        };
        let event = match (kind, &rebase) {
            _ if pairs.is_empty() => return Ok(()),
            ("amend", Some(rebase))
                if rebase.is_picking()
                    || rebase.stopped_at().is_some() && rebase.folding(self.repo).is_some() =>
            {
                return pairs
                    .into_iter()
                    .try_for_each(|(old, new)| self.record_fold(rebase, old, new));
            }
            ("amend", _) => Event::Amend {
                links: pairs
                    .into_iter()
                    .map(|(old, new)| Link::new(old, new, Operation::Amend))
                    .collect(),
            },
            _ => {
                let (old_tips, steps) = rebase
                    .map(|rebase| (rebase.old_tips(), rebase.steps()))
                    .unwrap_or_default();
                Event::Rebase(Rebase {
                    pairs,
                    old_tips,
                    steps,
                })
            }
        };
        Queue::new(self.repo).push(&Job::new(&self.config, event), self.env)?;
        if RunningCommit::encloses(self.repo, self.env) {
            Ok(())
        } else {
            self.run_worker()
        }
    }

    /// Returns the last move of `HEAD`, if it replaced a commit by one with the same parents.
    fn last_amend(&self) -> Option<(CommitId, CommitId)> {
        let last = self.repo.head_moves(1).pop()?;
        let (old, new) = (last.from?, last.to);
        let parents = |id| self.repo.commit(id).ok().map(|commit| commit.parents);
        (old != new && parents(old)? == parents(new)?).then_some((old, new))
    }

    /// Records an amend that the rebase made for a squash or fixup. It is queued only when the
    /// rebase ends, so it starts no worker and an abort forgets it.
    fn record_fold(&self, rebase: &State, old: CommitId, new: CommitId) -> Result<()> {
        let tree = |id: CommitId| self.repo.commit(id).map(|commit| commit.tree).ok();
        let is_empty = |id: CommitId| {
            self.repo.commit(id).is_ok_and(|commit| {
                commit.parents.first().and_then(|parent| tree(*parent)) == Some(commit.tree)
            })
        };
        // After a skipped fixup git amends too, only to tidy the message.
        let source = rebase
            .folding(self.repo)
            .filter(|source| tree(old) != tree(new) || is_empty(*source));
        rebase.record(Step::Amended { old, new, source })
    }

    fn pairs(&mut self, input: &str) -> Vec<(CommitId, CommitId)> {
        let (pairs, fault) = read_pairs(input, |id| self.repo.has_commit(id));
        self.tolerate(fault.map_or(Ok(()), Err));
        pairs
    }
}

/// Parses the hook's input. Returns the valid pairs, and one warning for all the bad lines.
pub fn read_pairs(
    input: &str,
    is_known: impl Fn(CommitId) -> bool,
) -> (Vec<(CommitId, CommitId)>, Option<Error>) {
    let (mut pairs, mut named, mut more) = (Vec::new(), Vec::new(), 0usize);
    let lines = (1usize..).zip(input.lines());
    for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        let words = line.trim_start_matches('\u{feff}').split_whitespace();
        let mut ids = words.map(CommitId::parse);
        let pair = ids.next().flatten().zip(ids.next().flatten());
        let unknown = pair.and_then(|(old, new)| [old, new].into_iter().find(|id| !is_known(*id)));
        match (pair, unknown) {
            (Some(pair), None) => pairs.push(pair),
            _ if named.len() == MAX_NAMED_LINES => more += 1,
            (_, Some(id)) => named.push(format!("line {number} names the unknown commit {id}")),
            (None, None) => named.push(format!(
                "line {number} is malformed (expected two full commit names)"
            )),
        }
    }
    let more = match more {
        0 => String::new(),
        more => format!(" and {more} more"),
    };
    let fault = (!named.is_empty()).then(|| {
        Error::new(format!("post-rewrite input: {}{more}", named.join(", ")))
            .hint("the other lines are handled")
    });
    (pairs, fault)
}

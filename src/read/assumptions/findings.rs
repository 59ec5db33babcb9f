//! The recorded assumptions that a change touches: the warning before the bug.
//!
//! A target is compared between the two ends of the change, so one that was put back is no
//! finding. For an assumption that the change itself records, the earlier end is its own commit.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::describe::Identity;
use super::engine::{BlindSpots, Engine};
use super::in_force::InForce;
use super::presence::Place;
use super::range::Range;
use super::recorded::Recorded;
use super::report::{Changes, CheckReport, CheckRequest, Dependent, Waived};
use super::sentences::acknowledged_in;
use super::state::State;
use super::verdict::{Moment, Verdict, Watched};
use super::version::Version;
use crate::error::Result;
use crate::git::CommitId;
use crate::read::view::View;
use crate::store::pending::Pending;

impl View<'_> {
    /// Finds the assumptions whose targets these changes touch. It fails where it cannot see all
    /// of them: in a shallow clone, with no base branch, or when a note is unreadable.
    pub fn check(&self, request: &CheckRequest) -> Result<CheckReport> {
        Check::new(self, request, BlindSpots::Fail)?.counted_report()
    }

    /// As [`Self::check`], but what cannot be seen is only a warning.
    pub fn check_visible(&self, request: &CheckRequest) -> Result<CheckReport> {
        Check::new(self, request, BlindSpots::Warn)?.counted_report()
    }

    /// The findings of [`Self::check_visible`]. This is quicker, since it follows the dependents
    /// of changed targets only.
    pub fn findings(&self, request: &CheckRequest) -> Result<Vec<Dependent>> {
        Ok(Check::new(self, request, BlindSpots::Warn)?
            .report()?
            .findings)
    }
}

struct Check<'r> {
    engine: Engine<'r>,
    in_force: InForce,
    range: Range,
    commits: HashSet<CommitId>,
    /// The versions that the changes end in. A finding in any of them counts.
    ends: Vec<Version>,
    /// The ids that the next commit will acknowledge.
    pending: BTreeSet<String>,
    has_uncommitted_work: bool,
}

enum Outcome {
    Finding(Dependent),
    Waived(Waived),
}

impl<'r> Check<'r> {
    fn new(view: &'r View<'r>, request: &CheckRequest, blind_spots: BlindSpots) -> Result<Self> {
        let range = Range::of(view, &request.changes, blind_spots)?;
        let engine = Engine::new(view, range.tip, blind_spots)?;
        let is_committed = matches!(request.changes, Changes::Commit(_) | Changes::Range(_));
        let mut check = Self {
            has_uncommitted_work: !is_committed && view.repo.work_tree().is_some(),
            in_force: engine.in_force()?,
            commits: HashSet::new(),
            ends: vec![Version::of(range.tip)],
            pending: BTreeSet::new(),
            engine,
            range,
        };
        if check.in_force.assumptions.is_empty() {
            return Ok(check);
        }
        check.commits = HashSet::from_iter(match check.range.base {
            Some(base) if base == check.range.tip => Vec::new(),
            Some(base) => view.repo.range(&[format!("{base}..{}", check.range.tip)])?,
            None => vec![check.range.tip],
        });
        if check.has_uncommitted_work {
            check.add_uncommitted_work(request)?;
        }
        Ok(check)
    }

    fn add_uncommitted_work(&mut self, request: &CheckRequest) -> Result<()> {
        let (repo, head) = (self.engine.repo, self.range.tip);
        let files = (request.uncommitted.clone()).map_or_else(|| repo.uncommitted_files(), Ok)?;
        let (working, staged) = (
            Version::working(head, &files),
            Version::staged(head, &files),
        );
        for (path, text) in &request.unsaved {
            let text = repo.stored_form_of_unsaved(path.as_ref(), text.clone())?;
            working.set(path, Some(self.engine.add_unsaved(path, text)?));
        }
        let differ = files.iter().any(|file| file.is_unstaged);
        self.ends = match request.changes {
            Changes::Staged => vec![staged],
            // An editor shows findings on its own text, where the index's would make no sense.
            _ if differ && request.unsaved.is_empty() => vec![working, staged],
            _ => vec![working],
        };
        // A pending context that cannot be read acknowledges nothing, which hides no finding.
        let pending = Pending::new(repo).peek().ok().flatten().unwrap_or_default();
        let in_message = acknowledged_in(request.message.as_deref().unwrap_or_default());
        let prefixes = pending.acknowledged.iter().chain(&in_message);
        self.pending = prefixes
            .filter_map(|it| self.in_force.id_with(it))
            .collect();
        Ok(())
    }

    fn counted_report(&self) -> Result<CheckReport> {
        let mut watched = BTreeSet::new();
        for assumption in &self.in_force.assumptions {
            if let (Some(_), Some(end)) = (&assumption.target, self.ends.first())
                && self.engine.dependent_code(assumption, end)?.is_some()
            {
                watched.insert(&assumption.id);
            }
        }
        let (base, tip) = (self.range.base, self.range.tip);
        Ok(CheckReport {
            ended: (self.engine.view).ended_assumptions(base, tip, self.has_uncommitted_work)?,
            watched: watched.len(),
            ..self.report()?
        })
    }

    fn report(&self) -> Result<CheckReport> {
        let (mut findings, mut waived) = (BTreeMap::new(), BTreeMap::new());
        for assumption in &self.in_force.assumptions {
            for end in &self.ends {
                match self.outcome(assumption, end)? {
                    Some(Outcome::Finding(it)) => {
                        findings.entry(Identity::of(assumption, &it)).or_insert(it);
                        break;
                    }
                    Some(Outcome::Waived(it)) => {
                        let identity = Identity::of(assumption, &it.dependent);
                        waived.entry(identity).or_insert(it);
                    }
                    None => {}
                }
            }
        }
        waived.retain(|identity, _| !findings.contains_key(identity));
        Ok(CheckReport {
            findings: findings.into_values().collect(),
            waived: waived.into_values().collect(),
            ended: Vec::new(),
            watched: 0,
            has_notes: self.engine.notes.tip().is_some(),
            base: self.range.base,
            tip: self.range.tested.unwrap_or(self.range.tip),
        })
    }

    fn outcome(&self, assumption: &Recorded, end: &Version) -> Result<Option<Outcome>> {
        let engine = &self.engine;
        let is_new = self.commits.contains(&assumption.commit);
        let base = self.range.base.filter(|_| !is_new).map(Version::of);
        if let Some(base) = &base
            && self.is_plainly_untouched(assumption, base, end)?
        {
            return Ok(None);
        }
        let Some(watched) = engine.watched(assumption)? else {
            return Ok(None);
        };
        let before = match &base {
            Some(base) => Moment {
                commit: Some(base.commit),
                state: engine.state(&watched.watch, base)?,
            },
            None => watched.first.clone(),
        };
        let after = engine.state(&watched.watch, end)?;
        if after.is_same(&before.state) {
            return Ok(None);
        }
        let verdict = self.verdict(&watched, &after, end)?;
        if verdict == Verdict::Unchanged {
            return Ok(None);
        }
        let Some(code) = engine.dependent_code(assumption, end)? else {
            return Ok(None);
        };
        let mut dependent = Dependent::new(assumption, code, &after);
        engine.describe_change(&mut dependent, &before, (end, &after))?;
        dependent.changed_by = self.changed_by(&watched, &after)?;
        let acknowledged_by = match verdict {
            Verdict::Acknowledged(commit) => Some(commit),
            _ if assumption.ids().any(|id| self.pending.contains(id)) => None,
            _ => {
                dependent.stale = true;
                return Ok(Some(Outcome::Finding(dependent)));
            }
        };
        Ok(Some(Outcome::Waived(Waived {
            dependent,
            acknowledged_by,
        })))
    }

    /// Whether the target is where it was recorded, in a file that has not changed. That is the
    /// case for most, and then the commit that recorded it need not be read.
    fn is_plainly_untouched(
        &self,
        assumption: &Recorded,
        base: &Version,
        end: &Version,
    ) -> Result<bool> {
        let Some((file, anchor)) = &assumption.target else {
            return Ok(true);
        };
        let files = &self.engine.files;
        if files.blob(base, file)? != files.blob(end, file)? {
            return Ok(false);
        }
        let snapshot = (self.engine).snapshot(base, &Place::loosely(file, anchor.as_deref()))?;
        Ok(snapshot.is_some_and(|it| it.outside_names.is_empty()))
    }

    /// A test merge may join the branch's change to a target with another one from its base.
    /// The author can only acknowledge their own.
    fn verdict(&self, watched: &Watched<'_>, after: &State, end: &Version) -> Result<Verdict> {
        let verdict = self.engine.verdict(&self.in_force, watched, after)?;
        let is_open = |_: &CommitId| verdict == Verdict::Changed && !end.has_edits();
        let Some(tested) = self.range.tested.filter(is_open) else {
            return Ok(verdict);
        };
        let own = self.engine.remembered_state(&watched.watch, tested)?;
        for commit in (self.engine).acknowledgements_of(&self.in_force, watched.assumption)? {
            if self.commits.contains(&commit)
                && own.is_same(&self.engine.remembered_state(&watched.watch, commit)?)
            {
                return Ok(Verdict::Acknowledged(commit));
            }
        }
        Ok(verdict)
    }

    /// The commit of the range since which the target has been in this state.
    fn changed_by(&self, watched: &Watched<'_>, state: &State) -> Result<Option<CommitId>> {
        let has_state = |commit: CommitId| {
            let then = || self.engine.state(&watched.watch, &Version::of(commit));
            Result::Ok(self.commits.contains(&commit) && then()?.is_same(state))
        };
        if !has_state(self.range.tip)? {
            return Ok(None);
        }
        let mut commit = self.range.tip;
        'back: while commit != watched.assumption.commit {
            for parent in self.engine.repo.commit(commit)?.parents {
                if has_state(parent)? {
                    commit = parent;
                    continue 'back;
                }
            }
            break;
        }
        let tested = self.range.tested.filter(|_| commit == self.range.tip);
        Ok(tested.or(Some(commit)))
    }
}

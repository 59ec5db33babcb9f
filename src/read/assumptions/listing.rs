//! The assumptions as they stand in one version, each with its state.

use std::collections::{BTreeMap, BTreeSet};

use super::describe::Identity;
use super::engine::{BlindSpots, Engine};
use super::in_force::InForce;
use super::recorded::{Origin, Recorded};
use super::report::{AssumptionState, Dependent, Unwatched};
use super::state::State;
use super::verdict::Verdict;
use super::version::Version;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::read::view::View;
use crate::store::index::{Index, Key};

impl View<'_> {
    /// Every assumption in force at a revision, or with none in the working tree.
    pub fn assumptions(&self, rev: Option<&str>) -> Result<Vec<AssumptionState>> {
        let tip = self.repo.resolve(rev.unwrap_or("HEAD"))?;
        let engine = Engine::new(self, tip, BlindSpots::Warn)?;
        let (in_force, now) = (engine.in_force()?, engine.current(rev.is_none())?);
        let all = Vec::from_iter(&in_force.assumptions);
        let dependents = engine.dependents(&in_force, &all, &now, |_| true)?;
        let watching: BTreeSet<String> = dependents.iter().map(|it| it.id.clone()).collect();
        let state = |dependent: Dependent| match dependent.stale {
            true => AssumptionState::Changed(dependent),
            false => AssumptionState::Unchanged(dependent),
        };
        let mut states: Vec<_> = dependents.into_iter().map(state).collect();
        let mut listed = BTreeSet::new();
        for assumption in all.into_iter().filter(|it| !watching.contains(&it.id)) {
            if let Some(unwatched) = engine.unwatched(assumption, &in_force, &now)?
                && listed.insert((&assumption.id, &assumption.sentence))
            {
                states.push(AssumptionState::WatchingNothing(unwatched));
            }
        }
        Ok(states)
    }

    /// The files in which a change after this commit can be a finding.
    pub fn watched_files(&self, commit: CommitId) -> Result<BTreeSet<String>> {
        let engine = Engine::new(self, commit, BlindSpots::Ignore)?;
        let (now, mut files) = (Version::of(commit), BTreeSet::new());
        for assumption in &engine.in_force()?.assumptions {
            if let Some(watched) = engine.watched(assumption)?
                && engine.dependent_code(assumption, &now)?.is_some()
            {
                engine.state(&watched.watch, &now)?.add_files(&mut files);
            }
        }
        Ok(files)
    }

    /// The ids of assumptions that start with `prefix`. A whole id may also be that of a note on
    /// another branch.
    pub fn assumption_ids(&self, prefix: &str) -> Result<Vec<String>> {
        let index = Index::open(self.repo, self.store(), &self.notes()?)?;
        if !index.find(Key::Assumption(prefix), 1).is_empty() {
            return Ok(vec![prefix.to_owned()]);
        }
        let Some(head) = self.repo.head()?.filter(|_| !prefix.is_empty()) else {
            return Ok(Vec::new());
        };
        let in_force = Engine::new(self, head, BlindSpots::Ignore)?.in_force()?;
        Ok(in_force.ids_with(prefix).cloned().collect())
    }

    /// The id of the one assumption whose id starts with `prefix`.
    pub fn assumption_id(&self, prefix: &str) -> Result<String> {
        let ids = self.assumption_ids(prefix)?;
        match &ids[..] {
            [id] => Ok(id.clone()),
            [] => Err(
                Error::new(format!("no recorded assumption has the id '{prefix}'"))
                    .hint("git ultragit check --all prints the ids"),
            ),
            _ => Err(Error::new(format!("several ids start with '{prefix}'"))
                .hint(format!("give one of them: {}", ids.join(", ")))),
        }
    }
}

impl Engine<'_> {
    /// Each of the assumptions once, unless its dependent is gone or its target's deletion was
    /// acknowledged.
    pub fn dependents(
        &self,
        in_force: &InForce,
        assumptions: &[&Recorded],
        now: &Version,
        is_wanted: impl Fn(&State) -> bool,
    ) -> Result<Vec<Dependent>> {
        let mut found: BTreeMap<Identity, Dependent> = BTreeMap::new();
        for assumption in assumptions {
            let Some(watched) = self.watched(assumption)? else {
                continue;
            };
            let state = self.state(&watched.watch, now)?;
            if !is_wanted(&state) {
                continue;
            }
            let is_stale = self.verdict(in_force, &watched, &state)? == Verdict::Changed;
            if state.snapshot.is_none() && !is_stale {
                continue;
            }
            let Some(code) = self.dependent_code(assumption, now)? else {
                continue;
            };
            let mut dependent = Dependent::new(assumption, code, &state);
            let identity = Identity::of(assumption, &dependent);
            if is_stale {
                let before = match self.last_acknowledgements(in_force, assumption)?.first() {
                    Some(&commit) => self.moment(&watched.watch, commit)?,
                    None => watched.first,
                };
                self.describe_change(&mut dependent, &before, (now, &state))?;
                dependent.stale = true;
                found.insert(identity, dependent);
            } else {
                found.entry(identity).or_insert(dependent);
            }
        }
        Ok(found.into_values().collect())
    }

    /// Says why an assumption that is not among the dependents watches nothing. It is `None` when
    /// the assumption is not in force, or only repeats another.
    fn unwatched(
        &self,
        assumption: &Recorded,
        in_force: &InForce,
        now: &Version,
    ) -> Result<Option<Unwatched>> {
        let Some(code) = self.dependent_code(assumption, now)? else {
            return Ok(None);
        };
        let why = match &assumption.target {
            Some((file, None)) => Some(format!("{file} no longer exists")),
            Some((file, Some(name))) => Some(format!("{name} is no longer in {file}")),
            None => self.why_unresolved(assumption, in_force)?,
        };
        Ok(why.map(|why| Unwatched {
            id: assumption.id.clone(),
            commit: assumption.commit,
            summary: assumption.summary.clone(),
            file: code.place.file,
            anchor: code.place.anchor,
            lines: code.lines,
            nature: assumption.sentence.clone(),
            author: assumption.author.clone(),
            why,
        }))
    }

    fn why_unresolved(&self, assumption: &Recorded, in_force: &InForce) -> Result<Option<String>> {
        let (commit, sentence) = (assumption.commit, &assumption.sentence);
        self.memo.get_or(("why", commit, sentence), || {
            let own_files = self.repo.changed_files(commit, usize::MAX)?.into_iter();
            let own_files = own_files.map(|file| file.path.to_string_lossy().into_owned());
            let resolution = self
                .resolver(commit)?
                .resolve(sentence, &own_files.collect())?;
            let Some(target) = resolution.targets.first() else {
                return Ok(resolution.unresolved.map(|why| why.to_string()));
            };
            // A reason stores each target once, however many of its sentences name it.
            let named = Some((target.file.clone(), target.anchor.clone()));
            let is_stored = |other: &Recorded| {
                other.commit == commit
                    && other.target == named
                    && matches!(other.origin, Origin::Reason { .. })
            };
            Ok((!in_force.assumptions.iter().any(is_stored)).then(|| {
                format!(
                    "no target was found when it was recorded; record it again to watch {target}"
                )
            }))
        })
    }
}

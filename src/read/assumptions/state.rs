//! What an assumption's target is in some version: where, with what tokens, and computed from what.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::engine::Engine;
use super::follow::{Location, Start};
use super::presence::{Place, Snapshot, Sought};
use super::recorded::Recorded;
use super::version::Version;
use crate::code::outline::is_named;
use crate::error::Result;
use crate::git::CommitId;

/// A value is followed through this many files of constants that are computed from each other.
const MAX_INPUT_DEPTH: usize = 4;
/// A target that is missing in its own commit is looked for in this many earlier versions of its file.
const MAX_EARLIER_VERSIONS: usize = 30;
const VALUE_KINDS: [&str; 5] = ["const", "variable", "macro", "field", "variant"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct State {
    /// Where it is, or was last.
    pub place: Place,
    /// Its name as the assumption has it, or its full name once that no longer fits.
    pub name: Option<String>,
    /// `None` when it has been deleted.
    pub snapshot: Option<Snapshot>,
    /// The constants in other files that its value is computed from.
    pub inputs: Vec<State>,
}

impl State {
    /// Whether the two are the same to code that relies on them. A move to another file is.
    pub fn is_same(&self, other: &Self) -> bool {
        let mut inputs = self.inputs.iter().zip(&other.inputs);
        self.digest() == other.digest()
            && (self.snapshot.is_none() || self.name == other.name)
            && inputs.all(|(own, other)| own.is_same(other))
    }

    pub fn digest(&self) -> Option<&str> {
        self.snapshot.as_ref().map(|it| it.digest.as_str())
    }

    /// The files in which a change can change this state.
    pub fn add_files(&self, files: &mut BTreeSet<String>) {
        files.insert(self.place.file.clone());
        self.inputs.iter().for_each(|input| input.add_files(files));
    }
}

/// A target, from the commit in which a sentence named it.
#[derive(Debug, Clone, Hash, Serialize, Deserialize)]
pub struct Watch {
    pub start: Start,
    /// The anchor as it was recorded, which may be short for the full name.
    name: Option<String>,
}

/// What a target means by a name that its file does not define.
#[derive(Serialize, Deserialize)]
enum Input {
    Constant(Watch),
    /// It is from a library, or is no constant.
    Unknown,
    /// The target does not use the name in this commit.
    Unused,
}

impl Engine<'_> {
    /// `None` when the assumption has no target.
    pub fn watch(&self, assumption: &Recorded) -> Result<Option<Watch>> {
        let Some((file, anchor)) = &assumption.target else {
            return Ok(None);
        };
        let (commit, anchor) = (assumption.commit, anchor.as_deref());
        let key = ("watch", commit, file, anchor, assumption.is_rewritten);
        self.memo.get_or(key, || {
            let watch = self.watch_in(commit, file, anchor)?;
            if watch.is_some() || !assumption.is_rewritten {
                return Ok(watch);
            }
            // The note was rebased onto a change that moved or deleted its target.
            for change in (self.repo).commits_in(commit, file.as_ref(), MAX_EARLIER_VERSIONS)? {
                let parent = self.repo.path_version(change, file.as_ref())?.parents.pop();
                if let Some(parent) = parent
                    && let Some(watch) = self.watch_in(parent, file, anchor)?
                {
                    return Ok(Some(watch));
                }
            }
            Ok(None)
        })
    }

    fn watch_in(
        &self,
        commit: CommitId,
        file: &str,
        anchor: Option<&str>,
    ) -> Result<Option<Watch>> {
        let (version, mut place) = (Version::of(commit), Place::loosely(file, anchor));
        if let Some(anchor) = anchor
            && let Some(outline) = self.files.outline_in(&version, file)?
        {
            // With its full name, a namesake that is added later is not taken for a part of it.
            let names = outline.named(anchor).into_iter().map(|it| it.name.as_str());
            if let [name] = Vec::from_iter(BTreeSet::from_iter(names))[..] {
                place = Place::exactly(file, Some(name));
            }
        }
        let is_there = self.holds(&version, &place, &Sought::Target)?;
        Ok(is_there.then(|| Watch {
            start: Start { commit, place },
            name: anchor.map(str::to_owned),
        }))
    }

    pub fn state(&self, watch: &Watch, version: &Version) -> Result<State> {
        self.state_to_depth(watch, version, MAX_INPUT_DEPTH)
    }

    /// The state at a commit that is asked about again and again. It then takes no tree to read.
    pub fn remembered_state(&self, watch: &Watch, commit: CommitId) -> Result<State> {
        let key = ("state", watch, commit);
        (self.memo).get_or(key, || self.state(watch, &Version::of(commit)))
    }

    fn state_to_depth(&self, watch: &Watch, version: &Version, depth: usize) -> Result<State> {
        let (place, snapshot) = match self.snapshot(version, &watch.start.place)? {
            Some(snapshot) => (watch.start.place.clone(), Some(snapshot)),
            None => match self.follow(&watch.start, &Sought::Target, version)? {
                Location::At(place) => (place.clone(), self.snapshot(version, &place)?),
                Location::Gone(place) => (place, None),
            },
        };
        let mut inputs = Vec::new();
        let names = snapshot.iter().flat_map(|it| &it.outside_names);
        for name in names.filter(|_| depth > 0) {
            let here = Start {
                commit: version.commit,
                place: place.clone(),
            };
            // A name that the target used from the first is looked up once, and then followed.
            let input = match self.input(&watch.start, name)? {
                Input::Unused => self.input(&here, name)?,
                input => input,
            };
            if let Input::Constant(input) = input {
                inputs.push(self.state_to_depth(&input, version, depth - 1)?);
            }
        }
        let still_fits = |name: &String| {
            (place.anchor.as_ref()).is_some_and(|full| full == name || is_named(full, name))
        };
        let name = (watch.name.clone().filter(still_fits)).or_else(|| place.anchor.clone());
        Ok(State {
            place,
            name,
            snapshot,
            inputs,
        })
    }

    fn input(&self, user: &Start, name: &str) -> Result<Input> {
        self.memo.get_or(("input", user, name), || {
            let snapshot = self.snapshot(&Version::of(user.commit), &user.place)?;
            if !snapshot.is_some_and(|it| it.outside_names.iter().any(|used| used == name)) {
                return Ok(Input::Unused);
            }
            let own_files = BTreeSet::from([user.place.file.clone()]);
            let resolver = self.resolver(user.commit)?;
            let targets = resolver.resolve(&format!("`{name}`"), &own_files)?.targets;
            let watch = match &targets[..] {
                [it] if it.file != user.place.file && VALUE_KINDS.contains(&it.kind) => {
                    self.watch_in(user.commit, &it.file, it.anchor.as_deref())?
                }
                _ => None,
            };
            Ok(watch.map_or(Input::Unknown, Input::Constant))
        })
    }
}

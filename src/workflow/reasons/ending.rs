//! Records the assumptions that an action ends, so that the check can tell a reviewer.

use crate::code::outline::Outline;
use crate::error::Result;
use crate::git::ObjectId;
use crate::note::{Assumption, EndedAssumption};
use crate::read::{AssumptionState, View};

pub struct Endings<'v> {
    view: &'v View<'v>,
    /// The tree where the branch left its base, and then that of `HEAD`.
    trees: Vec<ObjectId>,
    /// The assumptions in force, with where their targets are now.
    pub states: Vec<AssumptionState>,
}

impl<'v> Endings<'v> {
    pub fn new(view: &'v View<'v>) -> Result<Self> {
        let (repo, head) = (view.repo, view.repo.head()?);
        let base = view.config.base(repo).zip(head);
        let fork = base.and_then(|(base, head)| repo.merge_base(base.commit, head));
        let commits = [fork, head].into_iter().flatten();
        Ok(Self {
            view,
            trees: commits
                .map(|it| Ok(repo.commit(it)?.tree))
                .collect::<Result<_>>()?,
            // Without them a target is known by where it was recorded, which must not stop anyone
            // from erasing a secret.
            states: view.assumptions(None).unwrap_or_default(),
        })
    }

    /// Records an assumption of a note, without its sentence.
    pub fn of(&self, assumption: &Assumption) -> EndedAssumption {
        let id = assumption.id();
        let state = self.states.iter().find(|state| state.id() == id);
        let recorded = EndedAssumption {
            id,
            file: assumption.file.clone(),
            anchor: assumption.anchor.clone(),
            ..EndedAssumption::default()
        };
        let places = Vec::from_iter(state.map(place_of).into_iter().chain([recorded]));
        EndedAssumption {
            context: assumption.context.clone(),
            nature: String::new(),
            ..self.as_on_base(&places)
        }
    }

    /// Records an assumption in force, with its sentence.
    pub fn of_state(&self, state: &AssumptionState) -> EndedAssumption {
        self.as_on_base(&[place_of(state)])
    }

    /// Picks the place that the base branch has, since the branch may have renamed the target.
    fn as_on_base(&self, places: &[EndedAssumption]) -> EndedAssumption {
        let found = self.trees.iter().find_map(|tree| {
            places.iter().find_map(|place| {
                let outline = Outline::in_tree(self.view.repo, *tree, &place.file)?;
                Some(EndedAssumption {
                    tokens: Some(outline.watch(place.anchor.as_deref())?.digest),
                    ..place.clone()
                })
            })
        });
        found.or(places.first().cloned()).unwrap_or_default()
    }
}

fn place_of(state: &AssumptionState) -> EndedAssumption {
    let mut place = EndedAssumption {
        id: state.id().to_owned(),
        nature: state.said().1.to_owned(),
        ..EndedAssumption::default()
    };
    if let AssumptionState::Unchanged(it) | AssumptionState::Changed(it) = state {
        (place.file, place.anchor) = (it.on.file.clone(), it.on.anchor.clone());
    }
    place
}

//! An assumption in the one shape that the pages need, whatever its state.

use crate::git::CommitId;
use crate::read::{AssumptionState, ChangeKind, Dependent, Span};

/// What needs attention comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Changed,
    WatchingNothing,
    Unchanged,
}

/// A definition, a key or a whole file.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Code {
    pub file: String,
    pub anchor: Option<String>,
    pub lines: Option<Span>,
}

pub struct Assumption {
    pub state: State,
    pub id: String,
    pub commit: CommitId,
    pub author: String,
    pub sentence: String,
    pub dependent: Code,
    pub target: Option<Code>,
    /// How the target has changed, or why there is none.
    pub detail: Option<String>,
}

impl State {
    pub fn label(self) -> &'static str {
        match self {
            Self::Changed => "Changed",
            Self::WatchingNothing => "Watching nothing",
            Self::Unchanged => "Unchanged",
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::WatchingNothing => "unwatched",
            Self::Unchanged => "unchanged",
        }
    }
}

impl Code {
    pub fn name(&self) -> &str {
        self.anchor.as_deref().unwrap_or(&self.file)
    }
}

impl Assumption {
    pub fn of(state: AssumptionState) -> Self {
        match state {
            AssumptionState::Changed(it) => Self::watching(State::Changed, it),
            AssumptionState::Unchanged(it) => Self::watching(State::Unchanged, it),
            AssumptionState::WatchingNothing(it) => Self {
                state: State::WatchingNothing,
                id: it.id,
                commit: it.commit,
                author: it.author,
                sentence: it.nature,
                dependent: Code {
                    file: it.file,
                    anchor: it.anchor,
                    lines: it.lines,
                },
                target: None,
                detail: Some(it.why),
            },
        }
    }

    fn watching(state: State, it: Dependent) -> Self {
        let verb = it.change.map(|change| match change {
            ChangeKind::Edited => "Edited",
            ChangeKind::Renamed => "Renamed",
            ChangeKind::Deleted => "Deleted",
        });
        let detail = verb.map(|verb| match (&it.before, &it.after) {
            (Some(before), Some(after)) => format!("{verb}: {before} → {after}"),
            _ => verb.to_owned(),
        });
        let unreadable = it.unreadable.map(|cause| format!("Unreadable: {cause}"));
        let detail = unreadable.or(detail);
        Self {
            state,
            id: it.id,
            commit: it.commit,
            author: it.author,
            sentence: it.nature,
            dependent: Code {
                file: it.file,
                anchor: it.anchor,
                lines: it.lines,
            },
            target: Some(Code {
                file: it.on.file,
                anchor: it.on.anchor,
                lines: it.on.lines,
            }),
            detail: detail.filter(|_| state == State::Changed),
        }
    }
}

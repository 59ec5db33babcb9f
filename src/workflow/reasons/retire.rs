//! Says that a reason, an assumption or a commit's message no longer holds. Its words stay.

use super::ending::Endings;
use super::storing::{self, Recorded};
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::note::message::Message;
use crate::note::{EndedAssumption, Note, Reason, ReasonInput, Retirement, part_hash, stamp};
use crate::read::{IdKind, Named, View};

/// Retires what `id` names, in every history that has `HEAD`.
pub fn retire(view: &View<'_>, id: &str, because: &str) -> Result<Recorded> {
    let input = ReasonInput {
        reasoning: Some(because.to_owned()),
        ..ReasonInput::default()
    };
    let because = input
        .checked()?
        .reasoning
        .ok_or_else(|| Error::usage("say why it no longer holds").hint("give --because TEXT"))?;
    let kinds = [IdKind::Context, IdKind::Assumption, IdKind::Commit];
    let (named, endings) = (view.find_id(id, &kinds)?, Endings::new(view)?);
    let (holder, retirement) = match named {
        Named::Context(reason, holders) => of_reason(view, &endings, &reason, &holders)?,
        Named::Assumption(id) => of_assumption(view, &endings, &id)?,
        Named::Commit(commit) => (commit, of_message(view, &endings, commit)?),
        Named::Retracted(id) => {
            return Err(Error::new(format!(
                "context {id} was retracted, so nothing is left to retire"
            )));
        }
    };
    let head = view.repo.resolve("HEAD")?;
    let context = Reason {
        origin: head.to_string(),
        timestamp: stamp(view.env.now),
        author: view.repo.user_name(&view.env),
        retires: Some(Box::new(Retirement {
            because,
            commit: holder.to_string(),
            written: view.repo.commit(holder)?.author_time,
            ..retirement
        })),
        ..Reason::default()
    };
    let retracted = note_of(view, head)?.retracted;
    let context = context.identified(|id| retracted.contains(id));
    storing::write(view, |batch| batch.append(head, Some(context.clone()), &[]))?;
    Ok(Recorded {
        id: context.id.clone(),
        commit: head,
        context,
    })
}

fn of_reason(
    view: &View<'_>,
    endings: &Endings<'_>,
    reason: &Reason,
    holders: &[CommitId],
) -> Result<(CommitId, Retirement)> {
    let id = &reason.id;
    if reason.retires.is_some() {
        return Err(
            Error::new(format!("{id} is a retirement, not a reason")).hint(format!(
                "undo it with: git ultragit annotate --retract {id}"
            )),
        );
    }
    let commit = storing::in_history(view, holders).ok_or_else(|| elsewhere(id))?;
    let note = note_of(view, commit)?;
    let is_ending = |it: &&Reason| it.versions().any(|version| version == id);
    let (ending, staying): (Vec<_>, Vec<_>) = note.reasons().partition(is_ending);
    let mut assumptions: Vec<EndedAssumption> = Vec::new();
    for assumption in note.assumptions() {
        let is_made_by = |reasons: &[&Reason]| reasons.iter().any(|it| it.makes(assumption));
        let is_listed = assumptions.iter().any(|it| it.id == assumption.id());
        if is_made_by(&ending) && !is_made_by(&staying) && !is_listed {
            assumptions.push(EndedAssumption {
                nature: assumption.nature.clone(),
                ..endings.of(assumption)
            });
        }
    }
    let retirement = Retirement {
        reason: Some(id.clone()),
        assumptions,
        ..Retirement::default()
    };
    Ok((commit, retirement))
}

/// A sentence that has several targets ends for all of them.
fn of_assumption(
    view: &View<'_>,
    endings: &Endings<'_>,
    id: &str,
) -> Result<(CommitId, Retirement)> {
    let state = endings.states.iter().find(|state| state.id() == id);
    let (commit, sentence) = state.map(|state| state.said()).ok_or_else(|| {
        Error::new(format!("assumption {id} is not in force here"))
            .hint("git ultragit check --all lists those that are")
    })?;
    let note = note_of(view, commit)?;
    let says_it = |it: &&Reason| it.dependencies.iter().any(|text| text.contains(sentence));
    let states = endings
        .states
        .iter()
        .filter(|it| it.said() == (commit, sentence));
    let ended = states.map(
        |state| match note.assumptions().find(|it| it.id() == state.id()) {
            Some(assumption) => EndedAssumption {
                nature: sentence.to_owned(),
                ..endings.of(assumption)
            },
            None => EndedAssumption {
                context: note.reasons().find(says_it).map(|it| it.id.clone()),
                ..endings.of_state(state)
            },
        },
    );
    let retirement = Retirement {
        assumptions: ended.collect(),
        ..Retirement::default()
    };
    Ok((commit, retirement))
}

fn of_message(view: &View<'_>, endings: &Endings<'_>, commit: CommitId) -> Result<Retirement> {
    let short = commit.short();
    storing::in_history(view, &[commit]).ok_or_else(|| elsewhere(&short))?;
    let note = note_of(view, commit)?;
    let mut message = Message::parse(&view.repo.commit(commit)?.message);
    message.drop_repeats(&note.contexts);
    if !message.is_reason() {
        let error = Error::new(format!("the message of {short} gives no reason"));
        return Err(error.hint(format!(
            "for a reason in its note, give the id that this prints: git ultragit show {short}"
        )));
    }
    let states = endings.states.iter().filter(|state| {
        let (said_in, sentence) = state.said();
        let mut in_note = note.contexts.iter().flat_map(|it| &it.dependencies);
        said_in == commit
            && !note.assumptions().any(|it| it.id() == state.id())
            && !in_note.any(|text| text.contains(sentence))
    });
    Ok(Retirement {
        parts: message.parts.iter().map(part_hash).collect(),
        assumptions: states.map(|state| endings.of_state(state)).collect(),
        ..Retirement::default()
    })
}

fn note_of(view: &View<'_>, commit: CommitId) -> Result<Note> {
    Ok(view
        .notes()?
        .get(commit)?
        .unwrap_or_else(|| Note::empty(commit)))
}

fn elsewhere(id: &str) -> Error {
    Error::new(format!("{id} is not in the history of HEAD")).hint("switch to a branch that has it")
}

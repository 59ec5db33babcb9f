//! Puts an assumption into the words of a report: where its dependent is, and how its target changed.

use super::engine::Engine;
use super::follow::{Location, Start};
use super::presence::{Place, Sought};
use super::recorded::{Origin, Recorded};
use super::report::{ChangeKind, Dependent, Target};
use super::state::State;
use super::verdict::Moment;
use super::version::Version;
use crate::code::syntax::{Format, short_name};
use crate::error::Result;
use crate::read::span::Span;

/// Where the code that relies on an assumption is now.
pub struct Code {
    pub place: Place,
    pub lines: Option<Span>,
}

impl Engine<'_> {
    /// `None` when that code is gone, and the assumption with it.
    pub fn dependent_code(&self, assumption: &Recorded, now: &Version) -> Result<Option<Code>> {
        let (commit, mut missing) = (assumption.commit, Vec::new());
        let found = |place: Place, brought: &[String]| {
            let lines = self.dependent_lines(now, &place, brought)?;
            Result::Ok(lines.is_some().then_some(Code { place, lines }))
        };
        for region in &assumption.regions {
            let place = Place::exactly(&region.file, region.name.as_deref());
            let brought = self.words_brought(commit, region)?;
            match found(place.clone(), &brought)? {
                Some(code) => return Ok(Some(code)),
                None => missing.push((place, brought)),
            }
        }
        for (mut place, brought) in missing {
            let sought = Sought::Dependent(brought.clone());
            let was_there = self
                .memo
                .get_or(("was there", commit, &place, &sought), || {
                    self.holds(&Version::of(commit), &place, &sought)
                })?;
            if !was_there {
                // The program that wrote the note gave the definition another name than we do.
                place = Place::exactly(&place.file, None);
            }
            if let Location::At(place) = self.follow(&Start { commit, place }, &sought, now)? {
                return found(place, &brought);
            }
        }
        // Nothing can end the assumption of a commit that wrote no code. Its target's file stands in.
        let file = assumption.target.as_ref().map_or("", |(file, _)| file);
        Ok(assumption.regions.is_empty().then(|| Code {
            place: Place::exactly(file, None),
            lines: None,
        }))
    }

    /// Says in the dependent how its target has changed.
    pub fn describe_change(
        &self,
        dependent: &mut Dependent,
        before: &Moment,
        (version, after): (&Version, &State),
    ) -> Result<()> {
        let value = |state: &State| state.snapshot.as_ref().map(|it| it.value.clone());
        let old = &before.state;
        (dependent.before, dependent.after) = (value(old), value(after));
        dependent.change = Some(ChangeKind::Edited);
        if after.snapshot.is_none() {
            dependent.unreadable = self.why_unreadable(version, &after.place.file)?;
            if dependent.unreadable.is_none() {
                dependent.change = Some(ChangeKind::Deleted);
            }
            dependent.on.lines = old.snapshot.as_ref().map(|it| it.lines);
        } else if old.name != after.name {
            dependent.change = Some(ChangeKind::Renamed);
            (dependent.before, dependent.after) = (old.name.clone(), after.name.clone());
        } else if let Some((old, new)) = changed_input(old, after) {
            let named =
                |state: &State| Some(format!("{} = {}", state.name.as_ref()?, value(state)?));
            (dependent.before, dependent.after) = (named(old), named(new));
        } else if let Some((was, is, line)) = self.difference(before, version, after)? {
            let name = short_name(after.name.as_deref().unwrap_or_default());
            let values = value_given(&was, name).zip(value_given(&is, name));
            let (was, is) = values.unwrap_or((&was, &is));
            (dependent.before, dependent.after) = (Some(was.to_owned()), Some(is.to_owned()));
            let is_inside = |lines: &Span| after.name.is_some() && lines.contains(line);
            let (start, end) = (line, line);
            dependent.on.lines =
                (dependent.on.lines.filter(is_inside)).or(Some(Span { start, end }));
        }
        dependent
            .before
            .take_if(|it| before.commit.is_none() && it.is_empty());
        Ok(())
    }

    /// A configuration file that does not parse has no keys, though none may have been deleted.
    fn why_unreadable(&self, version: &Version, file: &str) -> Result<Option<String>> {
        let Some(format) = Format::of(file) else {
            return Ok(None);
        };
        let outline = self.files.outline_in(version, file)?;
        let is_broken = outline.is_some_and(|it| it.has_syntax_error());
        Ok(is_broken.then(|| format!("its file does not parse as {}", format.name())))
    }

    /// The smallest stretch that differs, before and after, and its line.
    fn difference(
        &self,
        before: &Moment,
        version: &Version,
        after: &State,
    ) -> Result<Option<(String, String, u32)>> {
        let (old, new) = (&before.state.place, &after.place);
        let (Some(commit), Some(blob)) = (before.commit, self.files.blob(version, &new.file)?)
        else {
            return Ok(None);
        };
        self.memo
            .get_or(("difference", commit, old, blob, new), || {
                let earlier = self.files.outline_in(&Version::of(commit), &old.file)?;
                let later = self.files.outline(&new.file, blob)?;
                let difference = earlier.and_then(|it| {
                    it.difference(old.anchor.as_deref(), &later, new.anchor.as_deref())
                });
                Ok(difference.map(|it| (it.before, it.after, it.line)))
            })
    }
}

/// The `4` of `max_sessions: 4`, as a constructor sets a field. The finding names the field already.
fn value_given<'a>(code: &'a str, name: &str) -> Option<&'a str> {
    let rest = code
        .strip_prefix("self.")
        .unwrap_or(code)
        .strip_prefix(name)?;
    let value = rest.strip_prefix(": ").or(rest.strip_prefix(" = "))?;
    (!value.contains('\n')).then_some(value)
}

/// The constant in another file through which a target has changed, if its own tokens have not.
fn changed_input<'a>(old: &'a State, new: &'a State) -> Option<(&'a State, &'a State)> {
    if old.digest() != new.digest() {
        return None;
    }
    let mut inputs = old.inputs.iter().zip(&new.inputs);
    let (old, new) = inputs.find(|(old, new)| !old.is_same(new))?;
    changed_input(old, new).or(Some((old, new)))
}

impl Dependent {
    /// The assumption with nothing said of a change.
    pub(super) fn new(assumption: &Recorded, code: Code, target: &State) -> Self {
        Self {
            id: assumption.id.clone(),
            commit: assumption.commit,
            summary: assumption.summary.clone(),
            file: code.place.file,
            anchor: code.place.anchor,
            lines: code.lines,
            on: Target {
                file: target.place.file.clone(),
                anchor: target.name.clone(),
                lines: target.snapshot.as_ref().map(|it| it.lines),
            },
            nature: assumption.sentence.clone(),
            source: assumption.source,
            author: assumption.author.clone(),
            reason: assumption.reason.clone(),
            stale: false,
            change: None,
            before: None,
            after: None,
            unreadable: None,
            changed_by: None,
        }
    }
}

/// What the copies of one assumption have in common, as in the two halves of a split commit.
/// Messages that hold the same sentence share an id, but each speaks for its own code.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    target: (String, Option<String>),
    id: String,
    code: Option<(String, Option<String>)>,
}

impl Identity {
    pub fn of(assumption: &Recorded, dependent: &Dependent) -> Self {
        let is_in_message = matches!(assumption.origin, Origin::Message { .. });
        Self {
            target: (dependent.on.file.clone(), dependent.on.anchor.clone()),
            id: dependent.id.clone(),
            code: is_in_message.then(|| (dependent.file.clone(), dependent.anchor.clone())),
        }
    }
}

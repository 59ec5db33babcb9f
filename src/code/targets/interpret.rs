//! From the meanings of a sentence's words to its targets.
//!
//! Not everything that a sentence names is relied on. This drops the values, the places and the
//! dependent itself, and narrows a table or a file of settings to the keys that are named.

use super::candidate::Candidate;
use super::lookup::Lookup;
use super::meaning::{Meaning, Reader};
use super::resolution::{Resolution, Unresolved};
use super::sentence::Sentence;
use super::words::{Form, Word};
use crate::code::outline::segments;
use crate::error::Result;

/// How many of an ambiguous name's meanings are listed.
const MAX_LISTED: usize = 5;
/// A key that stands in its file more often than this is ambiguous.
const MAX_REPEATED_KEYS: usize = 4;

/// The one thing that the word at this position means.
struct Named {
    at: usize,
    thing: Candidate,
}

pub fn interpret(lookup: &Lookup<'_>, sentence: &Sentence) -> Result<Resolution> {
    let reader = Reader { lookup, sentence };
    let (mut meanings, mut places) = (Vec::new(), Vec::new());
    for (at, word) in sentence.names() {
        if !places.contains(&at) {
            let (meaning, place) = reader.name(at, word)?;
            meanings.push((at, word, meaning));
            places.extend(place);
        }
    }
    for (at, word) in sentence.words.iter().enumerate() {
        if word.form == Form::Path && (word.member.is_some() || !places.contains(&at)) {
            meanings.push((at, word, reader.path(at, word)?));
        }
    }
    meanings.retain(|(at, word, _)| word.member.is_some() || !places.contains(at));
    meanings.sort_by_key(|(at, ..)| *at);

    let mut named: Vec<Named> = Vec::new();
    let mut failures = Vec::new();
    for (at, word, meaning) in meanings {
        let is_value = |thing| is_value(sentence, at, word, thing, &named);
        match meaning {
            Meaning::Prose => {}
            Meaning::One(thing) if is_value(Some(&thing)) => {}
            Meaning::One(thing) => named.push(Named { at, thing }),
            _ if is_value(None) => {}
            Meaning::Several(keys) if is_repeated_key(sentence, &keys) => {
                named.extend(keys.into_iter().map(|thing| Named { at, thing }));
            }
            failure => failures.push((at, word, failure)),
        }
    }

    // A sentence whose claim names nothing that exists must not watch its own dependent instead.
    let is_claimed = |at: usize| !sentence.may_be_dependent(at);
    let has_claim =
        named.iter().any(|it| is_claimed(it.at)) || failures.iter().any(|(at, ..)| is_claimed(*at));
    let (dependents, named): (Vec<Named>, Vec<Named>) = named.into_iter().partition(|it| {
        has_claim && !is_claimed(it.at) && lookup.own.paths.contains(it.thing.path())
    });
    let things = smallest(sentence, &named);

    // Beside a target, a missing name is mostly a library's. It is reported where it was the point.
    let is_reported = |(at, word, failure): &&(usize, &Word, Meaning)| {
        let has_only_files = things.iter().all(|it| it.name().is_empty());
        things.is_empty()
            || is_claimed(*at)
                && (matches!(failure, Meaning::Several(_))
                    || word.form == Form::Path
                    || has_only_files && sentence.place_of(*at).is_some())
    };
    let failure = failures
        .iter()
        .filter(is_reported)
        .min_by_key(|(at, word, _)| (!is_claimed(*at), word.form == Form::Doubtful));
    let unresolved = match failure {
        Some((_, word, failure)) => Some(explain(word, failure)),
        None => things.is_empty().then_some(Unresolved::NothingNamed),
    };
    Ok(Resolution {
        targets: things.iter().map(Candidate::to_target).collect(),
        dependents: dependents.iter().map(|it| it.thing.to_target()).collect(),
        unresolved,
    })
}

/// Whether these are a few keys of one name in a file that the sentence names, as a variable that
/// several jobs set. Watching them all is closer to the sentence than watching the file.
fn is_repeated_key(sentence: &Sentence, keys: &[Candidate]) -> bool {
    let is_named = |key: &Candidate| {
        let mut paths = sentence.words.iter().filter(|word| word.form == Form::Path);
        paths.any(|word| key.path().ends_with(&word.text))
    };
    keys.len() <= MAX_REPEATED_KEYS
        && keys.iter().all(|key| {
            key.is_kind(&["key"])
                && is_named(key)
                && keys.iter().all(|other| other.path() == key.path())
        })
}

/// Whether the word only says what an earlier target is, as `Fast` does in "MODE is Fast". A change
/// that makes this untrue is a change to that target.
fn is_value(
    sentence: &Sentence,
    at: usize,
    word: &Word,
    thing: Option<&Candidate>,
    earlier: &[Named],
) -> bool {
    let earlier = earlier.iter().filter(|it| it.at >= sentence.claim_start);
    let mut earlier = earlier.map(|it| &it.thing).peekable();
    if earlier.peek().is_none() || word.member.is_some() || !sentence.is_value(at) {
        return false;
    }
    let last_segment = segments(&word.text).next_back().unwrap_or_default();
    match thing {
        Some(thing) if thing.is_kind(&["variant"]) => true,
        Some(thing) if earlier.clone().any(|it| it.contains(thing)) => sentence.is_exhaustive(),
        Some(thing) if thing.name().is_empty() => earlier.any(|it| it.holds(&word.text)),
        _ => earlier.any(|it| !it.name().is_empty() && it.holds(last_segment)),
    }
}

/// The named things, each narrowed to its named keys, without those that only hold another.
fn smallest(sentence: &Sentence, named: &[Named]) -> Vec<Candidate> {
    let mut things: Vec<Candidate> = Vec::new();
    for it in named {
        for thing in std::iter::once(it.thing.clone()).chain(named_keys(sentence, it)) {
            if !things.iter().any(|known| known.is_same(&thing)) {
                things.push(thing);
            }
        }
    }
    let is_smallest = |thing: &&Candidate| !things.iter().any(|other| thing.contains(other));
    things.iter().filter(is_smallest).cloned().collect()
}

/// The keys of a table or file that the sentence names in prose: `rust` in "TYPES maps rust to *.rs".
fn named_keys(sentence: &Sentence, table: &Named) -> Vec<Candidate> {
    let is_exact = sentence
        .words
        .get(table.at)
        .is_some_and(|word| word.member.is_some());
    if sentence.is_exhaustive() || is_exact && table.thing.is_kind(&["key", "entry"]) {
        return Vec::new();
    }
    let is_key = |(at, _): &(usize, &Word)| {
        *at >= sentence.claim_start
            && *at != table.at
            && !sentence.is_kind_noun(*at)
            && !(*at > 0 && sentence.is(at - 1, "to is are as"))
    };
    let file = &table.thing.file;
    let mut keys = Vec::new();
    for (_, word) in sentence.names().filter(is_key) {
        let same_name = file
            .ending_with(&word.text)
            .map(|definition| Candidate::new(file, definition));
        let mut inside: Vec<Candidate> = same_name
            .filter(|it| table.thing.contains(it))
            .filter(|it| {
                it.is_kind(&["key"]) || it.is_kind(&["entry"]) && !table.thing.name().is_empty()
            })
            .collect();
        if inside.len() > 1 {
            inside.retain(|it| {
                it.containers().any(|name| {
                    keys.iter()
                        .any(|key: &Candidate| key.contains(it) && key.name().ends_with(name))
                })
            });
        }
        if inside.len() == 1 {
            keys.append(&mut inside);
        }
    }
    keys
}

fn explain(word: &Word, failure: &Meaning) -> Unresolved {
    let name = match &word.member {
        Some(member) => format!("{}:{member}", word.text),
        None => word.text.clone(),
    };
    match failure {
        Meaning::Several(all) => Unresolved::Ambiguous {
            name,
            candidates: all
                .iter()
                .take(MAX_LISTED)
                .map(Candidate::to_target)
                .collect(),
        },
        _ => Unresolved::NotFound {
            name,
            nearest: Vec::new(),
        },
    }
}

//! Asks the index for the best commits, and reads what there is to show of each.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;

use jiff::Timestamp;
use serde::Serialize;

use super::cache::Cache;
use super::database::{Matcher, Matches};
use super::document::{Passage, on_one_line, parse_message};
use super::question::Question;
use super::snippet;
use super::update::Corpus;
use super::words::words;
use crate::error::Result;
use crate::git::{Commit, CommitId};
use crate::note::message::Message;
use crate::note::{Reason, Retired, Retirements, Speaker};
use crate::read::reader::Reader;
use crate::read::records::Records;
use crate::read::view::View;

/// How many of the best commits are first tried against the paths. Each later batch is larger.
const FIRST_BATCH: usize = 200;

pub struct SearchQuery {
    /// Any text. None of it is syntax.
    pub words: String,
    /// The most hits to return.
    pub limit: usize,
    /// If any are given, a commit must have changed one of these files or folders.
    pub paths: Vec<PathBuf>,
}

/// A commit that was found.
#[derive(Serialize)]
pub struct Hit {
    pub commit: CommitId,
    /// The commit's subject.
    pub summary: String,
    /// The words that match best, on one line; empty for a commit with only a subject.
    pub snippet: String,
    /// What the commit changed against its first parent.
    pub files: Vec<String>,
    /// Whether what the snippet says no longer holds.
    #[serde(rename = "retired", skip_serializing_if = "std::ops::Not::not")]
    pub is_retired: bool,
    /// Who retired it and why, where `reason retire` did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retirement: Option<Retired>,
    /// Who said what the snippet says, if not the commit's author.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub said_by: Option<String>,
    #[serde(skip)]
    pub author: String,
    /// The day on which it was written.
    #[serde(skip)]
    pub date: String,
    #[serde(skip)]
    matches: Matches,
}

impl Hit {
    /// Where the matching words are in the summary or the snippet, or in a line of either.
    pub fn marks(&self, text: &str) -> Vec<Range<usize>> {
        let is_match = |word: &str| self.matches.contains_key(word);
        let marked = words(text).filter(|word| text.get(word.clone()).is_some_and(is_match));
        marked.collect()
    }
}

impl View<'_> {
    /// The commits in the history of `HEAD` whose message or reasons match, best first.
    pub fn search(&self, query: &SearchQuery) -> Result<Vec<Hit>> {
        let paths = query.paths.iter().map(|path| self.repository_path(path));
        let paths = paths.collect::<Result<Vec<_>>>()?;
        let (Some(question), Some(tip)) = (Question::parse(&query.words), self.repo.head()?) else {
            return Ok(Vec::new());
        };
        // The notes are read after the wait for the cache, during which one may be retracted.
        let cache = Cache::open(self.repo);
        let corpus = Corpus::new(self, tip)?;
        let best = if paths.is_empty() {
            cache.ask(&corpus, |index| index.ranked(&question, query.limit))?
        } else {
            let all = cache.ask(&corpus, |index| index.ranked(&question, usize::MAX))?;
            self.first_that_change(&all, &paths, query.limit)?
        };

        let (records, matcher) = (Records::new(self.repo, tip, self.env.now), Matcher::new()?);
        let retirements = Reader::new(self, tip)?.retirements()?;
        let hit = |id| {
            let commit = self.repo.commit(id)?;
            let mut message = parse_message(&commit.message);
            let note = corpus.notes.get(id).ok().flatten();
            message.drop_repeats(&note.map(|it| it.contexts).unwrap_or_default());
            let passages = passages(
                &commit,
                &message,
                &corpus.reasons(id),
                (&records, &retirements),
            )?;
            let summary = on_one_line(&message.subject);
            let texts = passages.iter().map(|it| &it.text).chain([&summary]);
            let words = texts.flat_map(|text| words(text).filter_map(|word| text.get(word)));
            let matches = matcher.matches(&question, &words.collect::<HashSet<_>>())?;
            Ok(self.hit(&commit, summary, &passages, matches))
        };
        best.into_iter().map(hit).collect()
    }

    /// Comparing trees costs far more than ranking, so it stops once enough commits are found.
    fn first_that_change(
        &self,
        mut ranked: &[CommitId],
        paths: &[PathBuf],
        limit: usize,
    ) -> Result<Vec<CommitId>> {
        let (mut found, mut size) = (Vec::new(), FIRST_BATCH);
        while found.len() < limit && !ranked.is_empty() {
            let (batch, rest) = ranked.split_at(size.min(ranked.len()));
            let changing = self.repo.those_that_change(batch, paths)?;
            found.extend(batch.iter().filter(|commit| changing.contains(commit)));
            (ranked, size) = (rest, size.saturating_mul(4));
        }
        found.truncate(limit);
        Ok(found)
    }

    fn hit(&self, commit: &Commit, summary: String, passages: &[Passage], matches: Matches) -> Hit {
        let (passage, snippet) = snippet::choose(passages, &matches).unzip();
        let time = Timestamp::from_second(commit.author_time).unwrap_or_default();
        Hit {
            commit: commit.id,
            summary,
            snippet: snippet.unwrap_or_default(),
            files: self.repo.changed_paths(commit),
            is_retired: passage.is_some_and(|passage| passage.is_retired),
            retirement: passage.and_then(|passage| passage.retirement.clone()),
            said_by: (passage.and_then(|it| it.author.clone()))
                .filter(|it| *it != commit.author_name),
            author: commit.author_name.clone(),
            date: time.strftime("%F").to_string(),
            matches,
        }
    }
}

/// A commit's passages, those of its note first.
///
/// This is the one place that decides what is retired. The index knows nothing of it, because a
/// later commit or the date can retire what an earlier commit says.
fn passages(
    commit: &Commit,
    message: &Message,
    reasons: &[Reason],
    (records, retirements): (&Records<'_>, &Retirements),
) -> Result<Vec<Passage>> {
    let speaker = Speaker {
        commit: &commit.id.to_string(),
        author_time: commit.author_time,
    };
    let mut holding = message.clone();
    records.drop_retired(commit.id, &mut holding)?;
    let of_message = message.parts.iter().map(|part| Passage {
        is_retired: !holding.parts.contains(part),
        ..Passage::of_part(part)
    });
    let of_note = reasons.iter().flat_map(Passage::of_reason);
    let mut all = Vec::from_iter(of_note.chain(of_message));
    // A passage is retired if a retirement takes it away, or takes a sentence out of it.
    for retired in retirements.of(speaker, (reasons, &[]), message) {
        let one = Retirements(vec![retired]);
        let (mut message, mut reasons) = (message.clone(), reasons.to_vec());
        one.cut_message(speaker, &mut message);
        one.cut_note(&mut reasons, &mut []);
        let left = reasons.iter().flat_map(Passage::of_reason);
        let left = Vec::from_iter(left.chain(message.parts.iter().map(Passage::of_part)));
        for passage in &mut all {
            if !left.iter().any(|it| it.text == passage.text) {
                (passage.is_retired, passage.retirement) = (true, one.0.first().cloned());
            }
        }
    }
    Ok(all)
}

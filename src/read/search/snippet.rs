//! Picks the few lines of a commit that best show why it was found.
//!
//! Every stretch of a passage that starts at a sentence, or shortly before a match, is a
//! candidate. The one with the most different terms of the question wins.

use std::cmp::Reverse;
use std::ops::Range;

use super::database::Matches;
use super::document::Passage;
use super::words::words;

/// About three lines of a terminal.
const MAX_BYTES: usize = 260;
/// How many words lead up to a match in the middle of a long sentence.
const LEADING_WORDS: usize = 5;

/// The best passage, and the part of it to show. Without any match, that is the first reason.
pub fn choose<'p>(passages: &'p [Passage], matches: &Matches) -> Option<(&'p Passage, String)> {
    let candidates = passages.iter().filter_map(|passage| {
        let (terms, stretch) = best_stretch(&passage.text, matches)?;
        (terms > 0 || passage.explains).then_some((passage, terms, stretch))
    });
    // Prose that matches at all says more than a log that matches better.
    let (passage, _, stretch) = candidates.min_by_key(|(passage, terms, _)| {
        Reverse((*terms > 0, passage.explains, *terms, !passage.is_retired))
    })?;
    Some((passage, excerpt(passage, stretch)))
}

/// The first of the stretches with the most terms, and how many those are.
fn best_stretch(text: &str, matches: &Matches) -> Option<(u32, Range<usize>)> {
    let terms_of = |word: &Range<usize>| text.get(word.clone()).and_then(|it| matches.get(it));
    let words: Vec<(Range<usize>, u64)> = words(text)
        .map(|word| (word.clone(), terms_of(&word).copied().unwrap_or(0)))
        .collect();
    let stretches = words.iter().enumerate().filter_map(|(index, (word, _))| {
        let before = text.get(..word.start)?.trim_end_matches(['`', '"', '(']);
        let starts_sentence =
            index == 0 || [". ", "? ", "! "].iter().any(|it| before.ends_with(it));
        let leads_to_match = words.get(index + LEADING_WORDS).is_some_and(|it| it.1 != 0);
        if !starts_sentence && !leads_to_match {
            return None;
        }
        let start = if index == 0 { 0 } else { before.len() };
        let inside = words.get(index..)?.iter();
        let inside = inside.take_while(|(word, _)| word.end <= start + MAX_BYTES);
        let terms = inside.fold(0, |all, (_, terms)| all | terms).count_ones();
        Some((terms, starts_sentence, start))
    });
    let (terms, _, start) = stretches.min_by_key(|&(terms, whole, _)| Reverse((terms, whole)))?;
    let limit = start + MAX_BYTES;
    if text.len() <= limit {
        return Some((terms, start..text.len()));
    }
    let mut ends = words.iter().map(|(word, _)| word.end);
    let end = ends.rfind(|end| (start + 1..=limit).contains(end));
    Some((terms, start..end.unwrap_or(text.floor_char_boundary(limit))))
}

fn excerpt(passage: &Passage, stretch: Range<usize>) -> String {
    let mut excerpt = String::new();
    if !passage.label.is_empty() {
        excerpt.extend([&passage.label, ": "]);
    }
    if stretch.start > 0 {
        excerpt += "… ";
    }
    excerpt += passage.text.get(stretch.clone()).unwrap_or_default();
    if stretch.end < passage.text.len() {
        excerpt += " …";
    }
    excerpt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(texts: &[&str]) -> String {
        let passage = |text: &&str| Passage {
            label: String::new(),
            text: (*text).to_owned(),
            explains: true,
            is_retired: false,
            retirement: None,
            author: None,
        };
        let passages: Vec<Passage> = texts.iter().map(passage).collect();
        let matches = Matches::from([("pool".to_owned(), 1), ("leak".to_owned(), 2)]);
        choose(&passages, &matches).unwrap().1
    }

    #[test]
    fn different_terms_count_for_more_than_repeats() {
        assert_eq!(shown(&["pool pool pool", "A pool leak."]), "A pool leak.");
        assert_eq!(shown(&["No match.", "Nor here."]), "No match.");
    }

    #[test]
    fn a_long_passage_is_cut_at_a_sentence_or_else_near_the_match() {
        let filler = "word ".repeat(100);
        let text = format!("{filler}end. The pool is small.");
        assert_eq!(shown(&[&text]), "… The pool is small.");
        let middle = shown(&[&format!("{filler}pool {filler}")]);
        assert!(middle.starts_with("… word word word word word pool word"));
        assert!(middle.ends_with("word …") && middle.len() < MAX_BYTES + 10);
        assert!(shown(&[&"é".repeat(1000)]).len() < MAX_BYTES + 10);
    }
}

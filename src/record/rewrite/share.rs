//! Which of a commit's lines each of its contexts speaks for.
//!
//! Those that it was written for, and those that a known rewrite or a squashed commit put in their place.
//! Lines that merely ended up beside them, after a split or a squash, are not its own.

use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::alignment::Alignment;
use super::counts::{Line, LineCounts, hash};
use super::fingerprint::Fingerprint;
use super::matcher::Matcher;
use super::replacements;
use crate::git::CommitId;
use crate::note::Reason;
use crate::store::notes::Overlay;

/// How many earlier copies of one context are looked at.
const MAX_COPIES: usize = 50;

/// What a commit was made from.
#[derive(Default)]
struct Descent {
    sources: Vec<CommitId>,
    /// By the id of a context, the sources that had it.
    holders: HashMap<String, Vec<CommitId>>,
    /// The commit's lines that no source had.
    novel: OnceCell<LineCounts>,
}

/// A squash has many contexts, so each commit's descent is found once for them all.
struct Descents<'a, 'r> {
    notes: &'a Overlay<'r>,
    known: HashMap<CommitId, Rc<Descent>>,
}

impl Descents<'_, '_> {
    fn of(&mut self, id: CommitId) -> Rc<Descent> {
        let find = || {
            let mut descent = Descent::default();
            let names =
                (self.notes.get(id).into_iter()).flat_map(|note| note.provenance.derived_from);
            for source in names.filter_map(|name| CommitId::parse(&name)) {
                descent.sources.push(source);
                for context in self.notes.reasons(source) {
                    descent.holders.entry(context.id).or_default().push(source);
                }
            }
            Rc::new(descent)
        };
        Rc::clone(self.known.entry(id).or_insert_with(find))
    }

    /// Whether two copies of the context met on its way to this commit.
    fn has_met_itself(&mut self, context: &Reason, mut id: CommitId) -> bool {
        for _ in 0..MAX_COPIES {
            match self.of(id).holders.get(&context.id).map(Vec::as_slice) {
                None => return false,
                Some(&[source]) => id = source,
                Some(_) => return true,
            }
        }
        false
    }
}

impl Matcher<'_> {
    pub(super) fn shares(
        &self,
        notes: &Overlay<'_>,
        commit: &Fingerprint,
    ) -> Vec<(Reason, LineCounts)> {
        let (contexts, known) = (notes.reasons(commit.commit.id), HashMap::new());
        let mut descents = Descents { notes, known };
        let traced: Vec<Option<LineCounts>> = contexts
            .iter()
            .map(|context| self.trace(context, commit, &mut HashMap::new(), &mut descents))
            .collect();
        // Words added to the commit itself cover all of it, and so tell nothing about the others.
        let inherited = contexts
            .iter()
            .zip(&traced)
            .filter(|(context, _)| context.origin != commit.commit.id.to_string());
        let spoken_for = LineCounts(
            inherited
                .flat_map(|(_, lines)| lines.iter().flat_map(|lines| lines.0.clone()))
                .collect(),
        );
        // A line that was commonplace for one context cannot tell it from the others.
        let weak: HashSet<_> = traced
            .iter()
            .flatten()
            .flat_map(|lines| &lines.0)
            .filter(|(_, mark)| mark.is_weak)
            .map(|(line, _)| *line)
            .collect();
        let share = |(context, traced): (Reason, Option<LineCounts>)| {
            let mut lines = traced.unwrap_or_else(|| {
                let files: HashSet<u64> = context.files.iter().map(hash).collect();
                let in_files = commit.lines.only(|line, _| files.contains(&line.file));
                let unclaimed = in_files.without(&spoken_for);
                if unclaimed.strong().is_empty() {
                    in_files
                } else {
                    unclaimed
                }
            });
            for (line, mark) in &mut lines.0 {
                mark.is_weak |= weak.contains(line);
            }
            (context, lines)
        };
        contexts.into_iter().zip(traced).map(share).collect()
    }

    /// Follows the context's lines from its origin. `None` when the origin is pruned, or nothing telling is left.
    fn trace(
        &self,
        context: &Reason,
        commit: &Fingerprint,
        known: &mut HashMap<CommitId, Option<LineCounts>>,
        descents: &mut Descents<'_, '_>,
    ) -> Option<LineCounts> {
        let id = commit.commit.id;
        if let Some(lines) = known.get(&id) {
            return lines.clone();
        }
        let origin = self.fingerprint(CommitId::parse(&context.origin)?).ok()?;
        let original = self.aligned(&origin, commit);
        let mut own = commit.lines.kept_from(&original);
        // With its first lines intact it has no others, unless a reworked copy has joined them.
        let has_others = own.len() < commit.lines.len();
        if original.is_within(&commit.lines)
            && !(has_others && descents.has_met_itself(context, id))
        {
            return Some(own);
        }
        // Entered at once, since copies can form a circle.
        known.insert(id, None);
        let descent = descents.of(id);
        let holders = descent
            .holders
            .get(&context.id)
            .filter(|_| known.len() <= MAX_COPIES);
        for source in holders
            .into_iter()
            .flatten()
            .filter_map(|id| self.fingerprint(*id).ok())
        {
            let Some(before) = self.trace(context, &source, known, descents) else {
                continue;
            };
            let before = Alignment::between(self.repo, &source, commit).apply(&before);
            let kept = commit.lines.kept_from(&before);
            own.0.extend(kept.0);
            let lost = before.without(&commit.lines);
            if !lost.strong().is_empty() {
                let others = descent
                    .sources
                    .iter()
                    .filter(|other| **other != source.commit.id);
                for other in others.filter_map(|other| self.fingerprint(*other).ok()) {
                    own.0.extend(self.written_over(&lost, &other, commit).0);
                    // Where a line of its own was removed, the one that the squash has is a third commit's.
                    for (line, mark) in &mut own.0 {
                        let is_removed = other
                            .lines
                            .0
                            .get(line)
                            .is_some_and(|theirs| !theirs.is_added());
                        mark.is_weak |= mark.is_added() && is_removed;
                    }
                }
            }
            if lost.is_empty() {
                continue;
            }
            let sources = descent.sources.iter();
            let sources = sources.filter_map(|id| self.fingerprint(*id).ok());
            let novel = descent.novel.get_or_init(|| self.novel(commit, sources));
            let links = self.links.leaving(source.commit.id);
            let reworked = if links.iter().any(|link| link.target == id) {
                let files = lost.files();
                novel.only(|line, _| files.contains(&line.file))
            } else {
                // With no hook's word for it, a new line in the same file may be another commit's.
                replacements::find(&source, &before, commit, novel)
            };
            own.0.extend(reworked.0);
        }
        let is_left = !own.strong().is_empty() || original.strong().is_empty() && !own.is_empty();
        let own = is_left.then_some(own);
        known.insert(id, own.clone());
        own
    }

    /// The lines of a squash that one of its sources wrote in the place of these.
    pub(super) fn written_over(
        &self,
        lost: &LineCounts,
        source: &Fingerprint,
        squash: &Fingerprint,
    ) -> LineCounts {
        let lost = lost.strong().texts();
        let removed = source
            .lines
            .only(|line, mark| !mark.is_added() && lost.contains(&(line.text, true)));
        if removed.is_empty() {
            return removed;
        }
        let mut places = HashSet::new();
        for file in &source.files {
            let line = |text: &u64| Line {
                file: file.key,
                text: *text,
            };
            for (_, texts) in &file.hunks {
                if texts.iter().any(|text| removed.0.contains_key(&line(text))) {
                    places.extend(texts.iter().map(line));
                }
            }
        }
        let written = source
            .lines
            .only(|line, mark| mark.is_added() && places.contains(line));
        squash
            .lines
            .kept_from(&Alignment::between(self.repo, source, squash).apply(&written))
    }

    /// The commit's lines that none of the sources has.
    pub(super) fn novel(
        &self,
        commit: &Fingerprint,
        sources: impl Iterator<Item = Rc<Fingerprint>>,
    ) -> LineCounts {
        let mut novel = commit.lines.clone();
        for source in sources {
            for line in self.aligned(&source, commit).within(&novel).0.keys() {
                novel.0.remove(line);
            }
        }
        novel
    }
}

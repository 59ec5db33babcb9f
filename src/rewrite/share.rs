//! Which of a commit's lines each of its contexts speaks for.
//!
//! Those that it was written for, and those that a known rewrite put in their place.
//! Lines that merely ended up beside them, after a split or a squash, are not its own.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::Matcher;
use super::bag::{Bag, hash};
use super::print::Print;
use crate::git::CommitId;
use crate::note::Context;
use crate::notes::Overlay;

/// How many earlier copies of one context are looked at.
const COPIES: usize = 50;

/// What a commit was made from. A squash has many contexts, so this is found once for them all.
struct Descent {
    /// By the id of a context, the sources that had it.
    holders: HashMap<String, Vec<Rc<Print>>>,
    /// The commit's lines that no source had.
    novel: Bag,
}

type Descents = HashMap<CommitId, Rc<Descent>>;

impl Matcher<'_> {
    pub(super) fn shares(&self, notes: &Overlay<'_>, commit: &Print) -> Vec<(Context, Bag)> {
        let (contexts, mut descents) = (notes.contexts(commit.commit.id), Descents::new());
        let traced: Vec<Option<Bag>> = contexts
            .iter()
            .map(|context| self.trace(notes, context, commit, &mut HashMap::new(), &mut descents))
            .collect();
        // Words added to the commit itself cover all of it, and so tell nothing about the others.
        let inherited = contexts
            .iter()
            .zip(&traced)
            .filter(|(context, _)| context.origin != commit.commit.id.to_string());
        let spoken_for = Bag(inherited
            .flat_map(|(_, lines)| lines.iter().flat_map(|lines| lines.0.clone()))
            .collect());
        // A line that was commonplace for one context cannot tell it from the others.
        let weak: HashSet<_> = traced
            .iter()
            .flatten()
            .flat_map(|lines| &lines.0)
            .filter(|(_, mark)| mark.is_weak)
            .map(|(line, _)| *line)
            .collect();
        let share = |(context, traced): (Context, Option<Bag>)| {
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
        notes: &Overlay<'_>,
        context: &Context,
        commit: &Print,
        known: &mut HashMap<CommitId, Option<Bag>>,
        descents: &mut Descents,
    ) -> Option<Bag> {
        let id = commit.commit.id;
        if let Some(lines) = known.get(&id) {
            return lines.clone();
        }
        let origin = self.print(CommitId::parse(&context.origin)?).ok()?;
        let original = origin.lines_as(commit, self.repo);
        let mut own = commit.lines.kept_from(&original);
        if original.is_within(&commit.lines) {
            return Some(own);
        }
        // Entered at once, since copies can form a circle.
        known.insert(id, None);
        let descent = descents.entry(id);
        let descent = Rc::clone(descent.or_insert_with(|| Rc::new(self.descent(notes, commit))));
        let holders = descent.holders.get(&context.id);
        for source in holders
            .filter(|_| known.len() <= COPIES)
            .into_iter()
            .flatten()
        {
            let Some(before) = self.trace(notes, context, source, known, descents) else {
                continue;
            };
            let before = before.renamed(&source.renames_to(commit, self.repo));
            let kept = commit.lines.kept_from(&before);
            own.0.extend(kept.0);
            let reworked = before.without(&commit.lines).files();
            if !reworked.is_empty()
                && self
                    .links
                    .leaving(source.commit.id)
                    .iter()
                    .any(|link| link.target == id)
            {
                own.0.extend(
                    descent
                        .novel
                        .only(|line, _| reworked.contains(&line.file))
                        .0,
                );
            }
        }
        let is_left = !own.strong().is_empty() || original.strong().is_empty() && !own.is_empty();
        let own = is_left.then_some(own);
        known.insert(id, own.clone());
        own
    }

    fn descent(&self, notes: &Overlay<'_>, commit: &Print) -> Descent {
        let sources = (notes.get(commit.commit.id).into_iter())
            .flat_map(|note| note.provenance.derived_from)
            .filter_map(|source| self.print(CommitId::parse(&source)?).ok());
        let (mut holders, mut novel) = (HashMap::<_, Vec<_>>::new(), commit.lines.clone());
        for source in sources {
            for line in source.lines_as(commit, self.repo).within(&novel).0.keys() {
                novel.0.remove(line);
            }
            for context in notes.contexts(source.commit.id) {
                holders
                    .entry(context.id)
                    .or_default()
                    .push(Rc::clone(&source));
            }
        }
        Descent { holders, novel }
    }
}

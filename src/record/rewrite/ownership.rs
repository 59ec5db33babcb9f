//! Finds which of a commit's lines each of its reasons speaks for.
//!
//! A reason owns the lines that it was written for, and those that a rewrite, a reviewer or a
//! squashed commit put in their place. It does not own lines that merely ended up beside them after
//! a split or a squash. The lines are traced from the reason's origin, through each copy that the
//! notes name in `derived_from`.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;

use super::counts::{Line, LineCounts, hash};
use super::fingerprint::Fingerprint;
use super::matcher::Matcher;
use super::overwrites::Removers;
use super::replacements;
use crate::git::CommitId;
use crate::note::Reason;
use crate::store::notes::Overlay;

/// How many earlier copies of one reason are looked at.
const MAX_COPIES: usize = 50;

/// What a commit was made from.
#[derive(Default)]
struct Lineage {
    sources: BTreeSet<CommitId>,
    /// Maps the id of each reason to the sources that had it.
    holders: HashMap<String, Vec<CommitId>>,
    /// The commit's lines that no source had.
    novel: OnceCell<LineCounts>,
    removers: OnceCell<Removers>,
}

/// A cache of lineages. A squash has many reasons, so each commit's lineage is found once for them
/// all.
struct Lineages<'a, 'r> {
    notes: &'a Overlay<'r>,
    known: HashMap<CommitId, Rc<Lineage>>,
}

impl Lineage {
    /// Reads the sources that the commit's note names, and adds the `new` ones.
    fn read(notes: &Overlay<'_>, id: CommitId, new: &[CommitId]) -> Self {
        let names = notes.get(id).map(|note| note.provenance.derived_from);
        let known = names.iter().flatten().filter_map(|it| CommitId::parse(it));
        let mut lineage = Self {
            sources: known.chain(new.iter().copied()).collect(),
            ..Self::default()
        };
        for &source in &lineage.sources {
            for reason in notes.reasons(source) {
                lineage.holders.entry(reason.id).or_default().push(source);
            }
        }
        lineage
    }
}

impl Lineages<'_, '_> {
    fn of(&mut self, id: CommitId) -> Rc<Lineage> {
        let find = || Rc::new(Lineage::read(self.notes, id, &[]));
        Rc::clone(self.known.entry(id).or_insert_with(find))
    }

    /// Whether two copies of the reason met on its way to this commit.
    fn has_merged_copies(&mut self, reason: &Reason, mut id: CommitId) -> bool {
        for _ in 0..MAX_COPIES {
            match self.of(id).holders.get(&reason.id).map(Vec::as_slice) {
                None => return false,
                Some(&[source]) => id = source,
                Some(_) => return true,
            }
        }
        false
    }
}

impl Matcher<'_> {
    /// Returns each of the commit's reasons with the lines that it speaks for. One that cannot be
    /// traced gets the lines in its files that no other reason owns.
    pub(super) fn owned_lines(
        &self,
        notes: &Overlay<'_>,
        commit: &Fingerprint,
    ) -> Vec<(Reason, LineCounts)> {
        let (reasons, known) = (notes.reasons(commit.commit.id), HashMap::new());
        let mut lineages = Lineages { notes, known };
        let traced: Vec<Option<LineCounts>> = reasons
            .iter()
            .map(|reason| self.trace(reason, commit, &mut HashMap::new(), &mut lineages))
            .collect();
        // A reason that was written for this very commit covers all of it, and so tells nothing
        // about the others.
        let inherited = reasons
            .iter()
            .zip(&traced)
            .filter(|(reason, _)| reason.origin != commit.commit.id.to_string());
        let spoken_for = LineCounts(
            inherited
                .flat_map(|(_, lines)| lines.iter().flat_map(|lines| lines.0.clone()))
                .collect(),
        );
        // A line that was commonplace for one reason cannot tell it from the others.
        let weak: HashSet<_> = traced
            .iter()
            .flatten()
            .flat_map(|lines| &lines.0)
            .filter(|(_, stats)| stats.is_weak)
            .map(|(line, _)| *line)
            .collect();
        let with_lines = |(reason, traced): (Reason, Option<LineCounts>)| {
            let mut lines = traced.unwrap_or_else(|| {
                let files: HashSet<u64> = reason.files.iter().map(hash).collect();
                let in_files = commit.lines.only(|line, _| files.contains(&line.file));
                let unclaimed = in_files.without(&spoken_for);
                if unclaimed.telling().is_empty() {
                    in_files
                } else {
                    unclaimed
                }
            });
            for (line, stats) in &mut lines.0 {
                stats.is_weak |= weak.contains(line);
            }
            (reason, lines)
        };
        reasons.into_iter().zip(traced).map(with_lines).collect()
    }

    /// Returns a function that finds the lines which a reason will own in the commit, once the
    /// commit's note names these sources.
    pub(super) fn tracer<'a>(
        &'a self,
        notes: &'a Overlay<'_>,
        commit: &'a Fingerprint,
        sources: &[CommitId],
    ) -> impl FnMut(&Reason) -> Option<LineCounts> {
        let id = commit.commit.id;
        let known = [(id, Rc::new(Lineage::read(notes, id, sources)))].into();
        let mut lineages = Lineages { notes, known };
        move |reason| self.trace(reason, commit, &mut HashMap::new(), &mut lineages)
    }

    /// Follows the reason's lines from its origin. It returns `None` when the origin is pruned, or
    /// nothing telling is left.
    fn trace(
        &self,
        reason: &Reason,
        commit: &Fingerprint,
        known: &mut HashMap<CommitId, Option<LineCounts>>,
        lineages: &mut Lineages<'_, '_>,
    ) -> Option<LineCounts> {
        let id = commit.commit.id;
        if let Some(lines) = known.get(&id) {
            return lines.clone();
        }
        let origin = self.origin(reason)?;
        let original = self.aligned(&origin, commit);
        let mut own = commit.lines.kept_from(&original);
        // A line that the origin only moved is its author's, where this commit writes it anew.
        let is_written =
            |line: &Line| origin.moved.contains(&line.text) && !commit.moved.contains(&line.text);
        let written = own.only(|line, _| is_written(line));
        // A reason whose first lines are intact has no others, unless a reworked copy has joined
        // them.
        let has_others = own.len() < commit.lines.len();
        // Lines that the commit only takes to another file are there from an earlier copy.
        let is_only_moved =
            |line: &Line| commit.moved.contains(&line.text) && !origin.moved.contains(&line.text);
        // If some lines went to another file, those that seem to have stayed may be other work's.
        let has_moved = original.0.values().any(|stats| stats.is_moved);
        let is_intact = original.is_within(&commit.lines) && !has_moved;
        if is_intact
            && !own.0.keys().any(is_only_moved)
            && !(has_others && lineages.has_merged_copies(reason, id))
        {
            return Some(own);
        }
        // The commit is marked as known before its sources are traced, since copies can form a
        // cycle.
        known.insert(id, None);
        let mut from_origin = Some(std::mem::take(&mut own));
        let lineage = lineages.of(id);
        // A note does not name those of its sources that had no note, such as a fixup.
        let all_sources = || Vec::from_iter(&self.links.sources_of(id) | &lineage.sources);
        let holders = lineage
            .holders
            .get(&reason.id)
            .filter(|_| known.len() <= MAX_COPIES);
        for source in holders
            .into_iter()
            .flatten()
            .filter_map(|id| self.fingerprint(*id).ok())
        {
            let Some(before) = self.trace(reason, &source, known, lineages) else {
                continue;
            };
            // Its lines may have been reworked since, and the origin's then typed by other work.
            from_origin = None;
            let alignment = self.alignment(&source, commit);
            let before = alignment.apply(&before);
            let kept = commit.lines.kept_from(&before);
            own.0.extend(kept.0);
            // Whoever overwrites the code that a reason only moved does not rework that reason.
            let lost = before.only(|line, stats| {
                !commit.lines.agrees(line, stats) && !origin.moved.contains(&line.text)
            });
            if !lost.telling().is_empty() {
                let find = || Removers::of(&self.fingerprints(&all_sources()));
                let removers = lineage.removers.get_or_init(find);
                own.0
                    .extend(self.heirs(&lost, source.commit.id, removers, commit).0);
                // Where one of the reason's lines was removed, the same line in the squash is a
                // third commit's.
                for (line, stats) in own.0.iter_mut().filter(|(_, stats)| stats.is_added()) {
                    stats.is_weak |= removers.has_other_than(source.commit.id, line);
                }
            }
            if lost.is_empty() {
                continue;
            }
            let novel = lineage.novel.get_or_init(|| {
                let sources = all_sources().into_iter();
                self.novel(commit, sources.filter_map(|id| self.fingerprint(id).ok()))
            });
            let links = self.links.leaving(source.commit.id);
            let reworked = if links.iter().any(|link| link.target == id) {
                replacements::in_known_rewrite(&source, &before, commit, novel)
            } else {
                // With no hook's word for it, a new line in the same file may be another commit's.
                replacements::find(&source, &alignment, &before, commit, novel)
            };
            own.0.extend(reworked.0);
        }
        let mut own = from_origin.unwrap_or(own);
        let rest = own.without(&written);
        if !rest.telling().is_empty() {
            own = rest;
        }
        let is_left = !own.telling().is_empty() || original.telling().is_empty() && !own.is_empty();
        let own = is_left.then_some(own);
        known.insert(id, own.clone());
        own
    }

    /// Returns the commit's lines that none of the sources has.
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

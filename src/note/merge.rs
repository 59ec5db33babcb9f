//! Merges two notes of one commit. The merge is commutative, associative and idempotent.
//!
//! Every write is such a merge, which is why no race, retry or sync loses a reason. The result has
//! the reasons and regions of both notes. Inferred text is not mixed: it all comes from one note,
//! which is the one that a model wrote, or else the later one.

use std::collections::{BTreeMap, VecDeque};

use serde::Serialize;

use super::{ContextLevel, LOCAL, Note, Reason, Region, Unknown};

impl Note {
    /// Merges all the notes of one blob into one.
    pub fn merge_all(notes: impl IntoIterator<Item = Self>) -> Option<Self> {
        reduce_in_pairs(
            notes.into_iter().map(Self::normalized).collect(),
            Self::merge,
        )
    }

    pub fn merge(mut self, mut other: Self) -> Self {
        let retracted = &self.retracted | &other.retracted;
        // Text that was inferred before a retraction may repeat the retracted words.
        for note in [&mut self, &mut other] {
            if note.retracted != retracted {
                note.forget_inferred();
            }
        }
        let (mut note, mut rest) = if self.rank() >= other.rank() {
            (self, other)
        } else {
            (other, self)
        };
        if note.rank() > rest.rank() {
            rest.forget_inferred();
        }
        note.retracted = retracted;
        note.acknowledged.append(&mut rest.acknowledged);
        note.contexts.append(&mut rest.contexts);
        note.regions.append(&mut rest.regions);
        note.cross_cutting.append(&mut rest.cross_cutting);
        unite(&mut note.unknown, rest.unknown);
        let (ours, mut theirs) = (&mut note.provenance, rest.provenance);
        ours.operation = ours.operation.max(theirs.operation);
        ours.derived_from.append(&mut theirs.derived_from);
        ours.original_annotations_preserved &= theirs.original_annotations_preserved;
        unite(&mut ours.unknown, theirs.unknown);
        note.normalized()
    }

    /// Sorts the note's lists, and removes duplicates and retracted reasons.
    pub fn normalized(mut self) -> Self {
        self.contexts
            .retain(|context| !self.retracted.contains(&context.id));
        self.contexts = fold_by(self.contexts, |context| context.id.clone(), merge_reason);
        self.contexts.sort_by(|a, b| a.timestamp.cmp(&b.timestamp));
        self.context_level = ContextLevel::of(&self.contexts);
        self.place_added_assumptions();
        let position = |r: &Region| {
            (
                r.file.clone(),
                r.lines.start,
                r.lines.end,
                r.ast_anchor.name.clone(),
                r.ast_anchor.kind.clone(),
            )
        };
        self.regions = fold_by(self.regions, position, merge_region);
        for region in &mut self.regions {
            region.semantic_dependencies.retain(|dependency| {
                dependency
                    .context
                    .as_ref()
                    .is_none_or(|id| !self.retracted.contains(id))
            });
            sort_and_dedup(&mut region.semantic_dependencies);
            sort_and_dedup(&mut region.constraints);
        }
        sort_and_dedup(&mut self.cross_cutting);
        self
    }

    /// Orders notes by whose inferred text wins a merge.
    fn rank(&self) -> (bool, &str, &str, &str) {
        (
            self.is_enriched(),
            &self.timestamp,
            &self.provenance.annotator,
            &self.summary,
        )
    }

    /// Removes all inferred text. The reasons, the regions' positions and unknown fields stay.
    pub fn forget_inferred(&mut self) {
        self.summary.clear();
        self.timestamp.clear();
        self.provenance.annotator = LOCAL.to_owned();
        self.cross_cutting.clear();
        for region in &mut self.regions {
            (region.intent, region.reasoning, region.risk_notes) = (None, None, None);
            region.constraints.clear();
            region.tags.clear();
            region
                .semantic_dependencies
                .retain(|dependency| dependency.context.is_some());
        }
    }
}

fn merge_reason(ours: &mut Reason, mut theirs: Reason) {
    keep_greater(&mut ours.origin, theirs.origin);
    keep_greater(&mut ours.timestamp, theirs.timestamp);
    keep_greater(&mut ours.task, theirs.task);
    keep_greater(&mut ours.reasoning, theirs.reasoning);
    keep_greater(&mut ours.dependencies, theirs.dependencies);
    keep_greater(&mut ours.tags, theirs.tags);
    ours.files.append(&mut theirs.files);
    keep_greater_json(&mut ours.assumptions, theirs.assumptions);
    keep_greater_json(&mut ours.author, theirs.author);
    keep_greater_json(&mut ours.dropped, theirs.dropped);
    keep_greater_json(&mut ours.location, theirs.location);
    keep_greater_json(&mut ours.rejected, theirs.rejected);
    keep_greater_json(&mut ours.replaces, theirs.replaces);
    keep_greater_json(&mut ours.retires, theirs.retires);
    keep_greater_json(&mut ours.scope, theirs.scope);
    unite(&mut ours.unknown, theirs.unknown);
}

fn merge_region(ours: &mut Region, mut theirs: Region) {
    keep_greater(&mut ours.ast_anchor.signature, theirs.ast_anchor.signature);
    keep_greater(&mut ours.intent, theirs.intent);
    keep_greater(&mut ours.reasoning, theirs.reasoning);
    keep_greater(&mut ours.risk_notes, theirs.risk_notes);
    ours.constraints.append(&mut theirs.constraints);
    ours.semantic_dependencies
        .append(&mut theirs.semantic_dependencies);
    ours.tags.append(&mut theirs.tags);
    unite(&mut ours.ast_anchor.unknown, theirs.ast_anchor.unknown);
    unite(&mut ours.lines.unknown, theirs.lines.unknown);
    unite(&mut ours.unknown, theirs.unknown);
}

fn keep_greater<T: Ord>(ours: &mut T, theirs: T) {
    if theirs > *ours {
        *ours = theirs;
    }
}

/// Merges a field as the first release does, which does not know it. If the two chose differently,
/// each sync would undo the other's.
fn keep_greater_json<T: Serialize + Default + PartialEq>(ours: &mut T, theirs: T) {
    let text = |value: &T| serde_json::to_value(value).map(|it| it.to_string()).ok();
    let is_news = theirs != T::default() && theirs != *ours;
    if is_news && (*ours == T::default() || text(&theirs) > text(ours)) {
        *ours = theirs;
    }
}

fn unite(ours: &mut Unknown, theirs: Unknown) {
    for (name, value) in theirs {
        if ours
            .get(&name)
            .is_none_or(|own| to_json(own) < to_json(&value))
        {
            ours.insert(name, value);
        }
    }
}

/// Merges the items that share a key, and returns the results in the order of their keys.
fn fold_by<T, K: Ord>(items: Vec<T>, key: impl Fn(&T) -> K, merge: impl Fn(&mut T, T)) -> Vec<T> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    for item in items {
        groups
            .entry(key(&item))
            .or_insert_with(|| Vec::with_capacity(1))
            .push(item);
    }
    let both = |mut ours, theirs| {
        merge(&mut ours, theirs);
        ours
    };
    groups
        .into_values()
        .filter_map(|group| reduce_in_pairs(group, both))
        .collect()
}

/// Merges items in a balanced tree. A merge costs the size of both sides, so merging one by one
/// would take quadratic time.
fn reduce_in_pairs<T>(items: Vec<T>, merge: impl Fn(T, T) -> T) -> Option<T> {
    let mut waiting = VecDeque::from(items);
    loop {
        match (waiting.pop_front()?, waiting.pop_front()) {
            (first, Some(second)) => waiting.push_back(merge(first, second)),
            (last, None) => return Some(last),
        }
    }
}

fn sort_and_dedup<T: Serialize>(items: &mut Vec<T>) {
    *items = fold_by(std::mem::take(items), to_json, |_, _| {});
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn note() -> impl Strategy<Value = Note> {
        let context = ("[a-f]", "[12]", proptest::option::of("[xy]"), btree_set("[fg]", 0..2), 0..3).prop_map(
            |(id, time, reasoning, files, variant)| {
                let mut context = json!({"id": id, "timestamp": time, "reasoning": reasoning, "files": files});
                // An id covers what a context edits, retires or is added to. Its author and scope may differ.
                let more = match (id.as_str(), variant) {
                    ("d", _) => json!({"replaces": ["a"], "rejected": ["r"], "assumptions": [{"file": "h", "context": "a"}]}),
                    ("e", _) => json!({"retires": {"reason": "a", "because": "b"}}),
                    ("f", _) => json!({"location": {"file": "f", "type": "hunk"}, "assumptions": [{"file": "i", "context": "f"}]}),
                    (_, 0) => json!({}),
                    _ => json!({"author": format!("n{variant}"), "scope": {"hashes": format!("{variant}")}}),
                };
                context.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
                context
            },
        );
        let region = ("[fg]", proptest::option::of("[xy]"), proptest::option::of("[a-c]"), 0..3).prop_map(|(file, intent, context, extra)| {
            json!({"file": file, "intent": intent, "extra": extra, "constraints": [{"text": file, "source": "inferred"}],
                   "semantic_dependencies": [{"file": "h", "context": context}]})
        });
        let provenance = ("local|m/1|m/2", "initial|amend|squash", any::<bool>())
            .prop_map(|(annotator, operation, kept)| json!({"annotator": annotator, "operation": operation, "original_annotations_preserved": kept}));
        ("[12]", "[st]", vec(context, 0..4), btree_set("[a-f]", 0..2), vec(region, 0..3), provenance, "x[12]", 0..3).prop_map(
            |(time, summary, contexts, retracted, regions, provenance, extra, value)| {
                let note = json!({"$schema": "ultragit/v1", "commit": "c", "timestamp": time, "summary": summary, "contexts": contexts,
                                  "retracted": retracted, "regions": regions, "provenance": provenance, extra: value});
                serde_json::from_value::<Note>(note).unwrap().normalized()
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 1000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn order_and_repetition_do_not_matter(a in note(), b in note(), c in note()) {
            prop_assert_eq!(a.clone().merge(a.clone()), a.clone());
            prop_assert_eq!(a.clone().merge(b.clone()), b.clone().merge(a.clone()));
            prop_assert_eq!(a.clone().merge(b.clone()).merge(c.clone()), a.merge(b.merge(c)));
        }

        /// The first release holds the later fields of a context as unknown ones.
        #[test]
        fn the_first_release_merges_contexts_to_the_same_result(a in note(), b in note()) {
            let as_released = |mut note: Note| {
                for context in &mut note.contexts {
                    let (author, scope) = (context.author.take(), context.scope.take());
                    context.unknown.extend(author.map(|it| ("author".to_owned(), json!(it))));
                    context.unknown.extend(scope.map(|it| ("scope".to_owned(), json!(it))));
                }
                note
            };
            let theirs = as_released(a.clone()).merge(as_released(b.clone()));
            prop_assert_eq!(json!(theirs), json!(a.merge(b)));
        }

        #[test]
        fn only_a_retraction_removes_a_context(a in note(), b in note()) {
            let merged = a.clone().merge(b);
            for context in &a.contexts {
                prop_assert_ne!(merged.contexts.iter().any(|kept| kept.id == context.id), merged.retracted.contains(&context.id));
            }
            prop_assert!(a.unknown.keys().all(|name| merged.unknown.contains_key(name)));
            prop_assert_eq!(Note::parse_all(&merged.to_bytes().unwrap()).unwrap(), vec![merged]);
        }
    }
}

//! Tells which of a note's contexts are reasons, and which version of an edited reason is current.
//!
//! An edit lists all the versions before it in `replaces`. A version that no other replaces is
//! current, so two edits that were made at the same time are both current.

use super::format::{Anchor, Assumption, Lines, Note, Reason, Region};
use super::ids::short_hash;
use super::life::{Location, Retraction};

/// Each retraction has a field of its own, since the first release keeps only one of two values of
/// a field that it does not know.
const RETRACTION_PREFIX: &str = "retraction:";

impl Reason {
    /// Returns its own id, and those of the versions that it replaces.
    pub fn versions(&self) -> impl Iterator<Item = &String> {
        [&self.id].into_iter().chain(&self.replaces)
    }

    /// Tells whether this is a reason that none of these contexts replaces.
    pub fn is_current_among(&self, contexts: &[Self]) -> bool {
        let replaces_it = |other: &Self| other.replaces.contains(&self.id);
        self.retires.is_none() && !contexts.iter().any(replaces_it)
    }

    /// Tells whether this version makes the assumption. An edit makes only those that it lists.
    pub fn makes(&self, assumption: &Assumption) -> bool {
        let is_same = |own: &Assumption| {
            (&own.file, &own.anchor, &own.nature)
                == (&assumption.file, &assumption.anchor, &assumption.nature)
        };
        (self.versions()).any(|id| Some(id) == assumption.context.as_ref())
            && (self.replaces.is_empty() || self.assumptions.iter().any(is_same))
    }
}

impl Note {
    /// Returns the current version of each reason, retired or not.
    pub fn reasons(&self) -> impl Iterator<Item = &Reason> {
        (self.contexts.iter()).filter(|context| context.is_current_among(&self.contexts))
    }

    pub fn assumptions(&self) -> impl Iterator<Item = &Assumption> {
        (self.regions.iter()).flat_map(|region| &region.semantic_dependencies)
    }

    /// Returns the assumptions that a context lists. One that it took over from a version that has
    /// since been retracted becomes its own.
    pub fn listed_by(&self, context: &Reason) -> Vec<Assumption> {
        let mut listed = context.assumptions.clone();
        for assumption in &mut listed {
            if (assumption.context.as_ref()).is_none_or(|id| self.retracted.contains(id)) {
                assumption.context = Some(context.id.clone());
            }
        }
        listed
    }

    /// Puts the assumptions of each added reason on the region of its location, and nowhere else.
    /// A rewrite makes regions only for what the commit changed, which need not include that code.
    pub(super) fn place_added_assumptions(&mut self) {
        let mut regions = Vec::new();
        for context in &self.contexts {
            let Some(location) = &context.location else {
                continue;
            };
            for region in &mut self.regions {
                let assumptions = &mut region.semantic_dependencies;
                assumptions.retain(|it| it.context.as_ref() != Some(&context.id));
            }
            if !context.assumptions.is_empty() {
                regions.push(location.region(self.listed_by(context)));
            }
        }
        self.regions.append(&mut regions);
    }

    pub fn retractions(&self) -> impl Iterator<Item = Retraction> {
        let fields = self.unknown.iter();
        fields
            .filter(|(name, _)| name.starts_with(RETRACTION_PREFIX))
            .filter_map(|(_, value)| serde_json::from_value(value.clone()).ok())
    }

    pub fn add_retraction(&mut self, retraction: &Retraction) {
        let value = serde_json::to_value(retraction).unwrap_or_default();
        let name = format!("{RETRACTION_PREFIX}{}", short_hash(&value.to_string()));
        self.retracted.insert(retraction.context.clone());
        self.unknown.insert(name, value);
    }

    /// Takes over the retracted ids of a note that this one is made from, with who retracted them.
    pub fn inherit_retractions(&mut self, source: &Self) {
        self.retracted.extend(source.retracted.iter().cloned());
        let fields = source.unknown.iter();
        let retractions = fields.filter(|(name, _)| name.starts_with(RETRACTION_PREFIX));
        (self.unknown).extend(retractions.map(|(name, value)| (name.clone(), value.clone())));
    }
}

impl Location {
    /// Returns the name that a region at this place has.
    pub fn name(&self) -> String {
        match (&self.anchor, self.kind.as_str()) {
            (_, "file") => self.file.clone(),
            (Some(anchor), _) => anchor.clone(),
            (None, _) => format!("lines {}-{}", self.start, self.end),
        }
    }

    /// Returns a region at this place.
    pub fn region(&self, assumptions: Vec<Assumption>) -> Region {
        Region {
            file: self.file.clone(),
            ast_anchor: Anchor {
                kind: self.kind.clone(),
                name: self.name(),
                ..Anchor::default()
            },
            lines: Lines::new(self.start, self.end),
            semantic_dependencies: assumptions,
            ..Region::default()
        }
    }
}

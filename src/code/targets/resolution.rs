//! What a sentence watches, or why it watches nothing.

use std::fmt;

/// The definition, key or file that an assumption watches.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Target {
    pub file: String,
    /// What `Outline::watch` takes. It is `None` for the whole file.
    pub anchor: Option<String>,
    /// A definition's kind, or `key`, `entry`, `lines` or `file`.
    pub kind: &'static str,
    /// The line that holds the name, counted from 1.
    pub line: u32,
}

/// Writes `path:name`, which a sentence can use to name exactly this target.
impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.anchor {
            Some(anchor) => write!(out, "{}:{anchor}", self.file),
            None => write!(out, "{}", self.file),
        }
    }
}

/// The outcome for one sentence.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Resolution {
    pub targets: Vec<Target>,
    /// What the sentence names in its own files as relying on the targets.
    pub dependents: Vec<Target>,
    /// Why there is no target. It is also set beside targets when another name in the sentence is
    /// ambiguous, or is missing from the file that it was said to be in.
    pub unresolved: Option<Unresolved>,
}

/// Why a sentence, or one name in it, leads to no target.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Unresolved {
    /// The sentence holds only prose.
    NothingNamed,
    /// Nothing in the tree has this name. `Resolver::suggest` lists similar ones in `nearest`.
    NotFound { name: String, nearest: Vec<Target> },
    /// Several things have this name, and nothing says which is meant.
    Ambiguous {
        name: String,
        candidates: Vec<Target>,
    },
}

impl Unresolved {
    /// The targets that the author may have meant.
    pub fn alternatives(&self) -> &[Target] {
        match self {
            Self::NothingNamed => &[],
            Self::NotFound { nearest, .. } => nearest,
            Self::Ambiguous { candidates, .. } => candidates,
        }
    }
}

impl fmt::Display for Unresolved {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NothingNamed => write!(out, "it names no definition, key or file"),
            Self::NotFound { name, .. } => write!(out, "{name} was not found"),
            Self::Ambiguous { name, .. } => write!(out, "{name} is ambiguous"),
        }
    }
}

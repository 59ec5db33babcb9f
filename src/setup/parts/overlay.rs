//! The order in which the roots of parts run, as `init --overlay` chooses it.

use crate::error::{Error, Result};

/// The order in which the roots run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Overlay {
    EphemeralFirst,
    VersionedFirst,
    Merge,
}

impl Overlay {
    pub fn name(self) -> &'static str {
        match self {
            Self::EphemeralFirst => "ephemeral-first",
            Self::VersionedFirst => "versioned-first",
            Self::Merge => "merge",
        }
    }

    pub fn parse(name: &str) -> Result<Self> {
        let found = [Self::EphemeralFirst, Self::VersionedFirst, Self::Merge]
            .into_iter()
            .find(|overlay| overlay.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            Error::usage(format!(
                "the overlay is ephemeral-first, versioned-first or merge, not '{name}'"
            ))
        })
    }
}

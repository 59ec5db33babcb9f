//! What source code says: its definitions, the regions that a diff changes, and whether a change
//! mixes concerns. Nothing here knows about stored notes.

pub mod concerns;
pub mod line_hashes;
pub mod location;
pub mod outline;
pub mod regions;
pub mod scope;
pub mod syntax;
pub mod targets;
pub mod tokens;

//! From an author's sentences to the targets that they name, and the regions that rely on those.

pub mod attach;
pub mod resolve;

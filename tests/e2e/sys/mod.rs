//! Files as people save them, limits on input, and redaction.

pub mod limits;
pub mod redaction;
pub mod saved;

//! Setting a repository up, checking it, and leaving it.

pub mod ephemeral;
pub mod init;
pub mod managers;
pub mod overrides;
pub mod parts;
pub mod shims;

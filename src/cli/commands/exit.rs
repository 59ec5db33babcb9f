//! The exit codes that every verb shares.

pub const SUCCESS: u8 = 0;
pub const FAILURE: u8 = 1;
pub const USAGE: u8 = 2;
pub const FINDINGS: u8 = 3;

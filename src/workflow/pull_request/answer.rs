//! The result of asking one remote about a branch.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Answer {
    Open(u64),
    NoRequest,
    Failed,
}

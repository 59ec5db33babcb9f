//! The language server: reasons on hover, findings as diagnostics, and dependents as code lenses.
//!
//! Three threads share the work. One reads messages (`transport`). The main one keeps the open
//! documents and answers hovers and code actions (`server`). The third checks the documents once
//! typing pauses or the repository changes (`checker`), so a hover never waits for a check.
//!
//! Each document finds its own worktree. The editor's workspace folders therefore do not matter.

mod actions;
mod checker;
mod diagnostics;
mod document;
mod half_typed;
mod hover;
mod lenses;
mod position;
mod server;
mod transport;
mod uri;
mod worktrees;

pub use server::serve;

//! How much of sync is automatic at present, and which hooks that takes.

use crate::git::Repo;
use crate::setup::record::Sharing;
use crate::setup::shims::{Hook, POST_MERGE, PRE_PUSH};
use crate::store::config::Config;
use crate::store::sync;

pub(super) const ENABLE: &str = "to share notes after each push, run: git ultragit sync enable";

pub(super) fn hooks_for(sharing: Sharing) -> &'static [Hook] {
    match sharing {
        Sharing::Publish => &[PRE_PUSH, POST_MERGE],
        Sharing::Fetch => &[POST_MERGE],
        Sharing::Off => &[],
    }
}

pub(super) fn in_force(repo: &Repo, config: &Config) -> Sharing {
    if config.auto_sync() {
        Sharing::Publish
    } else if sync::follows_any(repo, config) {
        Sharing::Fetch
    } else {
        Sharing::Off
    }
}

/// Returns the hooks that sync relies on at present.
pub fn needed_hooks(repo: &Repo, config: &Config) -> &'static [Hook] {
    hooks_for(in_force(repo, config))
}

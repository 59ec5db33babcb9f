//! What every check of `status` is given.

use crate::git::Repo;
use crate::setup::shims::Hook;
use crate::store::config::Loaded;
use crate::sys::env::Env;

pub(super) const RUN_INIT: &str = "run: git ultragit init";

/// What the checks look at.
pub(super) struct Checkup<'a> {
    pub repo: &'a Repo,
    pub env: &'a Env,
    pub loaded: Loaded,
    pub hooks: &'a [Hook],
}

//! The options and the outcome of one sync. `incoming`, `outgoing` and `exchange` add its steps.

use serde::Serialize;

use crate::error::Error;
use crate::git::Repo;
use crate::store::config::Config;
use crate::sys::env::Env;

#[derive(Default)]
pub struct Options {
    /// A name or URL to use alone, in place of the configured remotes.
    pub remote: Option<String>,
    pub fetch_only: bool,
    /// Nobody is watching, so git must not prompt or hang.
    pub unattended: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    /// Where notes were pushed, unless they were only fetched.
    pub remote: Option<String>,
    /// Local notes that gained something.
    pub merged: usize,
    pub published: usize,
    /// Notes kept back because the remote lacks their commits.
    pub private: usize,
    /// Notes and other remotes that were passed over.
    #[serde(skip)]
    pub warnings: Vec<Error>,
}

pub struct Sync<'r> {
    pub(super) repo: &'r Repo,
    pub(super) config: &'r Config,
    pub(super) env: &'r Env,
    pub(super) options: &'r Options,
    pub outcome: Outcome,
}

impl<'r> Sync<'r> {
    pub fn new(repo: &'r Repo, config: &'r Config, env: &'r Env, options: &'r Options) -> Self {
        Self {
            repo,
            config,
            env,
            options,
            outcome: Outcome::default(),
        }
    }
}

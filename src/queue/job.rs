//! What a job file holds.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::error::{Error, Result};
use crate::files;
use crate::git::CommitId;
use crate::note::Words;

const VERSION: u32 = 1;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    version: u32,
    /// The settings that the commit was made under, `git -c` included.
    pub config: Config,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub enum Event {
    Commit {
        commit: CommitId,
        words: Option<Words>,
    },
}

impl Job {
    pub fn new(config: &Config, event: Event) -> Self {
        Self {
            version: VERSION,
            config: config.clone(),
            event,
        }
    }

    /// `None` when the file has gone.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        match files::read_json::<Self>(path)? {
            Some(job) if job.version > VERSION => Err(Error::new(format!(
                "{} is from a later Ultragit",
                path.display()
            ))
            .hint("upgrade Ultragit")),
            job => Ok(job),
        }
    }
}

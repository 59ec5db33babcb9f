//! Finishes a reading that a deadline cut short.
//!
//! The first walk through a long history can take several seconds. An agent's event or an editor
//! gets the recent commits at once, and a detached `read` fills the cache for the next question.

use std::path::Path;
use std::time::Duration;

use super::reader::Reader;
use super::source::SourceFile;
use crate::error::{Error, Result};
use crate::sys::{cache, process};

/// A detached `read` is taken to be at work for this long, so that questions do not pile them up.
const RESTART_AFTER: Duration = Duration::from_secs(60);

impl Reader<'_> {
    pub fn finish_in_background(&self, source: &SourceFile, cache_file: &Path) {
        let path = &source.path;
        let warning = format!("{path} has a long history, so its older reasons are not read yet");
        self.view
            .warn(Error::new(warning).hint("ask again in a few seconds"));
        let marker = cache_file.with_extension("started");
        let is_recent = || {
            let started = marker.metadata().and_then(|it| it.modified());
            started.is_ok_and(|it| it.elapsed().is_ok_and(|age| age < RESTART_AFTER))
        };
        if is_recent() {
            return;
        }
        cache::write(&marker, Vec::new());
        // Where the marker cannot be written, the cache cannot either.
        if is_recent()
            && let Err(error) = self.start_reading(path)
        {
            self.view.warn(error);
        }
    }

    fn start_reading(&self, path: &str) -> Result<()> {
        let folder = self.repo.work_tree().unwrap_or(self.repo.git_dir());
        let mut read = process::verb("read", folder, &self.view.env)?;
        read.args(["--json", "--rev", &self.tip.to_string(), "--", path]);
        process::detach(read.env("GIT_DIR", self.repo.git_dir())).map(drop)
    }
}

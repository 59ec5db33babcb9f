//! Lists the paths that each recent commit changed, in one call of git.

use std::time::Duration;

use super::Repo;
use crate::error::Result;

impl Repo {
    /// Calls `convert` with the paths of each of the newest `limit` commits in `range`. Merges are
    /// left out, and so are root commits, which add every file. Git fetches nothing for this.
    pub fn map_changed_paths<T>(
        &self,
        range: &str,
        limit: usize,
        timeout: Duration,
        convert: impl Fn(&mut dyn Iterator<Item = &[u8]>) -> T,
    ) -> Result<Vec<T>> {
        let listing = self
            .git(["log", "--no-merges", "--no-renames", "--no-show-signature"])
            .args(["--min-parents=1", "--name-only", "-z", "--format=%x01"])
            .args([&format!("-{limit}"), range, "--"])
            .env("GIT_NO_LAZY_FETCH", "1")
            .unattended(timeout)
            .run()?;
        let commits = listing.split(|byte| *byte == 1).skip(1);
        let converted = commits.map(|commit| {
            let paths = commit.split(|byte| *byte == 0).map(<[u8]>::trim_ascii);
            convert(&mut paths.filter(|path| !path.is_empty()))
        });
        Ok(converted.collect())
    }
}

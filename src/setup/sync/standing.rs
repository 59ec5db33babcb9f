//! What `status` says about sync.

use super::sharing::{ENABLE, in_force};
use crate::error::Result;
use crate::git::Repo;
use crate::setup::record::Sharing;
use crate::setup::{Level, Line};
use crate::store::config::Config;
use crate::store::sync;

/// Returns the lines of `status`, found without the network.
pub fn status(repo: &Repo, config: &Config) -> Result<Vec<Line>> {
    let sharing = in_force(repo, config);
    let standing = match sync::standing(repo, config) {
        Ok(standing) => standing,
        Err(error) if sharing == Sharing::Publish && !repo.remotes().is_empty() => {
            return Err(error);
        }
        Err(error) => {
            return Ok(vec![Line::from_error(
                Level::Info,
                "sync",
                error.during("Nothing is synced"),
            )]);
        }
    };
    let remote = &standing.remote;
    let mut lines = vec![match sharing {
        Sharing::Publish => Line::ok(
            "sync",
            format!("Notes are published to {remote} after each push"),
        ),
        Sharing::Fetch => {
            Line::info("sync", "Notes are fetched, and none are published").hint(ENABLE)
        }
        Sharing::Off => Line::info("sync", "Automatic sync is off").hint(ENABLE),
    }];
    let last = standing.last_success.map_or_else(
        || "never synced".to_owned(),
        |time| time.strftime("last synced %Y-%m-%d %H:%M UTC").to_string(),
    );
    let (unpublished, private) = (standing.unpublished, standing.private);
    let counts =
        format!("Notes for {remote}: {unpublished} unpublished, {private} private; {last}");
    lines.push(Line::info("sync", counts));
    if let Some(error) = standing.last_error {
        // Where sync is off, nobody is counting on it.
        let level = if sharing == Sharing::Off {
            Level::Info
        } else {
            Level::Fault
        };
        let line = Line::new(level, "sync", format!("The last sync failed: {error}"));
        lines.push(line.hint(match sharing {
            Sharing::Fetch => "try again with: git ultragit sync --fetch-only",
            _ => "your notes are safe here; try again with: git ultragit sync",
        }));
    }
    Ok(lines)
}

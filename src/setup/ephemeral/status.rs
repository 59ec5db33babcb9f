//! What `status` says about ephemeral mode.

use super::detect::folder;
use super::setting::{displaced, displaced_folder};
use crate::error::Result;
use crate::git::Repo;
use crate::setup::Line;
use crate::setup::parts::{self, Manifest};
use crate::setup::record::Record;
use crate::store::config::Config;
use crate::sys::files;

/// Returns what is amiss with the folder, beyond our own hooks.
pub fn status(repo: &Repo, config: &Config) -> Result<Vec<Line>> {
    let Some(manifest) = Manifest::load(repo)? else {
        return Ok(Vec::new());
    };
    let displaced = displaced_folder(
        repo,
        &displaced(repo, &Record::load(repo)?.unwrap_or_default())?,
    );
    let mut lines = vec![Line::info(
        "mode",
        format!(
            "Hooks are kept in {}",
            repo.relative(&folder(repo)).display()
        ),
    )];
    for name in parts::HOOKS
        .into_iter()
        .filter(|name| !folder(repo).join(name).exists())
    {
        let waiting = parts::list(repo, config, manifest.overlay, name)
            .into_iter()
            .filter(|part| part.is_trusted)
            .map(|part| part.path);
        let mut idle = waiting
            .chain([displaced.join(name)])
            .filter(|path| files::is_executable(path));
        lines.extend(idle.next().map(|path| {
            Line::fault(
                name,
                format!(
                    "{} is newer than init, and does not run",
                    repo.relative(&path).display()
                ),
            )
            .hint("run: git ultragit init")
        }));
    }
    Ok(lines)
}

//! Plans the removal of our blocks from a hooks folder. It needs only the files, not the record.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::install::own_frame;
use super::lefthook_local;
use crate::error::Result;
use crate::git::Repo;
use crate::setup::content::{Content, entries};
use crate::setup::plan::Plan;
use crate::setup::record::Record;
use crate::setup::shims::{CHAINED, Folder, script};
use crate::setup::{Level, Line, ephemeral, exclude};

const REMOVE: (&str, &str) = ("remove", "Removed");

/// Removes our block from the hooks whose names `chosen` accepts, apart from the files in `kept`.
pub fn remove(
    plan: &mut Plan,
    folder: &Folder,
    chosen: impl Fn(&str) -> bool,
    kept: &[PathBuf],
) -> Result<()> {
    if folder.obstacle.is_some() {
        return Ok(());
    }
    plan.sweep(&folder.path);
    let aside = folder.path.join(CHAINED);
    let (links, mut moved): (Vec<_>, Vec<_>) = (entries(&aside).into_iter())
        .filter(|_| !aside.is_symlink())
        .partition(|entry| entry.is_symlink());
    // Look at every file, since a hook manager renames ours to `NAME.legacy` or `NAME.old`.
    for path in entries(&folder.path) {
        let file_name = path.file_name().unwrap_or_default().to_string_lossy();
        let name = file_name.split('.').next().unwrap_or_default();
        if !chosen(name) || kept.contains(&path) {
            continue;
        }
        let Some((old, rest)) = without_block(plan, folder, &path) else {
            continue;
        };
        if script::uploads_for_lfs(old.bytes()) && plan.repo.uses_lfs() {
            let line = Line::warning("hooks", "Git LFS uploads nothing without a pre-push hook");
            plan.say(line.hint("before your next push, run: git lfs update"));
        }
        let shown = plan.name(&path);
        let original = aside.join(name);
        if own_frame(name, &rest).is_none() {
            let note = script::NEW_HOOK.lines().last().unwrap_or_default();
            let new = old.with(rest.replacen(format!("{note}\n"), "", 1));
            plan.replace(&path, old, new);
            plan.announce("hooks", REMOVE, &format!("our block from {shown}"));
        } else if script::runs_chained(&rest, name)
            && moved.contains(&original)
            && original.is_file()
        {
            moved.retain(|hook| *hook != original);
            put_back(plan, &original, &path)?;
        } else {
            plan.replace(&path, old, Content::Absent);
            plan.announce("hooks", REMOVE, &shown);
        }
    }
    let mut is_in_use = false;
    for hook in moved {
        let path = folder.path.join(hook.file_name().unwrap_or_default());
        let is_kept = kept.iter().any(|kept| kept.with_extension("") == path);
        if is_kept || !chosen(&hook.file_name().unwrap_or_default().to_string_lossy()) {
            is_in_use = true;
        } else if path.symlink_metadata().is_err() && hook.is_file() {
            put_back(plan, &hook, &path)?;
        } else if hook.is_file() && plan.read(&path)? == plan.read(&hook)? {
            // A run that was killed has left both copies.
            plan.put(&hook, Content::Absent)?;
        } else if hook.is_file() {
            is_in_use = true;
            let (hook, path) = (plan.name(&hook), plan.name(&path));
            let message = format!("{hook} stays where it is, because {path} has changed");
            plan.say(Line::warning("hooks", message).hint("merge the two by hand if you wish"));
        }
    }
    for link in links.iter().filter(|_| !is_in_use) {
        let ours = Content::Link(Path::new("..").join(link.file_name().unwrap_or_default()));
        if plan.read(link)? == ours {
            plan.replace(link, ours, Content::Absent);
        }
    }
    if !is_in_use {
        plan.prune(&aside);
    }
    Ok(())
}

/// Returns the file and what remains of it without our block, if it has one that we may take out.
fn without_block(plan: &mut Plan, folder: &Folder, path: &Path) -> Option<(Content, Vec<u8>)> {
    let old = Content::of(path).ok()?;
    let shown = plan.name(path);
    let warning = match (script::strip(old.bytes()), folder.obstacle_at(path)) {
        (Ok(rest), _) if rest == old.bytes() => return None,
        (Ok(rest), None) => return Some((old, rest)),
        (Ok(_), Some((_, obstacle))) => {
            Line::warning("hooks", format!("{shown} {obstacle}, so our block stays"))
                .hint("delete the block by hand")
        }
        (Err(error), _) => Line::from_error(Level::Warning, "hooks", error.during(shown)),
    };
    plan.say(warning);
    None
}

/// Moves a hook back. It replaces any wrapper in one step, so that git always finds a hook there.
fn put_back(plan: &mut Plan, from: &Path, to: &Path) -> Result<()> {
    let what = format!("your own {}", plan.name(to));
    plan.announce("hooks", ("restore", "Restored"), &what);
    plan.put(to, plan.read(from)?)?;
    plan.put(from, Content::Absent)
}

/// Plans to take us out of every hooks folder but the private one.
pub fn remove_everywhere(plan: &mut Plan, record: &Record) -> Result<()> {
    let repo = plan.repo;
    for folder in hook_folders(repo, record)?
        .iter()
        .filter(|folder| !ephemeral::is_active(repo, folder))
    {
        remove(plan, folder, |_| true, &[])?;
    }
    lefthook_local::remove_everywhere(plan, record, |_| true)?;
    exclude::remove(plan, record)?;
    record
        .created
        .paths(repo)
        .iter()
        .rev()
        .for_each(|created| plan.prune(created));
    Ok(())
}

pub fn hook_folders(repo: &Repo, record: &Record) -> Result<Vec<Folder>> {
    let mut folders = vec![Folder::active(repo)?];
    let recorded = record.hook_folders.paths(repo);
    for path in recorded
        .into_iter()
        .chain([repo.common_dir().join("hooks")])
    {
        let folder = Folder::at(repo, &path)?;
        if folders.iter().all(|known| known.path != folder.path) {
            folders.push(folder);
        }
    }
    Ok(folders)
}

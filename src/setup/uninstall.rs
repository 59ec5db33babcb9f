//! Leaving a repository as we found it, apart from the notes.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::plan::{Content, Plan, entries};
use super::record::{self, Record};
use super::{Level, Line, exclude, git_config, unhook};
use crate::catchup;
use crate::config::Config;
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::queue::Queue;
use crate::shims::Folder;

const PENDING: &str = "pending-context.json";

#[derive(Serialize)]
pub struct Outcome {
    pub dry_run: bool,
    /// Whether there was anything of ours to remove.
    pub was_installed: bool,
    pub lines: Vec<Line>,
}

pub fn run(repo: &Repo, env: &Env, dry_run: bool) -> Result<Outcome> {
    let mut plan = Plan::new(repo, dry_run);
    let record = Record::load_for(&mut plan).unwrap_or_default();
    let has_jobs = finish_work(&mut plan, env, dry_run);
    for folder in hook_folders(repo, &record)? {
        unhook::remove(&mut plan, &folder)?;
    }
    exclude::remove(&mut plan, &record)?;
    for created in record.created.paths(repo).iter().rev() {
        plan.prune(created);
    }
    git_config::restore(&mut plan, &record)?;
    remove_state(&mut plan, has_jobs)?;
    let was_installed = !plan.is_empty();
    // A broken setting must not stand in the way of leaving.
    let config = Config::load(repo, env).config;
    let notes = config.notes_ref();
    if repo.read_ref(notes)?.is_some() {
        let line = Line::info("notes", format!("Your notes stay in {notes}"));
        plan.say(line.hint(format!("to delete them: git update-ref -d {notes}")));
    }
    Ok(Outcome {
        dry_run,
        was_installed,
        lines: plan.apply()?,
    })
}

/// Says whether jobs are left over.
fn finish_work(plan: &mut Plan, env: &Env, dry_run: bool) -> bool {
    let queue = Queue::new(plan.repo);
    let had_jobs = queue.len() > 0;
    if !dry_run && (had_jobs || queue.worker_is_running()) {
        if let Err(error) = catchup::finish_local_work(plan.repo, env) {
            plan.say(Line::from_error(Level::Warning, "queue", error));
        }
        if queue.len() > 0 {
            return true;
        }
    }
    if had_jobs {
        plan.announce("queue", ("finish", "Finished"), "the queued notes");
    }
    false
}

fn hook_folders(repo: &Repo, record: &Record) -> Result<Vec<Folder>> {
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

/// Removes our folder in each worktree, except for words that have reached no note.
fn remove_state(plan: &mut Plan, has_jobs: bool) -> Result<()> {
    let common = plan.repo.common_dir();
    if has_jobs {
        let path = plan.repo.shared_state(record::FILE);
        plan.replace(&path, plan.read(&path)?, Content::Absent);
        let folder = plan.name(&common.join("ultragit"));
        let message = format!("some commits still wait for their notes, so {folder} stays");
        let hint = "run 'git ultragit annotate --drain', then uninstall again";
        plan.say(Line::warning("queue", message).hint(hint));
        return Ok(());
    }
    let git_dirs = entries(&common.join("worktrees"));
    let folders: Vec<PathBuf> = (git_dirs.iter().map(PathBuf::as_path).chain([common]))
        .map(|git_dir| git_dir.join("ultragit"))
        .filter(|folder| folder.is_dir())
        .collect();
    for folder in folders {
        let pending = folder.join(PENDING);
        remove_tree(plan, &folder, &pending)?;
        let what = format!("our state in {}", plan.name(&folder));
        plan.announce("state", ("remove", "Removed"), &what);
        if pending.exists() {
            let message = format!(
                "a context that no commit took stays in {}",
                plan.name(&pending)
            );
            let hint = "see it with 'git ultragit context show', or drop it with 'git ultragit context set --clear'";
            plan.say(Line::warning("context", message).hint(hint));
        }
    }
    Ok(())
}

fn remove_tree(plan: &mut Plan, path: &Path, keep: &Path) -> Result<()> {
    match plan.read(path)? {
        _ if path == keep => {}
        Content::Folder => {
            for entry in entries(path) {
                remove_tree(plan, &entry, keep)?;
            }
            plan.prune(path);
        }
        old => plan.replace(path, old, Content::Absent),
    }
    Ok(())
}

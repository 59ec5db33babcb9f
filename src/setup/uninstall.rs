//! Removes all that `init` installed. The notes stay, and so does any reason that has reached no
//! note.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use bstr::ByteSlice;
use serde::Serialize;

use super::content::{Content, entries};
use super::hooks::remove;
use super::plan::Plan;
use super::record::Record;
use super::step::Step;
use super::{Level, Line, clients, ephemeral, git_config, mcp};
use crate::error::Result;
use crate::git::Repo;
use crate::record::refresh;
use crate::store::config::Config;
use crate::store::notes::Store;
use crate::store::queue::{Queue, SeenTips};
use crate::store::sync;
use crate::sys::env::Env;
use crate::sys::files::{self, Lock};

const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Serialize)]
pub struct Outcome {
    pub dry_run: bool,
    /// Whether there was anything of ours to remove.
    pub was_installed: bool,
    pub lines: Vec<Line>,
}

pub fn run(repo: &Repo, env: &Env, dry_run: bool) -> Result<Outcome> {
    let mut plan = Plan::new(repo, dry_run);
    let mut record = Record::load_for(&mut plan).unwrap_or_default();
    // A broken setting must not stand in the way of leaving.
    let config = Config::load(repo, env).config;
    let notes = config.notes_ref();
    finish_work(&mut plan, env, notes);
    if let Some(top) = repo.work_tree() {
        plan.sweep(top);
    }
    // The reverse of the order of init, since Gemini CLI keeps both in one file.
    mcp::remove(&mut plan);
    clients::remove(&mut plan)?;
    remove::remove_everywhere(&mut plan, &record)?;
    ephemeral::remove(&mut plan, &mut record)?;
    // Restore the config first, so that git never looks for hooks in a folder that has gone.
    plan.first(|plan| git_config::restore(plan, &record))?;
    remove_state(&mut plan, dry_run)?;
    remove_fetched(&mut plan)?;
    let was_installed = plan.step_count() > 0;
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

fn finish_work(plan: &mut Plan, env: &Env, notes: &str) {
    let repo = plan.repo;
    let queue = Queue::new(repo);
    let had_jobs = !queue.is_empty();
    let finish = || -> Result<()> {
        sync::wait(repo, TIMEOUT)?;
        refresh::finish_local_work(repo, env)?;
        // A worker that is just leaving may still write in our folder.
        if queue.worker_is_running() {
            Lock::take(&queue.worker_lock(), TIMEOUT)?;
        }
        let recovery = SeenTips::recovery_lock(repo);
        if Lock::is_held(&recovery) {
            Lock::take(&recovery, TIMEOUT)?;
        }
        Store::new(repo, notes).unlock()
    };
    match if plan.is_dry_run() { Ok(()) } else { finish() } {
        Ok(()) if had_jobs => plan.announce("queue", ("finish", "Finished"), "the queued notes"),
        Ok(()) => {}
        Err(error) => plan.say(Line::from_error(Level::Warning, "queue", error)),
    }
}

fn remove_fetched(plan: &mut Plan) -> Result<()> {
    let refs = plan.repo.refs_under(sync::PREFIX)?;
    let names: Vec<String> = refs.into_iter().map(|(name, _)| name).collect();
    if !names.is_empty() {
        let what = format!("the copies of remotes' notes in {}", sync::PREFIX);
        plan.announce("sync", ("remove", "Removed"), &what);
        plan.push(Step::DeleteRefs(names));
    }
    Ok(())
}

/// Removes our folder in each worktree, except for reasons that have reached no note.
fn remove_state(plan: &mut Plan, dry_run: bool) -> Result<()> {
    let common = plan.repo.common_dir();
    let git_dirs = entries(&common.join("worktrees"));
    for git_dir in git_dirs.iter().map(PathBuf::as_path).chain([common]) {
        let folder = git_dir.join("ultragit");
        let steps = plan.step_count();
        plan.sweep(&folder);
        for entry in entries(&folder) {
            match unrecorded_reasons(&entry) {
                // The real run would have emptied it.
                Some(_) if dry_run && entry.ends_with("queue") => {}
                Some((what, remedy)) => {
                    let message = format!("{} stays: it holds {what}", plan.name(&entry));
                    plan.say(Line::warning("state", message).hint(remedy));
                }
                None => remove_tree(plan, &entry)?,
            }
        }
        plan.prune(&folder);
        if plan.step_count() > steps {
            let what = format!("our state in {}", plan.name(&folder));
            plan.announce("state", ("remove", "Removed"), &what);
        }
    }
    Ok(())
}

/// Returns why an entry of a state folder must stay, and what the user can do with it.
fn unrecorded_reasons(entry: &Path) -> Option<(&'static str, &'static str)> {
    const READ_IT: &str = "read it, then delete it";
    let has_jobs = || !files::list_json(entry).is_empty();
    let has_quotes = || fs::read(entry).is_ok_and(|log| log.contains_str("\n\t"));
    match entry.file_name()?.to_str()? {
        "pending-context.json" => Some((
            "a context that no commit took",
            "see it with 'git ultragit context show', or drop it with 'git ultragit context set --clear'",
        )),
        "held-context" if has_jobs() => Some((
            "a context that is held for its own work",
            "see it with 'git ultragit context show'",
        )),
        "queue" | "parked" if has_jobs() => Some((
            "jobs whose notes are not stored",
            "run 'git ultragit annotate --drain', then uninstall again",
        )),
        "in-flight" if has_jobs() => Some(("the words of an unfinished commit", READ_IT)),
        "pending-context.rejected" => Some(("a context that could not be read", READ_IT)),
        "failed.log" if has_quotes() => Some(("words that reached no note", READ_IT)),
        _ => None,
    }
}

fn remove_tree(plan: &mut Plan, path: &Path) -> Result<()> {
    match plan.read(path)? {
        Content::Folder => {
            for entry in entries(path) {
                remove_tree(plan, &entry)?;
            }
            plan.prune(path);
        }
        old => plan.replace(path, old, Content::Absent),
    }
    Ok(())
}

//! The forms of `annotate` that work on the queue.

use super::report::{exit_code, say_recovered};
use crate::cli::args::Args;
use crate::cli::args::verbs::annotate as flags;
use crate::cli::output::text::count;
use crate::cli::{commands, output};
use crate::error::Result;
use crate::git::Repo;
use crate::record::worker;
use crate::record::worker::model_lane::{Urgency, run_model_lane};
use crate::store::config::Config;
use crate::store::queue::model_queue::ModelQueue;
use crate::store::queue::{Queue, failures};
use crate::store::sync;
use crate::sys::env::Env;
use crate::sys::files;

/// Runs the worker. This is the form that the hooks start.
pub fn work(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    let mut report = worker::run_local_lane(repo, args.has(flags::SYNC))?;
    if args.has(flags::LOCAL) {
        // A reader is waiting.
        return hand_over(repo, env).map(|()| exit_code(&report.faults));
    }
    refresh_watch_lists(repo, env);
    if args.has(flags::SYNC) {
        run_model_lane(repo, env, Urgency::Wait, &mut report)?;
    } else {
        run_model_lane(repo, env, Urgency::Background, &mut report)?;
    }
    Ok(exit_code(&report.faults))
}

/// The worker serves every worktree, and does not know which one has committed.
fn refresh_watch_lists(repo: &Repo, env: &Env) {
    let linked = std::fs::read_dir(repo.common_dir().join("worktrees"));
    let linked = linked.into_iter().flatten().flatten().map(|it| it.path());
    for git_dir in linked.chain([repo.common_dir().to_owned()]) {
        commands::session::refresh_watch_list(&git_dir, env);
    }
}

/// Does the work that a reading verb needs done first.
pub fn recover(repo: &Repo, _: &Args, env: &Env) -> Result<u8> {
    let config = Config::load(repo, env).config;
    if sync::has_unmerged(repo, &config)? {
        let (_, passed_over) = sync::merge_fetched(repo, &config, env)?;
        passed_over
            .iter()
            .for_each(|fault| failures::record(repo, fault));
    }
    let mut report = worker::run_local_lane(repo, true)?;
    hand_over(repo, env)?;
    files::sweep_abandoned(&repo.shared_state(""));
    let recovered = worker::recover_new(repo, &config, &mut report);
    recovered.inspect_err(|error| failures::record(repo, error))?;
    Ok(exit_code(&report.faults))
}

pub fn drain(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    commands::capture::finish_earlier_commits(repo, env);
    files::sweep_abandoned(&repo.shared_state(""));
    Queue::new(repo).unpark()?;
    let mut report = worker::run_local_lane(repo, true)?;
    worker::recover_new(repo, &commands::settings(repo, env)?.config, &mut report)?;
    if !args.has(flags::LOCAL) {
        run_model_lane(repo, env, Urgency::Drain, &mut report)?;
    }
    if args.has(flags::JSON) {
        output::json(
            &serde_json::json!({"done": report.done, "recovered": report.recovered, "enriched": report.enriched, "failed": report.faults.len()}),
        )?;
    } else {
        let enriched = if report.enriched > 0 {
            format!(", and enriched {}", count(report.enriched, "note"))
        } else {
            String::new()
        };
        output::line(format_args!(
            "Finished {}{enriched}.",
            count(report.done, "queued job")
        ))?;
        say_recovered(&report);
    }
    Ok(exit_code(&report.faults))
}

/// Starts a worker for new model tasks, since a reader does not wait for the model.
fn hand_over(repo: &Repo, env: &Env) -> Result<()> {
    let has_new = ModelQueue::new(repo)
        .jobs()
        .iter()
        .any(|task| task.attempts == 0);
    if has_new {
        Queue::new(repo).start(&["--worker"], env).map(drop)
    } else {
        Ok(())
    }
}

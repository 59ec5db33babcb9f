//! `git ultragit annotate`

use std::process::ExitCode;

use super::capture::WORD_FLAGS;
use super::{FAILURE, SUCCESS};
use crate::annotate::backfill::{self, Shard};
use crate::capture::Capture;
use crate::cli::{Args, verbs};
use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::notes::Store;
use crate::queue::Queue;
use crate::ui;
use crate::ui::text::count;
use crate::worker::{self, Batch};

const HOOK_FLAGS: [&str; 3] = ["async", "sync", "detached"];
const RANGE_FLAGS: [&str; 2] = ["dry-run", "shard"];

pub fn main() -> ExitCode {
    super::run(&verbs::ANNOTATE, annotate)
}

fn annotate(args: &Args, env: &Env) -> Result<u8> {
    let modes = ["commit", "drain", "worker"]
        .into_iter()
        .filter(|mode| args.has(mode))
        .count()
        + usize::from(!args.operands.is_empty());
    if modes != 1 {
        return Err(Error::usage("give one of --commit REV, --drain or a RANGE")
            .hint("see: git ultragit annotate -h"));
    }
    let repo = Repo::discover(env)?;
    match args.value("commit") {
        _ if args.has("worker") => Ok(exit_code(
            &worker::run_local_lane(&repo, args.has("sync"))?.faults,
        )),
        Some(revision) if HOOK_FLAGS.iter().any(|flag| args.has(flag)) => {
            as_hook(&repo, &revision, args, env)
        }
        Some(revision) => one(&repo, &revision, args, env),
        None if args.has("drain") => drain(&repo, args, env),
        None => range(&repo, args, env),
    }
}

fn as_hook(repo: &Repo, revision: &str, args: &Args, env: &Env) -> Result<u8> {
    args.forbid(
        &[&WORD_FLAGS[..], &RANGE_FLAGS].concat(),
        "--async, --sync or --detached",
    )?;
    let commit = repo.resolve(revision)?;
    let mut capture = Capture::new(repo, env);
    capture.synchronous |= args.has("sync");
    if capture.is_enabled() {
        let outcome = capture.post_commit(commit);
        capture.tolerate(outcome);
    }
    super::capture::report(&capture);
    Ok(SUCCESS)
}

fn one(repo: &Repo, revision: &str, args: &Args, env: &Env) -> Result<u8> {
    args.forbid(&RANGE_FLAGS, "--commit")?;
    let config = super::settings(repo, env)?.config;
    let (commit, words) = (repo.resolve(revision)?, super::capture::words(args, env)?);
    let mut batch = Batch::new(repo, config.notes_ref())?;
    batch.annotate(commit, &config, Some(&words), true)?;
    batch.store()?.into_values().try_for_each(Err)?;
    if args.has("json") {
        ui::json(
            &Store::new(repo, config.notes_ref())
                .snapshot()?
                .get(commit)?,
        )?;
    } else {
        ui::line(format_args!("Annotated {}.", commit.short()))?;
    }
    Ok(SUCCESS)
}

fn drain(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    args.forbid(
        &[&WORD_FLAGS[..], &RANGE_FLAGS, &HOOK_FLAGS].concat(),
        "--drain",
    )?;
    super::capture::finish_killed_commits(repo, env);
    Queue::new(repo).unpark()?;
    let report = worker::run_local_lane(repo, true)?;
    if args.has("json") {
        ui::json(&serde_json::json!({"done": report.done, "failed": report.faults.len()}))?;
    } else {
        ui::line(format_args!(
            "Finished {}.",
            count(report.done, "queued job")
        ))?;
    }
    Ok(exit_code(&report.faults))
}

fn range(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    args.forbid(
        &[&WORD_FLAGS[..], &HOOK_FLAGS].concat(),
        "a RANGE; use --commit REV",
    )?;
    let config = super::settings(repo, env)?.config;
    let shard: Option<Shard> = args.value("shard").map(|shard| shard.parse()).transpose()?;
    let mut commits = repo.range(&args.words())?;
    commits.retain(|commit| shard.is_none_or(|shard| shard.holds(*commit)));
    let dry_run = args.has("dry-run");
    if !dry_run {
        worker::run_local_lane(repo, true)?
            .faults
            .iter()
            .for_each(ui::warn);
    }
    let bar = ui::progress("Annotating", commits.len());
    let tally = backfill::run(repo, &config, &commits, dry_run, || bar.inc(1))?;
    drop(bar);
    if args.has("json") {
        ui::json(&tally)?;
    } else {
        let did = if dry_run {
            "[dry run] Would annotate"
        } else {
            "Annotated"
        };
        let (annotated, of) = (tally.annotated, count(tally.commits, "commit"));
        ui::line(format_args!(
            "{did} {annotated} of {of}: {} had a note, {} need none.",
            tally.existing, tally.skipped
        ))?;
    }
    Ok(exit_code(&tally.faults))
}

fn exit_code(faults: &[Error]) -> u8 {
    faults.iter().for_each(ui::error);
    if faults.is_empty() { SUCCESS } else { FAILURE }
}

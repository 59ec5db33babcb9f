//! `git ultragit annotate`

use std::process::ExitCode;

use super::capture::WORD_FLAGS;
use super::{FAILURE, SUCCESS};
use crate::annotate::backfill::{self, Shard};
use crate::capture::{self, Capture};
use crate::cli::{Args, verbs};
use crate::config::Config;
use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::links::Link;
use crate::note::Operation;
use crate::notes::Store;
use crate::queue::{Queue, failures};
use crate::ui;
use crate::ui::text::count;
use crate::worker::{self, Batch, Report};

const HOOK_FLAGS: [&str; 3] = ["async", "sync", "detached"];
const RANGE_FLAGS: [&str; 2] = ["dry-run", "shard"];

pub fn main() -> ExitCode {
    super::run(&verbs::ANNOTATE, annotate)
}

fn annotate(args: &Args, env: &Env) -> Result<u8> {
    let modes = ["commit", "drain", "worker", "recover", "retract"]
        .into_iter()
        .filter(|mode| args.has(mode))
        .count()
        + usize::from(!args.operands.is_empty());
    if modes != 1 {
        return Err(
            Error::usage("give one of --commit REV, --drain, --retract ID or a RANGE")
                .hint("see: git ultragit annotate -h"),
        );
    }
    if !args.has("commit") || HOOK_FLAGS.iter().any(|flag| args.has(flag)) {
        args.forbid(&["squash-sources"], "this form; use --commit REV alone")?;
    }
    let repo = Repo::discover(env)?;
    match args.value("commit") {
        _ if args.has("worker") => Ok(exit_code(
            &worker::run_local_lane(&repo, args.has("sync"))?.faults,
        )),
        _ if args.has("recover") => recover(&repo, env),
        Some(revision) if HOOK_FLAGS.iter().any(|flag| args.has(flag)) => {
            as_hook(&repo, &revision, args, env)
        }
        Some(revision) => one(&repo, &revision, args, env),
        None if args.has("drain") => drain(&repo, args, env),
        None if args.has("retract") => retract(&repo, args, env),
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
    let (sources, mut faults) = capture::squash_sources(repo, args.value("squash-sources"), env);
    if !sources.is_empty() {
        // The sources' own notes may still be queued.
        faults.extend(worker::run_local_lane(repo, true)?.faults);
    }
    let mut batch = Batch::new(repo, &config)?;
    batch.follow_all(
        &sources
            .iter()
            .map(|source| Link::new(*source, commit, Operation::Squash))
            .collect::<Vec<_>>(),
    );
    // A note with no words must not pass for a hook's, or recovery would leave the commit alone.
    let operation = if words.is_empty() {
        Operation::Backfill
    } else {
        Operation::Initial
    };
    batch.annotate(commit, Some(&words), operation, true)?;
    let (refused, passed_over) = batch.store()?;
    refused.into_values().try_for_each(Err)?;
    faults.extend(passed_over);
    if args.has("json") {
        ui::json(
            &Store::new(repo, config.notes_ref())
                .snapshot()?
                .get(commit)?,
        )?;
    } else {
        ui::line(format_args!("Annotated {}.", commit.short()))?;
    }
    Ok(exit_code(&faults))
}

fn retract(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    args.forbid(
        &[&WORD_FLAGS[..], &RANGE_FLAGS, &HOOK_FLAGS].concat(),
        "--retract",
    )?;
    let config = super::settings(repo, env)?.config;
    let id = args
        .value("retract")
        .unwrap_or_default()
        .trim()
        .to_lowercase();
    // Queued rewrites would make more copies.
    worker::run_local_lane(repo, true)?
        .faults
        .iter()
        .for_each(ui::warn);
    let mut batch = Batch::new(repo, &config)?;
    let (holders, was_retracted) = batch.retract(&id)?;
    if holders.is_empty() && !was_retracted {
        return Err(Error::new(format!("no note holds a context '{id}'"))
            .hint("git ultragit show REV prints the ids"));
    }
    let faults = batch.finish()?;
    if args.has("json") {
        ui::json(&serde_json::json!({"retracted": id, "commits": holders}))?;
    } else if holders.is_empty() {
        ui::line(format_args!("Context {id} was already retracted."))?;
    } else {
        ui::line(format_args!(
            "Retracted context {id} from {}.",
            count(holders.len(), "note")
        ))?;
        ui::remark(format_args!(
            "The history of {} in this clone still holds the text.",
            config.notes_ref()
        ));
    }
    Ok(exit_code(&faults))
}

/// What a reading verb needs done first.
fn recover(repo: &Repo, env: &Env) -> Result<u8> {
    let mut report = worker::run_local_lane(repo, true)?;
    let recovered = worker::recover_new(repo, &Config::load(repo, env).config, &mut report);
    recovered.inspect_err(|error| failures::record(repo, error))?;
    Ok(exit_code(&report.faults))
}

fn drain(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    args.forbid(
        &[&WORD_FLAGS[..], &RANGE_FLAGS, &HOOK_FLAGS].concat(),
        "--drain",
    )?;
    super::capture::finish_killed_commits(repo, env);
    Queue::new(repo).unpark()?;
    let mut report = worker::run_local_lane(repo, true)?;
    worker::recover_new(repo, &super::settings(repo, env)?.config, &mut report)?;
    if args.has("json") {
        ui::json(
            &serde_json::json!({"done": report.done, "recovered": report.recovered, "failed": report.faults.len()}),
        )?;
    } else {
        ui::line(format_args!(
            "Finished {}.",
            count(report.done, "queued job")
        ))?;
        say_recovered(&report);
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
        let mut report = worker::run_local_lane(repo, true)?;
        worker::recover(repo, &config, &commits, &mut report)?;
        say_recovered(&report);
        report.faults.iter().for_each(ui::warn);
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

fn say_recovered(report: &Report) {
    if report.recovered > 0 {
        ui::remark(format_args!(
            "Recovered the reasons of {} by content.",
            count(report.recovered, "rewritten commit")
        ));
    }
}

//! `annotate RANGE` backfills notes for commits that have none.

use super::report::{exit_code, say_recovered};
use crate::cli::args::Args;
use crate::cli::args::verbs::annotate as flags;
use crate::cli::output::text::count;
use crate::cli::{commands, output};
use crate::error::Result;
use crate::git::Repo;
use crate::record::annotate::backfill::{self, Shard, Tally};
use crate::record::annotate::model::Model;
use crate::record::provider::{self, Choice, Purpose};
use crate::record::worker::{self, enrich_range};
use crate::sys::env::Env;

pub fn run(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    let config = commands::settings(repo, env)?.config;
    let shard: Option<Shard> = args
        .text(flags::SHARD)
        .map(|shard| shard.parse())
        .transpose()?;
    let mut commits = repo.range(&args.text_operands())?;
    commits.retain(|commit| shard.is_none_or(|shard| shard.holds(*commit)));
    let dry_run = args.has(flags::DRY_RUN);
    if !dry_run {
        let mut report = worker::run_local_lane(repo, true)?;
        worker::recover(repo, &config, &commits, &mut report)?;
        say_recovered(&report);
        report.faults.iter().for_each(output::warn);
    }
    let bar = output::progress("Annotating", commits.len());
    let mut tally = backfill::run(repo, &config, &commits, dry_run, || bar.inc(1))?;
    drop(bar);

    let mut choice = None;
    if !args.has(flags::LOCAL) {
        match provider::choose(&config, env, Purpose::Backfill) {
            Ok(chosen) => choice = chosen,
            Err(error) => tally
                .faults
                .push(error.hint("or leave the model out with --local")),
        }
        if dry_run {
            let commits = enrich_range::unenriched(repo, &config, &commits)?;
            let bar = output::progress("Estimating", commits.len());
            enrich_range::estimate(repo, &config, &commits, &mut tally, || bar.inc(1))?;
        } else if let Some(choice) = &choice {
            let commits = enrich_range::unenriched(repo, &config, &commits)?;
            output::remark(format_args!("Sending diffs to {}.", choice.annotator()));
            let model = Model::new(choice, env)?;
            let bar = output::progress("Enriching", commits.len());
            enrich_range::enrich(repo, &config, &model, &commits, &mut tally, || bar.inc(1))?;
        }
    }
    commands::json_or(args, &tally, || print(&tally, choice.as_ref(), dry_run))?;
    Ok(exit_code(&tally.faults))
}

fn print(tally: &Tally, choice: Option<&Choice>, dry_run: bool) -> Result<()> {
    let did = if dry_run {
        "[dry run] Would annotate"
    } else {
        "Annotated"
    };
    let (annotated, of) = (tally.annotated, count(tally.commits, "commit"));
    output::line(format_args!(
        "{did} {annotated} of {of}: {} had a note, {} needed none.",
        tally.existing, tally.skipped
    ))?;
    let cost = format!(
        "{}, about {} input tokens",
        count(tally.requests, "request"),
        tally.estimated_tokens
    );
    match (choice.map(Choice::annotator), dry_run) {
        (Some(model), true) => output::line(format_args!("[dry run] Would send {model} {cost}.")),
        (None, true) if tally.requests > 0 => output::line(format_args!(
            "[dry run] No provider is in use; one would get {cost}."
        )),
        (Some(model), false) => output::line(format_args!(
            "Enriched {} with {model}.",
            count(tally.enriched, "note")
        )),
        (None, _) => Ok(()),
    }
}

//! `annotate --commit REV` writes one commit's note now.

use super::report::exit_code;
use crate::cli::args::Args;
use crate::cli::args::verbs::annotate as flags;
use crate::cli::args::verbs::shared::CONTEXT_FLAGS;
use crate::cli::commands::{self, SUCCESS, watching};
use crate::cli::output::{self, Page};
use crate::error::Result;
use crate::git::{CommitId, Repo};
use crate::note::{Note, Operation};
use crate::record::annotate::local::Draft;
use crate::record::annotate::model::Model;
use crate::record::capture::{self, Capture};
use crate::record::provider::{self, Purpose};
use crate::record::worker::{self, Batch, model_lane};
use crate::store::config::Config;
use crate::store::notes::Store;
use crate::store::rewrite_log::Link;
use crate::sys::env::Env;

pub fn as_hook(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    let commit = repo.resolve(&args.text(flags::COMMIT).unwrap_or_default())?;
    let mut capture = Capture::new(repo, env);
    capture.synchronous |= args.has(flags::SYNC);
    if capture.is_enabled() {
        let outcome = capture.post_commit(commit);
        capture.tolerate(outcome);
    }
    commands::capture::report(&mut capture);
    Ok(SUCCESS)
}

pub fn run(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    let config = commands::settings(repo, env)?.config;
    let commit = repo.resolve(&args.text(flags::COMMIT).unwrap_or_default())?;
    if args.has(flags::NO_STORE) {
        return preview(repo, &config, commit, args, env);
    }
    let mut reason = commands::reason_flags::from_flags(args, env)?;
    reason.author = repo.user_name(env);
    let (sources, mut faults) =
        capture::squash_sources(repo, &config, args.text(flags::SQUASH_SOURCES), env);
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
    // A note with no reason must not pass for a hook's, or recovery would leave the commit alone.
    let operation = if reason.is_empty() {
        Operation::Backfill
    } else {
        Operation::Initial
    };
    batch.annotate(commit, Some(&reason), operation, true)?;
    let (refused, passed_over) = batch.store()?;
    refused.into_values().try_for_each(Err)?;
    faults.extend(passed_over);
    watching::print(&watching::of_commit(repo, commit, &reason));
    commands::session::refresh_watch_list(".".as_ref(), env);

    let stored = enriched(repo, &config, commit, args, env).and_then(|note| {
        note.map_or(Ok(()), |note| {
            model_lane::store(repo, &config, commit, note)
        })
    });
    faults.extend(
        stored
            .err()
            .map(|error| error.hint("the local note is stored, with any words you gave")),
    );
    if args.has(flags::JSON) {
        output::json(
            &Store::new(repo, config.notes_ref())
                .snapshot()?
                .get(commit)?,
        )?;
    } else {
        output::line(format_args!("Annotated {}.", commit.short()))?;
    }
    Ok(exit_code(&faults))
}

fn preview(repo: &Repo, config: &Config, commit: CommitId, args: &Args, env: &Env) -> Result<u8> {
    args.forbid(
        &[&CONTEXT_FLAGS[..], &[flags::SQUASH_SOURCES.spec]].concat(),
        "--no-store",
    )?;
    let note = match enriched(repo, config, commit, args, env)? {
        Some(note) => note,
        None => Draft::new(
            repo,
            &repo.commit(commit)?,
            config,
            Operation::Backfill,
            true,
        )?
        .map_or_else(|| Note::empty(commit), |draft| draft.note),
    };
    let note = note.normalized();
    commands::json_or(args, &note, || {
        let mut page = Page::new(output::width(env));
        page.note(&note);
        output::print(&page.text)
    })?;
    Ok(SUCCESS)
}

/// Asks the model. Returns `None` if no model is in use, or the commit has nothing to send.
fn enriched(
    repo: &Repo,
    config: &Config,
    commit: CommitId,
    args: &Args,
    env: &Env,
) -> Result<Option<Note>> {
    let choice = if args.has(flags::LOCAL) {
        None
    } else {
        provider::choose(config, env, Purpose::ByHand)?
    };
    let Some(choice) = choice else {
        return Ok(None);
    };
    output::remark(format_args!("Asking {}.", choice.annotator()));
    let answer = model_lane::ask(repo, config, &Model::new(&choice, env)?, commit, true);
    Ok(answer.map_err(|fault| fault.error)?.map(|(note, _)| note))
}

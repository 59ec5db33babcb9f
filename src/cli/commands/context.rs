//! `git ultragit context` sets and shows the reason that waits for the next commit.

use std::ffi::OsString;
use std::process::ExitCode;

use super::{SUCCESS, reason_flags, watching};
use crate::cli::args::verbs::context as flags;
use crate::cli::args::verbs::shared::{CONTEXT_FLAGS, DEPENDENCIES};
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::note::ReasonInput;
use crate::record::capture::Capture;
use crate::store::pending::{self, Entry, Pending, Verdict};
use crate::store::queue::Queue;
use crate::sys::env::Env;
use crate::workflow::reasons;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::CONTEXT, arguments, context)
}

fn context(args: &Args, env: &Env) -> Result<u8> {
    let action = args.action(&verbs::CONTEXT)?.unwrap_or("show");
    let operands = args.text_operands();
    let max_operands = match action {
        "attach" => 3,
        "drop" => 2,
        _ => 1,
    };
    if let Some(extra) = operands.get(max_operands) {
        return Err(Error::usage(format!("unexpected argument '{extra}'"))
            .hint("see: git ultragit context -h"));
    }
    if action != "set" {
        args.forbid(
            &[&CONTEXT_FLAGS[..], &[flags::CLEAR.spec]].concat(),
            &format!("'context {action}'; use 'context set'"),
        )?;
    }
    let repo = Repo::discover(env)?;
    repo.require_work_tree("context")?;
    let queue = Queue::new(&repo);
    let queued = queue.len();
    super::capture::finish_earlier_commits(&repo, env);
    if queue.len() > queued {
        queue.wake_worker(env)?;
    }
    let (reason, message) = match action {
        "set" => set(
            &repo,
            env,
            reason_flags::from_flags(args, env)?,
            args.has(flags::CLEAR),
        )?,
        "show" => return show(&repo, args, env).map(|()| SUCCESS),
        _ => settle(&repo, env, action, &operands)?,
    };
    match args.has(flags::JSON) {
        true => output::json(&reason)?,
        false => output::line(message)?,
    }
    if let Some(reason) = reason.filter(|_| !args.list(DEPENDENCIES).is_empty()) {
        watching::print(&watching::of_uncommitted_work(&repo, &reason));
    }
    Ok(SUCCESS)
}

/// Shows the reason that the next commit would take, and then those that are held for other work.
fn show(repo: &Repo, args: &Args, env: &Env) -> Result<()> {
    let pending = Pending::new(repo);
    let in_file = pending.peek()?;
    let mut warnings = Vec::new();
    let entries = pending.survey(None, &mut warnings);
    warnings.iter().for_each(output::warn);
    // The survey leaves out the reason of a running `git ultragit commit`.
    let running = in_file.filter(|reason| entries.iter().all(|entry| entry.input != *reason));
    let due = entries
        .iter()
        .filter(|entry| !matches!(entry.verdict, Verdict::Held(_)))
        .map(|entry| entry.input.clone())
        .chain(running)
        .reduce(pending::joined);
    if args.has(flags::JSON) {
        return output::json(&due);
    }
    let mut page = Page::new(output::width(env));
    match &due {
        Some(reason) => add_reason(&mut page, 0, reason),
        None => page.line(0, "No pending context."),
    }
    for entry in &entries {
        if let Verdict::Held(hold) = &entry.verdict {
            let id = entry.id();
            page.gap();
            page.line(0, format!("{id} is held: {}.", hold.describe()));
            add_reason(&mut page, 2, &entry.input);
            page.line(2, format!("To use it anyway: {}", hold.remedy(&id)));
            page.line(2, format!("To discard it: git ultragit context drop {id}"));
        }
    }
    output::print(&page.text)
}

fn add_reason(page: &mut Page, indent: usize, reason: &ReasonInput) {
    page.reason(indent, &reason.to_reason("", |_| false));
    if !reason.acknowledged.is_empty() {
        page.acknowledged(indent, &reason.acknowledged);
    }
}

fn set(
    repo: &Repo,
    env: &Env,
    given: ReasonInput,
    clear: bool,
) -> Result<(Option<ReasonInput>, String)> {
    if given.is_empty() && !clear {
        return Err(Error::usage("nothing to save").hint(
            "give --task, --reasoning, --reasoning-file, --dependencies, --rejected, --tags, --ack or --clear",
        ));
    }
    let warn = |warning: Error| output::warn(&warning);
    let change = reasons::set_pending(repo, env, given, clear, &warn)?;
    let message = match (&change.reason, change.was_cleared) {
        (Some(_), _) => "Context saved. Will be consumed by the next commit.",
        (None, true) => "Context cleared.",
        (None, false) => "No pending context.",
    };
    Ok((change.reason, message.to_owned()))
}

/// Runs `attach ID [REV]` or `drop ID`.
fn settle(
    repo: &Repo,
    env: &Env,
    action: &str,
    operands: &[String],
) -> Result<(Option<ReasonInput>, String)> {
    const LISTING: &str = "see the ids with: git ultragit context show";
    let id = operands.get(1).ok_or_else(|| {
        Error::usage(format!("'context {action}' needs the id of a held context")).hint(LISTING)
    })?;
    let pending = Pending::new(repo);
    let locked = pending.lock()?;
    let entries = pending.survey(None, &mut Vec::new());
    let prefix = id.to_lowercase();
    let named = entries
        .iter()
        .filter(|it| !id.is_empty() && it.id().starts_with(&prefix));
    let entry: &Entry = match Vec::from_iter(named)[..] {
        [] => return Err(Error::new(format!("no held context has the id '{id}'")).hint(LISTING)),
        [first, ref rest @ ..] if rest.iter().all(|it| it.id() == first.id()) => first,
        _ => return Err(Error::new(format!("several ids start with '{id}'")).hint(LISTING)),
    };
    let message = if action == "drop" {
        locked.forget(entry)?;
        "Context dropped.".to_owned()
    } else {
        let commit = repo.resolve(operands.get(2).map_or("HEAD", String::as_str))?;
        let mut capture = Capture::new(repo, env);
        let attached = capture.attach(&locked, entry, commit);
        super::capture::report(&mut capture);
        attached?;
        watching::print(&watching::of_commit(repo, commit, &entry.input));
        format!("Context attached to {}.", commit.short())
    };
    Ok((Some(entry.input.clone()), message))
}

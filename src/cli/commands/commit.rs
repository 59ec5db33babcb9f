//! `git ultragit commit` runs `git commit` and records a reason for that commit.

use std::ffi::OsString;
use std::process::ExitCode;

use super::watching;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::{Repo, UnopenedRepo};
use crate::note::ReasonInput;
use crate::record::capture::Capture;
use crate::record::capture::commit::Call;
use crate::record::capture::unopened::{self, Kept};
use crate::setup::first_reason;
use crate::setup::status::displaced_hook;
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::COMMIT, arguments, commit)
}

fn commit(args: &Args, env: &Env) -> Result<u8> {
    let mut reason = super::reason_flags::from_flags(args, env)?;
    // Only git can decode a name in another encoding, so the commit's author then stands in.
    reason.author =
        (env.get("GIT_AUTHOR_NAME")).filter(|it| !it.contains(char::REPLACEMENT_CHARACTER));
    // Git accepts any unambiguous abbreviation, and these options imply --dry-run.
    let has = |option: &str| {
        args.git_options
            .iter()
            .any(|given| given.len() > 1 && option.starts_with(given.as_str()))
    };
    let is_dry_run = ["dry-run", "short", "porcelain", "long", "null"]
        .into_iter()
        .any(has);
    let call = Call {
        arguments: &args.operands,
        amends: has("amend"),
        is_dry_run,
    };

    let repo = match Repo::discover(env) {
        Ok(repo) => repo,
        Err(fault) => return commit_unopened(fault, &call, reason, env),
    };
    let mut capture = Capture::new(&repo, env);
    let outcome = capture.commit(
        &call,
        reason,
        || output::remark("[ultragit] Waiting for another ultragit commit in this worktree."),
        super::capture::refuses,
    );
    super::capture::report(&mut capture);
    let outcome = outcome?;
    if outcome.code == 0
        && !is_dry_run
        && let Some(fault) = displaced_hook(&repo, env)
    {
        output::remark(format_args!(
            "[ultragit] {}; see: git ultragit status",
            fault.message
        ));
    }
    if let Some((commit, reason)) = &outcome.recorded {
        watching::print(&watching::of_commit(&repo, *commit, reason));
    }
    if outcome.recorded.is_some() && first_reason::needs_sync_notice(&repo) {
        output::remark(
            "[ultragit] git push leaves this reason behind. After a push, send it with: git ultragit sync",
        );
    }
    if outcome.reason_dropped {
        output::remark(
            "[ultragit] Your context was not recorded. Give it again with the next commit, or with: git ultragit annotate --commit REV",
        );
    }
    Ok(outcome.code)
}

/// Commits in a repository that git can use and we cannot, for the reason `fault`.
fn commit_unopened(fault: Error, call: &Call<'_>, reason: ReasonInput, env: &Env) -> Result<u8> {
    let Some(repo) = UnopenedRepo::discover() else {
        return Err(fault);
    };
    let (code, kept) = unopened::commit(&repo, call, reason, env)?;
    match kept {
        Ok(Kept::Nothing) => {}
        Ok(Kept::In(path)) => output::hook_warning(&fault.hint(format!(
            "your words are kept in {}; with a version that opens this repository, run: git ultragit annotate --drain",
            path.display()
        ))),
        Ok(Kept::Dropped) => output::remark("[ultragit] Your context was not recorded. Give it again with the next commit."),
        Err(error) => output::hook_warning(&error.during("your context was not recorded")),
    }
    Ok(code)
}

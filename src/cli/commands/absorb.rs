//! `git ultragit absorb` turns staged hunks into fixups of the commits that they correct.

use std::ffi::OsString;
use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::args::verbs::absorb as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::cli::output::text::{count, span};
use crate::error::Result;
use crate::git::Repo;
use crate::sys::env::Env;
use crate::workflow::absorb::{self, Options, Outcome};

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::ABSORB, arguments, absorb)
}

fn absorb(args: &Args, env: &Env) -> Result<u8> {
    let repo = Repo::discover(env)?;
    repo.require_work_tree("absorb")?;
    if args.has(flags::UNDO) {
        args.forbid(
            &[
                flags::BASE.spec,
                flags::FORCE.spec,
                flags::DRY_RUN.spec,
                flags::AND_REBASE.spec,
            ],
            "--undo",
        )?;
        let head = absorb::undo(&repo)?;
        super::json_or(args, &serde_json::json!({"head": head}), || {
            let head = head.short();
            output::line(format_args!(
                "Back at {head}; any absorbed hunks are staged again."
            ))
        })?;
        return Ok(SUCCESS);
    }
    let base = args
        .text(flags::BASE)
        .map(|revision| repo.resolve(&revision))
        .transpose()?;
    let options = Options {
        base,
        force: args.has(flags::FORCE),
        dry_run: args.has(flags::DRY_RUN),
        and_rebase: args.has(flags::AND_REBASE),
    };
    let outcome = absorb::run(&repo, &super::settings(&repo, env)?.config, env, &options)?;
    super::json_or(args, &outcome, || print(&outcome, options.dry_run))?;
    Ok(SUCCESS)
}

fn print(outcome: &Outcome, dry_run: bool) -> Result<()> {
    let did = if dry_run {
        "[dry run] Would absorb"
    } else {
        "Absorbed"
    };
    for fixup in &outcome.fixups {
        output::line(format_args!(
            "{did} {} {} into {} {}",
            fixup.file,
            span(fixup.lines.start, fixup.lines.end),
            fixup.target.short(),
            fixup.subject
        ))?;
    }
    for left in &outcome.left {
        let lines = left
            .lines
            .as_ref()
            .map(|lines| format!(" {}", span(lines.start, lines.end)))
            .unwrap_or_default();
        output::line(format_args!(
            "{}{lines} stays staged: {}",
            left.file, left.reason
        ))?;
    }
    const UNDO: &str = "To take that back: git ultragit absorb --undo";
    match (outcome.commits.len(), outcome.folded) {
        (0, 0) => output::line("Nothing was changed."),
        (0, folded) => output::line(format_args!("Folded in {}. {UNDO}", count(folded, "fixup"))),
        (made, _) => output::line(format_args!(
            "Made {}; fold them in with: git ultragit absorb --and-rebase\n{UNDO}",
            count(made, "fixup! commit")
        )),
    }
}

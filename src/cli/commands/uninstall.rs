//! `git ultragit uninstall` removes what `init` installed.

use std::ffi::OsString;
use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::args::verbs::uninstall as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::Result;
use crate::git::Repo;
use crate::setup;
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::UNINSTALL, arguments, uninstall)
}

fn uninstall(args: &Args, env: &Env) -> Result<u8> {
    let repo = Repo::discover(env)?;
    if !args.has(flags::DRY_RUN) {
        super::capture::finish_earlier_commits(&repo, env);
    }
    let outcome = setup::uninstall::run(&repo, env, args.has(flags::DRY_RUN))?;
    if args.has(flags::JSON) {
        output::json(&outcome)?;
        return Ok(SUCCESS);
    }
    output::checklist::print(&outcome.lines)?;
    output::line(if !outcome.was_installed {
        "Ultragit is not installed here. Nothing was changed."
    } else if outcome.dry_run {
        "[dry run] Nothing was changed."
    } else {
        "Ultragit is uninstalled."
    })?;
    Ok(SUCCESS)
}

//! `git ultragit uninstall`

use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::{Args, verbs};
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::{setup, ui};

pub fn main() -> ExitCode {
    super::run(&verbs::UNINSTALL, uninstall)
}

fn uninstall(args: &Args, env: &Env) -> Result<u8> {
    let repo = Repo::discover(env)?;
    if !args.has("dry-run") {
        super::capture::finish_earlier_commits(&repo, env);
    }
    let outcome = setup::uninstall::run(&repo, env, args.has("dry-run"))?;
    if args.has("json") {
        ui::json(&outcome)?;
        return Ok(SUCCESS);
    }
    ui::checklist::print(&outcome.lines)?;
    ui::line(if !outcome.was_installed {
        "Ultragit is not installed here. Nothing was changed."
    } else if outcome.dry_run {
        "[dry run] Nothing was changed."
    } else {
        "Ultragit is uninstalled."
    })?;
    Ok(SUCCESS)
}

//! `git ultragit init`

use std::process::ExitCode;

use super::SUCCESS;
use super::status::print_lines;
use crate::cli::{Args, verbs};
use crate::config::Key;
use crate::env::Env;
use crate::error::Result;
use crate::git::Repo;
use crate::setup::init::{self, Options};
use crate::{shims, ui};

pub fn main() -> ExitCode {
    super::run(&verbs::INIT, init)
}

fn init(args: &Args, env: &Env) -> Result<u8> {
    let repo = Repo::discover(env)?;
    repo.require_work_tree("init")?;
    let outcome = init::run(&repo, env, &super::settings(&repo, env)?, &options(args)?)?;
    if args.has("json") {
        ui::json(&outcome)?;
        return Ok(SUCCESS);
    }
    print_lines(&outcome.lines)?;
    ui::line(if outcome.dry_run {
        "[dry run] Nothing was changed."
    } else if outcome.ready {
        "Ultragit is ready. Your next commit will be annotated."
    } else if outcome.enabled {
        "Ultragit is set up, but no hook calls it yet. Until one does, use: git ultragit commit"
    } else {
        "Ultragit is set up, but turned off. See why with: git ultragit status"
    })?;
    Ok(SUCCESS)
}

fn options(args: &Args) -> Result<Options> {
    let mut settings = Vec::new();
    if args.has("sync") {
        settings.push((Key::find("async")?, "false".to_owned()));
    }
    for name in ["include", "exclude"] {
        if args.has(name) {
            settings.push((Key::find(name)?, args.values(name).join(",")));
        }
    }
    Ok(Options {
        settings,
        hooks: match args.has("no-hooks") {
            true => Vec::new(),
            false => shims::CAPTURE.to_vec(),
        },
        dry_run: args.has("dry-run"),
    })
}

//! `git ultragit status`

use std::process::ExitCode;

use super::{FAILURE, SUCCESS};
use crate::cli::{Args, verbs};
use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::setup::{self, Level, Line};
use crate::{shims, ui};

pub fn main() -> ExitCode {
    super::run(&verbs::STATUS, status)
}

fn status(args: &Args, env: &Env) -> Result<u8> {
    let repo = Repo::discover(env)?;
    repo.require_work_tree("status")?;
    let mut hooks = shims::CAPTURE.to_vec();
    if crate::config::Config::load_quickly(&repo, env)
        .config
        .checks_concerns()
    {
        hooks.push(shims::PRE_COMMIT);
    }
    let outcome = setup::status::run(&repo, env, &hooks);
    if args.has("json") {
        ui::json(&outcome)?;
    } else {
        print_lines(&outcome.lines)?;
    }
    Ok(if outcome.ok { SUCCESS } else { FAILURE })
}

/// The report of init, uninstall or status.
pub(super) fn print_lines(lines: &[Line]) -> Result<()> {
    for line in lines {
        match line.level {
            Level::Ok | Level::Fault => ui::check(line.level == Level::Ok, &line.message)?,
            Level::Planned => ui::line(format_args!("[dry run] {}", line.message))?,
            Level::Info => ui::line(format_args!("- {}", line.message))?,
            Level::Warning => {
                let hints = line.hints.clone();
                ui::warn(&Error {
                    hints,
                    ..Error::new(&line.message)
                });
                continue;
            }
        }
        for hint in line.hints.iter().flat_map(|hint| hint.lines()) {
            ui::line(format_args!("  {hint}"))?;
        }
    }
    Ok(())
}

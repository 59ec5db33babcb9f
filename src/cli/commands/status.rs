//! `git ultragit status` checks the installation, and names the remedy for each fault.

use std::ffi::OsString;
use std::process::ExitCode;

use super::{FAILURE, SUCCESS};
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::Result;
use crate::git::Repo;
use crate::setup::{self, shims};
use crate::store::config::Config;
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::STATUS, arguments, status)
}

fn status(args: &Args, env: &Env) -> Result<u8> {
    let repo = Repo::discover(env)?;
    repo.require_work_tree("status")?;
    let mut hooks = shims::CAPTURE.to_vec();
    hooks.extend(setup::on_demand::needed(
        &Config::load_quickly(&repo, env).config,
    ));
    let outcome = setup::status::run(&repo, env, &hooks);
    super::json_or(args, &outcome, || output::checklist::print(&outcome.lines))?;
    Ok(if outcome.ok { SUCCESS } else { FAILURE })
}

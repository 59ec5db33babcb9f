//! One file per verb, each reading as parse, call, print.

pub mod absorb;
pub mod annotate;
pub mod auth;
mod capture;
mod client;
pub mod commit;
pub mod config;
pub mod context;
pub mod hook;
pub mod init;
pub mod log;
mod panics;
pub mod parts;
pub mod read;
mod reason_flags;
mod session;
pub mod show;
pub mod status;
pub mod sync;
pub mod uninstall;
pub mod workflow;

use std::ffi::OsString;
use std::process::ExitCode;

use serde::Serialize;

use super::args::{Args, Verb, help};
use super::output;
use crate::error::{Error, Kind, Result};
use crate::git::Repo;
use crate::store::config::{Config, Loaded};
use crate::sys::env::Env;

pub const SUCCESS: u8 = 0;
const FAILURE: u8 = 1;
pub const USAGE: u8 = 2;
const FINDINGS: u8 = 3;

/// Parses the command line, runs the verb and reports its error.
fn run(
    verb: &Verb,
    arguments: Vec<OsString>,
    body: impl FnOnce(&Args, &Env) -> Result<u8>,
) -> ExitCode {
    panics::log_from(verb.name);
    let env = Env::capture();
    if let Some(filter) = env.get("ULTRAGIT_LOG") {
        // The HTTP client's trace holds whole requests, with their keys.
        let _ = env_logger::Builder::new()
            .parse_filters(&filter)
            .filter_module("ureq", ::log::LevelFilter::Off)
            .try_init();
    }
    finish(
        Args::parse(verb, arguments).and_then(|args| match args.help {
            true => output::print(&help::for_verb(verb)).map(|()| SUCCESS),
            false => {
                panics::provoke_if_asked(verb.name, &env);
                body(&args, &env)
            }
        }),
    )
}

/// Reports an error, and gives the exit code.
pub fn finish(outcome: Result<u8>) -> ExitCode {
    ExitCode::from(outcome.unwrap_or_else(|error| {
        output::error(&error);
        if error.kind == Kind::Usage {
            USAGE
        } else {
            FAILURE
        }
    }))
}

/// Prints the value for `--json`, and else the form for a person.
fn json_or(args: &Args, value: &impl Serialize, print: impl FnOnce() -> Result<()>) -> Result<()> {
    if args.has("json") {
        output::json(value)
    } else {
        print()
    }
}

fn wrong_arguments(verb: &str, action: &str) -> Error {
    Error::usage(format!("wrong number of arguments for '{verb} {action}'"))
        .hint(format!("see: git ultragit {verb} -h"))
}

/// The settings for a verb, which stops at a broken value and mentions an unknown key.
fn settings(repo: &Repo, env: &Env) -> Result<Loaded> {
    let loaded = Config::load(repo, env).checked()?;
    loaded.warnings.iter().for_each(output::warn);
    Ok(loaded)
}

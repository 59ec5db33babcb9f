//! The steps that every verb shares: parsing, `-h`, loading the settings and reporting an error.

use std::ffi::OsString;
use std::process::ExitCode;

use serde::Serialize;

use super::{FAILURE, SUCCESS, USAGE, panics};
use crate::cli::args::verbs::shared as flags;
use crate::cli::args::{Args, Verb, help};
use crate::cli::output;
use crate::error::{Error, Kind, Result};
use crate::git::Repo;
use crate::store::config::{Config, Loaded};
use crate::sys::env::Env;

/// Parses the command line, runs the verb and reports its error.
pub(in crate::cli) fn run(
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
            .filter_module("ureq", log::LevelFilter::Off)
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
pub(super) fn json_or(
    args: &Args,
    value: &impl Serialize,
    print: impl FnOnce() -> Result<()>,
) -> Result<()> {
    if args.has(flags::JSON) {
        output::json(value)
    } else {
        print()
    }
}

pub(super) fn wrong_arguments(verb: &str, action: &str) -> Error {
    Error::usage(format!("wrong number of arguments for '{verb} {action}'"))
        .hint(format!("see: git ultragit {verb} -h"))
}

/// Returns the settings for a verb, which stops at a broken value and mentions an unknown key.
pub(super) fn settings(repo: &Repo, env: &Env) -> Result<Loaded> {
    let loaded = Config::load(repo, env).checked()?;
    loaded.warnings.iter().for_each(output::warn);
    Ok(loaded)
}

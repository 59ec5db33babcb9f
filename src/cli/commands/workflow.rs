//! `git ultragit workflow`

use std::ffi::OsString;
use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::sys::env::Env;
use crate::workflow::session_memory::SessionMemory;
use crate::workflow::{self, Moment, Report, Request};

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::WORKFLOW, arguments, workflow)
}

fn workflow(args: &Args, env: &Env) -> Result<u8> {
    if let Some(client) = args.value("client") {
        super::client::answer(&client, env);
        return Ok(SUCCESS);
    }
    let (section, event) = (args.text_operands().pop(), args.value("event"));
    if section.is_some() && event.is_some() {
        return Err(Error::usage("give a SECTION or --event NAME, not both"));
    }
    // Events come again and again, so they have a memory. A section is asked for, and told in full.
    let session = args
        .value("session")
        .or_else(|| event.as_ref().map(|_| String::new()));
    let request = Request {
        event: event.or(section).unwrap_or_else(|| "init".to_owned()),
        file: args.path("file"),
        session,
    };
    if args.has("json") {
        return output::json(&gather(env, &request)?.1).map(|()| SUCCESS);
    }
    let text = speak(env, &request)?;
    output::line(if text.is_empty() {
        "Nothing new."
    } else {
        &text
    })
    .map(|()| SUCCESS)
}

/// The text for an event; empty when the session was just told all of it.
pub(super) fn speak(env: &Env, request: &Request) -> Result<String> {
    let (repo, report) = gather(env, request)?;
    let mut told = request
        .session
        .as_ref()
        .map(|session| SessionMemory::load(&repo, env, session, report.moment == Moment::Start));
    let text = output::workflow::text(&report, told.as_mut());
    told.into_iter().for_each(SessionMemory::save);
    Ok(text)
}

fn gather(env: &Env, request: &Request) -> Result<(Repo, Report)> {
    let (repo, config) = super::open_to_read(env)?;
    let report = workflow::report(&repo, &config, env, request)?;
    report.warnings.iter().for_each(output::warn);
    Ok((repo, report))
}

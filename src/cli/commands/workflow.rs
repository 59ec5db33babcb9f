//! `git ultragit workflow` tells an agent the project's guidance and the repository's state.

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use super::client::{self, speak};
use super::{SUCCESS, session};
use crate::cli::args::verbs::workflow as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::sys::env::Env;
use crate::workflow::{self, Request};

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::WORKFLOW, arguments, workflow)
}

fn workflow(args: &Args, env: &Env) -> Result<u8> {
    if let Some(client) = args.text(flags::CLIENT) {
        client::answer(&client, env);
        return Ok(SUCCESS);
    }
    let (section, event) = (args.text_operands().pop(), args.text(flags::EVENT));
    if section.is_some() && event.is_some() {
        return Err(Error::usage("give a SECTION or --event NAME, not both"));
    }
    // Events come again and again, so they have a memory. A section is asked for, and told in full.
    let session = args
        .text(flags::SESSION)
        .or_else(|| event.as_ref().map(|_| String::new()));
    let request = Request {
        event: event.or(section).unwrap_or_else(|| "init".to_owned()),
        file: args.path(flags::FILE),
        session,
        ..Request::default()
    };
    let session = session::open_in(Path::new("."), env)?;
    if args.has(flags::JSON) {
        // JSON gives everything, whatever the listener has heard.
        let request = Request {
            session: None,
            ..request
        };
        let report = session::ask(&session, |view| workflow::report(view, &request))?;
        return output::json(&report).map(|()| SUCCESS);
    }
    let text = speak(&session, &request)?;
    output::line(if text.is_empty() {
        "Nothing new."
    } else {
        &text
    })
    .map(|()| SUCCESS)
}

//! Connects the server to the standard streams and to the repository of the current folder.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::ExitCode;

use jiff::Timestamp;

use super::transport;
use crate::cli::args::verbs;
use crate::cli::commands::{self, SUCCESS};
use crate::error::{Error, Result, describe};
use crate::git::Repo;
use crate::read::{Answer, Session};
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    commands::run(&verbs::MCP, arguments, |_, env| {
        let (input, output) = (io::stdin().lock(), io::stdout().lock());
        let served = transport::serve(input, output, &|tool, arguments| match open(env) {
            Ok(session) => session.ask(|view| (tool.run)(view, arguments)),
            Err(error) => Answer {
                result: Err(error),
                warnings: Vec::new(),
            },
        });
        match served {
            Err(cause) if cause.kind() != ErrorKind::BrokenPipe => Err(Error::new(format!(
                "cannot talk to the client ({})",
                describe(&cause)
            ))),
            _ => Ok(SUCCESS),
        }
    })
}

/// Opens a session for one call. So an idle server holds no repository open, and one that was
/// started before `git init` works after it.
///
/// The session stands at the top of the working tree, where the paths in its answers start.
fn open(env: &Env) -> Result<Session> {
    let repo = Repo::discover(env)?;
    let folder = repo.work_tree().unwrap_or(Path::new("."));
    Ok(Session::open(folder, env, Timestamp::now)?.waiting_for_notes())
}

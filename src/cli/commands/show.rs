//! `git ultragit show`

use std::ffi::OsString;
use std::process::ExitCode;

use super::{SUCCESS, session};
use crate::cli::args::verbs::show as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::read::{CommitReasons, View};
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::SHOW, arguments, show)
}

fn show(args: &Args, env: &Env) -> Result<u8> {
    let revision = args.text_operands().pop().unwrap_or("HEAD".to_owned());
    let session = session::open(env)?;
    let commit = session::ask(&session, |view| reasons_of(view, &revision))?;
    if args.has(flags::JSON) {
        output::json(&commit)?;
    } else {
        let mut page = Page::new(output::width(env));
        page.commit(&commit);
        output::pager::page(session.repo(), env, &page.text)?;
    }
    Ok(SUCCESS)
}

fn reasons_of(view: &View<'_>, revision: &str) -> Result<CommitReasons> {
    let (commit, notes) = (view.repo.resolve(revision)?, view.notes()?);
    view.show(commit)?.ok_or_else(|| {
        let short = commit.short();
        let mut error = Error::new(format!(
            "commit {short} has no note, and its message gives no reason"
        ));
        if notes.is_empty() {
            error = error.hint(session::GET_NOTES);
        }
        error.hint(format!(
            "give it one with: git ultragit annotate --commit {short} --reasoning TEXT"
        ))
    })
}

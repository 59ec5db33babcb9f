//! `git ultragit show`

use std::ffi::OsString;
use std::process::ExitCode;

use super::{SUCCESS, session};
use crate::cli::args::verbs::show as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::read::{Changes, CommitReasons, View};
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::SHOW, arguments, show)
}

fn show(args: &Args, env: &Env) -> Result<u8> {
    let revision = args.text_operands().pop().unwrap_or("HEAD".to_owned());
    let session = session::open(env)?;
    if args.has(flags::JSON) {
        let commit = session::ask(&session, |view| reasons_of(view, &revision))?;
        return output::json(&commit).map(|()| SUCCESS);
    }
    let mut page = Page::new(output::width(env));
    session::ask(&session, |view| {
        let id = view.repo.resolve(&revision)?;
        let touched = super::check::touched_by(view, Changes::Commit(id));
        match (reasons_of(view, &revision), &touched) {
            (Ok(commit), _) => page.commit(&commit),
            (Err(_), Some(_)) => {
                page.headline(0, &id.to_string(), view.repo.commit(id)?.subject(), "")
            }
            (Err(error), None) => return Err(error),
        }
        if let Some(report) = touched {
            page.touched_by_commit(&report.findings, &report.waived);
            page.touched_after_ending(&report.ended);
        }
        Ok(())
    })?;
    output::pager::page(session.repo(), env, &page.text).map(|()| SUCCESS)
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

//! `git ultragit show`

use std::ffi::OsString;
use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::store::notes::Store;
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::SHOW, arguments, show)
}

fn show(args: &Args, env: &Env) -> Result<u8> {
    let (repo, config) = super::open_to_read(env)?;
    let commit = repo.resolve(args.text_operands().first().map_or("HEAD", String::as_str))?;
    let notes = Store::new(&repo, config.notes_ref()).snapshot()?;
    let Some(note) = notes.get(commit)? else {
        let short = commit.short();
        let mut error = Error::new(format!("commit {short} has no note"));
        if notes.is_empty() {
            error = error.hint(super::GET_NOTES);
        }
        return Err(error.hint(format!(
            "give it one with: git ultragit annotate --commit {short} --reasoning TEXT"
        )));
    };
    if args.has("json") {
        output::json(&note)?;
    } else {
        let mut page = Page::new(output::width(env));
        page.note(&note);
        output::pager::page(&repo, env, &page.text)?;
    }
    Ok(SUCCESS)
}

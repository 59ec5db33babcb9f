//! `git ultragit show`

use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::{Args, verbs};
use crate::env::Env;
use crate::error::{Error, Result};
use crate::notes::Store;
use crate::ui;
use crate::ui::Page;

pub fn main() -> ExitCode {
    super::run(&verbs::SHOW, show)
}

fn show(args: &Args, env: &Env) -> Result<u8> {
    let (repo, config) = super::open_to_read(env)?;
    let commit = repo.resolve(args.words().first().map_or("HEAD", String::as_str))?;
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
        ui::json(&note)?;
    } else {
        let mut page = Page::new(ui::width(env));
        page.note(&note);
        ui::pager::page(&repo, env, &page.text)?;
    }
    Ok(SUCCESS)
}

//! `git ultragit log`

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::read::filter::Filter;
use crate::read::repository_path;
use crate::store::config::Config;
use crate::store::notes::Store;
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::LOG, arguments, log)
}

fn log(args: &Args, env: &Env) -> Result<u8> {
    if args.has("markdown") {
        args.forbid(&["json"], "--markdown")?;
    }
    let limit = args.number("max-count")?.unwrap_or(usize::MAX);
    let filter = Filter {
        tasks: args.values("task"),
        tags: args.values("tag"),
        texts: args.values("grep"),
    };
    let (repo, config) = super::open_to_read(env)?;
    let commits = commits(&repo, &config, args)?.into_iter();
    let stored = Store::new(&repo, config.notes_ref()).snapshot()?;
    let readable =
        commits.filter_map(|commit| stored.get(commit).inspect_err(output::warn).ok()?);
    let notes = readable.filter(|note| filter.admits(note)).take(limit);

    if args.has("json") {
        return output::json_list(notes).map(|()| SUCCESS);
    }
    let text = if args.has("markdown") {
        output::markdown::description(&notes.collect::<Vec<_>>())
    } else {
        let mut page = Page::new(output::width(env));
        notes.for_each(|note| page.log_entry(&note));
        page.text
    };
    if text.is_empty() {
        output::remark("No annotated commit matches.");
        super::suggest_notes(&repo, &config);
    }
    output::pager::page(&repo, env, &text).map(|()| SUCCESS)
}

/// Those of the range that touch the paths after `--`.
fn commits(repo: &Repo, config: &Config, args: &Args) -> Result<Vec<CommitId>> {
    let mut range = args.text_operands();
    range.truncate(args.dashes.unwrap_or(usize::MAX));
    let typed = args.operands.iter().skip(range.len());
    let paths: Vec<_> = typed
        .map(|path| repository_path(repo, path.as_ref()))
        .collect::<Result<_>>()?;
    if range.is_empty() {
        if repo.head()?.is_none() {
            return Ok(Vec::new());
        }
        // A pull request holds the branch's own commits.
        let base = args.has("markdown").then(|| config.base(repo)).flatten();
        range.push(base.map_or("HEAD".to_owned(), |base| format!("{}..HEAD", base.commit)));
    }
    repo.range_in(&range, &paths).map_err(|error| {
        match range.iter().find(|word| Path::new(word).exists()) {
            Some(path) => Error::new(error.message).hint(format!(
                "a path goes after --, as in: git ultragit log -- {path}"
            )),
            None => error,
        }
    })
}

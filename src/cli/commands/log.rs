//! `git ultragit log`

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{SUCCESS, session};
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::Result;
use crate::read::{Filter, LogQuery, View};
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
    let mut range = args.text_operands();
    range.truncate(args.dashes.unwrap_or(usize::MAX));
    let query = LogQuery {
        paths: args.operands[range.len()..]
            .iter()
            .map(PathBuf::from)
            .collect(),
        range,
        // A pull request holds the branch's own commits.
        since_base: args.has("markdown"),
        filter,
    };
    let session = session::open(env)?;
    if args.has("json") {
        let print = |view: &View<'_>| output::json_list(view.log(&query)?.take(limit));
        return session::ask(&session, print).map(|()| SUCCESS);
    }

    let (text, has_notes) = session::ask(&session, |view| {
        let notes = view.log(&query)?.take(limit);
        let text = if args.has("markdown") {
            output::markdown::description(&notes.collect::<Vec<_>>())
        } else {
            let mut page = Page::new(output::width(env));
            notes.for_each(|note| page.log_entry(&note));
            page.text
        };
        Ok((text, !view.notes()?.is_empty()))
    })?;
    if text.is_empty() {
        output::remark("No annotated commit matches.");
        if !has_notes {
            session::suggest_notes();
        }
    }
    output::pager::page(session.repo(), env, &text).map(|()| SUCCESS)
}

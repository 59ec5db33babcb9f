//! `git ultragit search`

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{SUCCESS, session};
use crate::cli::args::verbs::search as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::read::SearchQuery;
use crate::sys::env::Env;

const DEFAULT_LIMIT: usize = 10;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::SEARCH, arguments, search)
}

fn search(args: &Args, env: &Env) -> Result<u8> {
    let mut words = args.text_operands();
    words.truncate(args.dashes.unwrap_or(usize::MAX));
    if words.is_empty() {
        return Err(Error::usage("search needs some words")
            .hint("for example: git ultragit search why is the pool bounded"));
    }
    let paths = args.operands.iter().skip(words.len());
    let query = SearchQuery {
        words: words.join(" "),
        limit: args.number(flags::MAX_COUNT)?.unwrap_or(DEFAULT_LIMIT),
        paths: paths.map(PathBuf::from).collect(),
    };
    let session = session::open(env)?;
    let hits = session::ask(&session, |view| view.search(&query))?;
    if args.has(flags::JSON) {
        return output::json(&hits).map(|()| SUCCESS);
    }

    if hits.is_empty() {
        output::remark(match query.paths.is_empty() {
            true => "No commit message or reason has any of these words.",
            false => "No commit that changed these paths has any of these words.",
        });
        return Ok(SUCCESS);
    }
    let mut page = Page::new(output::width(env));
    page.hits(&hits);
    output::pager::page(session.repo(), env, &page.text).map(|()| SUCCESS)
}

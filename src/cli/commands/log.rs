//! `git ultragit log`

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitCode;

use super::{SUCCESS, session};
use crate::cli::args::verbs::log as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::Result;
use crate::git::stop_caching_commits;
use crate::read::{Changes, Filter, LogQuery, View};
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::LOG, arguments, log)
}

fn log(args: &Args, env: &Env) -> Result<u8> {
    if args.has(flags::MARKDOWN) {
        args.forbid(&[flags::JSON.spec], "--markdown")?;
    }
    let limit = args.number(flags::MAX_COUNT)?.unwrap_or(usize::MAX);
    let filter = Filter {
        tasks: args.list(flags::TASK),
        tags: args.list(flags::TAG),
        texts: args.list(flags::GREP),
        needs_reason: args.has(flags::REASONS),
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
        since_base: args.has(flags::MARKDOWN),
        authors: args.list(flags::AUTHOR),
        since: args.text(flags::SINCE),
        filter,
    };
    let session = session::open(env)?;
    if args.has(flags::JSON) {
        let print = |view: &View<'_>| {
            let commits = view.log(&query)?.take(limit);
            stop_caching_commits();
            output::json_list(commits)
        };
        return session::ask(&session, print).map(|()| SUCCESS);
    }

    let (text, has_notes) = session::ask(&session, |view| {
        let commits = view.log(&query)?.take(limit);
        let text = if args.has(flags::MARKDOWN) {
            let description = output::markdown::description(&commits.collect::<Vec<_>>());
            let mut sections = vec![description];
            sections.extend(check_sections(view, &query.range).into_iter().flatten());
            sections.retain(|section| !section.is_empty());
            sections.join("\n")
        } else {
            stop_caching_commits();
            let mut page = Page::new(output::width(env));
            commits.for_each(|commit| page.log_entry(&commit));
            page.text
        };
        Ok((text, !view.notes()?.is_empty()))
    })?;
    if text.is_empty() {
        output::remark("No commit with a note or a reason matches.");
        if !has_notes {
            session::suggest_notes();
        }
    }
    output::pager::page(session.repo(), env, &text).map(|()| SUCCESS)
}

/// The assumptions that the described change touched, waived and ended. Only `A..B`, or the branch
/// since its base, is one change.
fn check_sections(view: &View<'_>, range: &[String]) -> Option<[String; 2]> {
    let range = match range {
        [] => format!("{}..HEAD", view.config.base(view.repo)?.commit),
        [range] if range.contains("..") => range.clone(),
        _ => return None,
    };
    let report = super::check::touched_by(view, Changes::Range(range))?;
    Some([
        output::findings::touched_section(&report.findings, &report.waived),
        output::findings::ended_section(&report.ended),
    ])
}

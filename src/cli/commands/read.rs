//! `git ultragit read`

use std::ffi::OsString;
use std::process::ExitCode;

use super::{FINDINGS, SUCCESS, session};
use crate::cli::args::verbs::read as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output::findings::Format;
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::read::budget;
use crate::read::{Changes, CheckRequest, Focus, Query, Reading, Span, Subjects, View};
use crate::sys::env::Env;

/// About two screens of commit messages, for a person who set no budget.
const READABLE_TOKENS: usize = 2000;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::READ, arguments, |args, env| {
        if args.has(flags::CHANGES) {
            touched(args, env)
        } else {
            read(args, env)
        }
    })
}

fn read(args: &Args, env: &Env) -> Result<u8> {
    args.forbid(&[flags::EXIT_CODE.spec], "a PATH; use --changes")?;
    let path = args.operands.first().ok_or_else(|| {
        Error::usage("name a file, a folder or a definition, or give --changes")
            .hint("see: git ultragit read -h")
    })?;
    let focus = Focus {
        anchor: args.text_operands().get(1).cloned(),
        lines: args
            .list(flags::LINES)
            .iter()
            .map(|text| Span::parse(text))
            .collect::<Result<_>>()?,
    };
    let tokens: Option<usize> = args.number(flags::MAX_TOKENS)?;
    let (wants_all, as_json) = (args.has(flags::ALL), args.has(flags::JSON));
    let query = Query {
        focus,
        rev: args.text(flags::REV),
        subjects: match (wants_all, as_json) {
            (true, _) => Subjects::All,
            (false, true) => Subjects::WithNotes,
            (false, false) => Subjects::Folded,
        },
        with_retired: wants_all,
        ..Query::of(path)
    };
    let session = session::open(env)?;
    let answer = session.ask_early(|view| Ok((view.read(&query)?, !view.notes()?.is_empty())));
    let (mut reading, has_notes) = session::with_warnings_printed(answer)?;

    let text = |reading: &Reading| {
        let mut page = Page::new(output::width(env));
        page.reading(reading, has_notes, "See --all.");
        page.text
    };
    let size = |reading: &Reading| match as_json {
        true => serde_json::to_vec_pretty(reading).map_or(0, |json| json.len() + 1),
        false => output::plain(&text(reading)).len(),
    };
    match tokens {
        Some(tokens) => reading = budget::fit(reading, tokens, size),
        None if as_json || wants_all => {}
        None => reading = budget::shorten_messages(reading, READABLE_TOKENS),
    }
    if as_json {
        output::json(&reading)?
    } else {
        output::pager::page(session.repo(), env, &text(&reading))?
    }
    if !has_notes && !reading.has_reasons() {
        session::suggest_notes();
    }
    // The program ends here, and freeing libgit2's caches piece by piece would only delay that.
    std::mem::forget(session);
    Ok(SUCCESS)
}

fn touched(args: &Args, env: &Env) -> Result<u8> {
    args.forbid(
        &[
            flags::LINES.spec,
            flags::REV.spec,
            flags::MAX_TOKENS.spec,
            flags::ALL.spec,
        ],
        "--changes",
    )?;
    if args.operands.len() > 1 {
        return Err(Error::usage(
            "--changes takes one RANGE, such as main..HEAD",
        ));
    }
    let range = args.text_operands().pop();
    let request = CheckRequest::of(range.clone().map_or(Changes::Uncommitted, Changes::Range));
    let report = session::ask(&session::open(env)?, |view| {
        let report = view.check(&request)?;
        require_notes(view, args.has(flags::EXIT_CODE)).map(|()| report)
    })?;
    let format = match args.has(flags::JSON) {
        true => Format::Json,
        false => Format::Text,
    };
    let fails = args.has(flags::EXIT_CODE) && !report.findings.is_empty();
    super::check::print(&report.into(), format, range.is_some(), env)?;
    Ok(if fails { FINDINGS } else { SUCCESS })
}

/// A check against no notes would always pass, so it warns, or fails where the exit code counts.
fn require_notes(view: &View<'_>, is_strict: bool) -> Result<()> {
    if view.notes()?.tip().is_none() {
        let message = format!("there is no {} to check against", view.config.notes_ref());
        let no_notes = Error::new(message).hint(session::GET_NOTES);
        if is_strict {
            return Err(no_notes);
        }
        view.warn(no_notes);
    }
    Ok(())
}

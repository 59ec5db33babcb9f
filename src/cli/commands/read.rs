//! `git ultragit read`

use std::ffi::OsString;
use std::process::ExitCode;

use super::{FINDINGS, SUCCESS, session};
use crate::cli::args::verbs::read as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::read::{Focus, Query, Reading, Span, View, budget};
use crate::sys::env::Env;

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
        Error::usage("name a file, or give --changes").hint("see: git ultragit read -h")
    })?;
    let focus = Focus {
        anchor: args.text_operands().get(1).cloned(),
        lines: args
            .list(flags::LINES)
            .iter()
            .map(|text| span(text))
            .collect::<Result<_>>()?,
    };
    let tokens: Option<usize> = args.number(flags::MAX_TOKENS)?;
    let query = Query {
        focus,
        rev: args.text(flags::REV),
        ..Query::of(path)
    };
    let session = session::open(env)?;
    let (mut reading, has_notes) = session::ask(&session, |view| {
        Ok((view.read(&query)?, !view.notes()?.is_empty()))
    })?;

    let text = |reading: &Reading| {
        let mut page = Page::new(output::width(env));
        page.reading(reading);
        page.text
    };
    if let Some(tokens) = tokens {
        let json_size =
            |reading: &Reading| serde_json::to_vec_pretty(reading).map_or(0, |json| json.len() + 1);
        reading = budget::fit(reading, tokens, |reading| {
            if args.has(flags::JSON) {
                json_size(reading)
            } else {
                output::plain(&text(reading)).len()
            }
        });
    }
    if args.has(flags::JSON) {
        output::json(&reading)?
    } else {
        output::pager::page(session.repo(), env, &text(&reading))?
    }
    if !has_notes
        && reading.entries.is_empty()
        && reading.dependents.is_empty()
        && !reading.omitted.is_some_and(|omitted| omitted.is_any())
    {
        session::suggest_notes();
    }
    Ok(SUCCESS)
}

fn touched(args: &Args, env: &Env) -> Result<u8> {
    args.forbid(
        &[flags::LINES.spec, flags::REV.spec, flags::MAX_TOKENS.spec],
        "--changes",
    )?;
    if args.operands.len() > 1 {
        return Err(Error::usage(
            "--changes takes one RANGE, such as main..HEAD",
        ));
    }
    let (dependents, tip) = session::ask(&session::open(env)?, |view| {
        let found = match args.text_operands().pop() {
            Some(range) => view
                .findings_in(&range)
                .map(|(found, tip)| (found, Some(tip)))?,
            None => {
                view.repo.require_work_tree("read --changes")?;
                view.repo.resolve("HEAD")?;
                (
                    view.findings_in_work(&view.repo.uncommitted_files()?)?,
                    None,
                )
            }
        };
        require_notes(view, args.has(flags::EXIT_CODE)).map(|()| found)
    })?;
    if args.has(flags::JSON) {
        output::json(&serde_json::json!({"dependents": dependents}))?;
    } else if dependents.is_empty() {
        output::line("This change touches no recorded assumption.")?;
    } else {
        let mut page = Page::new(output::width(env));
        page.touched(&dependents, tip);
        output::print(&page.text)?;
    }
    Ok(if args.has(flags::EXIT_CODE) && !dependents.is_empty() {
        FINDINGS
    } else {
        SUCCESS
    })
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

/// `A,B`, `A,+COUNT`, `A,` or `A`.
fn span(text: &str) -> Result<Span> {
    let (start, end) = text.split_once(',').unwrap_or((text, text));
    let span = start.trim().parse::<u32>().ok().and_then(|start| {
        let end = match (end.trim(), end.trim().strip_prefix('+')) {
            ("", _) => u32::MAX,
            (_, Some(count)) => start.saturating_add(count.parse().ok()?).checked_sub(1)?,
            (end, None) => end.parse().ok()?,
        };
        (1..=end).contains(&start).then_some(Span { start, end })
    });
    span.ok_or_else(|| {
        Error::usage(format!(
            "-L takes line numbers from 1 as A,B with A at most B, not '{text}'"
        ))
    })
}

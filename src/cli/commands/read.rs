//! `git ultragit read`

use std::ffi::OsString;
use std::process::ExitCode;

use super::{FINDINGS, SUCCESS};
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, Page};
use crate::error::{Error, Result};
use crate::git::{CommitId, Repo};
use crate::read::assumptions::findings;
use crate::read::{Focus, Reader, Reading, Span, Subject, budget, repository_path};
use crate::store::config::Config;
use crate::store::pending::Pending;
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::READ, arguments, |args, env| {
        if args.has("changes") {
            touched(args, env)
        } else {
            read(args, env)
        }
    })
}

fn read(args: &Args, env: &Env) -> Result<u8> {
    args.forbid(&["exit-code"], "a PATH; use --changes")?;
    let path = args.operands.first().ok_or_else(|| {
        Error::usage("name a file, or give --changes").hint("see: git ultragit read -h")
    })?;
    let focus = Focus {
        anchor: args.text_operands().get(1).cloned(),
        lines: args
            .values("lines")
            .iter()
            .map(|text| span(text))
            .collect::<Result<_>>()?,
    };
    let tokens: Option<usize> = args.number("max-tokens")?;
    let (repo, config) = super::open_to_read(env)?;
    let tip = repo.resolve(args.value("rev").as_deref().unwrap_or("HEAD"))?;
    let subject = Subject::open(
        &repo,
        tip,
        &repository_path(&repo, path.as_ref())?,
        args.has("rev"),
    )?;
    let (mut reading, faults) = Reader::new(&repo, &config, tip)?.read(&subject, &focus)?;
    faults.iter().for_each(output::warn);

    let text = |reading: &Reading| {
        let mut page = Page::new(output::width(env));
        page.reading(reading);
        page.text
    };
    if let Some(tokens) = tokens {
        let json_size =
            |reading: &Reading| serde_json::to_vec_pretty(reading).map_or(0, |json| json.len() + 1);
        reading = budget::fit(reading, tokens, |reading| {
            if args.has("json") {
                json_size(reading)
            } else {
                output::plain(&text(reading)).len()
            }
        });
    }
    if args.has("json") {
        output::json(&reading)?
    } else {
        output::pager::page(&repo, env, &text(&reading))?
    }
    if reading.entries.is_empty()
        && reading.dependents.is_empty()
        && !reading.omitted.is_some_and(|omitted| omitted.is_any())
    {
        super::suggest_notes(&repo, &config);
    }
    Ok(SUCCESS)
}

fn touched(args: &Args, env: &Env) -> Result<u8> {
    args.forbid(&["lines", "rev", "max-tokens"], "--changes")?;
    if args.operands.len() > 1 {
        return Err(Error::usage(
            "--changes takes one RANGE, such as main..HEAD",
        ));
    }
    let (repo, config) = super::open_to_read(env)?;
    let range = args.text_operands().pop();
    let ends = range
        .map(|range| findings::ends(&repo, &range))
        .transpose()?;
    let dependents = match ends {
        Some((base, tip)) => checked_reader(&repo, &config, tip, args)?.touched_since(base)?,
        None => {
            repo.require_work_tree("read --changes")?;
            let acknowledged = Pending::new(&repo)
                .peek()
                .ok()
                .flatten()
                .unwrap_or_default()
                .acknowledged;
            checked_reader(&repo, &config, repo.resolve("HEAD")?, args)?
                .touched_by_work(&findings::uncommitted(&repo)?, &acknowledged)?
        }
    };
    if args.has("json") {
        output::json(&serde_json::json!({"dependents": dependents}))?;
    } else if dependents.is_empty() {
        output::line("This change touches no recorded assumption.")?;
    } else {
        let mut page = Page::new(output::width(env));
        page.touched(&dependents, ends.map(|(_, tip)| tip));
        output::print(&page.text)?;
    }
    Ok(if args.has("exit-code") && !dependents.is_empty() {
        FINDINGS
    } else {
        SUCCESS
    })
}

/// A check against no notes would always pass, so it fails instead.
fn checked_reader<'r>(
    repo: &'r Repo,
    config: &'r Config,
    tip: CommitId,
    args: &Args,
) -> Result<Reader<'r>> {
    let reader = Reader::new(repo, config, tip)?;
    let no_notes = Error::new(format!(
        "there is no {} to check against",
        config.notes_ref()
    ))
    .hint(super::GET_NOTES);
    match (reader.has_notes_ref(), args.has("exit-code")) {
        (false, true) => return Err(no_notes),
        (false, false) => output::warn(&no_notes),
        (true, _) => {}
    }
    Ok(reader)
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

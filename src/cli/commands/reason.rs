//! `git ultragit reason`

use std::ffi::OsString;
use std::process::ExitCode;

use super::{SUCCESS, reason_flags, session, watching};
use crate::cli::args::verbs::reason as flags;
use crate::cli::args::verbs::shared::{self, CONTEXT_FLAGS};
use crate::cli::args::{Args, verbs};
use crate::cli::output::text::{count, one_line};
use crate::cli::output::{self, life};
use crate::code::targets::sentences;
use crate::error::{Error, Result};
use crate::git::Commit;
use crate::note::ReasonInput;
use crate::read::{Focus, Query, Span, View};
use crate::sys::env::Env;
use crate::workflow::reasons::{self, Field, Recorded};

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::REASON, arguments, |args, env| {
        let input = reason_flags::from_flags(args, env)?;
        let recorded = record(args, env, &input).map_err(|error| {
            reason_flags::with_words(error, &input, args.text(flags::BECAUSE).as_deref())
        })?;
        super::json_or(args, &recorded, || {
            output::line(one_line(&outcome(&recorded)))
        })?;
        Ok(SUCCESS)
    })
}

fn record(args: &Args, env: &Env, input: &ReasonInput) -> Result<Recorded> {
    let usage = |message: &str| Error::usage(message).hint("see: git ultragit reason -h");
    let action = args.action(&verbs::REASON)?;
    let action = action.ok_or_else(|| usage("give one of add, edit or retire"))?;
    let (others, operand, max_operands) = match action {
        "add" => (vec![flags::BECAUSE.spec], "a PATH", 3),
        "edit" => (vec![flags::BECAUSE.spec, flags::LINES.spec], "an ID", 2),
        _ => (
            [&CONTEXT_FLAGS[..], &[flags::LINES.spec]].concat(),
            "an ID",
            2,
        ),
    };
    args.forbid(&others, &format!("'reason {action}'"))?;
    let operands = args.text_operands();
    if let Some(extra) = operands.get(max_operands) {
        return Err(usage(&format!("unexpected argument '{extra}'")));
    }
    let (Some(path), Some(id)) = (args.operands.get(1), operands.get(1)) else {
        return Err(usage(&format!("'reason {action}' needs {operand}")));
    };
    let lines = args.list(flags::LINES);
    let focus = Focus {
        anchor: operands.get(2).cloned(),
        lines: lines
            .iter()
            .map(|it| Span::parse(it))
            .collect::<Result<_>>()?,
    };
    let code = Query {
        focus,
        ..Query::of(path)
    };
    session::ask(&session::open(env)?, |view| {
        let recorded = match action {
            "add" => reasons::add(view, &code, input)?,
            "edit" => reasons::edit(view, id, input, &cleared_fields(args))?,
            _ => reasons::retire(view, id, &args.text(flags::BECAUSE).unwrap_or_default())?,
        };
        if input.dependencies.is_some() {
            watching::print(&what_is_watched(view, &recorded));
        }
        Ok(recorded)
    })
}

fn what_is_watched(view: &View<'_>, recorded: &Recorded) -> Vec<String> {
    let reason = &recorded.context;
    let sentences = sentences(reason.dependencies.as_deref().unwrap_or_default());
    // A new reason was resolved in today's tree, and an edit in that of the reason's commit.
    let head = view
        .repo
        .head()
        .ok()
        .flatten()
        .filter(|_| reason.replaces.is_empty());
    let commit = view.repo.commit(head.unwrap_or(recorded.commit));
    let describe = |it: Commit| watching::lines(view.repo, it.tree, &reason.files, &sentences);
    commit.map(describe).unwrap_or_default()
}

/// Returns the fields whose flag was given with nothing but blanks.
fn cleared_fields(args: &Args) -> Vec<Field> {
    let flags = [
        (Field::Task, shared::TASK),
        (Field::Reasoning, shared::REASONING),
        (Field::Dependencies, shared::DEPENDENCIES),
        (Field::Rejected, shared::REJECTED),
        (Field::Tags, shared::TAGS),
    ];
    let blank = flags.into_iter().filter_map(|(field, flag)| {
        let texts = args.list(flag);
        (!texts.is_empty() && texts.concat().trim().is_empty()).then_some(field)
    });
    blank.collect()
}

fn outcome(
    Recorded {
        id,
        commit,
        context,
    }: &Recorded,
) -> String {
    let commit = commit.short();
    if let Some(retirement) = &context.retires {
        let with = match retirement.assumptions.len() {
            _ if retirement.reason.is_none() && retirement.parts.is_empty() => String::new(),
            0 => String::new(),
            number => format!(" and its {}", count(number, "assumption")),
        };
        let what = life::retired_thing(retirement);
        return format!("Retired {what}{with}, from {commit} on. The retirement is {id}.");
    }
    match (context.replaces.last(), &context.location) {
        (Some(old), _) => format!("Edited {old}. It is now {id}, in the note of {commit}."),
        (None, location) => {
            let code = location.as_deref().map(life::added_to).unwrap_or_default();
            format!("Added reason {id} to {code}, in the note of {commit}.")
        }
    }
}

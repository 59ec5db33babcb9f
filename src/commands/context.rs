//! `git ultragit context`

use std::process::ExitCode;

use super::SUCCESS;
use super::words;
use crate::cli::{Args, verbs};
use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::note::Words;
use crate::pending::{Pending, Waiting};
use crate::ui;
use crate::ui::Page;

pub fn main() -> ExitCode {
    super::run(&verbs::CONTEXT, context)
}

fn context(args: &Args, env: &Env) -> Result<u8> {
    let action = args.action(&verbs::CONTEXT)?;
    let repo = Repo::discover(env)?;
    repo.require_work_tree("context")?;
    super::capture::finish_killed_commits(&repo, env);
    let pending = Pending::new(&repo);
    let (words, message) = if action == Some("set") {
        set(&pending, words::from_flags(args, env)?, args.has("clear"))?
    } else {
        args.forbid(
            &[&words::FLAGS[..], &["clear"]].concat(),
            "'context show'; use 'context set'",
        )?;
        (pending.peek()?, None)
    };
    match (message, words) {
        (_, words) if args.has("json") => ui::json(&words)?,
        (Some(message), _) => ui::line(message)?,
        (None, None) => ui::line("No pending context.")?,
        (None, Some(words)) => {
            let mut page = Page::new(ui::width(env));
            page.context(0, &words.context_for("", |_| false));
            if !words.acknowledged.is_empty() {
                page.acknowledged(0, &words.acknowledged);
            }
            ui::print(&page.text)?;
        }
    }
    Ok(SUCCESS)
}

fn set(
    pending: &Pending<'_>,
    given: Words,
    clear: bool,
) -> Result<(Option<Words>, Option<&'static str>)> {
    if given.is_empty() && !clear {
        return Err(Error::usage("nothing to save").hint(
            "give --task, --reasoning, --reasoning-file, --dependencies, --tags, --ack or --clear",
        ));
    }
    let locked = pending.lock()?;
    let cleared = clear && locked.clear()?;
    if given.is_empty() {
        return Ok((
            None,
            Some(if cleared {
                "Context cleared."
            } else {
                "No pending context."
            }),
        ));
    }
    let mut warnings = Vec::new();
    let earlier = locked
        .read(&mut warnings)
        .filter(|waiting| waiting.commit_token.is_none())
        .unwrap_or_default();
    warnings.iter().for_each(ui::warn);
    let waiting = Waiting {
        words: given.over(earlier.words).checked()?,
        commit_token: None,
    };
    locked.write(&waiting)?;
    Ok((
        Some(waiting.words),
        Some("Context saved. Will be consumed by the next commit."),
    ))
}

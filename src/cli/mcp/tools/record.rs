//! The tool `record`: gives a reason to the next commit, to a commit, or to code as it stands.

use super::code;
use super::tool::{Tool, WIDTH};
use crate::cli::commands::watching;
use crate::cli::mcp::arguments::{Arguments, Kind, Parameter};
use crate::cli::output::{Page, life};
use crate::code::targets::sentences;
use crate::error::{Error, Result};
use crate::note::ReasonInput;
use crate::read::{Query, View};
use crate::store::config::split_list;
use crate::workflow::reasons;

pub const RECORD: Tool = Tool {
    name: "record",
    purpose: "Records what the code cannot show: what the user asked for, what you found out, what \
        you rejected, and what the code assumes. By default it is for the next commit, and a \
        second call replaces the fields that it gives. With commit it is added to that commit, \
        and with path to committed code as it stands. It is shared with the team.",
    parameters: &[
        Parameter("task", Kind::Text, "The task or ticket that it serves"),
        Parameter("reasoning", Kind::Text, "Why it is done this way"),
        Parameter(
            "dependencies",
            Kind::List,
            "Sentences that each name what the code relies on, which is then watched, such as: \
             Assumes request_timeout in config/app.yaml is under 30",
        ),
        Parameter(
            "rejected",
            Kind::List,
            "Options not taken, each as: option | because",
        ),
        Parameter("tags", Kind::List, "Labels"),
        Parameter(
            "ack",
            Kind::List,
            "Ids of findings from check that you have reviewed, where the dependent still works",
        ),
        Parameter("commit", Kind::Text, "An existing commit, such as HEAD"),
        Parameter("path", Kind::Text, "A file, from the top of the repository"),
        code::NAME,
        code::LINES,
    ],
    required: &[],
    is_read_only: false,
    run: record,
};

fn record(view: &View<'_>, arguments: &Arguments) -> Result<String> {
    let input = input(view, arguments)?;
    let lines = match (
        arguments.revision("commit")?,
        code::chosen(view, arguments)?,
    ) {
        (Some(_), Some(_)) => return Err(Error::usage("give 'commit' or 'path', not both")),
        (Some(commit), None) => for_commit(view, &commit, &input)?,
        (None, Some(code)) => for_code(view, &code, &input)?,
        (None, None) => for_next_commit(view, input)?,
    };
    Ok(lines.join("\n"))
}

fn input(view: &View<'_>, arguments: &Arguments) -> Result<ReasonInput> {
    let ids = split_list(&arguments.list("ack").join(",").to_lowercase());
    let ids = ids.iter().map(|id| view.assumption_id(id));
    let input = ReasonInput {
        task: arguments.text("task"),
        reasoning: arguments.text("reasoning"),
        dependencies: Some(arguments.list("dependencies").join("\n")),
        rejected: arguments.list("rejected"),
        tags: split_list(&arguments.list("tags").join(",")),
        acknowledged: ids.collect::<Result<_>>()?,
        timestamp: Some(view.env.now),
        ..ReasonInput::default()
    };
    let input = input.checked()?;
    if input.is_empty() {
        return Err(Error::usage("there is nothing to record")
            .hint("give reasoning, rejected, dependencies, task, tags or ack"));
    }
    Ok(input)
}

fn for_next_commit(view: &View<'_>, input: ReasonInput) -> Result<Vec<String>> {
    view.repo.require_work_tree("context")?;
    let warn = |warning: Error| view.warn(warning);
    let pending = reasons::set_pending(view.repo, &view.env, input, false, &warn)?;
    let pending = pending.reason.unwrap_or_default();
    let mut lines = vec!["Saved for the next commit.".to_owned()];
    // Without a notes ref there has been no init, so plain git would leave the reason waiting.
    if view.notes()?.tip().is_none() {
        lines.push("No hooks are set up here, so commit with: git ultragit commit".to_owned());
    }
    lines.extend(watching::of_uncommitted_work(view.repo, &pending));
    let mut page = Page::new(WIDTH);
    page.line(0, "The pending context is now:");
    page.reason(2, &pending.to_reason("", |_| false));
    if !pending.acknowledged.is_empty() {
        page.acknowledged(2, &pending.acknowledged);
    }
    lines.push(page.text);
    Ok(lines)
}

fn for_commit(view: &View<'_>, revision: &str, input: &ReasonInput) -> Result<Vec<String>> {
    let commit = view.repo.resolve(revision)?;
    reasons::attach(view, commit, input)?;
    refresh_watch_list(view);
    let mut lines = vec![format!("Added to the note of {}.", commit.short())];
    lines.extend(watching::of_commit(view.repo, commit, input));
    Ok(lines)
}

fn for_code(view: &View<'_>, code: &Query, input: &ReasonInput) -> Result<Vec<String>> {
    let tree = view.repo.commit(view.repo.resolve("HEAD")?)?.tree;
    let reason = reasons::add(view, code, input)?.context;
    refresh_watch_list(view);
    let place = reason.location.as_deref().map(life::added_to);
    let place = place.unwrap_or_default();
    let mut lines = vec![format!("Added reason {} to {place}.", reason.id)];
    let assumed = sentences(reason.dependencies.as_deref().unwrap_or_default());
    lines.extend(watching::lines(view.repo, tree, &reason.files, &assumed));
    Ok(lines)
}

/// The list only saves the next commit some time, so a fault is not reported.
fn refresh_watch_list(view: &View<'_>) {
    if let Err(error) = view.refresh_watch_list() {
        log::debug!("the watch list stays as it is: {error}");
    }
}

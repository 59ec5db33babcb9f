//! `git ultragit log`

use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::{Args, verbs};
use crate::env::Env;
use crate::error::Result;
use crate::note::Note;
use crate::notes::Store;
use crate::read::repository_path;
use crate::ui;
use crate::ui::note::Page;

pub fn main() -> ExitCode {
    super::run(&verbs::LOG, log)
}

fn log(args: &Args, env: &Env) -> Result<u8> {
    if args.has("markdown") {
        args.forbid(&["json"], "--markdown")?;
    }
    let limit = args.number("max-count")?.unwrap_or(usize::MAX);
    let (repo, config) = super::open_to_read(env)?;
    let mut range = args.words();
    range.truncate(args.dashes.unwrap_or(usize::MAX));
    let paths: Vec<_> = args
        .operands
        .iter()
        .skip(range.len())
        .map(|path| repository_path(&repo, path.as_ref()))
        .collect::<Result<_>>()?;
    if range.is_empty() && repo.head()?.is_some() {
        // A pull request holds the branch's own commits.
        let base = args.has("markdown").then(|| config.base(&repo)).flatten();
        range.push(base.map_or_else(
            || "HEAD".to_owned(),
            |base| format!("{}..HEAD", base.commit),
        ));
    }
    let commits = if range.is_empty() {
        Vec::new()
    } else {
        repo.range_in(&range, &paths)?
    };
    let stored = Store::new(&repo, config.notes_ref()).snapshot()?;
    let readable = commits
        .into_iter()
        .filter_map(|commit| stored.get(commit).inspect_err(ui::warn).ok().flatten());
    let notes = readable.filter(|note| is_wanted(note, args)).take(limit);

    if args.has("json") {
        return ui::json(&notes.collect::<Vec<_>>()).map(|()| SUCCESS);
    }
    let mut page = Page::new(ui::width(env));
    if args.has("markdown") {
        page.text = ui::markdown::description(&notes.collect::<Vec<_>>());
    } else {
        for note in notes {
            page.headline(
                0,
                &note.commit,
                &note.summary,
                if note.is_enriched() {
                    "(summary inferred)"
                } else {
                    ""
                },
            );
            note.contexts
                .iter()
                .for_each(|context| page.context(2, context));
        }
    }
    if page.text.is_empty() {
        ui::remark("No annotated commit matches.");
        super::suggest_notes(&repo, &config);
    }
    ui::pager::page(&repo, env, &page.text).map(|()| SUCCESS)
}

/// Every kind of filter must match, by any of its values, in any letter case.
fn is_wanted(note: &Note, args: &Args) -> bool {
    let matches = |flag: &str, test: &dyn Fn(&str) -> bool| {
        !args.has(flag)
            || args
                .values(flag)
                .iter()
                .any(|value| test(&value.to_lowercase()))
    };
    let tasks = || {
        note.contexts
            .iter()
            .filter_map(|context| context.task.as_ref())
    };
    let tags = || {
        note.contexts
            .iter()
            .flat_map(|context| &context.tags)
            .chain(note.regions.iter().flat_map(|region| &region.tags))
    };
    let said = || {
        note.contexts
            .iter()
            .flat_map(|context| [&context.reasoning, &context.dependencies])
            .flatten()
    };
    let inferred = || {
        note.regions
            .iter()
            .flat_map(|region| [&region.intent, &region.reasoning, &region.risk_notes])
            .flatten()
    };
    // PROJ-4 is not PROJ-42.
    let has_task = |task: &str, wanted: &str| {
        crate::regions::outline::occurrences(task.as_bytes(), wanted)
            .next()
            .is_some()
    };
    matches("task", &|wanted| {
        tasks().any(|task| has_task(&task.to_lowercase(), wanted))
    }) && matches("tag", &|wanted| {
        tags().any(|tag| tag.to_lowercase() == wanted)
    }) && matches("grep", &|wanted| {
        [&note.summary]
            .into_iter()
            .chain(tasks())
            .chain(tags())
            .chain(said())
            .chain(inferred())
            .any(|text| text.to_lowercase().contains(wanted))
    })
}

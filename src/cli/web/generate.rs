//! Writes all pages, in the order in which they need each other's sums.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::coverage::{self, FileSummary, Mention};
use super::destination::Destination;
use super::overview::{self, History};
use super::search::{self, SearchData};
use super::site::Site;
use super::{address, assumptions_page, commit_page, file_page, folder_page, passages};
use crate::cli::output;
use crate::code::syntax;
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::read::{Answer, Session, View};
use crate::sys::env::Env;

/// Each thread holds a file's history and its syntax tree, so more would take too much memory.
const MAX_THREADS: usize = 4;
/// As much as the main thread has, on which the other verbs read.
const STACK_BYTES: usize = 8 << 20;

const ASSETS: [(&str, &str); 3] = [
    ("assets/site.css", include_str!("assets/site.css")),
    ("assets/site.js", include_str!("assets/site.js")),
    ("assets/search.js", include_str!("assets/search.js")),
];

/// What the site holds.
pub struct Written {
    pub files: usize,
    pub explained_commits: usize,
    pub assumptions: usize,
}

pub fn generate(
    site: &Site,
    out: &Destination,
    env: &Env,
    warnings: &mut Vec<Error>,
) -> Result<Written> {
    for (address, text) in ASSETS {
        out.write(address, text)?;
    }
    let files = write_files(site, out, env, warnings)?;
    let folders = coverage::folders(&files);
    for (path, folder) in &folders {
        let page = folder_page::render(site, &folders, path, folder);
        out.write(&address::folder(path), &page)?;
    }

    let mut data = SearchData::create(out)?;
    for (index, it) in site.assumptions.iter().enumerate() {
        let about = format!("Assumption · {}", it.state.label());
        let ends = [&it.dependent].into_iter().chain(&it.target);
        let ends = ends.map(|code| output::text::place(&code.file, code.anchor.as_deref()));
        let text = Vec::from_iter(ends).join(" relies on ");
        data.add(&address::assumption(index), &it.sentence, &about, &text)?;
    }
    let answer = ask(env, |view| {
        write_commits(site, view, &files, out, &mut data)
    });
    warnings.extend(answer.warnings);
    let history = answer.result?;
    for file in &files {
        let name = file.path.to_string_lossy();
        data.add(&address::file(&file.path), &name, "File", "")?;
    }
    data.finish()?;

    out.write(address::SEARCH, &search::render(site))?;
    out.write(address::ASSUMPTIONS, &assumptions_page::render(site))?;
    // The front page comes last, so a run that was cut off does not look like a whole site.
    let page = overview::render(site, &files, &folders, &history);
    out.write(address::OVERVIEW, &page)?;
    Ok(Written {
        files: files.len(),
        explained_commits: history.timeline.total().explained,
        assumptions: site.assumptions.len(),
    })
}

/// Asks in a session of the calling thread's own. The notes have been brought up to date already.
fn ask<T>(env: &Env, question: impl FnOnce(&View<'_>) -> Result<T>) -> Answer<T> {
    let now = env.now;
    match Session::open(Path::new("."), env, move || now) {
        Ok(session) => session.without_catching_up().ask(question),
        Err(error) => Answer {
            result: Err(error),
            warnings: Vec::new(),
        },
    }
}

/// Each thread takes the next file that none has begun.
fn write_files(
    site: &Site,
    out: &Destination,
    env: &Env,
    warnings: &mut Vec<Error>,
) -> Result<Vec<FileSummary>> {
    let progress = output::progress("Reading files", site.files.len());
    let next = AtomicUsize::new(0);
    let work = || {
        ask(env, |view| {
            let (survey, mut done) = (view.survey(site.tip, &site.mainline)?, Vec::new());
            while let Some(file) = site.files.get(next.fetch_add(1, Ordering::Relaxed)) {
                let (page, summary) = file_page::render(site, (view, &survey), file);
                syntax::forget_tree(&file.path.to_string_lossy());
                out.write(&address::file(&file.path), &page)?;
                done.push(summary);
                progress.inc(1);
            }
            Ok(done)
        })
    };
    let threads = thread::available_parallelism().map_or(1, usize::from);
    let answers = thread::scope(|scope| {
        // If a thread cannot be started, the others do its share.
        let builders = (1..threads.min(MAX_THREADS)).map(|_| thread::Builder::new());
        let started = builders.map(|it| it.stack_size(STACK_BYTES).spawn_scoped(scope, work));
        let others = Vec::from_iter(started.flatten());
        let mut answers = vec![Ok(work())];
        answers.extend(others.into_iter().map(|other| other.join()));
        answers
    });
    let mut files = Vec::new();
    for answer in answers {
        let answer = answer.map_err(|_| Error::new("a thread that reads files has failed"))?;
        warnings.extend(answer.warnings);
        files.extend(answer.result?);
    }
    files.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(files)
}

/// Gives a page to each commit that says why, or that another page links to.
fn write_commits(
    site: &Site,
    view: &View<'_>,
    files: &[FileSummary],
    out: &Destination,
    data: &mut SearchData<'_>,
) -> Result<History> {
    let mut places: HashMap<CommitId, Vec<(&FileSummary, &Mention)>> = HashMap::new();
    for file in files {
        for mention in &file.mentions {
            let known = places.entry(mention.commit).or_default();
            if known.last().is_none_or(|(last, _)| last.path != file.path) {
                known.push((file, mention));
            }
        }
    }
    let assuming: HashSet<CommitId> = site.assumptions.iter().map(|it| it.commit).collect();
    let commits = view.repo.ancestors(site.tip)?;
    let progress = output::progress("Reading commits", commits.len());
    let mut history = History::default();
    view.survey(site.tip, &site.mainline)?
        .commits(&commits, |commit| {
            progress.inc(1);
            let has_reason = !commit.reasons.is_empty() || commit.message.is_reason();
            if has_reason || !commit.is_merge {
                history.timeline.add(commit.time, has_reason);
            }
            let places = places.remove(&commit.id).unwrap_or_default();
            if !has_reason && places.is_empty() && !assuming.contains(&commit.id) {
                return Ok(());
            }
            let (address, all) = (
                address::commit(commit.id),
                commit_page::passages_of(&commit),
            );
            if has_reason {
                history.add_reason(&commit, &all);
            }
            let (date, id) = (commit.time.strftime("%F"), commit.id.short());
            let about = format!("{date} · {} · {id}", commit.author);
            data.add(
                &address,
                &commit.summary,
                &about,
                &passages::plain_text(&all),
            )?;
            out.write(&address, &commit_page::render(site, &commit, &places))
        })?;
    Ok(history)
}

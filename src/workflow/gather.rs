//! Gathers the report for one event: the guidance, then the state of the repository.

use std::path::Path;

use super::fixup_targets::Stack;
use super::review::review;
use super::session_memory::{SessionMemory, reasons_topic};
use super::turns::Boundary;
use super::{Moment, Recovery, Report, Request, State, Summary, guidance, pull_request};
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::read::{Query, Reading, View};

/// Returns the guidance that a session starts with.
pub fn opening(view: &View<'_>) -> Result<String> {
    let top = view.repo.require_work_tree("workflow")?;
    guidance::find(top, "init", &mut Vec::new()).map(|(_, text)| text)
}

pub fn report(view: &View<'_>, request: &Request) -> Result<Report> {
    let (repo, config, env) = (view.repo, &view.config, &view.env);
    let mut warnings = Vec::new();
    let top = repo.require_work_tree("workflow")?;
    let (moment, guidance) = guidance::find(top, &request.event, &mut warnings)?;
    for warning in warnings {
        view.warn(warning);
    }
    let head = repo.head()?;
    let location = repo.location();
    let operation = repo.stopped_operation();
    // A client's read is told nothing of the state, unless git is stuck.
    let needs_state = !request.is_from_client || moment != Moment::PreEdit || operation.is_some();
    // In a large tree git status is most of the time, so the rest runs beside it.
    let (changes, stack, reasons) = std::thread::scope(|scope| {
        let changes = scope.spawn(|| match needs_state {
            true => location.open()?.dirty_files(),
            false => Ok(Vec::new()),
        });
        let stack = (head.filter(|_| needs_state))
            .map(|head| Stack::new(repo, head, config.fork_point(repo)))
            .transpose();
        let reasons = request.file.as_deref().and_then(|file| match moment {
            Moment::PreEdit if !request.is_after_edit => reasons(view, &Query::of(file)),
            Moment::PreEdit | Moment::PostEdit => unheard_reasons(view, request, file, head?),
            _ => None,
        });
        (
            changes
                .join()
                .unwrap_or_else(|_| Err(Error::new("git status was cut short"))),
            stack,
            reasons,
        )
    });
    let (changes, stack) = (changes?, stack?);
    let commits = stack
        .iter()
        .flat_map(|stack| &stack.commits)
        .map(|commit| Summary {
            commit: commit.id,
            subject: commit.subject().to_owned(),
        });
    let pr = if moment == Moment::PostPush {
        pull_request::subscribe(repo, env)
    } else {
        pull_request::known(repo)
    };
    let mut report = Report {
        event: request.event.clone(),
        moment,
        is_own_guidance: !guidance::is_built_in(&guidance),
        guidance,
        recovery: operation.map(|operation| Recovery::new(operation, &changes)),
        state: State {
            branch: repo.branch(),
            base: config.base(repo).map(|base| base.name),
            operation,
            commits: commits.collect(),
            changes,
            pr,
        },
        concerns: Vec::new(),
        earlier_work: Vec::new(),
        fixups: Vec::new(),
        reasons,
        touched: Vec::new(),
    };
    if moment == Moment::PostEdit && operation.is_none() {
        review(view, head, stack.as_ref(), &mut report)?;
        if let Some(boundary) = Boundary::load(repo) {
            report.earlier_work = boundary.earlier_work(top, &report.state.changes);
        }
    }
    Ok(report)
}

/// Reads the reasons of a file that was edited with no read before it. They are read at `HEAD`,
/// because the edit may have replaced the very lines that they are about.
fn unheard_reasons(
    view: &View<'_>,
    request: &Request,
    file: &Path,
    head: CommitId,
) -> Option<Reading> {
    let (repo, path) = (view.repo, view.repository_path(file).ok()?);
    if let Some(listener) = &request.session {
        let topic = reasons_topic(&path.to_string_lossy());
        if SessionMemory::load(repo, &view.env, listener).knows(&topic) {
            return None;
        }
    }
    repo.entry(repo.commit(head).ok()?.tree, &path)?;
    let query = Query {
        rev: Some(head.to_string()),
        ..Query::of(file)
    };
    reasons(view, &query)
}

/// Reads what was recorded about a file. A file that is new, binary or outside the repository gives
/// `None`.
fn reasons(view: &View<'_>, query: &Query) -> Option<Reading> {
    let mut reading = view
        .read(query)
        .inspect_err(|error| log::debug!("no reasons: {error}"))
        .ok()?;
    // A bare commit subject is not worth an agent's attention.
    reading.entries.retain(|entry| entry.has_reasons());
    reading.subject_only = 0;
    Some(reading)
}

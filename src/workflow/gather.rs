//! Gathers the report for one event: the guidance, then the state of the repository.

use std::path::Path;

use super::fixup_targets::Stack;
use super::review::review;
use super::{Moment, Recovery, Report, Request, State, Summary, guidance, pull_request};
use crate::error::{Error, Result};
use crate::read::{Query, Reading, View};

pub fn report(view: &View<'_>, request: &Request) -> Result<Report> {
    let (repo, config, env) = (view.repo, &view.config, &view.env);
    let mut warnings = Vec::new();
    let (moment, guidance) = guidance::find(
        repo.require_work_tree("workflow")?,
        &request.event,
        &mut warnings,
    )?;
    for warning in warnings {
        view.warn(warning);
    }
    let head = repo.head()?;
    let location = repo.location();
    // In a large tree git status is most of the time, so the rest runs beside it.
    let (changes, stack, reasons) = std::thread::scope(|scope| {
        let changes = scope.spawn(|| location.open()?.dirty_files());
        let stack = head
            .map(|head| Stack::new(repo, head, config.fork_point(repo)))
            .transpose();
        let file = request
            .file
            .as_deref()
            .filter(|_| moment == Moment::PreEdit);
        let reasons = file.and_then(|file| reasons(view, file));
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
    let operation = repo.stopped_operation();
    let pr = if moment == Moment::PostPush {
        pull_request::subscribe(repo, env)
    } else {
        pull_request::known(repo)
    };
    let mut report = Report {
        event: request.event.clone(),
        moment,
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
        fixups: Vec::new(),
        reasons,
        touched: Vec::new(),
    };
    if moment == Moment::PostEdit && operation.is_none() {
        review(view, head, stack.as_ref(), &mut report)?;
    }
    Ok(report)
}

/// Reads what was recorded about a file. A file that is new, binary or outside the repository gives
/// `None`.
fn reasons(view: &View<'_>, file: &Path) -> Option<Reading> {
    let mut reading = view
        .read(&Query::of(file))
        .inspect_err(|error| log::debug!("no reasons: {error}"))
        .ok()?;
    // A bare commit subject is not worth an agent's attention.
    reading.entries.retain(|entry| entry.has_reasons());
    reading.subject_only = 0;
    Some(reading)
}

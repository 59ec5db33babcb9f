//! What an agent should hear when something happens: the project's guidance, then the live state.

pub mod absorb;
pub mod clients;
pub mod fixup_targets;
mod guidance;
pub mod pull_request;
mod recovery;
pub mod sections;
pub mod session_memory;

use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::code::concerns::{self, Changed, Concern};
use crate::error::{Error, Result};
use crate::git::{CommitId, DirtyFile, MAX_FILE_BYTES, Patch};
use crate::read::{Dependent, Query, Reading, View};
use crate::sys::files;
use fixup_targets::{Fixup, Stack};
pub use guidance::Moment;
pub use recovery::Recovery;

/// The most changed files that are compared with `HEAD`.
const MAX_FILES: usize = 100;

#[derive(Debug, Clone, Default)]
pub struct Request {
    /// An event, or the name of a section.
    pub event: String,
    pub file: Option<PathBuf>,
    /// Who is listening, so that nothing is repeated to them.
    pub session: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Report {
    pub event: String,
    #[serde(skip)]
    pub moment: Moment,
    pub guidance: String,
    pub state: State,
    /// Empty unless there are several.
    pub concerns: Vec<Concern>,
    pub fixups: Vec<Fixup>,
    pub reasons: Option<Reading>,
    /// The recorded assumptions that the uncommitted change touches.
    pub touched: Vec<Dependent>,
    pub recovery: Option<Recovery>,
}

#[derive(Debug, Default, Serialize)]
pub struct State {
    pub branch: Option<String>,
    pub base: Option<String>,
    pub operation: Option<&'static str>,
    pub changes: Vec<DirtyFile>,
    /// Since the base, newest first.
    pub commits: Vec<Summary>,
    pub pr: Option<u64>,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    pub commit: CommitId,
    pub subject: String,
}

pub fn report(view: &View<'_>, request: &Request) -> Result<Report> {
    let (repo, config, env) = (view.repo, &view.config, &view.env);
    let mut warnings = Vec::new();
    let (moment, guidance) = guidance::find(
        repo.require_work_tree("workflow")?,
        &request.event,
        &mut warnings,
    )?;
    warnings.into_iter().for_each(|warning| view.warn(warning));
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

/// What was recorded about a file. A new, binary or outside file has nothing to tell.
fn reasons(view: &View<'_>, file: &Path) -> Option<Reading> {
    let mut reading = view
        .read(&Query::of(file))
        .inspect_err(|error| log::debug!("no reasons: {error}"))
        .ok()?;
    // A bare commit subject is not worth an agent's attention.
    reading.entries.retain(|entry| entry.has_reasons());
    Some(reading)
}

/// Looks at the uncommitted change: its concerns, the commits that it corrects, and the assumptions that it touches.
fn review(
    view: &View<'_>,
    head: Option<CommitId>,
    stack: Option<&Stack<'_>>,
    report: &mut Report,
) -> Result<()> {
    let repo = view.repo;
    let tree = head
        .map(|head| repo.commit(head))
        .transpose()?
        .map(|commit| commit.tree);
    let top = repo.require_work_tree("workflow")?;
    let patch = |dirty: &DirtyFile| {
        let old = tree
            .and_then(|tree| repo.entry(tree, dirty.old_path()))
            .map_or(Some(Vec::new()), |blob| {
                repo.blob(blob, MAX_FILE_BYTES).ok()?
            })?;
        let path = Some(top.join(&dirty.file)).filter(|path| !path.is_symlink())?;
        let mut new = files::read(&path, MAX_FILE_BYTES).ok()?.unwrap_or_default();
        // Git may check a file out with other line ends than it stores.
        if !old.contains(&b'\r') {
            new = bstr::ByteSlice::replace(&new[..], "\r\n", "\n");
        }
        Patch::between(old, new).ok()?
    };
    let dirty = &report.state.changes;
    let changed = dirty.iter().enumerate().map(|(index, dirty)| Changed {
        path: dirty.file.clone(),
        old_path: dirty.old_path().to_owned(),
        patch: (index < MAX_FILES).then(|| patch(dirty)).flatten(),
    });
    let changed: Vec<Changed> = changed.collect();
    report.concerns = Some(concerns::detect(repo, head, &changed))
        .filter(|found| found.len() > 1)
        .unwrap_or_default();
    let (Some(stack), false) = (stack, changed.is_empty()) else {
        return Ok(());
    };

    let edits = changed
        .iter()
        .filter(|file| file.path == file.old_path)
        .filter_map(|file| {
            Some((
                file,
                file.patch.as_ref().filter(|patch| !patch.new.is_empty())?,
            ))
        });
    report.fixups = edits
        .flat_map(|(file, patch)| stack.fixups(&file.path, patch))
        .flatten()
        .collect();
    if !report.fixups.is_empty() {
        let unpushed = stack.unpushed()?;
        report
            .fixups
            .retain(|fixup| unpushed.contains(&fixup.target));
    }
    let files = changed
        .into_iter()
        .map(|file| (file.old_path, file.path))
        .take(10 * MAX_FILES)
        .collect();
    report.touched = view.findings_in_work(&files)?;
    Ok(())
}

//! Whether everything works, and the remedy where it does not.

use std::path::Path;

use serde::Serialize;

use super::hooks::{install, route, verify};
use super::record::Record;
use super::shims::managers::{self, Manager};
use super::shims::{CAPTURE, Folder, Hook, Obstacle, POST_COMMIT, config_hooks, script};
use super::{Level, Line, consent, ephemeral, model, sync};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::config::{Config, Key, Loaded, shared};
use crate::store::notes::Store;
use crate::store::pending::Pending;
use crate::store::queue::{Queue, failures};
use crate::sys::env::Env;
use crate::sys::{files, process};

const RECENT_COMMITS: usize = 20;
const FAILURES_SHOWN: usize = 3;
const RUN_INIT: &str = "run: git ultragit init";

#[derive(Serialize)]
pub struct Outcome {
    /// No line is a fault.
    pub ok: bool,
    pub lines: Vec<Line>,
}

/// What the checks look at.
struct Subject<'a> {
    repo: &'a Repo,
    env: &'a Env,
    loaded: Loaded,
    hooks: &'a [Hook],
}

type Check = fn(&Subject) -> Result<Vec<Line>>;

/// Each with the topic under which its own failure is reported.
const CHECKS: &[(&str, Check)] = &[
    ("config", settings),
    ("config", shared_settings),
    ("hooks", installation),
    ("mode", |subject| {
        ephemeral::status(subject.repo, &subject.loaded.config)
    }),
    ("agent", |subject| Ok(super::clients::status(subject.repo))),
    ("state", state_folder),
    ("context", pending_context),
    ("queue", queue),
    ("parked", parked_jobs),
    ("provider", |subject| {
        model::provider_status(&subject.loaded.config, subject.env)
    }),
    ("model", |subject| Ok(model::backlog_status(subject.repo))),
    ("sync", sharing),
    ("failures", recent_failures),
    ("notes", coverage),
];

pub fn run(repo: &Repo, env: &Env, hooks: &[Hook]) -> Outcome {
    check(repo, env, hooks, CHECKS)
}

/// Only what concerns sync.
pub fn of_sync(repo: &Repo, env: &Env) -> Outcome {
    check(repo, env, &[], &[("sync", sharing)])
}

/// Only whether these hooks call us.
fn of_hooks(repo: &Repo, env: &Env, hooks: &[Hook]) -> Outcome {
    check(repo, env, hooks, &[("hooks", installation)])
}

fn check(repo: &Repo, env: &Env, hooks: &[Hook], checks: &[(&'static str, Check)]) -> Outcome {
    let subject = Subject {
        repo,
        env,
        loaded: Config::load(repo, env),
        hooks,
    };
    let lines: Vec<Line> = checks
        .iter()
        .flat_map(|(topic, check)| {
            check(&subject)
                .unwrap_or_else(|error| vec![Line::from_error(Level::Fault, topic, error)])
        })
        .collect();
    Outcome {
        ok: lines.iter().all(|line| line.level != Level::Fault),
        lines,
    }
}

fn settings(Subject { loaded, .. }: &Subject) -> Result<Vec<Line>> {
    let line = |level| move |error| Line::from_error(level, "config", error);
    let faults = loaded.faults.iter().cloned().map(line(Level::Fault));
    let warnings = loaded.warnings.iter().cloned().map(line(Level::Warning));
    let mut lines: Vec<Line> = faults.chain(warnings).collect();
    if !loaded.config.enabled() {
        let origin = loaded.origins.get(&Key::Enabled).map_or("", String::as_str);
        let line = Line::fault("enabled", format!("Ultragit is turned off by {origin}"));
        lines.push(line.hint(match origin {
            "ULTRAGIT_DISABLED" => "unset that variable",
            _ => "run: git ultragit config set enabled true",
        }));
    }
    Ok(lines)
}

fn shared_settings(Subject { repo, loaded, .. }: &Subject) -> Result<Vec<Line>> {
    let record = Record::load(repo).ok().flatten().unwrap_or_default();
    let lines = consent::differences(loaded, &record)
        .into_iter()
        .map(|difference| {
            let (name, value) = (difference.key.name(), difference.shared);
            let current = loaded.config.text(difference.key).unwrap_or_default();
            let message = format!(
                "{} asks for {name} = {value}, but {current} is in force",
                shared::FILE
            );
            Line::info("config", message).hint(match difference.is_overridden {
                true => format!("to accept it, run: git ultragit config set {name} {value}"),
                false => format!("to accept it, {RUN_INIT}"),
            })
        });
    Ok(lines.collect())
}

fn sharing(subject: &Subject) -> Result<Vec<Line>> {
    let (repo, config) = (subject.repo, &subject.loaded.config);
    let mut lines = match sync::needed_hooks(repo, config) {
        [] => Vec::new(),
        // A corrupt record is the fault of another check.
        hooks => hook_lines(subject, hooks, Record::load(repo).ok().flatten().as_ref())?,
    };
    lines.extend(sync::status(repo, config)?);
    Ok(lines)
}

fn installation(subject: &Subject) -> Result<Vec<Line>> {
    let repo = subject.repo;
    let record = Record::load(repo).map_err(|error| error.hint(RUN_INIT))?;
    let lines = hook_lines(subject, subject.hooks, record.as_ref())?;
    if record.is_none() && lines.iter().all(|line| line.level == Level::Fault) {
        let line = Line::fault("hooks", "Ultragit is not set up in this repository");
        return Ok(vec![line.hint(RUN_INIT)]);
    }
    Ok(lines)
}

fn hook_lines(subject: &Subject, hooks: &[Hook], record: Option<&Record>) -> Result<Vec<Line>> {
    let folder = Folder::active(subject.repo)?;
    let managers = managers::detect(subject.repo.require_work_tree("status")?, &folder);
    let lines = hooks
        .iter()
        .map(|each| hook(subject, &folder, &managers, each));
    let mut lines: Vec<Line> = lines.collect::<Result<_>>()?;
    if record.is_some_and(|record| record.no_hooks) {
        for line in lines.iter_mut().filter(|line| line.level == Level::Fault) {
            line.level = Level::Info;
            line.hints = vec!["init was run with --no-hooks".to_owned()];
        }
    }
    Ok(lines)
}

fn hook(subject: &Subject, folder: &Folder, managers: &[Manager], hook: &Hook) -> Result<Line> {
    let name = hook.name;
    let path = folder.path.join(name);
    let shown = |path: &Path| subject.repo.relative(path).display().to_string();
    let fault = |cause: String, remedy: &str| {
        Ok(Line::fault(
            name,
            format!("The {name} hook will not reach Ultragit: {cause}"),
        )
        .hint(remedy))
    };
    let through = |caller: &str, text: &[u8]| {
        let is_there = process::find_in(subject.env.search_path(), "git-ultragit-hook").is_some()
            || script::recorded_program(text).is_some_and(|program| files::is_executable(&program));
        if !is_there {
            let cause = "git-ultragit-hook is neither on PATH nor where init found it";
            return fault(cause.to_owned(), RUN_INIT);
        }
        Ok(Line::ok(
            name,
            format!("The {name} hook is installed{caller}"),
        ))
    };
    if let Some(command) = config_hooks::in_force(subject.repo, hook) {
        return through(" in git config", &command);
    }
    let owner = managers::owner(&path);
    if let (Some(tool), Some(top)) = (owner, subject.repo.work_tree())
        && let Some(text) = verify::behind(tool, top, &path, hook)
    {
        return through(&format!(", and {} runs it", tool.name()), &text);
    }
    let text = files::read(&path, 16 * files::MIB).ok().flatten();
    let text = text.unwrap_or_default();
    let block = script::split(&text).map_err(|error| error.during(shown(&path)))?;
    let is_executable = files::is_executable(&path);
    if block.is_none() {
        let manager = managers.iter().find(|manager| manager.calls_us(hook));
        let caller = match manager.filter(|_| is_executable) {
            Some(manager) => Some(manager.name()),
            None => install::is_wired_by_hand(&path).then_some("your own line"),
        };
        return match (caller, folder.obstacle_at(&path)) {
            (Some(caller), _) => Ok(Line::ok(
                name,
                format!("The {name} hook reaches Ultragit through {caller}"),
            )),
            (None, _) if config_hooks::is_set(subject.repo, hook) => fault(
                "it is a config hook, which this git ignores or is told to skip".to_owned(),
                RUN_INIT,
            ),
            (None, Some((place, obstacle))) => {
                let remedy = install::remedy(hook, &obstacle);
                let remedy = match obstacle {
                    Obstacle::NotAFolder => remedy,
                    _ => format!("{RUN_INIT}; if that finds no route, {remedy}"),
                };
                fault(format!("{} {obstacle}", shown(&place)), &remedy)
            }
            (None, None) if let Some(tool) = owner => {
                fault(format!("{} has displaced it", tool.name()), RUN_INIT)
            }
            (None, None) if path.exists() => {
                fault(format!("{} lacks our block", shown(&path)), RUN_INIT)
            }
            (None, None) => fault(format!("{} is missing", shown(&path)), RUN_INIT),
        };
    }
    if !is_executable {
        fault(format!("{} is not executable", shown(&path)), RUN_INIT)
    } else if let Some(flaw) = files::script_flaw(&text) {
        fault(format!("{} {flaw}", shown(&path)), RUN_INIT)
    } else {
        through("", &text).map(|line| match owner {
            Some(tool) if line.level == Level::Ok => route::fragile(tool, hook),
            _ => line,
        })
    }
}

fn state_folder(Subject { repo, .. }: &Subject) -> Result<Vec<Line>> {
    let folders = [repo.shared_state(""), repo.shared_state("queue")];
    for folder in folders.iter().filter(|folder| folder.exists()) {
        files::probe(folder)
            .map_err(|cause| Error::io("write to", repo.relative(folder), &cause))?;
    }
    Ok(Vec::new())
}

fn pending_context(Subject { repo, .. }: &Subject) -> Result<Vec<Line>> {
    let pending = Pending::new(repo);
    let message = match pending.peek()? {
        Some(_) => "A context waits for the next commit",
        None if pending.has_context() => "A context is held for its own work",
        None => return Ok(Vec::new()),
    };
    let line = Line::info("context", message).hint("see it with: git ultragit context show");
    Ok(vec![line])
}

fn queue(Subject { repo, .. }: &Subject) -> Result<Vec<Line>> {
    let queue = Queue::new(repo);
    let is_stalled = queue.is_stalled();
    let jobs = queue.len();
    let waiting = format!(
        "{jobs} {} queued",
        if jobs == 1 { "job is" } else { "jobs are" }
    );
    Ok(vec![if jobs == 0 {
        Line::ok("queue", "Nothing is queued")
    } else if !is_stalled {
        Line::ok("queue", format!("{waiting}, and the worker is running"))
    } else {
        Line::fault("queue", format!("{waiting}, and no worker is running"))
            .hint("run: git ultragit annotate --drain")
    }])
}

fn parked_jobs(Subject { repo, .. }: &Subject) -> Result<Vec<Line>> {
    let jobs = Queue::new(repo).parked().len();
    let folder = repo.shared_state("parked");
    let folder = repo.relative(&folder).display();
    let line = Line::fault(
        "parked",
        format!("Failed jobs set aside in {folder}: {jobs}"),
    )
    .hint("try them again with: git ultragit annotate --drain")
    .hint("to give one up, delete its file");
    Ok((jobs > 0).then_some(line).into_iter().collect())
}

/// Only information: a cause that persists is a fault of another check.
fn recent_failures(Subject { repo, .. }: &Subject) -> Result<Vec<Line>> {
    let failures = failures::recent(repo);
    let older = failures.len().saturating_sub(FAILURES_SHOWN);
    let mut lines: Vec<Line> = (failures.iter().skip(older))
        .map(|failure| {
            let time = failure.time.strftime("%Y-%m-%d %H:%M UTC");
            let cause = failure.message.lines().next().unwrap_or_default();
            let cause: String = cause.chars().take(300).collect();
            Line::info("failures", format!("Failed at {time}: {cause}"))
        })
        .collect();
    if let Some(last) = lines.last_mut() {
        let log = repo.shared_state("failed.log");
        let hint = format!("the whole log is {}", repo.relative(&log).display());
        last.hints.push(hint);
    }
    Ok(lines)
}

fn coverage(Subject { repo, loaded, .. }: &Subject) -> Result<Vec<Line>> {
    let Some(head) = repo.head()? else {
        return Ok(vec![Line::info("notes", "This branch has no commits yet")]);
    };
    let commits = repo.latest_commits(head, RECENT_COMMITS)?;
    let store = Store::new(repo, loaded.config.notes_ref());
    let notes = store.snapshot()?;
    let mut noted = 0;
    for commit in &commits {
        noted += usize::from(notes.has(*commit)?);
    }
    let message = format!("Recent commits with a note: {noted} of {}", commits.len());
    Ok(vec![Line::info("notes", message)])
}

/// Why a hook that init installed no longer calls us. While all is well, this only reads
/// a few small files, or asks git once about config hooks.
pub fn displaced_hook(repo: &Repo, env: &Env) -> Option<Line> {
    let top = repo.work_tree()?;
    let folder = match repo.config_path("core.hooksPath") {
        Some(path) => top.join(path),
        None => repo.common_dir().join("hooks"),
    };
    let has_config_hooks = config_hooks::in_force(repo, &POST_COMMIT).is_some();
    let arrives = |hook: &Hook| {
        let path = folder.join(hook.name);
        has_config_hooks && config_hooks::is_set(repo, hook)
            || install::is_wired_by_hand(&path)
            || managers::owner(&path)
                .is_some_and(|tool| verify::behind(tool, top, &path, hook).is_some())
    };
    if Record::load(repo).ok()??.no_hooks || CAPTURE.iter().all(arrives) {
        return None;
    }
    let lines = of_hooks(repo, env, CAPTURE).lines;
    lines.into_iter().find(|line| line.level == Level::Fault)
}

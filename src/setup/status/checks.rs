//! The list of checks, and running all or some of them.

use serde::Serialize;

use super::checkup::Checkup;
use super::{hooks, settings, state};
use crate::error::Result;
use crate::git::Repo;
use crate::setup::hooks::{install, verify};
use crate::setup::record::Record;
use crate::setup::shims::{CAPTURE, Hook, POST_COMMIT, config_hooks, managers};
use crate::setup::{Level, Line, clients, ephemeral, mcp, model};
use crate::store::config::Config;
use crate::sys::env::Env;

#[derive(Serialize)]
pub struct Outcome {
    /// This is true if no line is a fault.
    pub ok: bool,
    pub lines: Vec<Line>,
}

type Check = fn(&Checkup) -> Result<Vec<Line>>;

/// Every check, with the topic under which its own failure is reported.
const CHECKS: &[(&str, Check)] = &[
    ("config", settings::settings),
    ("config", settings::shared_settings),
    ("hooks", hooks::installation),
    ("mode", |checkup| {
        ephemeral::status(checkup.repo, &checkup.loaded.config)
    }),
    ("agent", |checkup| Ok(clients::status(checkup.repo))),
    ("mcp", |checkup| mcp::status(checkup.repo)),
    ("state", state::state_folder),
    ("context", state::pending_context),
    ("queue", state::queue),
    ("parked", state::parked_jobs),
    ("provider", |checkup| {
        model::provider_status(&checkup.loaded.config, checkup.env)
    }),
    ("model", |checkup| Ok(model::backlog_status(checkup.repo))),
    ("sync", hooks::sharing),
    ("failures", state::recent_failures),
    ("notes", state::coverage),
];

pub fn run(repo: &Repo, env: &Env, hooks: &[Hook]) -> Outcome {
    check(repo, env, hooks, CHECKS)
}

/// Runs only the checks that concern sync.
pub fn of_sync(repo: &Repo, env: &Env) -> Outcome {
    check(repo, env, &[], &[("sync", hooks::sharing)])
}

/// Checks only whether these hooks call us.
fn of_hooks(repo: &Repo, env: &Env, hooks: &[Hook]) -> Outcome {
    check(repo, env, hooks, &[("hooks", hooks::installation)])
}

fn check(repo: &Repo, env: &Env, hooks: &[Hook], checks: &[(&'static str, Check)]) -> Outcome {
    let checkup = Checkup {
        repo,
        env,
        loaded: Config::load(repo, env),
        hooks,
    };
    let lines: Vec<Line> = checks
        .iter()
        .flat_map(|(topic, check)| {
            check(&checkup)
                .unwrap_or_else(|error| vec![Line::from_error(Level::Fault, topic, error)])
        })
        .collect();
    Outcome {
        ok: lines.iter().all(|line| line.level != Level::Fault),
        lines,
    }
}

/// Returns why a hook that init installed no longer calls us. While all is well, this only reads a
/// few small files, or asks git once about config hooks.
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

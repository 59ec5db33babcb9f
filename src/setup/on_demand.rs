//! The hooks that are there only while a setting needs them: pre-commit for `atomic`, and
//! commit-msg for `check = block`.

use super::hooks::{lefthook_local, remove, route};
use super::plan::Plan;
use super::record::Record;
use super::shims::{COMMIT_MSG, Hook, PRE_COMMIT};
use super::{Line, exclude, hook_program};
use crate::error::Result;
use crate::git::Repo;
use crate::store::config::{Config, Enforcement, Key};
use crate::sys::env::Env;

/// The hook that this setting may need.
pub fn hook_of(key: Key) -> Option<Hook> {
    match key {
        Key::Atomic => Some(PRE_COMMIT),
        Key::Check => Some(COMMIT_MSG),
        _ => None,
    }
}

pub fn needed(config: &Config) -> Vec<Hook> {
    let pre_commit = config.checks_concerns().then_some(PRE_COMMIT);
    let commit_msg = (config.check() == Enforcement::Block).then_some(COMMIT_MSG);
    pre_commit.into_iter().chain(commit_msg).collect()
}

pub fn install(repo: &Repo, env: &Env, hook: Hook, dry_run: bool) -> Result<Vec<Line>> {
    let mut plan = Plan::new(repo, dry_run);
    let record = Record::load_for(&mut plan).or_else(|| dry_run.then(Record::default));
    let Some(mut record) = record else {
        let line = Line::info(hook.name, "A plain git commit is not checked yet");
        return Ok(vec![line.hint("install the hooks with: git ultragit init")]);
    };
    if record.no_hooks {
        let line = Line::info(hook.name, format!("The {} hook is left to you", hook.name));
        return Ok(vec![line.hint(format!("have it run: {}", hook.call()))]);
    }
    let (program, _) = hook_program::find(&mut plan, env);
    route::install(&mut plan, &mut record, &[hook], &program)?;
    record.save(&mut plan)?;
    plan.apply()
}

pub fn remove(repo: &Repo, hook: Hook) -> Result<Vec<Line>> {
    let mut plan = Plan::new(repo, false);
    let Some(mut record) = Record::load_for(&mut plan) else {
        return plan.apply();
    };
    let is_ours = |name: &str| name == hook.name;
    route::leave_config(&mut plan, &mut record, is_ours)?;
    lefthook_local::remove_everywhere(&mut plan, &record, is_ours)?;
    let mut unlisted = Vec::new();
    for folder in remove::hook_folders(repo, &record)? {
        remove::remove(&mut plan, &folder, is_ours, &[])?;
        unlisted.extend(folder.in_tree.map(|top| top.join(hook.name)));
    }
    exclude::unlist(&mut plan, &record, &unlisted)?;
    record.save(&mut plan)?;
    plan.apply()
}

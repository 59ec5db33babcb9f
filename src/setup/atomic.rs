//! The pre-commit hook, which is there only while `atomic` is on.

use super::hooks::{lefthook_local, remove, route};
use super::plan::Plan;
use super::record::Record;
use super::shims::PRE_COMMIT;
use super::{Line, exclude, hook_program};
use crate::error::Result;
use crate::git::Repo;
use crate::sys::env::Env;

pub fn install(repo: &Repo, env: &Env, dry_run: bool) -> Result<Vec<Line>> {
    let mut plan = Plan::new(repo, dry_run);
    let record = Record::load_for(&mut plan).or_else(|| dry_run.then(Record::default));
    let Some(mut record) = record else {
        let line = Line::info(PRE_COMMIT.name, "A plain git commit is not checked yet");
        return Ok(vec![line.hint("install the hooks with: git ultragit init")]);
    };
    if record.no_hooks {
        let line = Line::info(PRE_COMMIT.name, "The pre-commit hook is left to you");
        return Ok(vec![
            line.hint(format!("have it run: {}", PRE_COMMIT.call())),
        ]);
    }
    let (program, _) = hook_program::find(&mut plan, env);
    route::install(&mut plan, &mut record, &[PRE_COMMIT], &program)?;
    record.save(&mut plan)?;
    plan.apply()
}

pub fn remove(repo: &Repo) -> Result<Vec<Line>> {
    let mut plan = Plan::new(repo, false);
    let Some(mut record) = Record::load_for(&mut plan) else {
        return plan.apply();
    };
    let is_ours = |name: &str| name == PRE_COMMIT.name;
    route::leave_config(&mut plan, &mut record, is_ours)?;
    lefthook_local::remove_everywhere(&mut plan, &record, is_ours)?;
    let mut unlisted = Vec::new();
    for folder in remove::hook_folders(repo, &record)? {
        remove::remove(&mut plan, &folder, is_ours, &[])?;
        unlisted.extend(folder.in_tree.map(|top| top.join(PRE_COMMIT.name)));
    }
    exclude::unlist(&mut plan, &record, &unlisted)?;
    record.save(&mut plan)?;
    plan.apply()
}

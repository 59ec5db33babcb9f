//! Planning the git config and the hooks for one level of [`Sharing`].

use std::path::PathBuf;

use super::sharing::{ENABLE, hooks_for};
use crate::error::Result;
use crate::git::{Remote, Repo};
use crate::setup::git_config::Edit;
use crate::setup::hooks::{install, lefthook_local, remove, route};
use crate::setup::plan::Plan;
use crate::setup::record::{Record, Sharing};
use crate::setup::shims::{Folder, Hook, POST_MERGE, PRE_PUSH, managers};
use crate::setup::{Line, exclude, hook_program};
use crate::store::config::Config;
use crate::store::sync;
use crate::sys::env::Env;

pub(super) const AUTO_SYNC: &str = "ultragit.autoSync";

/// Applies the level that the user asked for, and records it so that a later init keeps it.
pub fn choose(repo: &Repo, env: &Env, config: &Config, sharing: Sharing) -> Result<Vec<Line>> {
    let mut plan = Plan::new(repo, false);
    let mut record = Record::load_for(&mut plan).unwrap_or_default();
    record.sharing = Some(sharing);
    record.adopted.remove(AUTO_SYNC);
    arrange(&mut plan, &mut record, env, config, sharing)?;
    plan.apply()
}

pub(super) fn arrange(
    plan: &mut Plan,
    record: &mut Record,
    env: &Env,
    config: &Config,
    sharing: Sharing,
) -> Result<()> {
    let repo = plan.repo;
    let summary = match sharing {
        Sharing::Publish => {
            let remote = Remote::new(repo, &sync::push_remote(repo, config)?, None).shown();
            Line::ok(
                "sync",
                format!("Notes of the commits you push will be published to {remote}"),
            )
            .hint("to stop that, run: git ultragit sync disable")
        }
        Sharing::Fetch => {
            Line::ok("sync", "Notes are fetched, and none are published").hint(ENABLE)
        }
        Sharing::Off => Line::ok("sync", "Automatic sync is off"),
    };
    plan_config(plan, record, config, sharing)?;
    plan_hooks(plan, record, env, hooks_for(sharing))?;
    if !plan.is_dry_run() {
        plan.say(summary);
    }
    record.save(plan)
}

fn plan_config(
    plan: &mut Plan,
    record: &mut Record,
    config: &Config,
    sharing: Sharing,
) -> Result<()> {
    let edit = Edit::begin(plan, record)?;
    if sharing == Sharing::Publish {
        if !config.auto_sync() {
            edit.set(plan, record, AUTO_SYNC, "true")?;
        }
    } else if config.auto_sync() {
        edit.release(record, AUTO_SYNC)?;
        // Taking our own value out is not enough where the user's says true as well.
        if edit.is_on(plan.repo, AUTO_SYNC)? {
            edit.set(plan, record, AUTO_SYNC, "false")?;
        }
    }
    let follow = sharing != Sharing::Off;
    for remote in edit.set_refspecs(|remote| follow.then(|| sync::refspec(remote, config)))? {
        let (verb, place) = match follow {
            true => (("add", "Added"), "to"),
            false => (("remove", "Removed"), "from"),
        };
        plan.announce(
            "sync",
            verb,
            &format!("the notes' refspec {place} remote.{remote}.fetch"),
        );
    }
    edit.finish(plan, record)
}

fn plan_hooks(plan: &mut Plan, record: &mut Record, env: &Env, wanted: &[Hook]) -> Result<()> {
    let repo = plan.repo;
    let mut unwanted = [PRE_PUSH.name, POST_MERGE.name].to_vec();
    unwanted.retain(|name| wanted.iter().all(|hook| hook.name != *name));
    // The pre-push hook also tells an agent of its pull request.
    unwanted.retain(|name| *name != PRE_PUSH.name || !crate::workflow::clients::are_wired(repo));
    let mut unlisted: Vec<PathBuf> = Vec::new();
    if !unwanted.is_empty() {
        route::leave_config(plan, record, |name| unwanted.contains(&name))?;
        lefthook_local::remove_everywhere(plan, record, |name| unwanted.contains(&name))?;
        for folder in remove::hook_folders(repo, record)? {
            remove::remove(plan, &folder, |name| unwanted.contains(&name), &[])?;
            let paths = |top: PathBuf| unwanted.iter().map(move |name| top.join(name));
            unlisted.extend(folder.in_tree.into_iter().flat_map(paths));
        }
    }
    if wanted.is_empty() {
        exclude::unlist(plan, record, &unlisted)?;
        for created in record.created.paths(repo).iter().rev() {
            plan.prune(created);
        }
        return Ok(());
    }
    let folder = Folder::active(repo)?;
    let managers = managers::detect(repo.require_work_tree("sync enable")?, &folder);
    let is_wired = |hook: &Hook| {
        managers.iter().any(|manager| manager.calls_us(hook))
            || install::is_wired_by_hand(&folder.path.join(hook.name))
    };
    if record.no_hooks {
        for hook in wanted.iter().filter(|hook| !is_wired(hook)) {
            let message = format!("The {} hook is left to you", hook.name);
            plan.say(Line::info(hook.name, message).hint(format!("have it run: {}", hook.call())));
        }
        return Ok(());
    }
    let (program, _) = hook_program::find(plan, env);
    route::install(plan, record, wanted, &program).map(drop)
}

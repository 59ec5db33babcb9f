//! Turning automatic sync on and off, and saying how it stands.

use std::path::PathBuf;
use std::time::Duration;

use super::git_config::Edit;
use super::hooks::{install, lefthook_local, remove, route};
use super::plan::Plan;
use super::record::{Record, Sharing};
use super::shims::{Folder, Hook, POST_MERGE, PRE_PUSH, managers};
use super::{Level, Line, exclude, init, uninstall};
use crate::error::Result;
use crate::git::{Remote, Repo};
use crate::record::refresh;
use crate::store::config::{Config, Key};
use crate::store::sync::{self, Options, Sync};
use crate::sys::env::Env;

const AUTO_SYNC: &str = "ultragit.autoSync";
const ENABLE: &str = "to share notes after each push, run: git ultragit sync enable";
/// How long init waits for a remote to say whether it has notes.
const TIMEOUT: Duration = Duration::from_secs(5);

/// What the user asked for, which a later init keeps to.
pub fn choose(repo: &Repo, env: &Env, config: &Config, sharing: Sharing) -> Result<Vec<Line>> {
    let mut plan = Plan::new(repo, false);
    let mut record = Record::load_for(&mut plan).unwrap_or_default();
    record.sharing = Some(sharing);
    record.adopted.remove(AUTO_SYNC);
    arrange(&mut plan, &mut record, env, config, sharing)?;
    plan.apply()
}

/// Init's last step. What goes wrong here is a warning, since capture works without sync.
pub fn at_init(
    repo: &Repo,
    env: &Env,
    config: &Config,
    mut record: Record,
    options: &init::Options,
) -> Vec<Line> {
    let dry_run = options.dry_run;
    let mut plan = Plan::new(repo, dry_run);
    let Some(sharing) = decide(&mut plan, &record, config, options.no_publish) else {
        return plan.apply().unwrap_or_default();
    };
    if sharing == Sharing::Publish && !config.auto_sync() {
        record.adopted.insert(AUTO_SYNC.to_owned());
    }
    match arrange(&mut plan, &mut record, env, config, sharing).and_then(|()| plan.apply()) {
        Ok(lines) if dry_run => lines,
        Ok(lines) => [lines, first_fetch(repo, env, config)].concat(),
        Err(mut error) => {
            error.hints.retain(|hint| hint != "nothing was changed");
            let error = error.during("sync is not set up").hint(ENABLE);
            vec![Line::from_error(Level::Warning, "sync", error)]
        }
    }
}

/// `None` leaves everything as it is.
fn decide(plan: &mut Plan, record: &Record, config: &Config, no_publish: bool) -> Option<Sharing> {
    let repo = plan.repo;
    let sharing = match record.sharing {
        _ if config.auto_sync() && no_publish => return Some(Sharing::Fetch),
        _ if config.auto_sync() => return Some(Sharing::Publish),
        Some(Sharing::Off) => return None,
        Some(Sharing::Fetch) => Sharing::Fetch,
        _ if config.is_set(Key::AutoSync) => Sharing::Fetch,
        _ => Sharing::Publish,
    };
    if sharing == Sharing::Fetch && sync::follows_any(repo, config) {
        return Some(sharing);
    }
    let remotes = repo.remotes();
    let mut silent = Vec::new();
    for remote in &remotes {
        match sync::has_notes(repo, remote, config, TIMEOUT) {
            Ok(true) => return Some(sharing),
            Ok(false) => {}
            Err(_) => silent.push(remote.as_str()),
        }
    }
    if !remotes.is_empty() {
        let cause = match silent.is_empty() {
            true => "no remote has notes yet".to_owned(),
            false => format!("{} could not be asked for notes", silent.join(", ")),
        };
        plan.say(Line::info("sync", format!("Sync is off: {cause}")).hint(ENABLE));
    }
    None
}

fn arrange(
    plan: &mut Plan,
    record: &mut Record,
    env: &Env,
    config: &Config,
    sharing: Sharing,
) -> Result<()> {
    let repo = plan.repo;
    let verdict = match sharing {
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
        plan.say(verdict);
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
    // It also tells an agent of its pull request.
    unwanted.retain(|name| *name != PRE_PUSH.name || !crate::workflow::clients::are_wired(repo));
    let mut unlisted: Vec<PathBuf> = Vec::new();
    if !unwanted.is_empty() {
        route::leave_config(plan, record, |name| unwanted.contains(&name))?;
        lefthook_local::remove_everywhere(plan, record, |name| unwanted.contains(&name))?;
        for folder in uninstall::hook_folders(repo, record)? {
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
    let (program, _) = install::program(plan, env);
    route::install(plan, record, wanted, &program).map(drop)
}

/// Asks briefly first, so that a silent remote does not hold init up for a whole timeout.
fn first_fetch(repo: &Repo, env: &Env, config: &Config) -> Vec<Line> {
    let fetch = |remote: String| match sync::has_notes(repo, &remote, config, TIMEOUT) {
        Ok(true) => fetch_from(repo, env, config, &remote),
        Ok(false) => Vec::new(),
        Err(_) => vec![Line::info(
            "sync",
            format!("{remote} could not be asked for notes"),
        )],
    };
    repo.remotes().into_iter().flat_map(fetch).collect()
}

fn fetch_from(repo: &Repo, env: &Env, config: &Config, remote: &str) -> Vec<Line> {
    let options = Options {
        remote: Some(remote.to_owned()),
        fetch_only: true,
        unattended: true,
    };
    let mut sync = Sync::new(repo, config, env, &options);
    let fetched = sync.run(|| refresh::finish_local_work(repo, env));
    let warn = |error| Line::from_error(Level::Warning, "sync", error);
    let merged = sync.outcome.merged;
    let last = fetched.map_or_else(warn, |()| {
        Line::ok("sync", format!("Notes fetched from {remote}: {merged}"))
    });
    sync.outcome
        .warnings
        .into_iter()
        .map(warn)
        .chain([last])
        .collect()
}

fn hooks_for(sharing: Sharing) -> &'static [Hook] {
    match sharing {
        Sharing::Publish => &[PRE_PUSH, POST_MERGE],
        Sharing::Fetch => &[POST_MERGE],
        Sharing::Off => &[],
    }
}

fn in_force(repo: &Repo, config: &Config) -> Sharing {
    if config.auto_sync() {
        Sharing::Publish
    } else if sync::follows_any(repo, config) {
        Sharing::Fetch
    } else {
        Sharing::Off
    }
}

/// The hooks that sync relies on at present.
pub(super) fn needed_hooks(repo: &Repo, config: &Config) -> &'static [Hook] {
    hooks_for(in_force(repo, config))
}

/// The lines of `status`, found without the network.
pub(super) fn status(repo: &Repo, config: &Config) -> Result<Vec<Line>> {
    let sharing = in_force(repo, config);
    let standing = match sync::standing(repo, config) {
        Ok(standing) => standing,
        Err(error) if sharing == Sharing::Publish && !repo.remotes().is_empty() => {
            return Err(error);
        }
        Err(error) => {
            return Ok(vec![Line::from_error(
                Level::Info,
                "sync",
                error.during("Nothing is synced"),
            )]);
        }
    };
    let remote = &standing.remote;
    let mut lines = vec![match sharing {
        Sharing::Publish => Line::ok(
            "sync",
            format!("Notes are published to {remote} after each push"),
        ),
        Sharing::Fetch => {
            Line::info("sync", "Notes are fetched, and none are published").hint(ENABLE)
        }
        Sharing::Off => Line::info("sync", "Automatic sync is off").hint(ENABLE),
    }];
    let last = standing.last_success.map_or_else(
        || "never synced".to_owned(),
        |time| time.strftime("last synced %Y-%m-%d %H:%M UTC").to_string(),
    );
    let (unpublished, private) = (standing.unpublished, standing.private);
    let counts =
        format!("Notes for {remote}: {unpublished} unpublished, {private} private; {last}");
    lines.push(Line::info("sync", counts));
    if let Some(error) = standing.last_error {
        // Where sync is off, nobody is counting on it.
        let level = if sharing == Sharing::Off {
            Level::Info
        } else {
            Level::Fault
        };
        let line = Line::new(level, "sync", format!("The last sync failed: {error}"));
        lines.push(line.hint(match sharing {
            Sharing::Fetch => "try again with: git ultragit sync --fetch-only",
            _ => "your notes are safe here; try again with: git ultragit sync",
        }));
    }
    Ok(lines)
}

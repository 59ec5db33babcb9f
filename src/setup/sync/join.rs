//! Joining the sync that a team already uses: `init` turns it on where a remote has notes.

use std::time::Duration;

use super::configure::{AUTO_SYNC, arrange};
use super::sharing::ENABLE;
use crate::git::Repo;
use crate::record::refresh;
use crate::setup::plan::{NOTHING_CHANGED, Plan};
use crate::setup::record::{Record, Sharing};
use crate::setup::{Level, Line};
use crate::store::config::Config;
use crate::store::config::Key;
use crate::store::sync::{self, Options, Sync};
use crate::sys::env::Env;

/// How long init waits for a remote to say whether it has notes.
const TIMEOUT: Duration = Duration::from_secs(5);

/// Joins sync as init's last step. A failure is only a warning, since capture works without sync.
pub fn at_init(
    repo: &Repo,
    env: &Env,
    config: &Config,
    mut record: Record,
    dry_run: bool,
    no_publish: bool,
) -> Vec<Line> {
    let mut plan = Plan::new(repo, dry_run);
    let Some(sharing) = decide(&mut plan, &record, config, no_publish) else {
        return plan.apply().unwrap_or_default();
    };
    if sharing == Sharing::Publish && !config.auto_sync() {
        record.adopted.insert(AUTO_SYNC.to_owned());
    }
    match arrange(&mut plan, &mut record, env, config, sharing).and_then(|()| plan.apply()) {
        Ok(lines) if dry_run => lines,
        Ok(lines) => [lines, first_fetch(repo, env, config)].concat(),
        Err(mut error) => {
            error.hints.retain(|hint| hint != NOTHING_CHANGED);
            let error = error.during("sync is not set up").hint(ENABLE);
            vec![Line::from_error(Level::Warning, "sync", error)]
        }
    }
}

/// Decides the level of sharing. `None` leaves everything as it is.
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

//! `git ultragit sync` exchanges notes with a remote, and turns automatic sync on or off.

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

use super::{FAILURE, SUCCESS};
use crate::cli::args::verbs::sync as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::cli::output::text::count;
use crate::error::Result;
use crate::git::Repo;
use crate::record::refresh;
use crate::setup::{self, Sharing};
use crate::store::sync::{Options, Outcome, Sync};
use crate::sys::env::Env;
use crate::sys::process;

const LONGEST_PUSH: Duration = Duration::from_secs(3600);

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::SYNC, arguments, sync)
}

fn sync(args: &Args, env: &Env) -> Result<u8> {
    if let Some(action) = args.action(&verbs::SYNC)? {
        args.forbid(
            &[
                flags::REMOTE.spec,
                flags::FETCH_ONLY.spec,
                flags::BACKGROUND.spec,
                flags::AFTER.spec,
            ],
            &format!("sync {action}"),
        )?;
        return manage(action, args, env);
    }
    if let Some(push) = args.number::<u32>(flags::AFTER)? {
        process::tree::wait_for_exit((push > 0).then_some(push), LONGEST_PUSH);
    }
    let repo = Repo::discover(env)?;
    let config = super::settings(&repo, env)?.config;
    super::capture::finish_earlier_commits(&repo, env);
    let options = Options {
        remote: args.text(flags::REMOTE),
        fetch_only: args.has(flags::FETCH_ONLY),
        unattended: args.has(flags::BACKGROUND),
    };
    let mut sync = Sync::new(&repo, &config, env, &options);
    let synced = sync
        .run(|| refresh::before_reading(&repo, &config, env, refresh::Wait::UntilDone).map(drop));
    sync.outcome.warnings.iter().for_each(output::warn);
    synced?;
    super::session::refresh_watch_list(".".as_ref(), env);
    super::json_or(args, &sync.outcome, || print(&sync.outcome))?;
    Ok(SUCCESS)
}

fn manage(action: &str, args: &Args, env: &Env) -> Result<u8> {
    let repo = Repo::discover(env)?;
    let choose = |sharing| -> Result<_> {
        let config = super::settings(&repo, env)?.config;
        let lines = setup::sync::choose(&repo, env, &config, sharing)?;
        Ok(setup::status::Outcome { ok: true, lines })
    };
    let outcome = match action {
        "enable" => choose(Sharing::Publish)?,
        "disable" => choose(Sharing::Off)?,
        _ => setup::status::of_sync(&repo, env),
    };
    super::json_or(args, &outcome, || output::checklist::print(&outcome.lines))?;
    Ok(if outcome.ok { SUCCESS } else { FAILURE })
}

fn print(outcome: &Outcome) -> Result<()> {
    output::line(format_args!(
        "Fetched {}.",
        count(outcome.merged, "new or changed note")
    ))?;
    let Some(remote) = &outcome.remote else {
        return Ok(());
    };
    let private = if outcome.private > 0 {
        format!(
            " {} {} not on that remote.",
            count(outcome.private, "note"),
            if outcome.private == 1 {
                "stays local: its commit is"
            } else {
                "stay local: their commits are"
            }
        )
    } else {
        String::new()
    };
    output::line(format_args!(
        "Published {} to {remote}.{private}",
        count(outcome.published, "note")
    ))
}

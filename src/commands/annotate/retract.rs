//! `annotate --retract ID`

use super::exit_code;
use crate::cli::Args;
use crate::commands;
use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::ui::text::count;
use crate::worker::{self, Batch};
use crate::{sync, ui};

pub fn run(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    let config = commands::settings(repo, env)?.config;
    let id = args
        .value("retract")
        .unwrap_or_default()
        .trim()
        .to_lowercase();
    // Queued rewrites would make more copies.
    worker::run_local_lane(repo, true)?
        .faults
        .iter()
        .for_each(ui::warn);
    let mut batch = Batch::new(repo, &config)?;
    let (holders, was_retracted) = batch.retract(&id)?;
    if holders.is_empty() && !was_retracted {
        return Err(Error::new(format!("no note holds a context '{id}'"))
            .hint("git ultragit show REV prints the ids"));
    }
    let faults = batch.finish()?;
    if args.has("json") {
        ui::json(&serde_json::json!({"retracted": id, "commits": holders}))?;
    } else if holders.is_empty() {
        ui::line(format_args!("Context {id} was already retracted."))?;
    } else {
        ui::line(format_args!(
            "Retracted context {id} from {}.",
            count(holders.len(), "note")
        ))?;
        ui::remark(match sync::was_published(repo, &config, &holders, &id)? {
            true => {
                "It was already synced, so the remote's history of notes still holds the text. The next sync retracts it for everyone."
            }
            false => {
                "It was never synced, and never will be. Only this clone's older notes commits hold the text."
            }
        });
    }
    Ok(exit_code(&faults))
}

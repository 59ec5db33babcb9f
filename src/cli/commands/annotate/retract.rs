//! `annotate --retract ID` takes a reason back from every note that holds it.

use super::report::exit_code;
use crate::cli::args::Args;
use crate::cli::args::verbs::annotate as flags;
use crate::cli::output::text::count;
use crate::cli::{commands, output};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::record::worker::{self, Batch};
use crate::store::sync;
use crate::sys::env::Env;

pub fn run(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    let config = commands::settings(repo, env)?.config;
    let id = args
        .text(flags::RETRACT)
        .unwrap_or_default()
        .trim()
        .to_lowercase();
    // Run the queued rewrites first, since they would make more copies of the reason.
    worker::run_local_lane(repo, true)?
        .faults
        .iter()
        .for_each(output::warn);
    let mut batch = Batch::new(repo, &config)?;
    let (holders, was_retracted) = batch.retract(&id)?;
    if holders.is_empty() && !was_retracted {
        return Err(Error::new(format!("no note holds a context '{id}'"))
            .hint("git ultragit show REV prints the ids"));
    }
    let faults = batch.finish()?;
    if args.has(flags::JSON) {
        output::json(&serde_json::json!({"retracted": id, "commits": holders}))?;
    } else if holders.is_empty() {
        output::line(format_args!("Context {id} was already retracted."))?;
    } else {
        output::line(format_args!(
            "Retracted context {id} from {}.",
            count(holders.len(), "note")
        ))?;
        output::remark(match sync::was_published(repo, &config, &holders, &id)? {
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

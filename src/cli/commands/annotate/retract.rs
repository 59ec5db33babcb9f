//! `annotate --retract ID` takes a reason back from every note that holds it.

use crate::cli::args::Args;
use crate::cli::args::verbs::annotate as flags;
use crate::cli::commands::{SUCCESS, session};
use crate::cli::output::text::count;
use crate::cli::{commands, output};
use crate::error::Result;
use crate::git::Repo;
use crate::record::worker;
use crate::store::sync;
use crate::sys::env::Env;
use crate::workflow::reasons;

pub fn run(repo: &Repo, args: &Args, env: &Env) -> Result<u8> {
    let config = commands::settings(repo, env)?.config;
    let typed = args.text(flags::RETRACT).unwrap_or_default();
    // Queued rewrites would make more copies.
    let faults = worker::run_local_lane(repo, true)?.faults;
    faults.iter().for_each(output::warn);
    let (id, holders) = session::ask(&session::open(env)?, |view| reasons::retract(view, &typed))?;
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
    Ok(SUCCESS)
}

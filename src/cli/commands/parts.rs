//! `git ultragit parts` lists, adds, removes and runs the user's own hook scripts.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::ExitCode;

use serde_json::json;

use super::SUCCESS;
use crate::cli::args::verbs::parts as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::setup::ephemeral;
use crate::setup::parts::{self, Manifest, Overlay, Part};
use crate::store::config::Config;
use crate::sys::env::Env;
use crate::sys::files;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::PARTS, arguments, manage)
}

fn manage(args: &Args, env: &Env) -> Result<u8> {
    let action = args.action(&verbs::PARTS)?.unwrap_or("list");
    let hook = args
        .text_operands()
        .get(1)
        .map(|name| parts::check_hook(name))
        .transpose()?;
    let repo = Repo::discover(env)?;
    let config = super::settings(&repo, env)?.config;
    let overlay = Manifest::load(&repo)?.and_then(|manifest| manifest.overlay);
    let of = |hook: &str| parts::list(&repo, &config, overlay, hook);
    match (action, hook, args.operands.get(2..).unwrap_or_default()) {
        ("list", _, []) => list(&repo, &config, overlay, hook, args.has(flags::JSON))?,
        ("run", Some(hook), rest) => return run(&repo, &of(hook), hook, rest, output::warn),
        ("remove", Some(hook), [name]) => {
            let path = parts::remove(&repo, &of(hook), &name.to_string_lossy())?;
            output::line(format_args!("Removed {}", repo.relative(&path).display()))?;
        }
        ("add", Some(hook), [file]) => {
            let path = parts::add(&repo, hook, file.as_ref())?;
            output::line(format_args!("Added {}", repo.relative(&path).display()))?;
            parts::clashes(&repo, &of(hook), overlay)
                .iter()
                .for_each(output::warn);
            if !ephemeral::serve(&repo, env, hook, of(hook).len() == 1)? {
                output::warn(
                    &Error::new("git runs parts only in ephemeral mode")
                        .hint("switch with: git ultragit init --mode ephemeral"),
                );
            }
        }
        _ => return Err(super::wrong_arguments("parts", action)),
    }
    Ok(SUCCESS)
}

/// Returns the exit code of the first part that fails.
pub(super) fn run(
    repo: &Repo,
    parts: &[Part],
    hook: &str,
    args: &[OsString],
    warn: fn(&Error),
) -> Result<u8> {
    let has_input = parts::takes_stdin(hook) && !std::io::stdin().is_terminal();
    let input = has_input
        .then(|| {
            files::read_from(
                std::io::stdin(),
                "the hook's input".as_ref(),
                256 * files::MIB,
            )
        })
        .transpose()?;
    Ok(parts::run(repo, parts, args, input.as_deref(), warn))
}

fn list(
    repo: &Repo,
    config: &Config,
    overlay: Option<Overlay>,
    only: Option<&str>,
    as_json: bool,
) -> Result<()> {
    let mut rows = Vec::new();
    for hook in parts::HOOKS
        .into_iter()
        .filter(|hook| only.is_none_or(|only| only == *hook))
    {
        let found = parts::list(repo, config, overlay, hook);
        parts::clashes(repo, &found, overlay)
            .iter()
            .for_each(output::warn);
        for part in found {
            let idle = match part.is_trusted {
                false => Some("versioned; runs only after init --overlay"),
                true => (!files::is_executable(&part.path)).then_some("not executable"),
            };
            let path = repo.relative(&part.path).display().to_string();
            if !as_json {
                output::line(format_args!(
                    "{hook:18} {path}{}",
                    idle.map(|cause| format!("  ({cause})")).unwrap_or_default()
                ))?;
            }
            rows.push(json!({"hook": hook, "name": part.name, "path": path, "root": part.kind, "runs": idle.is_none()}));
        }
    }
    match (as_json, rows.is_empty()) {
        (true, _) => output::json(&rows),
        (false, true) => output::line("No parts. Add one with: git ultragit parts add HOOK FILE"),
        (false, false) => Ok(()),
    }
}

//! `git ultragit parts`

use std::ffi::OsString;
use std::io::IsTerminal;
use std::process::ExitCode;

use serde_json::json;

use super::SUCCESS;
use crate::cli::{Args, verbs};
use crate::config::Config;
use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::parts::{self, Manifest, Overlay, Part};
use crate::setup::ephemeral;
use crate::{files, ui};

pub fn main() -> ExitCode {
    super::run(&verbs::PARTS, manage)
}

fn manage(args: &Args, env: &Env) -> Result<u8> {
    let action = args.action(&verbs::PARTS)?.unwrap_or("list");
    let hook = args
        .words()
        .get(1)
        .map(|name| parts::check_hook(name))
        .transpose()?;
    let repo = Repo::discover(env)?;
    let config = super::settings(&repo, env)?.config;
    let overlay = Manifest::load(&repo)?.and_then(|manifest| manifest.overlay);
    let of = |hook: &str| parts::list(&repo, &config, overlay, hook);
    match (action, hook, args.operands.get(2..).unwrap_or_default()) {
        ("list", _, []) => list(&repo, &config, overlay, hook, args.has("json"))?,
        ("run", Some(hook), rest) => return run(&repo, &of(hook), hook, rest, ui::warn),
        ("remove", Some(hook), [name]) => {
            let path = parts::remove(&repo, &of(hook), &name.to_string_lossy())?;
            ui::line(format_args!("Removed {}", repo.relative(&path).display()))?;
        }
        ("add", Some(hook), [file]) => {
            let path = parts::add(&repo, hook, file.as_ref())?;
            ui::line(format_args!("Added {}", repo.relative(&path).display()))?;
            parts::clashes(&repo, &of(hook), overlay)
                .iter()
                .for_each(ui::warn);
            if !ephemeral::serve(&repo, env, hook, of(hook).len() == 1)? {
                ui::warn(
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
            .for_each(ui::warn);
        for part in found {
            let idle = match part.is_trusted {
                false => Some("versioned; runs only after init --overlay"),
                true => (!files::is_executable(&part.path)).then_some("not executable"),
            };
            let path = repo.relative(&part.path).display().to_string();
            if !as_json {
                ui::line(format_args!(
                    "{hook:18} {path}{}",
                    idle.map(|cause| format!("  ({cause})")).unwrap_or_default()
                ))?;
            }
            rows.push(json!({"hook": hook, "name": part.name, "path": path, "root": part.kind, "runs": idle.is_none()}));
        }
    }
    match (as_json, rows.is_empty()) {
        (true, _) => ui::json(&rows),
        (false, true) => ui::line("No parts. Add one with: git ultragit parts add HOOK FILE"),
        (false, false) => Ok(()),
    }
}

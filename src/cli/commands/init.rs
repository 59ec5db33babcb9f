//! `git ultragit init` sets a repository up.

use std::ffi::OsString;
use std::process::ExitCode;

use super::{FAILURE, SUCCESS};
use crate::cli::args::verbs::init as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::setup::init::{self, Mode, Options, Outcome};
use crate::setup::parts::{self, Overlay};
use crate::setup::{Level, Line, ephemeral, model, shims};
use crate::store::config::{Key, canonical, split_list};
use crate::sys::env::Env;
use crate::workflow::clients::{self, Client};

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::INIT, arguments, init)
}

fn init(args: &Args, env: &Env) -> Result<u8> {
    let repo = Repo::discover(env)?;
    repo.require_work_tree("init")?;
    let mut outcome = init::run(
        &repo,
        env,
        &super::settings(&repo, env)?,
        &options(args, &repo)?,
    )?;
    if !outcome.dry_run {
        super::session::refresh_watch_list(".".as_ref(), env);
    }
    let as_json = args.has(flags::JSON);
    let tried = match args.has(flags::TEST) {
        true => test(&repo, env, as_json, &mut outcome),
        false => Ok(String::new()),
    };
    let code = if tried.is_ok() { SUCCESS } else { FAILURE };
    let note = tried.unwrap_or_else(|error| {
        outcome.lines.push(Line::from_error(
            Level::Fault,
            "test",
            error.during("The test failed"),
        ));
        String::new()
    });
    if as_json {
        outcome.test = serde_json::from_str(&note).ok();
        return output::json(&outcome).map(|()| code);
    }
    output::checklist::print(&outcome.lines)?;
    if !note.is_empty() {
        output::line(format_args!("\n{note}"))?;
    }
    output::line(if outcome.dry_run {
        "[dry run] Nothing was changed."
    } else if code == FAILURE {
        "Ultragit is set up, but the test failed. Your words are recorded all the same."
    } else if outcome.ready {
        "Ultragit is ready. Your next commit will be annotated."
    } else if outcome.enabled {
        "Ultragit is set up, but no hook calls it yet. Until one does, use: git ultragit commit"
    } else {
        "Ultragit is set up, but turned off. See why with: git ultragit status"
    })?;
    Ok(code)
}

/// Returns the note of `--test`, as text or JSON; empty where there is none.
fn test(repo: &Repo, env: &Env, as_json: bool, outcome: &mut Outcome) -> Result<String> {
    let (level, message, note) = if outcome.dry_run {
        (
            Level::Planned,
            "Would annotate HEAD as a test",
            String::new(),
        )
    } else if let Some(note) = model::try_out(repo, env, as_json)? {
        (
            Level::Ok,
            "Annotated HEAD as a test, without storing the note",
            note,
        )
    } else {
        (
            Level::Info,
            "There is no commit to test with yet",
            String::new(),
        )
    };
    outcome.lines.push(Line::new(level, "test", message));
    Ok(note)
}

fn options(args: &Args, repo: &Repo) -> Result<Options> {
    let mut settings = Vec::new();
    if args.has(flags::SYNC) {
        settings.push((Key::Async, "false".to_owned()));
    }
    for (key, flag) in [(Key::Provider, flags::PROVIDER), (Key::Model, flags::MODEL)] {
        if let Some(value) = args.text(flag) {
            settings.push((
                key,
                canonical(key, &value).map_err(|error| Error::usage(error.message))?,
            ));
        }
    }
    for (key, flag) in [
        (Key::Include, flags::INCLUDE),
        (Key::Exclude, flags::EXCLUDE),
    ] {
        let globs = args.list(flag);
        if !globs.is_empty() {
            settings.push((key, globs.join(",")));
        }
    }
    let names = split_list(&args.list(flags::AGENT).join(","));
    let mut clients = Vec::new();
    for name in &names {
        let client = Client::parse(name)?;
        clients.extend((!clients.contains(&client)).then_some(client));
    }
    if args.has(flags::MCP) && clients.is_empty() {
        return Err(Error::usage("--mcp needs --agent NAME")
            .hint("for example: git ultragit init --agent claude --mcp"));
    }
    let announces = !clients.is_empty() || clients::are_wired(repo);
    Ok(Options {
        agents: clients,
        mcp: args.has(flags::MCP),
        settings,
        hooks: match args.has(flags::NO_HOOKS) {
            true => Vec::new(),
            false if announces => [shims::CAPTURE, &[shims::PRE_PUSH]].concat(),
            false => shims::CAPTURE.to_vec(),
        },
        mode: mode(args)?,
        no_publish: args.has(flags::NO_PUBLISH),
        dry_run: args.has(flags::DRY_RUN),
    })
}

fn mode(args: &Args) -> Result<Option<Mode>> {
    let is_tuned = args.has(flags::OVERLAY) || args.has(flags::HOOKS);
    match args
        .text(flags::MODE)
        .map(|mode| mode.to_lowercase())
        .as_deref()
    {
        None if !is_tuned => Ok(None),
        Some("direct") if !is_tuned => Ok(Some(Mode::Direct)),
        None | Some("direct") => Err(Error::usage("--overlay and --hooks need --mode ephemeral")),
        Some("ephemeral") => {
            args.forbid(&[flags::NO_HOOKS.spec], "--mode ephemeral")?;
            let overlay = args
                .text(flags::OVERLAY)
                .map(|name| Overlay::parse(&name))
                .transpose()?;
            let hooks = split_list(&args.list(flags::HOOKS).join(","))
                .iter()
                .map(|name| parts::check_hook(name))
                .collect::<Result<_>>()?;
            Ok(Some(Mode::Ephemeral(ephemeral::Options {
                is_chosen: true,
                overlay,
                hooks,
            })))
        }
        Some(other) => Err(Error::usage(format!(
            "--mode is direct or ephemeral, not '{other}'"
        ))),
    }
}

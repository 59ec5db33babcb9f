//! `git ultragit config` lists, reads and changes the settings.

use std::ffi::OsString;
use std::process::ExitCode;

use serde::Serialize;

use super::{FAILURE, SUCCESS};
use crate::cli::args::verbs::config as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::setup::on_demand;
use crate::store::config::{Config, Key, Loaded, canonical, shared_edit};
use crate::sys::env::Env;
use crate::sys::redact::redact;

#[derive(Serialize)]
struct Row {
    key: String,
    value: Option<String>,
    origin: String,
}

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::CONFIG, arguments, config)
}

fn config(args: &Args, env: &Env) -> Result<u8> {
    let action = args.action(&verbs::CONFIG)?.unwrap_or("list");
    if matches!(action, "list" | "get") {
        args.forbid(&[flags::SHARED.spec], &format!("'config {action}'"))?;
    }
    let words = args.text_operands();
    let repo = Repo::discover(env)?;
    match (action, words.get(1..).unwrap_or_default()) {
        ("list", []) => list(&super::settings(&repo, env)?, args.has(flags::JSON))?,
        ("get", [key]) => {
            let row = row(&super::settings(&repo, env)?, Key::find(key)?);
            match &row.value {
                _ if args.has(flags::JSON) => output::json(&row)?,
                Some(value) => output::line(value)?,
                None => {}
            }
            return Ok(if row.value.is_some() {
                SUCCESS
            } else {
                FAILURE
            });
        }
        ("set", [key, value]) => change(
            &repo,
            env,
            Key::find(key)?,
            Some(value),
            args.has(flags::SHARED),
        )?,
        ("unset", [key]) => change(&repo, env, Key::find(key)?, None, args.has(flags::SHARED))?,
        _ => return Err(super::wrong_arguments("config", action)),
    }
    Ok(SUCCESS)
}

fn row(loaded: &Loaded, key: Key) -> Row {
    let origin = loaded
        .origins
        .get(&key)
        .map_or("default", String::as_str)
        .to_owned();
    Row {
        key: key.git_name(),
        value: loaded
            .config
            .text(key)
            .map(|value| redact(&value).into_owned()),
        origin,
    }
}

fn list(loaded: &Loaded, json: bool) -> Result<()> {
    let rows: Vec<Row> = Key::ALL.iter().map(|&key| row(loaded, key)).collect();
    if json {
        return output::json(&rows);
    }
    rows.iter().try_for_each(|row| {
        let value = row.value.as_deref().unwrap_or("-").replace('\n', ", ");
        output::print(&format!(
            "{:26} {:22} {}\n",
            row.key,
            output::plain(&value),
            output::paint(output::DIM, &row.origin)
        ))
    })
}

fn change(repo: &Repo, env: &Env, key: Key, value: Option<&String>, is_shared: bool) -> Result<()> {
    let value = value.map(|value| canonical(key, value)).transpose()?;
    let changed = match &value {
        _ if is_shared => shared_edit::edit(
            repo.require_work_tree("config --shared")?,
            key,
            value.as_deref(),
        )?,
        Some(value) => repo.set_config(&key.git_name(), value).map(|()| true)?,
        None => repo.unset_config(&key.git_name())?,
    };
    let loaded = Config::load(repo, env);
    if let Some(hook) = on_demand::hook_of(key).filter(|_| repo.work_tree().is_some()) {
        let lines = match on_demand::needed(&loaded.config).contains(&hook) {
            true => on_demand::install(repo, env, hook, false)?,
            false => on_demand::remove(repo, hook)?,
        };
        output::checklist::print(&lines)?;
    }
    let now = row(&loaded, key);
    match value {
        None if !changed => output::remark(format_args!("{} was not set there.", now.key)),
        Some(value) if is_shared && key.needs_consent(&value) => {
            output::remark("It takes effect in each clone with the next: git ultragit init")
        }
        Some(value) if now.value.unwrap_or_default() != redact(&value) => {
            output::warn(&Error::new(format!(
                "{} is also set in {}, which wins",
                now.key, now.origin
            )));
        }
        Some(value) if key == Key::AutoSync && value == "true" => {
            output::remark("It needs hooks too. To add them, run: git ultragit sync enable")
        }
        _ => {}
    }
    Ok(())
}

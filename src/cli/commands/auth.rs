//! `git ultragit auth` reports on the provider's key and tests it.

use std::ffi::OsString;
use std::process::ExitCode;
use std::time::Duration;

use super::{FAILURE, SUCCESS};
use crate::cli::args::verbs::auth as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::record::provider::{self, Choice, Client, Purpose};
use crate::setup::model::Verdict;
use crate::store::config::{Config, ProviderSetting};
use crate::sys::env::Env;

const TIMEOUT_SECONDS: u32 = 15;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::AUTH, arguments, auth)
}

fn auth(args: &Args, env: &Env) -> Result<u8> {
    args.action(&verbs::AUTH)?;
    let timeout = args
        .number(flags::TIMEOUT)?
        .unwrap_or(TIMEOUT_SECONDS)
        .max(1);
    let config = super::settings(&Repo::discover(env)?, env)?.config;
    let choice = provider::choose(&config, env, Purpose::ByHand)
        .and_then(|choice| choice.ok_or_else(|| no_provider(&config)));
    let outcome = choice.clone().and_then(|choice| {
        let checked = Client::new(&choice, env)?.check(Duration::from_secs(timeout.into()));
        checked.map_err(|fault| fault.error)
    });
    let choice = choice.ok();
    let used_by_hooks = matches!(provider::choose(&config, env, Purpose::Hook), Ok(Some(_)));
    if args.has(flags::JSON) {
        output::json(&Verdict::new(choice.as_ref(), used_by_hooks, &outcome))?;
    } else {
        print(choice.as_ref(), used_by_hooks, &outcome)?;
    }
    Ok(if outcome.is_ok() { SUCCESS } else { FAILURE })
}

fn no_provider(config: &Config) -> Error {
    match config.provider() {
        ProviderSetting::None => Error::new("The provider is none, so notes stay local.")
            .hint("to use a model, run: git ultragit init --provider NAME"),
        _ => Error::new(provider::NO_CREDENTIALS)
            .hint(format!("export one of {}", provider::key_variables().join(", ")))
            .hint("for a local server, set provider to openai, and baseUrl and model, with: git ultragit config set"),
    }
}

fn print(choice: Option<&Choice>, used_by_hooks: bool, outcome: &Result<()>) -> Result<()> {
    if let Some(choice) = choice {
        output::line(format_args!("Provider: {}", choice.provider()))?;
        output::line(format_args!("Model:    {}", choice.model()))?;
        output::line(format_args!("Endpoint: {}", choice.endpoint()))?;
        output::line(format_args!(
            "Key:      {}",
            choice.key_source().unwrap_or("none")
        ))?;
    }
    match outcome {
        Ok(()) => output::check(true, "The provider accepted the check.")?,
        Err(error) => {
            output::check(false, error)?;
            error
                .hints
                .iter()
                .try_for_each(|hint| output::line(format_args!("  {hint}")))?;
        }
    }
    if choice.is_some() && !used_by_hooks {
        output::remark("Hooks do not call this provider until you run: git ultragit init");
    }
    Ok(())
}

//! What init and status say about the provider. Other programs do the calling, so these link no TLS.

use std::time::Duration;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::{Level, Line};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::record::provider::{self, Choice, Purpose};
use crate::store::config::{Config, ProviderSetting};
use crate::store::queue::model_queue::ModelQueue;
use crate::sys::env::Env;
use crate::sys::process;

const AUTH_CHECK: &str = "Run: ultragit auth check";
/// Init must not hang where there is no network.
const CHECK_SECONDS: &str = "4";
const CHECK_TIMEOUT: Duration = Duration::from_secs(20);
const JOBS_SHOWN: usize = 3;

/// What `auth check --json` prints.
#[derive(Serialize, Deserialize)]
pub struct Verdict {
    ok: bool,
    provider: Option<String>,
    model: Option<String>,
    endpoint: Option<String>,
    key_source: Option<String>,
    used_by_hooks: bool,
    error: Option<String>,
    hints: Vec<String>,
}

impl Verdict {
    pub fn new(choice: Option<&Choice>, used_by_hooks: bool, outcome: &Result<()>) -> Self {
        let error = outcome.as_ref().err();
        Self {
            ok: outcome.is_ok(),
            provider: choice.map(|choice| choice.provider().to_owned()),
            model: choice.map(|choice| choice.model().to_owned()),
            endpoint: choice.map(Choice::endpoint),
            key_source: choice.and_then(Choice::key_source).map(str::to_owned),
            used_by_hooks,
            error: error.map(|error| error.message.clone()),
            hints: error.map(|error| error.hints.clone()).unwrap_or_default(),
        }
    }
}

/// Says who is going to receive diffs under these settings, and unless `dry_run` tests the key.
pub fn announce(repo: &Repo, env: &Env, config: &Config, dry_run: bool) -> Vec<Line> {
    match provider::choose(config, env, Purpose::Hook) {
        Ok(Some(choice)) if dry_run => {
            let message = format!("Would send diffs to {}", recipient(&choice));
            vec![Line::new(Level::Planned, "provider", message)]
        }
        Ok(Some(choice)) => vec![
            Line::ok(
                "provider",
                format!("Diffs will be sent to {}", recipient(&choice)),
            )
            .hint("to keep them here: git ultragit config set provider none"),
            check_credentials(repo, env, &choice).unwrap_or_else(|error| {
                Line::from_error(Level::Fault, "credentials", error).hint(AUTH_CHECK)
            }),
        ],
        Ok(None) if config.provider() == ProviderSetting::None => {
            vec![Line::ok(
                "provider",
                "The provider is none: no diff leaves this machine",
            )]
        }
        Ok(None) => {
            let message = format!("{} (optional)", provider::NO_CREDENTIALS);
            vec![
                Line::info("credentials", message)
                    .hint("Notes are made locally, with no model.")
                    .hint(AUTH_CHECK),
            ]
        }
        // The user has chosen a provider, so its key is no longer optional.
        Err(error) => {
            let name = config.provider().name();
            vec![
                Line::info(
                    "provider",
                    format!("Diffs will be sent to {name} once it has a key"),
                ),
                Line::fault("credentials", provider::NO_CREDENTIALS)
                    .hint(error.line())
                    .hint(AUTH_CHECK),
            ]
        }
    }
}

fn recipient(choice: &Choice) -> String {
    format!("{} at {}", choice.annotator(), choice.endpoint())
}

fn check_credentials(repo: &Repo, env: &Env, choice: &Choice) -> Result<Line> {
    let mut auth = process::verb("auth", repo.require_work_tree("init")?, env)?;
    auth.args(["check", "--json", "--timeout", CHECK_SECONDS]);
    let output = process::capture(&mut auth, &[], Some(CHECK_TIMEOUT))?;
    let verdict: Verdict =
        serde_json::from_slice(&output.stdout).map_err(|_| reported(&output.stderr))?;
    match (verdict.error, choice.key_source()) {
        (Some(message), _) => Err(Error {
            hints: verdict.hints,
            ..Error::new(message)
        }),
        (None, Some(variable)) => Ok(Line::ok(
            "credentials",
            format!("The key in {variable} works"),
        )),
        (None, None) => Ok(Line::ok("credentials", "The server answers without a key")),
    }
}

/// Annotates HEAD without storing, and returns the note as `annotate` prints it.
pub fn try_out(repo: &Repo, env: &Env, as_json: bool) -> Result<Option<String>> {
    if repo.head()?.is_none() {
        return Ok(None);
    }
    let mut annotate = process::verb("annotate", repo.require_work_tree("init")?, env)?;
    annotate
        .args(["--commit", "HEAD", "--no-store"])
        .args(as_json.then_some("--json"));
    let output = process::capture(&mut annotate, &[], None)?;
    match output.status.success() {
        true => Ok(Some(output.stdout.to_str_lossy().into_owned())),
        false => Err(reported(&output.stderr)),
    }
}

/// Rebuilds the error that another verb printed, so that it can be shown again.
fn reported(stderr: &[u8]) -> Error {
    let text = stderr.to_str_lossy();
    let after = |label| {
        text.lines()
            .filter_map(move |line| line.strip_prefix(label))
    };
    let message = after("error: ")
        .next()
        .unwrap_or("the check stopped without a result");
    after("hint: ").fold(Error::new(message), Error::hint)
}

/// Reports which provider the hooks call.
pub fn provider_status(config: &Config, env: &Env) -> Result<Vec<Line>> {
    if let Some(choice) = provider::choose(config, env, Purpose::Hook)? {
        let key = choice.key_source().map_or("no key".to_owned(), |variable| {
            format!("the key in {variable}")
        });
        let message = format!("Diffs are sent to {}, with {key}", recipient(&choice));
        return Ok(vec![Line::ok("provider", message)]);
    }
    let local = Line::info("provider", "No provider is in use: notes are made locally");
    let unused = provider::choose(config, env, Purpose::ByHand)?.map(|choice| {
        let variable = choice.key_source().unwrap_or_default();
        Line::info(
            "provider",
            format!("The key in {variable} stays unused by hooks"),
        )
        .hint(format!(
            "to send diffs to {}, run: git ultragit init",
            choice.provider()
        ))
    });
    Ok([local].into_iter().chain(unused).collect())
}

/// Reports the commits that wait for a model.
pub fn backlog_status(repo: &Repo) -> Vec<Line> {
    let jobs = ModelQueue::new(repo).jobs();
    if jobs.is_empty() {
        return Vec::new();
    }
    let waiting = Line::info(
        "model",
        format!("Notes that wait for the model: {}", jobs.len()),
    )
    .hint("finish them now with: git ultragit annotate --drain");
    let failed = jobs.iter().filter_map(|job| {
        let message = format!("Try {} failed: {}", job.attempts, job.last_error.as_ref()?);
        Some(Line::fault("model", message))
    });
    failed.take(JOBS_SHOWN).chain([waiting]).collect()
}

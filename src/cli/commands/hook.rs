//! `git ultragit hook` is what git's hooks call.

use std::ffi::OsString;
use std::process::ExitCode;

use super::{FAILURE, SUCCESS};
use crate::cli::args::verbs::hook as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::record::capture::Capture;
use crate::setup::parts::{self, Manifest};
use crate::store::config::Config;
use crate::sys::env::Env;
use crate::sys::files;
use crate::workflow::{clients, pull_request};

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::panics::only_warn(output::hook_warning);
    super::run(&verbs::HOOK, arguments, |args, env| {
        let body = if args.has(flags::PARTS) {
            run_parts
        } else {
            hook
        };
        // No fault of ours may fail git's operation.
        Ok(body(args, env)
            .inspect_err(output::hook_warning)
            .unwrap_or(SUCCESS))
    })
}

fn hook(args: &Args, env: &Env) -> Result<u8> {
    let words = args.text_operands();
    let name = words
        .first()
        .ok_or_else(|| Error::usage("no hook was named").hint("see: git ultragit hook -h"))?;
    if env.disabled() {
        return Ok(SUCCESS);
    }
    let repo = Repo::discover(env)?;
    let mut capture = Capture::new(&repo, env);
    let mut code = SUCCESS;
    let outcome = match name.as_str() {
        _ if !capture.is_enabled() => Ok(()),
        "pre-commit" => capture.pre_commit().map(|tangle| {
            if tangle.is_some_and(|tangle| super::capture::refuses(&tangle)) {
                code = FAILURE;
            }
        }),
        "commit-msg" => {
            let message_file = args.operands.get(1).map(OsString::as_os_str);
            capture.commit_msg(message_file).map(|remarks| {
                if let Some(remarks) = remarks.filter(|remarks| remarks.has_findings) {
                    output::print_remarks(&remarks.text);
                    code = FAILURE;
                }
            })
        }
        "prepare-commit-msg" => capture.prepare_commit_msg(),
        "pre-push" => {
            if clients::are_wired(&repo)
                && let Some(number) = pull_request::resume(&repo)
            {
                output::remark(pull_request::announcement(number));
            }
            capture.pre_push()
        }
        "post-merge" => capture.post_merge(),
        "post-commit" => repo
            .resolve("HEAD")
            .and_then(|head| capture.post_commit(head)),
        "post-rewrite" => input(name).and_then(|input| {
            capture.post_rewrite(words.get(1).map_or("", String::as_str), &input)
        }),
        _ => Ok(()),
    };
    capture.tolerate(outcome);
    super::capture::report(&mut capture);
    // Git is waiting, and the end of the process frees libgit2's memory sooner.
    drop(capture);
    std::mem::forget(repo);
    Ok(code)
}

/// Runs a hook's parts. They are the user's own checks, so they run even if Ultragit is turned off
/// or its files are broken.
fn run_parts(args: &Args, env: &Env) -> Result<u8> {
    let hook = parts::check_hook(args.text_operands().first().map_or("", String::as_str))?;
    let repo = Repo::discover(env)?;
    let manifest = Manifest::load(&repo).inspect_err(|error| {
        output::hook_warning(&error.clone().hint("until then, versioned parts do not run"))
    });
    let overlay = manifest
        .ok()
        .flatten()
        .and_then(|manifest| manifest.overlay);
    let found = parts::list(
        &repo,
        &Config::load_quickly(&repo, env).config,
        overlay,
        hook,
    );
    super::parts::run(
        &repo,
        &found,
        hook,
        args.operands.get(1..).unwrap_or_default(),
        output::hook_warning,
    )
}

fn input(hook: &str) -> Result<String> {
    let bytes = files::read_from(
        std::io::stdin(),
        format!("the input of {hook}").as_ref(),
        64 * files::MIB,
    )?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

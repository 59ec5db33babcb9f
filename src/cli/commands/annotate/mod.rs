//! `git ultragit annotate`, which has several forms.
//!
//! This file picks the form from the arguments and refuses the flags of the other forms. Each form
//! runs in a file of its own.

mod one;
mod queue;
mod range;
mod report;
mod retract;

use std::ffi::OsString;
use std::process::ExitCode;

use crate::cli::args::verbs::annotate as flags;
use crate::cli::args::verbs::shared::CONTEXT_FLAGS;
use crate::cli::args::{Args, FlagSpec, verbs};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::notes;
use crate::sys::env::Env;

/// The flags that go with every form.
const COMMON_FLAGS: [FlagSpec; 2] = [flags::JSON.spec, flags::LOCAL.spec];

type Body = fn(&Repo, &Args, &Env) -> Result<u8>;

struct Form {
    /// What an error calls the form.
    name: &'static str,
    flags: Vec<FlagSpec>,
    body: Body,
}

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::ANNOTATE, arguments, annotate)
}

fn annotate(args: &Args, env: &Env) -> Result<u8> {
    let form = choose_form(args)?;
    let mut others = verbs::ANNOTATE.flags.to_vec();
    others.retain(|flag| !form.flags.contains(flag) && !COMMON_FLAGS.contains(flag));
    args.forbid(&others, form.name)?;
    let repo = Repo::discover(env)?;
    let outcome = (form.body)(&repo, args, env);
    if !args.has(flags::DRY_RUN) && !args.has(flags::NO_STORE) {
        notes::pack_if_due(&repo);
    }
    outcome
}

fn choose_form(args: &Args) -> Result<Form> {
    use flags::{
        ASYNC, COMMIT, DETACHED, DRAIN, DRY_RUN, NO_STORE, RECOVER, RETRACT, SHARD, SQUASH_SOURCES,
        SYNC, WORKER,
    };
    let form = |name, flags: &[FlagSpec], body: Body| {
        let flags = flags.to_vec();
        Ok(Form { name, flags, body })
    };
    let acts_as_hook = args.has(ASYNC) || args.has(SYNC) || args.has(DETACHED);
    if !args.operands.is_empty() {
        form("a RANGE", &[DRY_RUN.spec, SHARD.spec], range::run)
    } else if args.has(COMMIT) && acts_as_hook {
        let own = [COMMIT.spec, ASYNC.spec, SYNC.spec, DETACHED.spec];
        form("--async, --sync or --detached", &own, one::as_hook)
    } else if args.has(COMMIT) {
        let own = [COMMIT.spec, SQUASH_SOURCES.spec, NO_STORE.spec];
        form("--commit", &[&own[..], &CONTEXT_FLAGS].concat(), one::run)
    } else if args.has(RETRACT) {
        form("--retract", &[RETRACT.spec], retract::run)
    } else if args.has(DRAIN) {
        form("--drain", &[DRAIN.spec], queue::drain)
    } else if args.has(WORKER) {
        form("--worker", &[WORKER.spec, SYNC.spec], queue::work)
    } else if args.has(RECOVER) {
        form("--recover", &[RECOVER.spec], queue::recover)
    } else {
        Err(
            Error::usage("give one of --commit REV, --drain, --retract ID or a RANGE")
                .hint("see: git ultragit annotate -h"),
        )
    }
}

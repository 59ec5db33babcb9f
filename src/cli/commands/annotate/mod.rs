//! `git ultragit annotate`, which has several forms.

mod one;
mod queue;
mod range;
mod retract;

use std::ffi::OsString;
use std::process::ExitCode;

use super::{FAILURE, SUCCESS, reason_flags};
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::cli::output::text::count;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::record::worker::Report;
use crate::store::notes;
use crate::sys::env::Env;

const HOOK_FLAGS: [&str; 3] = ["async", "sync", "detached"];

type Body = fn(&Repo, &Args, &Env) -> Result<u8>;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::ANNOTATE, arguments, annotate)
}

fn annotate(args: &Args, env: &Env) -> Result<u8> {
    let is_hook = HOOK_FLAGS.iter().any(|flag| args.has(flag));
    let with_words = [
        &reason_flags::FLAGS[..],
        &["commit", "squash-sources", "no-store"],
    ]
    .concat();
    let (form, own, body): (&str, &[&str], Body) = match () {
        () if !args.operands.is_empty() => ("a RANGE", &["dry-run", "shard"], range::run),
        () if args.has("commit") && is_hook => (
            "--async, --sync or --detached",
            &["commit", "async", "sync", "detached"],
            one::as_hook,
        ),
        () if args.has("commit") => ("--commit", &with_words, one::run),
        () if args.has("retract") => ("--retract", &["retract"], retract::run),
        () if args.has("drain") => ("--drain", &["drain"], queue::drain),
        () if args.has("worker") => ("--worker", &["worker", "sync"], queue::work),
        () if args.has("recover") => ("--recover", &["recover"], queue::recover),
        () => {
            return Err(
                Error::usage("give one of --commit REV, --drain, --retract ID or a RANGE")
                    .hint("see: git ultragit annotate -h"),
            );
        }
    };
    let others = verbs::ANNOTATE
        .flags
        .iter()
        .map(|flag| flag.long)
        .filter(|flag| !own.contains(flag) && !["json", "local"].contains(flag));
    args.forbid(&others.collect::<Vec<_>>(), form)?;
    let repo = Repo::discover(env)?;
    let outcome = body(&repo, args, env);
    if !args.has("dry-run") && !args.has("no-store") {
        notes::pack_if_due(&repo);
    }
    outcome
}

fn exit_code(faults: &[Error]) -> u8 {
    faults.iter().for_each(output::error);
    if faults.is_empty() { SUCCESS } else { FAILURE }
}

fn say_recovered(report: &Report) {
    if report.recovered > 0 {
        output::remark(format_args!(
            "Recovered the reasons of {} by content.",
            count(report.recovered, "rewritten commit")
        ));
    }
}

//! `git ultragit check`

use std::ffi::OsString;
use std::process::ExitCode;

use super::{FINDINGS, SUCCESS, session};
use crate::cli::args::verbs::check as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output;
use crate::cli::output::findings::{Format, NextStep, Verdict};
use crate::error::{Error, Result};
use crate::read::{Changes, CheckReport, CheckRequest, View};
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::CHECK, arguments, check)
}

fn check(args: &Args, env: &Env) -> Result<u8> {
    if let Some(hook) = args.text(flags::HOOK) {
        let subject = args.operands.first();
        let subject = subject.ok_or_else(|| Error::usage("--hook needs a commit or a file"))?;
        return super::commit_check::run(&hook, subject.as_ref(), env);
    }
    let format = match (args.text(flags::FORMAT), args.has(flags::JSON)) {
        (None, false) => Format::Text,
        (None, true) => Format::Json,
        (Some(name), _) => Format::parse(&name)?,
    };
    if format != Format::Json {
        args.forbid(&[flags::JSON.spec], "another --format")?;
    }
    let range = args.text_operands().pop();
    let changes = match (range.clone(), args.has(flags::STAGED)) {
        (Some(_), true) => return Err(Error::usage("--staged does not go with a RANGE")),
        (Some(range), false) => Changes::Range(range),
        (None, true) => Changes::Staged,
        (None, false) => Changes::Branch,
    };
    if args.has(flags::ALL) {
        args.forbid(&[flags::STAGED.spec], "--all")?;
    }
    let session = session::open(env)?;
    let verdict = session::ask(&session, |view| match args.has(flags::ALL) {
        true => every_assumption(view, range.as_deref()),
        false => view.check(&CheckRequest::of(changes)).map(Verdict::from),
    })?;
    print(&verdict, format, range.is_some(), env)?;
    Ok(match verdict.findings.is_empty() {
        true => SUCCESS,
        false => FINDINGS,
    })
}

/// A range stands for its last commit, so that a CI job can add `--all` to the command that it has.
fn every_assumption(view: &View<'_>, range: Option<&str>) -> Result<Verdict> {
    let rev = range.map(|range| match range.rsplit_once("..") {
        Some((_, "")) => "HEAD",
        Some((_, tip)) => tip,
        None => range,
    });
    // This fails where the list would be incomplete, and sees through a CI system's test merge.
    let changes = Changes::Range(range.unwrap_or("HEAD").to_owned());
    let report = view.check(&CheckRequest::of(changes))?;
    Ok(Verdict::of_all(
        view.assumptions(rev)?,
        report.tip,
        report.has_notes,
    ))
}

/// For a verb that only mentions what a change touches: `None` if that is nothing. If the check
/// cannot look, that is a warning.
pub(super) fn touched_by(view: &View<'_>, changes: Changes) -> Option<CheckReport> {
    let report = view.check_visible(&CheckRequest::of(changes));
    let warn = |error: Error| view.warn(error.during("assumptions were not checked"));
    let report = report.map_err(warn).ok();
    report.filter(|report| report.findings.len() + report.waived.len() + report.ended.len() > 0)
}

/// `is_committed` says that no uncommitted work was checked.
pub(super) fn print(
    verdict: &Verdict,
    format: Format,
    is_committed: bool,
    env: &Env,
) -> Result<()> {
    let findings = &verdict.findings;
    let is_elsewhere = format.is_for_forge() || env.in_ci();
    // `--all` does not say which commit changed a target, and what a forge shows is committed.
    let is_committed = is_committed
        || env.in_ci()
        || is_elsewhere && verdict.all.is_some()
        || findings.iter().all(|it| it.changed_by.is_some());
    // Without a notes ref there has been no init, so no hook would deliver a pending context.
    let has_ultragit = verdict.has_notes && !is_elsewhere;
    let step = NextStep::choose(findings, is_committed.then_some(verdict.tip), has_ultragit);
    format.print(verdict, step, output::width(env))
}

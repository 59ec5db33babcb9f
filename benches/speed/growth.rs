//! The worker's time and memory on a job ten times the usual size, against the usual one.

use crate::Result;
use crate::backlog::{Backlog, commit};
use crate::fixture::{annotated, functions};
use crate::measure::{Sample, interleave, time};
use crate::pull::Pull;
use crate::report::Outcome;
use crate::sandbox::{Repo, Sandbox};

const ROUNDS: usize = 5;
/// The log is near its limit, and one of its rounds can be off by a tenth.
const LOG_ROUNDS: usize = 15;
/// The files that a series of commits takes turns on, so that trees stay the same size.
const FILES: usize = 50;

pub fn files(sandbox: &Sandbox) -> Result<Outcome> {
    tenfold(
        sandbox,
        300,
        "files, committed and amended",
        |repo, count| {
            for file in 0..count {
                let path = format!("src/part{}/file{file}.rs", file % 25);
                repo.write(&path, &functions(file, 5))?;
            }
            commit_and_amend(repo)
        },
    )
}

pub fn lines(sandbox: &Sandbox) -> Result<Outcome> {
    let what = "lines in one file, committed and amended";
    tenfold(sandbox, 2_000, what, |repo, count| {
        repo.write("lib.rs", &functions(0, count / 4))?;
        commit_and_amend(repo)
    })
}

pub fn queue(sandbox: &Sandbox) -> Result<Outcome> {
    tenfold(sandbox, 200, "queued commits", |repo, count| {
        make_packing_due(repo)?;
        series(repo, count)
    })
}

pub fn rebase(sandbox: &Sandbox) -> Result<Outcome> {
    tenfold(sandbox, 200, "commits, made and rebased", |repo, count| {
        make_packing_due(repo)?;
        let words = series(repo, count)?;
        repo.git(&["rebase", "-q", "--signoff", &format!("HEAD~{count}")])?;
        Ok(words)
    })
}

pub fn squash(sandbox: &Sandbox) -> Result<Outcome> {
    let what = "commits, made, squashed and amended";
    tenfold(sandbox, 20, what, |repo, count| {
        series(repo, count)?;
        let editor = "sequence.editor=sed -i.old '2,$s/^pick/fixup/'";
        repo.git(&["-c", editor, "rebase", "-qi", &format!("HEAD~{count}")])?;
        amend(repo)?;
        Ok(reason(count / 2))
    })
}

/// The larger pull stays under the 1,000 commits that recovery looks at unasked.
pub fn pull(sandbox: &Sandbox) -> Result<Outcome> {
    let (large, small) = (Pull::made_up(sandbox, 900)?, Pull::made_up(sandbox, 90)?);
    let sides = interleave(ROUNDS, |_| large.recover(), |_| small.recover())?;
    let what = format!("900 commits pulled, against 90; {ROUNDS} rounds");
    Ok(Outcome::Ratio(sides, what))
}

pub fn log(sandbox: &Sandbox) -> Result<Outcome> {
    let (many, few) = (annotated(sandbox, 100_000)?, annotated(sandbox, 10_000)?);
    let args = ["log", "--json", "--grep", "reason"];
    if few.ultragit(&args)?.matches("The reason for").count() != 10_000 {
        return Err("log left notes out".into());
    }
    let log = |repo: &Repo| time(&mut repo.command("git-ultragit", &args));
    // A long run meets a busy machine's pauses, which the median of short ones would leave out. So
    // both sides are timed for as long.
    let mean_of_ten = |_| {
        let samples = (0..10).map(|_| log(&few)).collect::<Result<Vec<_>>>()?;
        Ok(Sample {
            millis: samples.iter().map(|it| it.millis).sum::<f64>() / 10.0,
            peak_bytes: samples.iter().map(|it| it.peak_bytes).fold(0.0, f64::max),
        })
    };
    let sides = interleave(LOG_ROUNDS, |_| log(&many), mean_of_ten)?;
    let what = format!(
        "a log of 100000 notes, against the mean of ten logs of 10000; {LOG_ROUNDS} rounds"
    );
    Ok(Outcome::Ratio(sides, what))
}

/// Compares a job with one ten times its size. `work` returns a reason that must end up on `HEAD`.
fn tenfold(
    sandbox: &Sandbox,
    usual: usize,
    what: &str,
    work: fn(&Repo, usize) -> Result<String>,
) -> Result<Outcome> {
    let backlog = |size: usize| Backlog::new(sandbox, &format!("{size}"), |repo| work(repo, size));
    let (large, small) = (backlog(10 * usual)?, backlog(usual)?);
    let sides = interleave(ROUNDS, |_| large.drain(), |_| small.drain())?;
    let what = format!("{} {what}, against {usual}; {ROUNDS} rounds", 10 * usual);
    Ok(Outcome::Ratio(sides, what))
}

/// The worker packs its objects once a thousand are loose. The smaller job would leave that work to
/// a later one, and so seem cheaper for each commit than it is.
fn make_packing_due(repo: &Repo) -> Result<()> {
    repo.write(".git/ultragit/unpacked-notes", "earlier 1000\n")
}

fn series(repo: &Repo, count: usize) -> Result<String> {
    for step in 0..count {
        repo.write(&format!("file{}.rs", step % FILES), &functions(step, 3))?;
        commit(repo, &reason(step))?;
    }
    Ok(reason(count - 1))
}

pub fn commit_and_amend(repo: &Repo) -> Result<String> {
    commit(repo, &reason(0))?;
    amend(repo)?;
    Ok(reason(0))
}

/// Amends with a change of content, so that the worker has to compare the two commits.
fn amend(repo: &Repo) -> Result<()> {
    repo.write("late.rs", "fn late() {}\n")?;
    repo.git(&["add", "late.rs"])?;
    repo.git(&["commit", "-q", "--amend", "--no-edit"])
        .map(drop)
}

fn reason(step: usize) -> String {
    format!("The reason for step {step}.")
}

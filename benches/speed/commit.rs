//! What the hooks add to `git commit`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::Duration;

use crate::Result;
use crate::fixture::functions;
use crate::measure::{Sample, interleave, time, wait_until};
use crate::report::Outcome;
use crate::sandbox::{Repo, Sandbox};

const FILES: usize = 1_000;
const ROUNDS: usize = 101;
/// This many files are watched. The timed commits change others, so the hook has to compare.
const WATCHED: usize = 100;

pub fn against_empty_hooks(sandbox: &Sandbox) -> Result<Outcome> {
    let (ours, baseline) = (project(sandbox, "ours")?, project(sandbox, "baseline")?);
    ours.ultragit(&["init"])?;
    install_empty_hooks(&baseline)?;
    add_assumptions(&ours)?;
    let sides = interleave(
        ROUNDS,
        |round| {
            let sample = commit(&ours, round)?;
            await_worker(&ours, &reason(round))?;
            Ok(sample)
        },
        |round| commit(&baseline, round),
    )?;
    let what = format!(
        "one file of {FILES}, with {WATCHED} others watched, against empty sh hooks; {ROUNDS} rounds"
    );
    Ok(Outcome::Ratio(sides, what))
}

fn add_assumptions(repo: &Repo) -> Result<()> {
    let assume = |file| format!("Assumes {}:step1 is cheap\n", path(file));
    let sentences: String = (FILES - WATCHED..FILES).map(assume).collect();
    repo.write("src/caller.rs", &functions(0, 1))?;
    repo.git(&["add", "."])?;
    repo.ultragit(&[
        "commit",
        "-qm",
        "Call the steps",
        "--dependencies",
        &sentences,
    ])?;
    let listed = repo.ultragit(&["check", "--all", "--json"])?;
    match serde_json::from_str::<serde_json::Value>(&listed)?["watched"] == WATCHED {
        true => Ok(()),
        false => Err("the assumptions do not watch their files".into()),
    }
}

pub fn project<'a>(sandbox: &'a Sandbox, name: &str) -> Result<Repo<'a>> {
    let repo = sandbox.init(name)?;
    for file in 0..FILES {
        repo.write(&path(file), &functions(file, 10))?;
        // Git rereads files as new as its index, which would slow the first rounds only.
        let an_hour_ago = std::time::SystemTime::now() - Duration::from_secs(3600);
        fs::File::open(repo.path.join(path(file)))?.set_modified(an_hour_ago)?;
    }
    repo.git(&["add", "."])?;
    repo.git(&["commit", "-qm", "Start"])?;
    Ok(repo)
}

pub fn install_empty_hooks(repo: &Repo) -> Result<()> {
    for hook in ["post-commit", "prepare-commit-msg", "post-rewrite"] {
        let hook = format!(".git/hooks/{hook}");
        repo.write(&hook, "#!/bin/sh\n")?;
        fs::set_permissions(repo.path.join(hook), fs::Permissions::from_mode(0o755))?;
    }
    Ok(())
}

fn commit(repo: &Repo, round: usize) -> Result<Sample> {
    repo.write(&path(round % FILES), &functions(FILES + round, 10))?;
    let mut commit = repo.command("git", &["commit", "-qam", "Change the steps"]);
    time(commit.env("ULTRAGIT_REASONING", reason(round)))
}

/// Waits for the worker to store the note by itself, and then to exit.
pub fn await_worker(repo: &Repo, reason: &str) -> Result<()> {
    wait_until("the worker stores the note", || repo.head_note_has(reason))?;
    repo.ultragit(&["annotate", "--drain"]).map(drop)
}

pub fn path(file: usize) -> String {
    format!("src/part{}/file{file}.rs", file % 25)
}

fn reason(round: usize) -> String {
    format!("The reason for round {round}.")
}

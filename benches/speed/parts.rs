//! A commit with five trivial checks: as our parts, and as others would run them.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use crate::Result;
use crate::commit::{await_worker, install_empty_hooks};
use crate::measure::{Sample, interleave, time};
use crate::report::Outcome;
use crate::sandbox::{Repo, Sandbox, failure};

const CHECKS: [&str; 5] = ["a", "b", "c", "d", "e"];
const ROUNDS: usize = 201;

pub fn against_sh(sandbox: &Sandbox) -> Result<Outcome> {
    compare(sandbox, "a plain sh hook, and three empty ones", |repo| {
        install_empty_hooks(repo)?;
        let calls = each(|check| format!("checks/{check} || exit\n"));
        executable(
            repo,
            ".git/hooks/pre-commit",
            &format!("#!/bin/sh\n{calls}"),
        )
    })
}

pub fn against_husky(sandbox: &Sandbox) -> Result<Outcome> {
    compare(sandbox, "Husky", |repo| {
        repo.write(
            ".husky/pre-commit",
            &each(|check| format!("checks/{check}\n")),
        )?;
        install(repo, "husky", &[])
    })
}

pub fn against_lefthook(sandbox: &Sandbox) -> Result<Outcome> {
    compare(sandbox, "Lefthook", |repo| {
        let commands = each(|check| format!("    {check}:\n      run: checks/{check}\n"));
        repo.write(
            "lefthook.yml",
            &format!("pre-commit:\n  commands:\n{commands}"),
        )?;
        install(repo, "lefthook", &["install"])
    })
}

pub fn against_prek(sandbox: &Sandbox) -> Result<Outcome> {
    compare(sandbox, "prek", |repo| {
        let hooks = each(|check| {
            format!("  - {{id: {check}, name: {check}, entry: checks/{check}, language: system}}\n")
        });
        let config = format!("repos:\n- repo: local\n  hooks:\n{hooks}");
        repo.write(".pre-commit-config.yaml", &config)?;
        install(repo, "prek", &["install"])
    })
}

fn compare(sandbox: &Sandbox, rival: &str, set_up: fn(&Repo) -> Result<()>) -> Result<Outcome> {
    let (ours, baseline) = (project(sandbox, "ours")?, project(sandbox, "baseline")?);
    ours.ultragit(&["init", "--mode", "ephemeral"])?;
    for check in CHECKS {
        ours.ultragit(&["parts", "add", "pre-commit", &format!("checks/{check}")])?;
    }
    set_up(&baseline)?;
    let sides = interleave(
        ROUNDS,
        |round| {
            let sample = commit(&ours, round)?;
            await_worker(&ours, &reason(round))?;
            Ok(sample)
        },
        |round| commit(&baseline, round),
    )?;
    let what = format!("five checks and a note, against {rival}; {ROUNDS} rounds");
    Ok(Outcome::Ratio(sides, what))
}

fn project<'a>(sandbox: &'a Sandbox, name: &str) -> Result<Repo<'a>> {
    let repo = sandbox.init(name)?;
    for check in CHECKS {
        let script = format!("#!/bin/sh\nprintf {check} >>.git/ran\n");
        executable(&repo, &format!("checks/{check}"), &script)?;
    }
    Ok(repo)
}

/// Times a commit. It fails unless each check ran once, since a side that skips them would look
/// quick.
fn commit(repo: &Repo, round: usize) -> Result<Sample> {
    repo.write(".git/ran", "")?;
    repo.write(
        "main.rs",
        &format!("fn step() -> usize {{\n    {round}\n}}\n"),
    )?;
    repo.git(&["add", "."])?;
    let mut commit = repo.command("git", &["commit", "-qm", "Change the step"]);
    let sample = time(commit.env("ULTRAGIT_REASONING", reason(round)))?;
    match fs::read_to_string(repo.path.join(".git/ran"))? {
        ran if ran == CHECKS.concat() => Ok(sample),
        ran => Err(format!("the checks that ran were `{ran}`").into()),
    }
}

/// Runs a tool from `make managers`, and leaves it on the sandbox's `PATH` for its hooks.
fn install(repo: &Repo, tool: &str, args: &[&str]) -> Result<()> {
    let folder = PathBuf::from(std::env::var_os("ULTRAGIT_MANAGERS").unwrap_or_default());
    let program = std::path::absolute(folder.join("bin").join(tool))?;
    if !program.exists() {
        return Err(format!("{tool} is not installed; run `make managers`").into());
    }
    fs::create_dir_all(repo.tools())?;
    symlink(program, repo.tools().join(tool))?;
    let mut command = repo.command(tool, args);
    let output = command.output()?;
    match output.status.success() {
        true => Ok(()),
        false => Err(failure(&command, &output.stderr).into()),
    }
}

fn executable(repo: &Repo, file: &str, text: &str) -> Result<()> {
    repo.write(file, text)?;
    let mode = fs::Permissions::from_mode(0o755);
    Ok(fs::set_permissions(repo.path.join(file), mode)?)
}

fn each(line: fn(&str) -> String) -> String {
    CHECKS.map(line).concat()
}

fn reason(round: usize) -> String {
    format!("The reason for round {round}.")
}

//! The check, and reading a file, with many assumptions. Half are in notes and half in messages.

use std::io::Write;

use crate::Result;
use crate::fixture::{commit_header, fast_import, functions};
use crate::measure::{Sample, interleave, time};
use crate::read::{COMMITS, versions};
use crate::real;
use crate::report::Outcome;
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

const ASSUMPTIONS: usize = 1_000;
const BRANCH_COMMITS: usize = 20;
const WATCHED_FILES: usize = 50;
const GONE: usize = 20;
const DEPENDENTS_PER_FILE: usize = 10;
const ROUNDS: usize = 21;
const MAIN: &str = "refs/heads/main";

pub fn branch(sandbox: &Sandbox) -> Result<Outcome> {
    let repo = with_branch(sandbox, ASSUMPTIONS)?;
    real::forget_caches(&repo)?;
    let first = check(&repo)?.millis / 1e3;
    let diff = |_| time(&mut repo.command("git", &["diff", "main...topic"]));
    let sides = interleave(ROUNDS, |_| check(&repo), diff)?;
    let what = format!(
        "a branch of {BRANCH_COMMITS} commits to watched files, with {ASSUMPTIONS} assumptions, against git diff; {ROUNDS} rounds; the first check took {first:.1} s"
    );
    Ok(Outcome::Ratio(sides, what))
}

pub fn tenfold(sandbox: &Sandbox) -> Result<Outcome> {
    let (many, few) = (
        with_branch(sandbox, 10 * ASSUMPTIONS)?,
        with_branch(sandbox, ASSUMPTIONS)?,
    );
    let sides = interleave(ROUNDS, |_| check(&many), |_| check(&few))?;
    let what = format!("a check with ten times {ASSUMPTIONS} assumptions; {ROUNDS} rounds");
    Ok(Outcome::Ratio(sides, what))
}

pub fn read_relied_on(sandbox: &Sandbox) -> Result<Outcome> {
    let repo = much_edited(sandbox, ASSUMPTIONS, false)?;
    let blame = |_| time(&mut repo.command("git", &["blame", "limits0.rs"]));
    let sides = interleave(ROUNDS, |_| read(&repo), blame)?;
    let what = format!(
        "a file with {COMMITS} commits and {ASSUMPTIONS} assumptions on it, against git blame; {ROUNDS} rounds"
    );
    Ok(Outcome::Ratio(sides, what))
}

pub fn read_long_gone(sandbox: &Sandbox) -> Result<Outcome> {
    let (gone, none) = (
        much_edited(sandbox, GONE, true)?,
        much_edited(sandbox, 0, false)?,
    );
    let sides = interleave(ROUNDS, |_| read(&gone), |_| read(&none))?;
    let what = format!(
        "a file with {GONE} assumptions whose code went {COMMITS} commits ago, against none; {ROUNDS} rounds"
    );
    Ok(Outcome::Ratio(sides, what))
}

fn check(repo: &Repo) -> Result<Sample> {
    time(&mut repo.command("git-ultragit", &["check"]))
}

fn read(repo: &Repo) -> Result<Sample> {
    time(&mut repo.command("git-ultragit", &["read", "limits0.rs"]))
}

/// On the branch `topic`, which edits watched files and no target.
fn with_branch(sandbox: &Sandbox, count: usize) -> Result<Repo<'_>> {
    let repo = assuming(sandbox, count, WATCHED_FILES)?;
    fast_import(&repo, |stream| {
        writeln!(stream, "reset refs/heads/topic\nfrom {MAIN}^0")?;
        for step in 0..BRANCH_COMMITS {
            writeln!(
                stream,
                "{}",
                commit_header("refs/heads/topic", count + step)
            )?;
            let text = constants(count, WATCHED_FILES, step) + &functions(step, 10);
            put(stream, &format!("limits{step}.rs"), &text)?;
        }
        Ok(())
    })?;
    finish(&repo, "topic")?;
    let report: serde_json::Value = serde_json::from_str(&repo.ultragit(&["check", "--json"])?)?;
    if report["watched"] != count {
        return Err(format!("{} of {count} assumptions are watched", report["watched"]).into());
    }
    Ok(repo)
}

/// All assumptions rest on one file, which is then edited again and again.
fn much_edited(sandbox: &Sandbox, count: usize, are_gone: bool) -> Result<Repo<'_>> {
    let repo = assuming(sandbox, count, 1)?;
    fast_import(&repo, |stream| {
        writeln!(stream, "reset refs/heads/edited\nfrom {MAIN}^0")?;
        for (step, text) in versions().enumerate() {
            writeln!(
                stream,
                "{}",
                commit_header("refs/heads/edited", count + step)
            )?;
            put(stream, "limits0.rs", &(constants(count, 1, 0) + &text))?;
            if are_gone {
                writeln!(stream, "D users")?;
            }
        }
        Ok(())
    })?;
    finish(&repo, "edited")?;
    let reading = repo.ultragit(&["read", "--json", "limits0.rs"])?;
    let reading: serde_json::Value = serde_json::from_str(&reading)?;
    let shown = reading["dependents"].as_array().map(Vec::len);
    if shown != Some(if are_gone { 0 } else { count }) {
        return Err(format!("read shows {shown:?} of {count} dependents").into());
    }
    Ok(repo)
}

fn finish(repo: &Repo, branch: &str) -> Result<()> {
    repo.git(&["checkout", "-qf", branch])?;
    repo.git(&["repack", "-adfq"]).map(drop)
}

/// A history in which each of `count` commits adds a function that relies on a constant of its
/// own, in one of `files` files.
fn assuming(sandbox: &Sandbox, count: usize, files: usize) -> Result<Repo<'_>> {
    let repo = sandbox.init(&format!("assuming-{count}-{files}"))?;
    let target = |step: usize| {
        (
            format!("limits{}.rs", step % files),
            format!("LIMIT_{step}"),
        )
    };
    let sentence =
        |step: usize| format!("Assumes {1} in {0} is even", target(step).0, target(step).1);
    let user = |step: usize| {
        let file = step / DEPENDENTS_PER_FILE;
        format!("users/{}/user{file}.rs", file % 10)
    };
    fast_import(&repo, |stream| {
        writeln!(stream, "{}", commit_header(MAIN, 0))?;
        for file in 0..files {
            put(
                stream,
                &format!("limits{file}.rs"),
                &constants(count, files, file),
            )?;
        }
        for step in 0..count {
            let body = if step % 2 == 0 {
                sentence(step)
            } else {
                String::new()
            };
            let message = format!("Step\n\n{body}");
            let header = commit_header(MAIN, step).replace("data 4\nStep", "data");
            writeln!(stream, "{header} {}\n{message}", message.len())?;
            put(
                stream,
                &user(step),
                &functions(0, step % DEPENDENTS_PER_FILE + 1),
            )?;
        }
        Ok(())
    })?;
    let commits = repo.git(&["rev-list", "--reverse", "main"])?;
    fast_import(&repo, |stream| {
        writeln!(stream, "{}", commit_header(NOTES_REF, count))?;
        for (step, commit) in commits.lines().skip(1).enumerate().skip(1).step_by(2) {
            let (id, (file, anchor)) = (format!("{step:012}"), target(step));
            let index = step % DEPENDENTS_PER_FILE;
            let note = serde_json::json!({
                "$schema": "ultragit/v1",
                "commit": commit,
                "contexts": [{"id": id, "dependencies": sentence(step), "files": [user(step)]}],
                "regions": [{
                    "file": user(step),
                    "ast_anchor": {"type": "function", "name": format!("step{index}")},
                    "lines": {"start": 4 * index + 1, "end": 4 * index + 3},
                    "semantic_dependencies": [
                        {"file": file, "anchor": anchor, "nature": sentence(step), "context": id},
                    ],
                }],
            });
            let mut path = commit.to_owned();
            path.insert(2, '/');
            put(stream, &path, &note.to_string())?;
        }
        Ok(())
    })?;
    Ok(repo)
}

/// The share of `count` constants that one of `files` files holds.
fn constants(count: usize, files: usize, file: usize) -> String {
    let own = (file..count).step_by(files);
    let lines = own.map(|step| format!("pub const LIMIT_{step}: usize = {};\n", 2 * step));
    lines.collect()
}

fn put(stream: &mut dyn Write, path: &str, text: &str) -> Result<()> {
    Ok(writeln!(
        stream,
        "M 100644 inline {path}\ndata {}\n{text}",
        text.len()
    )?)
}

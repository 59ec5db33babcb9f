//! Long histories, made quickly.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::Stdio;

use crate::Result;
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

pub const MANY: usize = 100_000;
pub const FEW: usize = 1_000;

fn seconds(step: usize) -> i64 {
    1_700_000_000 + 60 * step as i64
}

/// Returns the start of a commit for `git fast-import`, a minute after the one before.
pub fn commit_header(reference: &str, step: usize) -> String {
    let time = seconds(step);
    format!(
        "commit {reference}\ncommitter Test Author <author@example.com> {time} +0000\ndata 4\nStep"
    )
}

/// Returns a history of `count` commits, each with a reason and an assumption in its note. It is
/// streamed, because a child's peak memory starts from this process's.
pub fn annotated(sandbox: &Sandbox, count: usize) -> Result<Repo<'_>> {
    let repo = sandbox.init(&format!("notes-{count}"))?;
    fast_import(&repo, |stream| {
        for step in 0..count {
            writeln!(stream, "{}", commit_header("refs/heads/main", step))?;
        }
        Ok(())
    })?;
    let commits = repo.path.join(".git/commits");
    repo.command("git", &["rev-list", "--reverse", "main"])
        .stdout(File::create(&commits)?)
        .status()?;
    fast_import(&repo, |stream| {
        writeln!(stream, "{}", commit_header(NOTES_REF, count))?;
        for (step, commit) in BufReader::new(File::open(&commits)?).lines().enumerate() {
            let time = jiff::Timestamp::from_second(seconds(step))?.to_string();
            let commit = commit?;
            let (mut path, note) = (commit.clone(), note(&commit, &time));

            path.insert(2, '/');
            writeln!(
                stream,
                "M 100644 inline {path}\ndata {}\n{note}",
                note.len()
            )?;
        }
        Ok(())
    })?;
    Ok(repo)
}

fn note(commit: &str, time: &str) -> String {
    // Spread over 256 files, by the commit's first digits.
    let digits = |range| commit.get(range).unwrap_or_default();
    let (id, file) = (digits(0..12), format!("src/part_{}.rs", digits(0..2)));
    let assumption = format!("Assumes LIMIT_{} is even", digits(2..6));
    let note = serde_json::json!({
        "$schema": "ultragit/v1",
        "commit": commit,
        "timestamp": time,
        "summary": "Step",
        "context_level": "enhanced",
        "contexts": [{
            "id": id,
            "origin": commit,
            "timestamp": time,
            "reasoning": format!("The reason for {id}."),
            "dependencies": assumption,
            "files": [file],
        }],
        "regions": [{
            "file": file,
            "ast_anchor": {"type": "function", "name": format!("step_{}", digits(0..4))},
            "lines": {"start": 1, "end": 9},
            "semantic_dependencies": [{
                "file": format!("src/part_{}.rs", digits(2..4)),
                "anchor": format!("LIMIT_{}", digits(2..6)),
                "nature": assumption,
                "context": id,
            }],
        }],
        "provenance": {
            "operation": "initial",
            "derived_from": [],
            "original_annotations_preserved": true,
            "annotator": "local",
        },
    });
    format!("{note:#}\n")
}

pub fn fast_import(repo: &Repo, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut git = repo
        .command("git", &["fast-import", "--quiet"])
        .stdin(Stdio::piped())
        .spawn()?;
    let mut stream = BufWriter::new(git.stdin.take().ok_or("git fast-import has no stdin")?);
    write(&mut stream)?;
    drop(stream.into_inner()?);
    if !git.wait()?.success() {
        return Err("git fast-import failed".into());
    }
    Ok(())
}

/// Rust of four lines a function. Each seed gives other bodies.
pub fn functions(seed: usize, count: usize) -> String {
    (0..count)
        .map(|n| format!("pub fn step{n}(x: usize) -> usize {{\n    x * {n} + {seed}\n}}\n\n"))
        .collect()
}

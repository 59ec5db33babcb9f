//! Whether storing a note slows down as notes pile up.

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::process::Stdio;

use crate::Result;
use crate::measure::{Sample, interleave, time};
use crate::report::Outcome;
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

const MANY: usize = 100_000;
const FEW: usize = 1_000;
const ROUNDS: usize = 51;
const COMMITTER: &str = "committer Test Author <author@example.com> 1700000000 +0000";

pub fn among_many_notes(sandbox: &Sandbox) -> Result<Outcome> {
    let (many, few) = (annotated(sandbox, MANY)?, annotated(sandbox, FEW)?);
    let sides = interleave(
        ROUNDS,
        |round| store(&many, round),
        |round| store(&few, round),
    )?;
    for (repo, before) in [(&many, MANY), (&few, FEW)] {
        if repo
            .git(&["notes", "--ref", NOTES_REF, "list"])?
            .lines()
            .count()
            != before + ROUNDS + 1
        {
            return Err(format!("notes went missing among {before}").into());
        }
    }
    let what = format!("a note among {MANY}, against among {FEW}; {ROUNDS} rounds");
    Ok(Outcome::Ratio(sides, what))
}

fn store(repo: &Repo, round: usize) -> Result<Sample> {
    repo.write(
        "step.rs",
        &format!("fn step() -> u32 {{\n    {round}\n}}\n"),
    )?;
    repo.git(&["add", "step.rs"])?;
    repo.git(&["commit", "-qm", "Change the step"])?;
    let reason = format!("The reason for round {round}.");
    let args = ["annotate", "--commit", "HEAD", "--reasoning", &reason];
    let sample = time(&mut repo.command("git-ultragit", &args))?;
    if !repo.head_note_has(&reason) {
        return Err("annotate stored no note".into());
    }
    Ok(sample)
}

/// A history of `count` commits, each with a note. It is streamed, because a child's peak memory
/// starts from this process's.
fn annotated(sandbox: &Sandbox, count: usize) -> Result<Repo<'_>> {
    let repo = sandbox.init(&format!("notes-{count}"))?;
    fast_import(&repo, |stream| {
        for _ in 0..count {
            writeln!(stream, "commit refs/heads/main\n{COMMITTER}\ndata 4\nStep")?;
        }
        Ok(())
    })?;
    let commits = repo.path.join(".git/commits");
    repo.command("git", &["rev-list", "main"])
        .stdout(File::create(&commits)?)
        .status()?;
    fast_import(&repo, |stream| {
        writeln!(stream, "commit {NOTES_REF}\n{COMMITTER}\ndata 5\nNotes")?;
        for commit in BufReader::new(File::open(&commits)?).lines() {
            let commit = commit?;
            let (mut path, note) = (commit.clone(), note(&commit));
            path.insert(4, '/');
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

fn note(commit: &str) -> String {
    let note = serde_json::json!({
        "$schema": "ultragit/v1",
        "commit": commit,
        "timestamp": "2023-11-14T22:13:20Z",
        "summary": "Step",
        "context_level": "inferred",
        "contexts": [],
        "regions": [],
        "provenance": {
            "operation": "backfill",
            "derived_from": [],
            "original_annotations_preserved": true,
            "annotator": "local",
        },
    });
    format!("{note:#}\n")
}

fn fast_import(repo: &Repo, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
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

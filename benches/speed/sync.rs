//! Whether syncing slows down as notes pile up.

use crate::Result;
use crate::fixture::{FEW, MANY, annotated};
use crate::measure::{Sample, interleave, time};
use crate::report::Outcome;
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

const NEW: usize = 10;
const ROUNDS: usize = 11;

pub fn among_many_notes(sandbox: &Sandbox) -> Result<Outcome> {
    let (many, few) = (published(sandbox, MANY)?, published(sandbox, FEW)?);
    let sides = interleave(
        ROUNDS,
        |round| sync(&many, round),
        |round| sync(&few, round),
    )?;
    for (repo, before) in [(&many, MANY), (&few, FEW)] {
        let list = repo.git(&["--git-dir=.git/remote", "notes", "--ref", NOTES_REF, "list"])?;
        if list.lines().count() != before + NEW * (ROUNDS + 1) {
            return Err(format!("notes did not reach the remote among {before}").into());
        }
    }
    let what = format!("{NEW} new notes among {MANY}, against among {FEW}; {ROUNDS} rounds");
    Ok(Outcome::Ratio(sides, what))
}

/// Returns a repository whose remote has all its commits and notes.
fn published(sandbox: &Sandbox, count: usize) -> Result<Repo<'_>> {
    let repo = annotated(sandbox, count)?;
    repo.git(&["clone", "-q", "--mirror", ".", ".git/remote"])?;
    let url = format!("file://{}/.git/remote", repo.path.display());
    repo.git(&["remote", "add", "-f", "origin", &url])?;
    repo.ultragit(&["sync"])?;
    Ok(repo)
}

fn sync(repo: &Repo, round: usize) -> Result<Sample> {
    for step in round * NEW..(round + 1) * NEW {
        repo.write("step.rs", &format!("fn step() -> u32 {{\n    {step}\n}}\n"))?;
        repo.git(&["add", "step.rs"])?;
        repo.git(&["commit", "-qm", "Change the step"])?;
        let reason = format!("The reason for step {step}.");
        repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", &reason])?;
    }
    repo.git(&["push", "-q", "origin", "main"])?;
    time(&mut repo.command("git-ultragit", &["sync"]))
}

//! Whether storing a note slows down as notes pile up.

use crate::Result;
use crate::fixture::{FEW, MANY, annotated};
use crate::measure::{Sample, interleave, time};
use crate::report::Outcome;
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

const ROUNDS: usize = 51;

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

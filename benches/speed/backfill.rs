//! Annotating a real history without a model.

use std::fs;

use crate::Result;
use crate::measure::{interleave, time};
use crate::report::Outcome;
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

const ROUNDS: usize = 5;

pub fn against_git_log(sandbox: &Sandbox) -> Result<Outcome> {
    let repo = sandbox.real_history()?;
    let mut notes = 0;
    let sides = interleave(
        ROUNDS,
        |_| {
            forget_notes(&repo)?;
            let sample = time(&mut repo.command("git-ultragit", &["annotate", "--local", "HEAD"]))?;
            notes = repo
                .git(&["notes", "--ref", NOTES_REF, "list"])?
                .lines()
                .count();
            if notes == 0 {
                return Err("the backfill stored no notes".into());
            }
            Ok(sample)
        },
        |_| time(&mut repo.command("git", &["log", "-p"])),
    )?;
    let commits = repo.git(&["rev-list", "--count", "HEAD"])?;
    let what = format!(
        "{notes} notes for {} commits, against git log -p; {ROUNDS} rounds",
        commits.trim()
    );
    Ok(Outcome::Ratio(sides, what))
}

/// Removes the notes. Their objects go too, or the next round would not have to write them.
fn forget_notes(repo: &Repo) -> Result<()> {
    repo.git(&["update-ref", "-d", NOTES_REF])?;
    repo.git(&["gc", "--quiet", "--prune=now"])?;
    let state = repo.path.join(".git/ultragit");
    if state.exists() {
        fs::remove_dir_all(state)?;
    }
    Ok(())
}

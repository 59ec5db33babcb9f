//! What the hooks add to a long rebase.

use crate::Result;
use crate::commit::{await_worker, install_empty_hooks};
use crate::measure::{Sample, interleave, time};
use crate::report::Outcome;
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

const COMMITS: usize = 200;
const ROUNDS: usize = 11;
const MAX_REF_UPDATES: usize = 3;

pub fn against_empty_hooks(sandbox: &Sandbox) -> Result<Outcome> {
    let (ours, baseline) = (sandbox.init("ours")?, sandbox.init("baseline")?);
    ours.ultragit(&["init"])?;
    install_empty_hooks(&baseline)?;
    branch(&ours)?;
    branch(&baseline)?;
    ours.ultragit(&["annotate", "--drain"])?;
    let updates = || -> Result<usize> {
        Ok(ours
            .git(&["rev-list", "--count", "--walk-reflogs", NOTES_REF])?
            .trim()
            .parse()?)
    };
    let sides = interleave(
        ROUNDS,
        |round| {
            let before = updates()?;
            let sample = onto_moved_base(&ours, round)?;
            await_worker(&ours, &reason(COMMITS - 1))?;
            match updates()? - before {
                ..=MAX_REF_UPDATES => Ok(sample),
                many => Err(format!("the rebase took {many} updates of the notes ref").into()),
            }
        },
        |round| onto_moved_base(&baseline, round),
    )?;
    Ok(Outcome::Ratio(
        sides,
        format!("{COMMITS} annotated commits, against empty sh hooks; {ROUNDS} rounds"),
    ))
}

fn branch(repo: &Repo) -> Result<()> {
    repo.git(&["commit", "--allow-empty", "-qm", "Start"])?;
    repo.git(&["branch", "base"])?;
    for number in 0..COMMITS {
        repo.write(
            &format!("src/file{number}.rs"),
            &format!("fn step{number}() {{\n    work({number});\n}}\n"),
        )?;
        repo.git(&["add", "."])?;
        time(
            repo.command("git", &["commit", "-qm", "Add a step"])
                .env("ULTRAGIT_REASONING", reason(number)),
        )?;
    }
    Ok(())
}

pub fn onto_moved_base(repo: &Repo, round: usize) -> Result<Sample> {
    let moved = repo.git(&[
        "commit-tree",
        "-p",
        "base",
        "-m",
        &format!("Round {round}"),
        "base^{tree}",
    ])?;
    repo.git(&["branch", "-f", "base", moved.trim()])?;
    time(&mut repo.command("git", &["rebase", "-q", "base"]))
}

fn reason(number: usize) -> String {
    format!("The reason for step {number}.")
}

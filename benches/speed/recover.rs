//! Whether catching up on unseen rewrites slows down as notes pile up.

use crate::Result;
use crate::fixture::{FEW, MANY, annotated};
use crate::measure::{Sample, interleave, time};
use crate::report::Outcome;
use crate::sandbox::{Repo, Sandbox};

const REWRITES: usize = 10;
const ROUNDS: usize = 7;

pub fn among_many_notes(sandbox: &Sandbox) -> Result<Outcome> {
    let (many, few) = (annotated(sandbox, MANY)?, annotated(sandbox, FEW)?);
    let sides = interleave(
        ROUNDS,
        |round| recover(&many, round),
        |round| recover(&few, round),
    )?;
    let what = format!(
        "{REWRITES} unseen rewrites among {MANY} notes, against among {FEW}; {ROUNDS} rounds"
    );
    Ok(Outcome::Ratio(sides, what))
}

/// Times one recovery. The repository has no hooks, so its rewrites go unseen.
fn recover(repo: &Repo, round: usize) -> Result<Sample> {
    let names: Vec<String> = (0..REWRITES).map(|n| format!("task_{round}_{n}")).collect();
    for name in &names {
        let file = format!("{name}.rs");
        repo.write(
            &file,
            &format!("fn {name}() {{\n    start_{name}();\n    finish_{name}();\n}}\n"),
        )?;
        repo.git(&["add", &file])?;
        repo.git(&["commit", "-qm", &format!("Add {name}")])?;
        repo.ultragit(&[
            "annotate",
            "--commit",
            "HEAD",
            "--reasoning",
            &format!("For {name}."),
        ])?;
    }
    repo.ultragit(&["annotate", "--drain"])?;
    repo.git(&["rebase", "-q", "--signoff", &format!("HEAD~{REWRITES}")])?;
    let sample = time(&mut repo.command("git-ultragit", &["annotate", "--drain"]))?;
    let notes = repo.git(&[
        "log",
        &format!("-{REWRITES}"),
        "--notes=ultragit",
        "--format=%N",
    ])?;
    if !names
        .iter()
        .all(|name| notes.contains(&format!("For {name}.")))
    {
        return Err("a reason was not recovered".into());
    }
    Ok(sample)
}

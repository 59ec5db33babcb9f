//! Reading a file: against blame, and as notes pile up.

use std::fs;

use crate::Result;
use crate::fixture::{FEW, annotated, commit_header, fast_import};
use crate::measure::{Sample, interleave, time};
use crate::real;
use crate::report::{MEGABYTE, MEMORY_LIMIT, Outcome};
use crate::sandbox::{Repo, Sandbox};

pub const COMMITS: usize = 300;
const FUNCTIONS: usize = 60;
const ROUNDS: usize = 21;

pub fn cold(sandbox: &Sandbox) -> Result<Outcome> {
    against_blame(sandbox, true)
}

pub fn warm(sandbox: &Sandbox) -> Result<Outcome> {
    against_blame(sandbox, false)
}

fn against_blame(sandbox: &Sandbox, is_cold: bool) -> Result<Outcome> {
    let repo = much_edited(sandbox)?;
    expect(&repo, "lib.rs", "The reason for step 0.")?;
    let sides = interleave(
        ROUNDS,
        |_| {
            if is_cold {
                fs::remove_dir_all(repo.path.join(".git/ultragit/cache"))?;
            }
            read(&repo, "lib.rs")
        },
        |_| time(&mut repo.command("git", &["blame", "lib.rs"])),
    )?;
    let what = format!(
        "a file with {COMMITS} commits, each with a reason, against git blame; {ROUNDS} rounds"
    );
    Ok(Outcome::Ratio(sides, what))
}

pub fn among_notes<const COUNT: usize>(sandbox: &Sandbox) -> Result<Outcome> {
    let (many, few) = (relied_on(sandbox, COUNT)?, relied_on(sandbox, FEW)?);
    real::forget_caches(&many)?;
    let first = read(&many, "tls.rs")?;
    let sides = interleave(ROUNDS, |_| read(&many, "tls.rs"), |_| read(&few, "tls.rs"))?;
    for repo in [&many, &few] {
        expect(repo, "tls.rs", "Assumes MAX_SESSIONS is 4")?;
    }
    let what = format!(
        "a dependent among {COUNT} notes, against among {FEW}; {ROUNDS} rounds; building the index once took {:.1} s and {:.0} MB",
        first.millis / 1e3,
        first.peak_bytes / MEGABYTE
    );
    Ok(Outcome::Ratio(sides, what))
}

fn read(repo: &Repo, file: &str) -> Result<Sample> {
    let sample = time(&mut repo.command("git-ultragit", &["read", file]))?;
    if sample.peak_bytes > MEMORY_LIMIT {
        return Err(format!("read took {:.0} MB", sample.peak_bytes / MEGABYTE).into());
    }
    Ok(sample)
}

fn expect(repo: &Repo, file: &str, words: &str) -> Result<()> {
    if !repo.ultragit(&["read", file])?.contains(words) {
        return Err(format!("read did not say `{words}`").into());
    }
    Ok(())
}

fn relied_on(sandbox: &Sandbox, notes: usize) -> Result<Repo<'_>> {
    let repo = annotated(sandbox, notes)?;
    for (file, text, words) in [
        (
            "tls.rs",
            "const MAX_SESSIONS: usize = 4;\n",
            "--reasoning=Memory is short",
        ),
        (
            "pool.rs",
            "fn slot(n: usize) -> usize {\n    n % 4\n}\n",
            "--dependencies=Assumes MAX_SESSIONS is 4",
        ),
    ] {
        repo.write(file, text)?;
        repo.git(&["add", file])?;
        repo.git(&["commit", "-qm", "Add a file"])?;
        repo.ultragit(&["annotate", "--commit", "HEAD", words])?;
    }
    Ok(repo)
}

/// A file that grows a function with each early commit; each later one changes a line.
pub fn versions() -> impl Iterator<Item = String> {
    let statement = |step: usize, line: usize| {
        format!("    let value_{line} = compute_{step}(input, {line});\n")
    };
    let mut functions: Vec<Vec<String>> = Vec::new();
    (0..COMMITS).map(move |step| {
        match functions.get_mut(step % FUNCTIONS) {
            Some(body) => body[step % 13] = statement(step, step % 13),
            None => functions.push((0..14).map(|line| statement(step, line)).collect()),
        }
        (functions.iter().enumerate())
            .map(|(n, body)| format!("fn stage_{n}(input: u32) {{\n{}}}\n\n", body.concat()))
            .collect()
    })
}

fn much_edited(sandbox: &Sandbox) -> Result<Repo<'_>> {
    let repo = sandbox.init("edited")?;
    fast_import(&repo, |stream| {
        for (step, text) in versions().enumerate() {
            let header = commit_header("refs/heads/main", step);
            writeln!(
                stream,
                "{header}\nM 100644 inline lib.rs\ndata {}\n{text}",
                text.len()
            )?;
        }
        Ok(())
    })?;
    repo.git(&["reset", "-q", "--hard"])?;
    for (step, commit) in repo
        .git(&["rev-list", "--reverse", "HEAD"])?
        .lines()
        .enumerate()
    {
        let reason = format!("The reason for step {step}.");
        repo.ultragit(&["annotate", "--commit", commit, "--reasoning", &reason])?;
    }
    // As a clone has it.
    repo.git(&["repack", "-adfq"])?;
    Ok(repo)
}

//! Writing the site, with no caches: against blaming every file, and on ten times the repository.

use std::fs;

use crate::Result;
use crate::fixture::{fast_import, functions};
use crate::measure::{Sample, interleave, time};
use crate::real;
use crate::report::Outcome;
use crate::sandbox::{Repo, Sandbox};

const ROUNDS: usize = 3;
const SITE: &str = ".git/site";
const USUAL_FILES: usize = 100;
const COMMITS_PER_FILE: usize = 5;

pub fn against_blame(sandbox: &Sandbox) -> Result<Outcome> {
    let repo = sandbox.real_history()?;
    let script = "git ls-files -z | xargs -0 -n 1 git blame HEAD --";
    let blame = |_| time(&mut repo.command("sh", &["-c", script]));
    let sides = interleave(ROUNDS, |_| write_site(&repo), blame)?;
    let (files, size) = (repo.git(&["ls-files"])?.lines().count(), real::size(&repo)?);
    let what = format!("{files} files in {size}, against git blame of each; {ROUNDS} rounds");
    Ok(Outcome::Ratio(sides, what))
}

pub fn tenfold(sandbox: &Sandbox) -> Result<Outcome> {
    let many = 10 * USUAL_FILES;
    let (large, small) = (made_up(sandbox, many)?, made_up(sandbox, USUAL_FILES)?);
    let sides = interleave(ROUNDS, |_| write_site(&large), |_| write_site(&small))?;
    let commits = many * COMMITS_PER_FILE;
    if fs::read_dir(large.path.join(SITE).join("commits"))?.count() != commits {
        return Err("the site left reasons out".into());
    }
    let what = format!("a site of {many} files and {commits} commits, against a tenth of both");
    Ok(Outcome::Ratio(sides, format!("{what}; {ROUNDS} rounds")))
}

fn write_site(repo: &Repo) -> Result<Sample> {
    real::forget_caches(repo)?;
    time(&mut repo.command("git-ultragit", &["web", "--out", SITE]))
}

/// The commits take turns on the files. Each adds some functions to one, and says why.
fn made_up(sandbox: &Sandbox, files: usize) -> Result<Repo<'_>> {
    let repo = sandbox.init(&format!("site-{files}"))?;
    fast_import(&repo, |stream| {
        for step in 0..files * COMMITS_PER_FILE {
            let (file, time) = (step % files, 1_700_000_000 + 60 * step);
            let message = format!("Step {step}\n\nThe reason for step {step}.\n");
            let text = functions(file, 10 * (1 + step / files));
            writeln!(stream, "commit refs/heads/main")?;
            writeln!(
                stream,
                "committer Test Author <author@example.com> {time} +0000"
            )?;
            writeln!(stream, "data {}\n{message}", message.len())?;
            writeln!(
                stream,
                "M 100644 inline src/part{}/file{file}.rs",
                file % 25
            )?;
            writeln!(stream, "data {}\n{text}", text.len())?;
        }
        Ok(())
    })?;
    Ok(repo)
}

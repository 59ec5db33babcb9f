//! What an agent's edit costs, against `git status` in a large tree.

use crate::Result;
use crate::measure::{interleave, time};
use crate::report::Outcome;
use crate::sandbox::Sandbox;

const FILES: usize = 20_000;
const ROUNDS: usize = 31;

pub fn against_git_status(sandbox: &Sandbox) -> Result<Outcome> {
    let repo = sandbox.init("large")?;
    let path = |file: usize| format!("src/part{}/file{file}.rs", file % 400);
    let source = |file: usize, value: usize| {
        format!("const LIMIT_{file}: usize = {value};\n\nfn step{file}() {{\n    work();\n}}\n")
    };
    // Git rereads files as new as its index.
    let an_hour_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(3600);
    for file in 0..FILES {
        repo.write(&path(file), &source(file, 1))?;
        std::fs::File::open(repo.path.join(path(file)))?.set_modified(an_hour_ago)?;
    }
    repo.git(&["add", "."])?;
    repo.git(&["-c", "gc.auto=0", "commit", "-qm", "Start"])?;
    repo.git(&["gc", "-q"])?;
    repo.git(&["switch", "-qc", "topic"])?;
    for file in 1..=3 {
        repo.write(&path(file), &source(file, 2))?;
        repo.ultragit(&[
            "commit",
            "-qam",
            "Raise a limit",
            "--dependencies",
            "Assumes LIMIT_0 is 1",
        ])?;
    }
    repo.ultragit(&["annotate", "--drain"])?;
    let event = [
        "ultragit",
        "workflow",
        "--event",
        "file.edited",
        "--file",
        &path(0),
    ];
    let edit = |round: usize| {
        (0..3).try_for_each(|file| repo.write(&path(file), &source(file, 10 + round)))
    };
    edit(0)?;
    let said = repo.git(&event)?;
    if !said.contains("LIMIT_0 is 1") || !said.contains("--ack") || !said.contains("absorb") {
        return Err(format!("the event missed the assumption or the fixups:\n{said}").into());
    }
    let sides = interleave(
        ROUNDS,
        |round| edit(round).and_then(|()| time(&mut repo.command("git", &event))),
        |round| edit(round).and_then(|()| time(&mut repo.command("git", &["status"]))),
    )?;
    Ok(Outcome::Ratio(
        sides,
        format!("file.edited with 3 files changed of {FILES}, against git status; {ROUNDS} rounds"),
    ))
}

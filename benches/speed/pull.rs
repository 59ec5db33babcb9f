//! What a pull costs: the first agent event after it, and catching up on it in the background.
//!
//! The history is made up, unless `BENCH_LARGE` names a real one. The pull ends in a forge's squash
//! of a local branch, so each round also shows that recovery did its work.

use std::io::Write;
use std::process::Command;
use std::{env, fs};

use crate::Result;
use crate::fixture::{commit_header, fast_import};
use crate::measure::{Sample, interleave, time, wait_until};
use crate::real::{self, REASONS};
use crate::report::Outcome;
use crate::sandbox::{NOTES_REF, Repo, Sandbox};

const PULLED: usize = 300;
const ROUNDS: usize = 5;
const SQUASHED_REASON: &str = "The reason for the squashed branch.";
const UPSTREAM: &str = "refs/remotes/origin/main";

/// The made-up project, and the length of its history before the pull.
const FILES: usize = 100;
const LINES: usize = 400;
const EARLIER_COMMITS: usize = 1500;
/// Its work comes in topics of this many commits. Between two, a merge and one commit to the
/// central file are made on the main branch.
const TOPIC_COMMITS: usize = 3;
const CENTRAL_LINES: usize = 3000;
/// A topic starts this many merges before it lands, so many reasons are not in its past.
const TOPIC_AGE: usize = 19;

pub fn first_event(sandbox: &Sandbox) -> Result<Outcome> {
    let pull = Pull::chosen(sandbox)?;
    let repo = &pull.repo;
    let file = real::busiest_files(repo, 1)?.pop();
    let file = file.ok_or("the history has no source file")?;
    let event = |_| {
        pull.forget_recovery()?;
        let args = ["workflow", "--event", "file.read", "--file", &file];
        let sample = time(&mut repo.command("git-ultragit", &args))?;
        wait_until("the pull is recovered", || {
            repo.head_note_has(SQUASHED_REASON)
        })?;
        // This waits for the last steps of the background process.
        repo.ultragit(&["annotate", "--recover"])?;
        wait_until("no read runs in the background", || {
            !is_running("read --json --rev")
        })?;
        Ok(sample)
    };
    let blame = |_| time(&mut repo.command("git", &["blame", "--", &file]));
    let sides = interleave(ROUNDS, event, blame)?;
    let what = format!(
        "the first event after {}, against git blame",
        pull.describe()?
    );
    Ok(Outcome::Ratio(sides, format!("{what}; {ROUNDS} rounds")))
}

pub fn catching_up(sandbox: &Sandbox) -> Result<Outcome> {
    let pull = Pull::chosen(sandbox)?;
    let log = |_| time(&mut pull.repo.command("git", &["log", "-p", &pull.range]));
    let sides = interleave(ROUNDS, |_| pull.recover(), log)?;
    let what = format!("recovery after {}, against git log -p", pull.describe()?);
    Ok(Outcome::Ratio(sides, format!("{what}; {ROUNDS} rounds")))
}

/// A clone with reasons that has just pulled.
pub struct Pull<'a> {
    repo: Repo<'a>,
    range: String,
    /// The notes commit from before the pull. Our state of that time is in `.git/before`.
    notes: String,
}

impl<'a> Pull<'a> {
    fn chosen(sandbox: &'a Sandbox) -> Result<Self> {
        if env::var_os("BENCH_LARGE").is_none_or(|path| path.is_empty()) {
            return Self::made_up(sandbox, PULLED);
        }
        let repo = real::large(sandbox)?;
        repo.git(&["remote", "remove", "origin"])?;
        Self::new(repo, PULLED)
    }

    pub fn made_up(sandbox: &'a Sandbox, pulled: usize) -> Result<Self> {
        let repo = sandbox.init(&format!("pull-{pulled}"))?;
        fast_import(&repo, |stream| {
            write_history(stream, EARLIER_COMMITS + pulled)
        })?;
        repo.git(&["repack", "-adfq"])?;
        Self::new(repo, pulled)
    }

    /// Goes back by at least `pulled` commits, gives reasons there, and comes forward again.
    fn new(repo: Repo<'a>, pulled: usize) -> Result<Self> {
        let rev = |name: &str| {
            repo.git(&["rev-parse", name])
                .map(|id| id.trim().to_owned())
        };
        let (tip, mut back) = (rev("HEAD")?, 1);
        while count(&repo, &format!("HEAD~{back}..HEAD"))? < pulled {
            back += 1;
        }
        let old = rev(&format!("HEAD~{back}"))?;
        repo.git(&["reset", "-q", "--hard", &old])?;
        repo.git(&["update-ref", UPSTREAM, &old])?;
        real::add_reasons(&repo, REASONS - 1)?;

        let add_feature = |subject: &str| {
            let text = "fn feature() {\n    start_feature();\n    finish_feature();\n}\n";
            repo.write("feature.rs", text)?;
            repo.git(&["add", "feature.rs"])?;
            repo.git(&["commit", "-qm", subject])
        };
        add_feature("Add a feature")?;
        repo.ultragit(&[
            "annotate",
            "--commit",
            "HEAD",
            "--reasoning",
            SQUASHED_REASON,
        ])?;
        repo.git(&["branch", "feature"])?;
        repo.git(&["reset", "-q", "--hard", &tip])?;
        add_feature("Merge a request")?;
        let new = rev("HEAD")?;
        repo.git(&["reset", "-q", "--hard", &old])?;
        // Otherwise the reflog would show that the squash was made here.
        repo.git(&["reflog", "expire", "--expire=now", "--all"])?;
        repo.ultragit(&["annotate", "--drain"])?;
        time(&mut repo.command("cp", &["-R", ".git/ultragit", ".git/before"]))?;

        let notes = rev(NOTES_REF)?;
        repo.git(&["update-ref", UPSTREAM, &new])?;
        repo.git(&["merge", "-q", "--ff-only", UPSTREAM])?;
        let range = format!("{old}..{new}");
        Ok(Self { repo, range, notes })
    }

    /// Runs what a reader starts in the background, but as our child, so that its memory shows.
    pub fn recover(&self) -> Result<Sample> {
        self.forget_recovery()?;
        let sample = time(&mut self.repo.command("git-ultragit-annotate", &["--recover"]))?;
        if !self.repo.head_note_has(SQUASHED_REASON) {
            return Err("the squash did not get its reason".into());
        }
        Ok(sample)
    }

    fn forget_recovery(&self) -> Result<()> {
        let repo = &self.repo;
        fs::remove_dir_all(repo.path.join(".git/ultragit"))?;
        time(&mut repo.command("cp", &["-R", ".git/before", ".git/ultragit"]))?;
        repo.git(&["update-ref", NOTES_REF, &self.notes]).map(drop)
    }

    fn describe(&self) -> Result<String> {
        let (pulled, size) = (count(&self.repo, &self.range)?, real::size(&self.repo)?);
        Ok(format!(
            "pulling {pulled} commits in {size} with {REASONS} reasons"
        ))
    }
}

/// Whether any process has these words in its command line.
fn is_running(words: &str) -> bool {
    let listed = Command::new("ps").args(["-A", "-o", "args"]).output();
    listed.is_ok_and(|it| String::from_utf8_lossy(&it.stdout).contains(words))
}

fn count(repo: &Repo, range: &str) -> Result<usize> {
    Ok(repo.git(&["rev-list", "--count", range])?.trim().parse()?)
}

/// Writes about `commits` commits. Each topic edits one file, which no topic beside it edits.
fn write_history(stream: &mut dyn Write, commits: usize) -> Result<()> {
    let mut central = SourceFile::new(FILES, CENTRAL_LINES);
    let mut files = Vec::from_iter((0..FILES).map(|file| SourceFile::new(file, LINES)));
    // The mark of the main branch after a number of topics is that number plus one.
    let on_main = |step, topics: usize| {
        let mark = format!("\nmark :{}\ncommitter", topics + 1);
        commit_header("refs/heads/main", step).replace("\ncommitter", &mark)
    };
    writeln!(stream, "{}", on_main(0, 0))?;
    for file in files.iter().chain([&central]) {
        writeln!(stream, "{}", file.entry())?;
    }
    for topic in 0..commits / (TOPIC_COMMITS + 2) {
        let (file, first) = (&mut files[topic % FILES], 1 + topic * (TOPIC_COMMITS + 2));
        let base = topic.saturating_sub(TOPIC_AGE) + 1;
        writeln!(stream, "reset refs/topic\nfrom :{base}\n")?;
        for step in first..first + TOPIC_COMMITS {
            let header = commit_header("refs/topic", step);
            writeln!(stream, "{header}\n{}", file.edit(step))?;
        }
        let step = first + TOPIC_COMMITS;
        let header = commit_header("refs/heads/main", step);
        writeln!(stream, "{header}\n{}", central.edit(step))?;
        let header = on_main(step + 1, topic + 1);
        writeln!(stream, "{header}\nmerge refs/topic\n{}", file.entry())?;
    }
    Ok(())
}

struct SourceFile {
    number: usize,
    lines: Vec<String>,
}

impl SourceFile {
    fn new(number: usize, length: usize) -> Self {
        let lines = (0..length).map(|at| Self::line(number, at, 0)).collect();
        Self { number, lines }
    }

    fn line(number: usize, at: usize, step: usize) -> String {
        format!("const LIMIT_{number}_{at}: usize = {step};\n")
    }

    /// Rewrites eight lines, and returns the file's new entry.
    fn edit(&mut self, step: usize) -> String {
        for offset in 0..8 {
            let at = (step * 37 + offset) % self.lines.len();
            self.lines[at] = Self::line(self.number, at, step);
        }
        self.entry()
    }

    /// Returns the file as `git fast-import` takes it.
    fn entry(&self) -> String {
        let (number, text) = (self.number, self.lines.concat());
        let path = format!("src/part{}/file{number}.rs", number % 10);
        format!("M 100644 inline {path}\ndata {}\n{text}", text.len())
    }
}

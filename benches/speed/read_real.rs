//! Reading real histories, beside the git command that a person would use instead.
//!
//! One sample is the sum over several files, so that no single file decides a row.

use std::collections::BTreeMap;
use std::fs;

use crate::Result;
use crate::measure::{Sample, interleave, time};
use crate::real::{self, REASONS};
use crate::report::Outcome;
use crate::sandbox::{Repo, Sandbox};

const FILES: usize = 3;
const ROUNDS: usize = 15;
/// One round in a large history takes many seconds, and varies less.
const LARGE_ROUNDS: usize = 3;

/// A real history with reasons, and its busiest files.
struct History<'a> {
    repo: Repo<'a>,
    files: Vec<String>,
    rounds: usize,
}

pub fn first<const IS_LARGE: bool>(sandbox: &Sandbox) -> Result<Outcome> {
    let history = History::new(sandbox, IS_LARGE)?;
    history.against_blame("the first read ever", |_| {
        real::forget_caches(&history.repo)
    })
}

pub fn after_a_commit<const IS_LARGE: bool>(sandbox: &Sandbox) -> Result<Outcome> {
    let history = History::new(sandbox, IS_LARGE)?;
    let repo = &history.repo;
    history.against_blame("a read after one more commit to the file", |file| {
        let text = fs::read_to_string(repo.path.join(file))?;
        // A statement in the middle of the file is doubled, which keeps its syntax sound.
        let mut lines = Vec::from_iter(text.split_inclusive('\n'));
        let is_statement = |at: &usize| {
            let line = lines[*at];
            line.contains(" = ")
                && line.matches('(').count() == line.matches(')').count()
                && line.trim_end().ends_with([';', ')'])
        };
        let at = (lines.len() / 2..lines.len())
            .find(is_statement)
            .unwrap_or(0);
        lines.insert(at, lines[at]);
        repo.write(file, &lines.concat())?;
        repo.git(&[
            "commit",
            "-qam",
            "Add a line\n\nIt has a reason of its own.",
        ])?;
        Ok(())
    })
}

pub fn definition<const IS_LARGE: bool>(sandbox: &Sandbox) -> Result<Outcome> {
    let history = History::new(sandbox, IS_LARGE)?;
    let repo = &history.repo;
    let mut chosen = BTreeMap::new();
    for file in &history.files {
        chosen.insert(file.as_str(), main_definition(repo, file)?);
    }
    let ours = |file: &str| {
        let (name, _) = &chosen[file];
        real::forget_caches(repo)?;
        time(&mut repo.command("git-ultragit", &["read", file, name]))
    };
    let by_git = |file: &str| {
        let (_, lines) = &chosen[file];
        time(&mut repo.command("git", &["log", &format!("-L{lines}:{file}")]))
    };
    let sides = interleave(
        history.rounds,
        |_| history.sum(ours),
        |_| history.sum(by_git),
    )?;
    let what = history.describe("a cold read of one definition, against git log -L,")?;
    Ok(Outcome::Ratio(sides, what))
}

/// The name and the lines of the first definition that the file's best reason is about.
fn main_definition(repo: &Repo, file: &str) -> Result<(String, String)> {
    let read = |args: &[&str]| -> Result<serde_json::Value> {
        let json = repo.ultragit(&[&["read", "--json", "--all", file], args].concat())?;
        Ok(serde_json::from_str(&json)?)
    };
    let entries = |reading: &serde_json::Value| reading["entries"].as_array().cloned();
    let whole = entries(&read(&[])?).unwrap_or_default();
    let name = whole.iter().find_map(|entry| entry["anchors"][0].as_str());
    let name = name.ok_or_else(|| format!("{file} has no definition"))?;
    let chosen = entries(&read(&[name])?).unwrap_or_default();
    let spans = chosen
        .iter()
        .filter_map(|it| it["lines"].as_array())
        .flatten();
    let start = spans.clone().filter_map(|it| it["start"].as_u64()).min();
    let end = spans.filter_map(|it| it["end"].as_u64()).max();
    let (start, end) = start.zip(end).ok_or("the definition has no lines")?;
    Ok((name.to_owned(), format!("{start},{end}")))
}

impl<'a> History<'a> {
    fn new(sandbox: &'a Sandbox, is_large: bool) -> Result<Self> {
        let repo = match is_large {
            true => real::large(sandbox)?,
            false => sandbox.real_history()?,
        };
        real::add_reasons(&repo, REASONS)?;
        let files = real::busiest_files(&repo, FILES)?;
        let rounds = if is_large { LARGE_ROUNDS } else { ROUNDS };
        Ok(Self {
            repo,
            files,
            rounds,
        })
    }

    /// `prepare` runs before each read, and is not timed.
    fn against_blame(&self, what: &str, prepare: impl Fn(&str) -> Result<()>) -> Result<Outcome> {
        let ours = |file: &str| {
            prepare(file)?;
            time(&mut self.repo.command("git-ultragit", &["read", file]))
        };
        let by_git = |file: &str| time(&mut self.repo.command("git", &["blame", file]));
        let sides = interleave(self.rounds, |_| self.sum(ours), |_| self.sum(by_git))?;
        let what = self.describe(&format!("{what}, against git blame,"))?;
        Ok(Outcome::Ratio(sides, what))
    }

    fn sum(&self, run: impl Fn(&str) -> Result<Sample>) -> Result<Sample> {
        let mut sum = Sample {
            millis: 0.0,
            peak_bytes: 0.0,
        };
        for file in &self.files {
            let sample = run(file)?;
            sum.millis += sample.millis;
            sum.peak_bytes = sum.peak_bytes.max(sample.peak_bytes);
        }
        Ok(sum)
    }

    fn describe(&self, what: &str) -> Result<String> {
        let (files, size) = (self.files.join(", "), real::size(&self.repo)?);
        Ok(format!(
            "{what} for {files} together, in {size} with {REASONS} reasons; {} rounds",
            self.rounds
        ))
    }
}

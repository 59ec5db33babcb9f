//! The same work on Ultragit, git-chronicle and git-ai, against plain git. Run it with `make rivals`.

mod chart;
mod tools;

use std::path::Path;
use std::time::Instant;
use std::{env, fs, thread};

use crate::Result;
use crate::fixture::functions;
use crate::measure::{Sample, Side, in_turns};
use crate::sandbox::Repo;
use crate::{commit, read, rebase};
use tools::{Entrant, Record, Tool};

const WORKTREES: usize = 8;
const COMMITS_EACH: usize = 25;

/// One kind of work, with a side for each of [`Tool::ALL`].
pub struct Race {
    work: &'static str,
    sides: Vec<Side>,
    /// For each side, how many records it has kept, and of how many.
    kept: Vec<(usize, usize)>,
}

pub fn run(prefix: &Path) -> Result<()> {
    let entrants = Tool::ALL.map(|tool| Entrant::new(tool, prefix));
    let entrants: Vec<Entrant> = entrants.into_iter().collect::<Result<_>>()?;
    type Work = fn(&[Entrant]) -> Result<Race>;
    let works: [Work; 5] = [
        |entrants| commits(entrants, "git commit alone", 0),
        |entrants| commits(entrants, "A commit with its record", 1),
        rebases,
        worktrees,
        reads,
    ];
    let mut races = Vec::new();
    for work in works {
        let race = work(&entrants)?;
        race.print();
        races.push(race);
    }
    if let Some(path) = env::var_os("CHART").filter(|path| !path.is_empty()) {
        fs::write(path, chart::svg(&races))?;
    }
    Ok(())
}

impl Race {
    fn ratio(&self, side: usize) -> f64 {
        self.sides[side].median / self.sides[0].median
    }

    fn print(&self) {
        println!("{}", self.work);
        for (index, (tool, side)) in Tool::ALL.iter().zip(&self.sides).enumerate() {
            let (name, ratio, (low, high)) = (tool.name(), self.ratio(index), side.quartiles);
            let kept = match self.kept.get(index).filter(|_| index > 0) {
                Some((kept, all)) => format!("; kept {kept} of {all}"),
                None => String::new(),
            };
            let median = side.median;
            println!("  {name:<14}{ratio:>7.2}×  {median:.1} ms ({low:.1}-{high:.1}){kept}");
        }
    }
}

/// Races the tools on commits. `part` says which of a commit's two waits counts.
fn commits(entrants: &[Entrant], work: &'static str, part: usize) -> Result<Race> {
    const ROUNDS: usize = 51;
    let repos = each(entrants, |entrant| {
        let repo = commit::project(&entrant.sandbox, &format!("commit{part}"))?;
        entrant.install(&repo).map(|()| repo)
    })?;
    let records = records(ROUNDS + 1, commit::path);
    let sides = in_turns(ROUNDS, entrants.len(), |side, round| {
        let (entrant, repo, record) = (&entrants[side], &repos[side], &records[round]);
        repo.write(&record.file, &functions(5_000 + round, 10))?;
        let waits = entrant.commit(repo, record)?;
        entrant.settle(repo).map(|()| waits[part])
    })?;
    let kept = kept(entrants, &repos, &records)?;
    Ok(Race { work, sides, kept })
}

fn rebases(entrants: &[Entrant]) -> Result<Race> {
    let records = records(200, |step| format!("file{step}.rs"));
    let repos = each(entrants, |entrant| {
        let repo = start(entrant, "rebase", &records)?;
        repo.git(&["branch", "base"])?;
        series(entrant, &repo, &records)?;
        entrant.settle(&repo).map(|()| repo)
    })?;
    let sides = in_turns(5, entrants.len(), |side, round| {
        let sample = rebase::onto_moved_base(&repos[side], round)?;
        entrants[side].settle(&repos[side]).map(|()| sample)
    })?;
    let (work, kept) = ("A rebase of 200 commits", kept(entrants, &repos, &records)?);
    Ok(Race { work, sides, kept })
}

fn worktrees(entrants: &[Entrant]) -> Result<Race> {
    let records = records(WORKTREES * COMMITS_EACH, |step| format!("file{step}.rs"));
    let mut kept = vec![(0, 0); entrants.len()];
    let sides = in_turns(5, entrants.len(), |side, round| {
        let entrant = &entrants[side];
        let repo = start(entrant, &format!("trees{round}"), &records)?;
        let mut trees = Vec::new();
        for (number, records) in records.chunks(COMMITS_EACH).enumerate() {
            let name = format!("trees{round}-{number}");
            repo.git(&["worktree", "add", "-q", &format!("../{name}")])?;
            trees.push((entrant.sandbox.folder(&name), records));
        }
        entrant.settle(&repo)?;
        let started = Instant::now();
        thread::scope(|scope| {
            let work = |tree, records| series(entrant, tree, records).map_err(|e| e.to_string());
            let threads: Vec<_> = (trees.iter())
                .map(|(tree, records)| scope.spawn(move || work(tree, records)))
                .collect();
            (threads.into_iter())
                .try_for_each(|thread| thread.join().map_err(|_| "a thread panicked")?)
        })?;
        let millis = started.elapsed().as_secs_f64() * 1e3;
        entrant.settle(&repo)?;
        for (tree, records) in &trees {
            kept[side].0 += entrant.kept(tree, records)?;
            kept[side].1 += records.len();
        }
        let peak_bytes = 0.0;
        Ok(Sample { millis, peak_bytes })
    })?;
    let work = "8 worktrees, 25 commits each";
    Ok(Race { work, sides, kept })
}

fn reads(entrants: &[Entrant]) -> Result<Race> {
    let records = records(read::COMMITS, |_| "lib.rs".to_owned());
    let repos = each(entrants, |entrant| {
        let repo = start(entrant, "read", &records)?;
        for (record, text) in records.iter().zip(read::versions()) {
            repo.write(&record.file, &text)?;
            entrant.commit(&repo, record)?;
            // The next edit is to the same file.
            entrant.settle(&repo)?;
        }
        repo.git(&["repack", "-adfq"]).map(|_| repo)
    })?;
    let sides = in_turns(7, entrants.len(), |side, _| {
        entrants[side].read(&repos[side], &records[read::COMMITS - 1])
    })?;
    let kept = kept(entrants, &repos, &records)?;
    let work = "Reading a file with 300 commits";
    Ok(Race { work, sides, kept })
}

fn each<'a>(
    entrants: &'a [Entrant],
    make: impl Fn(&'a Entrant) -> Result<Repo<'a>>,
) -> Result<Vec<Repo<'a>>> {
    entrants.iter().map(make).collect()
}

/// Returns a repository that tracks the records' files, still empty.
fn start<'a>(entrant: &'a Entrant, name: &str, records: &[Record]) -> Result<Repo<'a>> {
    let repo = entrant.sandbox.init(name)?;
    (records.iter()).try_for_each(|record| repo.write(&record.file, ""))?;
    repo.git(&["add", "."])?;
    repo.git(&["commit", "-qm", "Start"])?;
    entrant.install(&repo).map(|()| repo)
}

fn series(entrant: &Entrant, repo: &Repo, records: &[Record]) -> Result<()> {
    for record in records {
        let text = format!("// {}\n{}", record.file, functions(0, 1));
        repo.write(&record.file, &text)?;
        entrant.commit(repo, record)?;
    }
    Ok(())
}

fn records(count: usize, file: impl Fn(usize) -> String) -> Vec<Record> {
    let record = |step| Record {
        file: file(step),
        reason: format!("The reason for step {step}, in the author's words."),
    };
    (0..count).map(record).collect()
}

fn kept(entrants: &[Entrant], repos: &[Repo], records: &[Record]) -> Result<Vec<(usize, usize)>> {
    let count =
        |(entrant, repo): (&Entrant, &Repo)| Ok((entrant.kept(repo, records)?, records.len()));
    entrants.iter().zip(repos).map(count).collect()
}

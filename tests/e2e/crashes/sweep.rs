//! Strikes one command at point after point, and checks what each fault leaves.

use std::collections::{BTreeSet, HashSet};
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::disk::{self, Files, Saved, assert_same};
use super::fault::{Fault, Run, rest};
use crate::harness::{Call, Outcome, Repo};

/// How many points of each fault are tried, unless `CRASH_POINTS=all`.
const SAMPLE: usize = 2;

type Finish = fn(&Sweep, &Outcome);

pub struct Sweep<'r> {
    pub repo: &'r Repo,
    /// Git's arguments, with a space between each two.
    line: &'r str,
    env: Option<(&'r str, &'r str)>,
    faults: Vec<Fault>,
    finish: Option<Finish>,
}

/// What holds before an undisturbed run, and after it.
struct Expected {
    start: Files,
    end: Files,
    /// The branches at the start, and those of their words that the command does not touch.
    tips: String,
    words: BTreeSet<String>,
    /// What the user's hooks print, both before and after.
    hook_lines: BTreeSet<String>,
    /// After `uninstall`, from the start and from the end.
    uninstalled: [Files; 2],
}

impl<'r> Sweep<'r> {
    pub fn of(repo: &'r Repo, line: &'r str) -> Self {
        Self {
            repo,
            line,
            env: None,
            faults: vec![Fault::Halt, Fault::Full, Fault::Tight],
            finish: None,
        }
    }

    pub fn env(mut self, name: &'r str, value: &'r str) -> Self {
        self.env = Some((name, value));
        self
    }

    /// For a command of several processes, of which one may die while the others go on.
    pub fn killing_singly(mut self) -> Self {
        self.faults.push(Fault::Kill);
        self
    }

    /// What the user does after a fault, where that is not simply to run the command again.
    pub fn finished_by(mut self, finish: Finish) -> Self {
        self.finish = Some(finish);
        self
    }

    pub fn call(&self) -> Call {
        let call = self.repo.git(&self.line.split(' ').collect::<Vec<_>>());
        (self.env.iter()).fold(call, |call, (name, value)| call.env(name, value))
    }

    pub fn run(self) {
        let start = Saved::of(self.repo);
        let expected = self.learn(&start);
        let takes_all = std::env::var("CRASH_POINTS").is_ok_and(|points| points == "all");
        let (mut seen, mut struck, mut failed) = (HashSet::new(), 0, Vec::new());
        let strike = |fault: Fault, point| {
            start.restore(self.repo);
            fault.strike(self.repo, self.call(), point)
        };
        let totals = [Fault::Full, Fault::Halt].map(|fault| {
            let Run { outcome, calls } = strike(fault, 1 << 30);
            outcome.exits(0);
            calls.len()
        });
        for (turn, &fault) in self.faults.iter().enumerate() {
            let total = totals[usize::from(fault.kills())];
            assert!(total > 0 || !fault.kills(), "no call was seen");
            let step = if takes_all { 1 } else { total / SAMPLE + 1 };
            // Each fault starts at another place, so that the sample is spread.
            let first = 1 + step * (turn + 1) / (self.faults.len() + 1);
            for point in (first..).step_by(step) {
                if point > total && !takes_all {
                    break;
                }
                let run = strike(fault, point);
                let Some(call) = run.calls.get(point - 1) else {
                    // Object names hold the time, so the count varies a little.
                    assert!(point * 3 > total * 2, "{fault:?} {point} did not strike");
                    break;
                };
                struck += 1;
                let check = AssertUnwindSafe(|| {
                    self.check_report(fault, &run.outcome);
                    let victims = run.calls[point - 1..].iter();
                    let mut victims = victims.take(if fault == Fault::Kill { 1 } else { total });
                    if fault.kills() && victims.any(|call| call.starts_with("git ")) {
                        remove_gits_locks(self.repo);
                    }
                    let claims_success = claims_success(&run.outcome);
                    if seen.insert((claims_success, disk::fingerprint(self.repo))) {
                        let wreck = Saved::of(self.repo);
                        self.check_nothing_is_lost(&expected);
                        wreck.restore(self.repo);
                        self.check_it_finishes(&expected, &run.outcome);
                    }
                });
                if catch_unwind(check).is_err() {
                    eprintln!("^^^ {fault:?} at {point} of {total}: {call}\n");
                    failed.push((fault, point));
                }
            }
        }
        let (line, states) = (self.line, seen.len());
        println!("git {line}: {struck} faults, which left {states} different states");
        assert!(failed.is_empty(), "git {line} fails at {failed:?}");
    }

    fn learn(&self, start: &Saved) -> Expected {
        let repo = self.repo;
        let tips = repo.git(&["rev-parse", "--branches"]).ok().text();
        let look = || {
            let (state, words) = (disk::state(repo), words(repo, &tips));
            (state, words, commit(repo), uninstall(repo))
        };
        let before = look();
        start.restore(repo);
        self.call().ok();
        let after = look();
        assert!(before.2.len() >= 2, "the user's hooks do not run");
        Expected {
            start: before.0,
            end: after.0,
            words: &before.1 & &after.1,
            hook_lines: &before.2 & &after.2,
            uninstalled: [before.3, after.3],
            tips,
        }
    }

    fn check_report(&self, fault: Fault, outcome: &Outcome) {
        let said = format!("{}{}", outcome.stdout, outcome.stderr).to_lowercase();
        assert!(!said.contains("panicked"), "{outcome}");
        assert!(!said.contains("internal error"), "{outcome}");
        if fault == Fault::Full && !claims_success(outcome) {
            let names_cause = said.contains("no space left") || said.contains("disk");
            // Git does not always say why its own commit failed.
            let is_gits = self.line.contains("commit -") && said.contains("fatal: ");
            assert!(names_cause || is_gits, "no cause is named\n{outcome}");
        }
    }

    fn check_nothing_is_lost(&self, expected: &Expected) {
        let repo = self.repo;
        let files = disk::files(repo);
        for (name, old) in expected
            .start
            .iter()
            .filter(|(name, _)| !name.starts_with(':'))
        {
            let (now, new) = (files.get(name), expected.end.get(name));
            let is_in_tree = !name.starts_with(".git/");
            let is_whole = now == Some(old) || now == new;
            let is_untouched = new == Some(old);
            assert!(is_whole || !(is_in_tree || is_untouched), "{name}: {now:?}");
        }
        assert!(files[".git/config"].contains(super::OWN_CONFIG));
        let lost = &expected.words - &words(repo, &expected.tips);
        assert!(lost.is_empty(), "lost: {lost:?}");
        repo.git(&["fsck", "--no-dangling"]).ok();
        let silent = &expected.hook_lines - &commit(repo);
        assert!(silent.is_empty(), "no longer runs: {silent:?}");
        let left = uninstall(repo);
        if left != expected.uninstalled[0] {
            assert_same("after uninstall", &left, &expected.uninstalled[1]);
        }
    }

    fn check_it_finishes(&self, expected: &Expected, struck: &Outcome) {
        let repo = self.repo;
        match self.finish {
            Some(finish) => finish(self, struck),
            None if claims_success(struck) => {
                // What a background worker failed to do is still queued.
                if repo.queued() > 0 {
                    repo.ultragit(&["annotate", "--drain"]).ok();
                }
            }
            None => {
                let was_done = disk::state(repo) == expected.end;
                let again = self.call().run();
                assert!(again.code == Some(0) || was_done, "{again}");
            }
        }
        assert_same("once finished", &disk::state(repo), &expected.end);
        if expected.start[".git/config"] != expected.end[".git/config"] {
            let left = uninstall(repo);
            assert_same(
                "finished, then uninstalled",
                &left,
                &expected.uninstalled[1],
            );
        }
    }
}

fn claims_success(outcome: &Outcome) -> bool {
    let said = format!("{}{}", outcome.stdout, outcome.stderr);
    outcome.code == Some(0) && !said.contains("warning") && !said.contains('✗')
}

fn words(repo: &Repo, tips: &str) -> BTreeSet<String> {
    &disk::stored_words(repo, tips) | &disk::pending_words(repo)
}

/// Makes a plain commit, and returns what the user's hooks print.
fn commit(repo: &Repo) -> BTreeSet<String> {
    let commit = repo.git(&["commit", "--allow-empty", "-m", "Next"]).ok();
    rest(repo);
    let lines = commit.stderr.lines().filter(|line| line.starts_with("own"));
    lines.map(str::to_owned).collect()
}

fn uninstall(repo: &Repo) -> Files {
    repo.ultragit(&["uninstall"]).ok();
    let mut files = disk::files(repo);
    let left = disk::walk(&repo.shared_state("")).into_iter();
    files.extend(left.map(|path| (path.display().to_string(), String::new())));
    // It holds the words of a commit that was killed, and uninstall says so.
    files.retain(|name, _| !name.ends_with("failed.log"));
    // Installed pages are not uninstall's.
    files.retain(|name, _| !name.starts_with("prefix"));
    files
}

/// A killed git leaves its locks, and the next one tells the user to remove them.
/// Nobody is told of those on the refs that we move in the background.
fn remove_gits_locks(repo: &Repo) {
    let ours = ["ultragit", "refs/notes", "refs/ultragit/synced"];
    for path in disk::walk(&repo.git_dir) {
        let is_ours = |folder: &&str| path.starts_with(repo.git_dir.join(folder));
        let is_lock = path.extension().is_some_and(|end| end == "lock");
        if is_lock && !ours.iter().any(is_ours) {
            std::fs::remove_file(path).unwrap();
        }
    }
}

//! One sequence's repository, with its oracle and a record of what was done.

use std::collections::BTreeSet;

use serde_json::{Deserializer, Value};

use super::code::Code;
use super::dice::Dice;
use super::oracle::{Edit, Edits, Oracle};
use crate::harness::{Call, Held, NOTES_REF, Repo};

pub struct World {
    /// Before `repo`, so that it is let go first.
    held: Option<Held>,
    pub repo: Repo,
    pub dice: Dice,
    pub code: Code,
    pub oracle: Oracle,
    /// The branch that is checked out, and the other one.
    pub branch: &'static str,
    pub other: &'static str,
    pub hooks_are_off: bool,
    /// Whether a commit that no hook saw still waits for recovery.
    pub needs_recovery: bool,
    /// Commits that were on a branch at a check. Their notes must stay right.
    checked: BTreeSet<String>,
    clock: u64,
    /// A script makes many commits within one second.
    is_hasty: bool,
    record: Vec<String>,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let (reftable, linked, copies_notes) = (dice.one_in(4), dice.one_in(4), dice.one_in(4));
        let mut repo = reftable
            .then(Repo::reftable)
            .flatten()
            .unwrap_or_else(Repo::plain);
        let code = Code::default();
        code.write(&repo, &BTreeSet::new());
        repo.git(&["add", "."]).ok();
        dated(repo.git(&["commit", "-qm", "Start"]), 0, 0).ok();
        repo = repo.init();
        if copies_notes {
            repo.config("notes.rewriteRef", "refs/notes/*");
        }
        if linked {
            repo.git(&["checkout", "-q", "--detach"]).ok();
            repo = repo.worktree("topic");
        } else {
            repo.git(&["checkout", "-qb", "topic"]).ok();
        }
        let mut world = Self {
            held: None,
            repo,
            is_hasty: dice.one_in(3),
            dice,
            code,
            oracle: Oracle::default(),
            branch: "topic",
            other: "main",
            hooks_are_off: false,
            needs_recovery: false,
            checked: BTreeSet::new(),
            clock: 0,
            record: vec![format!(
                "seed {seed}: reftable {reftable}, linked worktree {linked}, notes.rewriteRef {copies_notes}"
            )],
        };
        world.observe(&Edits::new());
        world
    }

    pub fn say(&mut self, what: impl Into<String>) {
        self.record.push(what.into());
    }

    /// A recorded call. Its dates are fixed, so a seed always makes the same commits.
    pub fn git(&mut self, args: &[&str]) -> Call {
        let off = ["-c", "core.hooksPath=/dev/null"];
        let args = [if self.hooks_are_off { &off[..] } else { &[] }, args].concat();
        self.say(format!("  git {}", args.join(" ")));
        self.needs_recovery |= self.hooks_are_off;
        self.clock += 1;
        let written = if self.is_hasty { 0 } else { self.clock };
        dated(self.repo.git(&args), written, self.clock)
    }

    /// Tells the oracle where the edits of any new commits came from.
    pub fn observe(&mut self, sources: &Edits) {
        let log = self.repo.git(&Oracle::LOG).ok().stdout;
        for line in self.oracle.learn(&log, sources).iter().rev() {
            self.say(format!("    {line}"));
        }
    }

    /// Makes the edits in the work tree, and says whether that changed it.
    pub fn apply<'e>(&mut self, edits: impl IntoIterator<Item = &'e Edit>) -> bool {
        let before = self.code.read(&self.repo);
        let mut present = before.clone();
        for edit in edits {
            edit.make(&mut present);
        }
        self.code.write(&self.repo, &present);
        // `commit -a` takes no new file.
        if self.code.moves().next().is_some() {
            self.repo.git(&["add", "-A", "*.rs", "*.txt"]).ok();
        }
        present != before
    }

    /// Settles a conflict by making the edits by hand. Says whether anything is left to commit.
    pub fn resolve(&mut self, edits: &Edits) -> bool {
        self.git(&["read-tree", "--reset", "-u", "HEAD"]).ok();
        let changed = self.apply(edits.keys());
        self.git(&["add", "-u"]).ok();
        changed
    }

    /// Commits the work tree, whose edits come from `sources`.
    pub fn commit(&mut self, flags: &[&str], sources: Edits, with_reason: bool) {
        let subject = match self.dice.one_in(3) {
            true => "Work in progress".to_owned(),
            false => format!("Change {}.", self.clock),
        };
        self.commit_as(&[&["-m", &subject], flags].concat(), sources, with_reason);
    }

    /// The same, with flags that give the message.
    pub fn commit_as(&mut self, flags: &[&str], mut sources: Edits, with_reason: bool) {
        let args = [&["commit", "-qa"], flags].concat();
        if with_reason {
            let reason = format!("why-{}", self.clock);
            self.git(&[&["ultragit"], &args[..], &["--reasoning", &reason]].concat())
                .ok();
            for reasons in sources.values_mut() {
                reasons.insert(reason.clone());
            }
        } else {
            self.git(&args).ok();
        }
        self.observe(&sources);
    }

    /// Makes a commit of these pieces with no hook, reflog or ref, as another program would.
    /// `author` is as git stores it, with the date.
    pub fn import(
        &mut self,
        parent: &str,
        author: &str,
        subject: &str,
        present: &BTreeSet<usize>,
    ) -> String {
        let data = |text: &str| format!("data {}\n{text}\n", text.len());
        let (name, _) = author.split_once('>').unwrap();
        let mut stream = format!(
            "commit refs/scratch\nmark :1\nauthor {author}\ncommitter {name}> {}\n{}from {parent}\ndeleteall\n",
            self.now(),
            data(&format!("{subject}\n")),
        );
        for (path, text) in self.code.render(present) {
            stream += &format!("M 644 inline {path}\n{}", data(&text));
        }
        stream += "\nget-mark :1\nreset refs/scratch\n";
        self.needs_recovery = true;
        let import = self.git(&["fast-import", "--quiet"]);
        import.stdin(stream).ok().text()
    }

    /// The date of the next call.
    pub fn now(&self) -> String {
        date(self.clock + 1)
    }

    pub fn switch(&mut self) {
        std::mem::swap(&mut self.branch, &mut self.other);
        let branch = self.branch;
        self.git(&["checkout", "-q", branch]).ok();
        let tip = self.oracle.tips[branch].clone();
        self.oracle.tips.insert("HEAD".into(), tip);
    }

    /// Between steps: holds the worker back, lets it finish, or leaves things as they are.
    pub fn pause(&mut self) {
        if self.dice.one_in(6) {
            self.check();
        } else if self.held.is_none() {
            self.repo.settle();
            if self.dice.one_in(4) {
                self.say("hold the worker");
                self.held = Some(self.repo.hold_worker());
            }
        }
    }

    /// Lets the work finish, and compares the notes with the oracle.
    pub fn check(&mut self) {
        self.say("check");
        self.hooks_are_off = false;
        let was_held = self.held.take().is_some();
        // Recovery runs only where it is needed, so that it cannot cover for the hooks.
        if std::mem::take(&mut self.needs_recovery) {
            self.git(&["ultragit", "annotate", "--drain"]).ok();
        } else if was_held {
            self.git(&["ultragit", "annotate", "--worker"]).ok();
        }
        self.repo.settle();
        self.checked.extend(
            ["main", "topic"]
                .iter()
                .flat_map(|tip| self.oracle.history(tip)),
        );
        let ids: Vec<&str> = self.oracle.commits.keys().map(String::as_str).collect();
        let notes = format!("--notes={NOTES_REF}");
        let log = ["log", "--no-walk", "-z", "--format=%H %N", &notes];
        let mut faults = Vec::new();
        for entry in self
            .repo
            .git(&log)
            .args(&ids)
            .ok()
            .stdout
            .split_terminator('\0')
        {
            let (id, note) = entry.split_once(' ').unwrap();
            let reasons = reasons_in(note, id);
            let found = Vec::from_iter(reasons.iter().map(|(reason, _)| reason.clone()));
            let expected = self.oracle.reasons(id);
            // A commit that came and went between checks may lack reasons, but has no wrong one.
            let is_right = match self.checked.contains(id) {
                true => found == expected,
                false => found.iter().all(|reason| expected.contains(reason)),
            };
            if !is_right {
                faults.push(format!(
                    "{id:.7} has {found:?}, but should have {expected:?}"
                ));
            }
            // A reader shows a reason only on the files that it names, or on all if it names none.
            for (reason, named) in reasons.iter().filter(|_| self.checked.contains(id)) {
                let own = self.oracle.files_of(id, reason);
                if !named.is_empty() && !own.iter().all(|path| named.contains(path)) {
                    faults.push(format!(
                        "{id:.7} has {reason} on {named:?}, but its code is in {own:?}"
                    ));
                }
            }
        }
        assert!(faults.is_empty(), "{}", faults.join("\n"));
        assert_eq!(self.repo.failed_log(), "");
    }
}

impl Drop for World {
    fn drop(&mut self) {
        if std::thread::panicking() {
            println!("{}\n", self.record.join("\n"));
        }
    }
}

fn date(seconds: u64) -> String {
    format!("{} +0000", 1_700_000_000 + seconds)
}

fn dated(call: Call, written: u64, committed: u64) -> Call {
    call.env("GIT_AUTHOR_DATE", date(written))
        .env("GIT_COMMITTER_DATE", date(committed))
}

/// Each reason with its files. Under `notes.rewriteRef` git adds copies of other commits' notes,
/// which readers ignore.
fn reasons_in(note: &str, id: &str) -> Vec<(String, Vec<String>)> {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let values = Deserializer::from_str(note)
        .into_iter::<Value>()
        .map(Result::unwrap);
    let mut reasons: Vec<_> = values
        .filter(|value| value["commit"] == id)
        .flat_map(|value| value["contexts"].as_array().cloned().unwrap_or_default())
        .map(|context| {
            let files = context["files"].as_array().into_iter().flatten();
            (text(&context["reasoning"]), files.map(text).collect())
        })
        .collect();
    reasons.sort();
    reasons
}

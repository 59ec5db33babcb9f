//! Random commits, rewrites, changes to reasons, pushes, fetches and syncs across clones.
//!
//! Each change is a file of its own, so a commit's files say which reasons it must have.
//! `SEEDS` and `FIRST_SEED` choose the sequences.

use std::collections::BTreeSet;

use serde_json::Value;

use super::*;
use crate::record::rewrite_model::dice::Dice;
use crate::record::rewrite_model::setting;

const STEPS: usize = 32;

struct Team {
    hub: Repo,
    clones: Vec<Repo>,
    dice: Dice,
    names: Vec<String>,
    retracted: BTreeSet<String>,
    /// The words of each added reason, edit and retirement, with the file that they are about.
    revisions: Vec<(Revision, String, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Revision {
    Add,
    Edit,
    Retire,
}

impl Team {
    fn new(seed: u64) -> Self {
        let hub = hub();
        let clones = vec![
            manual(&hub, "one"),
            manual(&hub, "two"),
            automatic(&hub, "three"),
        ];
        Self {
            hub,
            clones,
            dice: Dice::new(seed),
            names: Vec::new(),
            retracted: BTreeSet::new(),
            revisions: Vec::new(),
        }
    }

    fn step(&mut self) {
        let who = self.dice.below(self.clones.len());
        let repo = &self.clones[who];
        let unpushed = commits(repo, "origin/main..HEAD");
        let choice = self.dice.below(16);
        println!("clone {who}: step {choice}");
        match choice {
            0 if !unpushed.is_empty() => {
                let message = format!("Reworded {}", self.dice.below(1 << 20));
                repo.git(&["commit", "-q", "--amend", "-m", &message]).ok();
            }
            1 if unpushed.len() > 1 => {
                repo.git(&["rebase", "-i", "HEAD~2"])
                    .env("GIT_SEQUENCE_EDITOR", "sed -i.old 2s/pick/squash/")
                    .ok();
            }
            2 if !unpushed.is_empty() => {
                if let ([reason], 1) =
                    (repo.reasons("HEAD").as_slice(), repo.contexts("HEAD").len())
                    && reason.starts_with("The reason")
                {
                    retract(repo, "HEAD");
                    self.retracted.insert(reason.clone());
                }
            }
            3 | 4 => {
                pull(repo);
                push(repo);
            }
            5 => pull(repo),
            6 => drop(repo.git(&["fetch", "-q"]).ok()),
            7 | 8 => drop(sync(repo)),
            9 => self.revise(who, Revision::Add),
            10 | 11 => self.revise(who, Revision::Edit),
            12 => self.revise(who, Revision::Retire),
            _ => {
                let name = format!("change{}", self.names.len());
                work(repo, &name);
                self.names.push(name);
            }
        }
    }

    /// Adds, edits or retires a reason of some file that the clone has.
    fn revise(&mut self, who: usize, revision: Revision) {
        let repo = &self.clones[who];
        let mut names = self.names.clone();
        names.retain(|name| repo.path(format!("{name}.rs")).exists());
        let Some(name) = names.get(self.dice.below(names.len().max(1))) else {
            return;
        };
        let (file, words) = (
            format!("{name}.rs"),
            format!("Revision {}.", self.revisions.len()),
        );
        let is_own = |it: &Value| it.get("location").is_none();
        let own = contexts_read(repo, &file).into_iter().find(is_own);
        let id = own.as_ref().and_then(|it| it["id"].as_str());
        // An edit gives a task, so that the reasoning still says which change it is of.
        let arguments = match (revision, id) {
            (Revision::Add, _) => ["add", &file, "--task", &words],
            (Revision::Edit, Some(id)) => ["edit", id, "--task", &words],
            (Revision::Retire, Some(id)) => ["retire", id, "--because", &words],
            (_, None) => return,
        };
        repo.ultragit(&["reason"]).args(&arguments).ok();
        self.revisions.push((revision, file, words));
    }

    /// Once all is pushed, every clone has everyone's words, and reads each file the same.
    fn check_revisions(&self) {
        for repo in &self.clones {
            pull(repo);
            push(repo);
            quiet(&self.hub.sandbox);
            sync(repo);
        }
        for repo in self.clones.iter().chain(&self.clones) {
            pull(repo);
            sync(repo);
        }
        let stored = self
            .hub
            .git(&["log", "--notes=ultragit", "main"])
            .ok()
            .stdout;
        for (revision, file, words) in &self.revisions {
            assert!(stored.contains(words), "{words} is lost");
            let read = |repo| contexts_read(repo, file);
            let shown = read(&self.clones[0]);
            assert!(self.clones.iter().all(|repo| read(repo) == shown), "{file}");
            let all = self.clones[0]
                .ultragit(&["read", "--all", "--json", file])
                .ok()
                .stdout;
            match revision {
                Revision::Add => assert!(shown.iter().any(|it| it["task"] == **words), "{words}"),
                Revision::Retire => assert!(all.contains(words), "{words}"),
                Revision::Edit => {
                    let is_first = |it: &Value| it["task"].is_null();
                    assert!(
                        !shown.iter().any(is_first),
                        "{file} shows its first version"
                    );
                }
            }
        }
    }

    fn check(&self) {
        quiet(&self.hub.sandbox);
        for repo in self.clones.iter().chain(&self.clones) {
            sync(repo);
        }
        let mut public = BTreeSet::new();
        for commit in commits(&self.hub, "main") {
            let expected = self.expected(&self.hub, &commit);
            assert_eq!(first_reasons(&self.hub, &commit), expected, "on {commit}");
            for repo in &self.clones {
                assert_eq!(repo.raw_note(&commit), self.hub.raw_note(&commit));
            }
            public.extend(expected);
        }
        for reason in self.names.iter().map(|name| why(name)) {
            assert_eq!(
                holds(&self.hub, &reason),
                public.contains(&reason),
                "{reason}"
            );
        }
        for repo in &self.clones {
            for commit in commits(repo, "origin/main..HEAD") {
                assert_eq!(first_reasons(repo, &commit), self.expected(repo, &commit));
            }
        }
    }

    fn expected(&self, repo: &Repo, commit: &str) -> Vec<String> {
        let files = repo
            .git(&["show", "--format=", "--name-only", commit])
            .ok()
            .stdout;
        let names = files.lines().filter_map(|file| file.strip_suffix(".rs"));
        let reasons: BTreeSet<String> = names.map(why).collect();
        reasons.difference(&self.retracted).cloned().collect()
    }
}

/// Returns the commit's reasonings. An edit repeats that of its reason.
fn first_reasons(repo: &Repo, commit: &str) -> Vec<String> {
    let mut reasons = repo.reasons(commit);
    reasons.dedup();
    reasons
}

/// Returns the contexts that `read` shows.
fn contexts_read(repo: &Repo, file: &str) -> Vec<Value> {
    let reading = repo.ultragit(&["read", "--json", file]).ok().json();
    let entries = reading["entries"].as_array().unwrap().iter();
    entries
        .flat_map(|it| it["contexts"].as_array().unwrap().clone())
        .collect()
}

fn commits(repo: &Repo, range: &str) -> Vec<String> {
    let list = repo.git(&["rev-list", range]).ok().stdout;
    list.lines().map(str::to_owned).collect()
}

#[test]
fn random_teamwork_neither_loses_nor_leaks_a_reason() {
    let first = setting("FIRST_SEED", 0);
    for seed in first..first + setting("SEEDS", 3) {
        println!("seed {seed}");
        let mut team = Team::new(seed);
        (0..STEPS).for_each(|_| team.step());
        team.check();
        team.check_revisions();
    }
}

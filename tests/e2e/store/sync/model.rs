//! Random commits, rewrites, pushes, fetches and syncs across clones.
//!
//! Each change is a file of its own, so a commit's files say which reasons it must have.
//! `SEEDS` and `FIRST_SEED` choose the sequences.

use std::collections::BTreeSet;

use super::*;
use crate::record::rewrite_model::dice::Dice;
use crate::record::rewrite_model::setting;

const STEPS: usize = 24;

struct Team {
    hub: Repo,
    clones: Vec<Repo>,
    dice: Dice,
    names: Vec<String>,
    retracted: BTreeSet<String>,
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
        }
    }

    fn step(&mut self) {
        let who = self.dice.below(self.clones.len());
        let repo = &self.clones[who];
        let unpushed = commits(repo, "origin/main..HEAD");
        let choice = self.dice.below(12);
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
                if let [reason] = repo.reasons("HEAD").as_slice() {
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
            _ => {
                let name = format!("change{}", self.names.len());
                work(repo, &name);
                self.names.push(name);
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
            assert_eq!(self.hub.reasons(&commit), expected, "on {commit}");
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
                assert_eq!(repo.reasons(&commit), self.expected(repo, &commit));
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
    }
}

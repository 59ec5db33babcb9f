//! Reasons follow their change through rewrites, and land on nothing else.

mod chains;
mod filters;
mod follow;
mod forge;
mod leak;
mod moves;
mod notes;
mod recovery;
mod tools;

use std::cell::RefCell;
use std::ops::{Deref, RangeInclusive};

use crate::harness::{Call, Held, Repo};

/// A repository on the branch `topic`, which starts at the tag `start` beside the branch `base`.
pub struct Story {
    repo: Repo,
    layout: &'static str,
    held: RefCell<Option<Held>>,
}

impl Deref for Story {
    type Target = Repo;

    fn deref(&self) -> &Repo {
        &self.repo
    }
}

/// Tells the story in each kind of repository.
fn everywhere(story: impl Fn(&Story)) {
    story(&Story::plain());

    let awkward = Story::new(
        Repo::ready().worktree("linked"),
        "linked worktree, notes.rewriteRef, late worker",
    );
    awkward.config("notes.rewriteRef", "refs/notes/*");
    awkward.held.replace(Some(awkward.hold_worker()));
    story(&awkward);

    if let Some(repo) = Repo::reftable() {
        story(&Story::new(repo.seeded().init(), "reftable"));
    }
}

/// Lines that no other call gives: `name_1();` and so on.
fn lines(name: &str, numbers: RangeInclusive<usize>) -> String {
    numbers.map(|n| format!("{name}_{n}();\n")).collect()
}

impl Story {
    fn plain() -> Self {
        Self::new(Repo::ready(), "plain")
    }

    fn new(repo: Repo, layout: &'static str) -> Self {
        repo.stage(
            "list.txt",
            (1..=60).map(|n| format!("item {n}\n")).collect::<String>(),
        );
        repo.commit("Start the list");
        let story = Self {
            repo,
            layout,
            held: RefCell::new(None),
        };
        story.sh("git tag start && git branch base && git switch -qc topic");
        story
    }

    fn script(&self, script: &str) -> Call {
        self.call("sh", &["-ec", script])
    }

    #[track_caller]
    fn sh(&self, script: &str) {
        self.script(script).ok();
    }

    /// Runs git with no hooks, as a forge or another tool would.
    #[track_caller]
    fn unseen(&self, script: &str) {
        self.script(script)
            .env("GIT_CONFIG_COUNT", "1")
            .env("GIT_CONFIG_KEY_0", "core.hooksPath")
            .env("GIT_CONFIG_VALUE_0", "/dev/null")
            .ok();
    }

    /// One commit for each name: a new function, with the name as its reason.
    fn add(&self, names: &str) {
        for name in names.split(' ') {
            self.stage_function(name);
            self.commit_because(&format!("Add {name}"), name);
        }
    }

    /// Stages one changed line of the list.
    fn set(&self, line: usize, text: &str) {
        self.sh(&format!(
            "sed '{line}s/.*/{text}/' list.txt >new && mv new list.txt && git add list.txt"
        ));
    }

    fn edit(&self, line: usize, text: &str, reason: &str) {
        self.set(line, text);
        self.commit_because(&format!("Set line {line}"), reason);
    }

    /// Does something on `base`, and comes back.
    fn on_base(&self, work: impl Fn()) {
        self.sh("git switch -q base");
        work();
        self.sh("git switch -q topic");
    }

    /// `git rebase -i`, with this sed script as the editor.
    fn rebase(&self, onto: &str, sed: &str) -> Call {
        let editor =
            format!("f() {{ sed '{sed}' \"$1\" >\"$1.new\" && mv \"$1.new\" \"$1\"; }}; f");
        self.git(&["rebase", "-i", onto])
            .env("GIT_SEQUENCE_EDITOR", editor)
    }

    fn reasons_since_start(&self) -> Vec<String> {
        let commits = self
            .git(&["rev-list", "--reverse", "--topo-order", "start..HEAD"])
            .ok()
            .text();
        commits
            .lines()
            .map(|commit| self.reasons(commit).join(" "))
            .collect()
    }

    /// The reasons of each commit since the start: by the hooks alone, and still after recovery.
    #[track_caller]
    fn expect(&self, reasons: &[&str]) {
        self.held.take();
        self.ultragit(&["annotate", "--worker", "--sync"]).ok();
        assert_eq!(
            self.reasons_since_start(),
            reasons,
            "by the hooks; {}",
            self.layout
        );
        self.expect_recovered(reasons);
    }

    #[track_caller]
    fn expect_recovered(&self, reasons: &[&str]) {
        self.held.take();
        self.ultragit(&["annotate", "--drain"]).ok();
        assert_eq!(
            self.reasons_since_start(),
            reasons,
            "after recovery; {}",
            self.layout
        );
        assert_eq!(self.failed_log(), "");
    }

    /// The files that each of the commit's contexts speaks of.
    fn files(&self, rev: &str) -> Vec<String> {
        let files = |context: &serde_json::Value| {
            let names = context["files"].as_array().unwrap().iter();
            Vec::from_iter(names.map(|name| name.as_str().unwrap())).join(" ")
        };
        self.contexts(rev).iter().map(files).collect()
    }

    /// Checks that `read` of the file shows this reason.
    #[track_caller]
    fn expect_read(&self, path: &str, reason: &str) {
        self.ultragit(&["read", path]).ok().says(reason);
    }

    fn operation(&self, rev: &str) -> String {
        self.note(rev).unwrap()["provenance"]["operation"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}

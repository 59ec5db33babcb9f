//! The verbs of a reason's life, and the readers that keep caches of their own.

use super::{Sweep, in_use, run};
use crate::harness::{Outcome, Repo};

fn with_id(repo: &Repo, line: &str) -> String {
    line.replace("ID", repo.contexts("HEAD")[0]["id"].as_str().unwrap())
}

/// Runs the command again, unless the first run got far enough for a second to be refused.
fn sweep_until_shown(repo: &Repo, line: &str) {
    let finish = |sweep: &Sweep, struck: &Outcome| {
        if struck.code != Some(0) {
            sweep.call().run();
        }
        let read = sweep.repo.ultragit(&["read", "first.rs", "--all"]).ok();
        assert_eq!(read.text().matches("new-words").count(), 1, "{read}");
    };
    let line = with_id(repo, line);
    Sweep::of(repo, &line).finished_by(finish).run();
}

#[test]
fn reason_add() {
    let line = "ultragit reason add first.rs first --reasoning new-words";
    sweep_until_shown(&in_use("init"), line);
}

#[test]
fn reason_edit() {
    let line = "ultragit reason edit ID --reasoning new-words";
    sweep_until_shown(&in_use("init"), line);
}

#[test]
fn reason_retire() {
    let line = "ultragit reason retire ID --because new-words";
    sweep_until_shown(&in_use("init"), line);
}

#[test]
fn search() {
    let finish = |sweep: &Sweep, _: &Outcome| drop(sweep.call().ok().stdout_has("why-first"));
    Sweep::of(&in_use("init"), "ultragit search first")
        .finished_by(finish)
        .run();
}

#[test]
fn check() {
    let repo = in_use("init");
    repo.stage_function("user");
    repo.commit("Use it\n\nAssumes: first() has four steps");
    run(&repo, "ultragit annotate --drain");
    let finish = |sweep: &Sweep, _: &Outcome| drop(sweep.call().ok().stdout_has("1 unchanged"));
    Sweep::of(&repo, "ultragit check --all")
        .finished_by(finish)
        .run();
}

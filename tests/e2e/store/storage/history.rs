//! Our notes stay out of the way of `git log --all` and of the object store.

use crate::harness::{NOTES_REF, Repo};

fn count(repo: &Repo, what: &str) -> usize {
    let count = repo.git(&["rev-list", "--count", what]).ok().text();
    count.parse().unwrap()
}

fn objects(repo: &Repo, field: &str) -> usize {
    let report = repo.git(&["count-objects", "-v"]).ok().stdout;
    let value = report.lines().find_map(|line| line.strip_prefix(field));
    value.unwrap().trim().parse().unwrap()
}

#[test]
fn many_writes_leave_one_commit_and_a_pack() {
    let repo = Repo::plain().seeded();
    let script = "for n in $(seq 260); do
        git commit -q --allow-empty -m $n
        git-ultragit-annotate --commit HEAD --reasoning \"Reason $n\"
    done";
    repo.call("sh", &["-ec", script]).ok();
    assert_eq!(count(&repo, "--all"), count(&repo, "HEAD") + 1);
    assert_eq!(objects(&repo, "packs:"), 1);
    // The user's own 263 objects stay loose, with ours since the pack.
    assert!((263..320).contains(&objects(&repo, "count:")));
    repo.git(&["fsck", "--no-dangling"]).ok();
    let log = repo.git(&["log", "--notes=ultragit"]).ok().stdout;
    assert!((1..=260).all(|n| log.contains(&format!("\"Reason {n}\""))));
}

#[test]
fn a_long_history_of_notes_shrinks_at_the_next_write_and_loses_nothing() {
    let repo = Repo::ready();
    let first = repo.commit_because("First", "Old");
    repo.settle();
    let script = format!(
        "tip=$(git rev-parse {NOTES_REF})
        for n in $(seq 300); do
            tip=$(git commit-tree -p $tip -m 'Notes added by Ultragit' $tip^{{tree}})
        done
        git update-ref {NOTES_REF} $tip"
    );
    repo.call("sh", &["-ec", &script]).ok();
    repo.put_note("HEAD~", "Written by hand\n");
    repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", "New"])
        .ok();
    assert_eq!(count(&repo, NOTES_REF), 1);
    assert!(objects(&repo, "count:") < 20);
    assert_eq!(repo.reasons(&first), ["New", "Old"]);
    assert_eq!(repo.raw_note("HEAD~").unwrap(), "Written by hand\n");
}

#[test]
fn the_index_catches_up_after_its_notes_commit_is_pruned() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    repo.commit("Pool");
    for name in ["early", "late"] {
        repo.stage_function(name);
        repo.ultragit(&["commit", "-m", name, "--dependencies", "pool.rs"])
            .ok();
        repo.settle();
        repo.git(&["reflog", "expire", "--expire=now", "--all"])
            .ok();
        repo.git(&["gc", "-q", "--prune=now"]).ok();
        let read = repo.ultragit(&["read", "pool.rs"]).ok();
        read.warns(0).stdout_has("early").stdout_has(name);
    }
}

//! An assumption stays with its target and its dependent, wherever they go.

use serde_json::{Value, json};

use super::{Project, function};
use crate::harness::Repo;

const LIMITS: &str = "pub const RETRY_LIMIT: u32 = 4;\n\npub const WAIT_SECS: u32 = 30;\n";

impl Project {
    /// With no `init`: `caller.rs` relies on a value in `limits.rs`, by a plain commit message.
    pub(super) fn retrying() -> Self {
        let p = Self(Repo::plain().seeded());
        p.write("limits.rs", LIMITS);
        p.save();
        p.stage("caller.rs", function("caller"));
        p.commit("Retry\n\nThe link drops.\n\nAssumes: RETRY_LIMIT is 4");
        p
    }

    /// `check --json`, which must give the same with and without the caches.
    #[track_caller]
    pub(super) fn report(&self, args: &[&str]) -> Value {
        let check = || self.ultragit(&["check", "--json"]).args(args).run();
        let outcome = check();
        assert!(matches!(outcome.code, Some(0 | 3)), "{outcome}");
        assert_eq!(check().stdout, outcome.stdout);
        _ = std::fs::remove_dir_all(self.shared_state("cache"));
        assert_eq!(check().stdout, outcome.stdout);
        outcome.json()
    }

    #[track_caller]
    pub(super) fn finding(&self, args: &[&str]) -> Value {
        let report = self.report(args);
        assert_eq!(
            report["dependents"].as_array().unwrap().len(),
            1,
            "{report:#}"
        );
        report["dependents"][0].clone()
    }

    #[track_caller]
    pub(super) fn is_quiet(&self, args: &[&str]) {
        assert_eq!(self.report(args)["dependents"], json!([]));
    }

    /// Commits everything with a trailer for the one finding.
    #[track_caller]
    pub(super) fn save_acknowledged(&self) -> String {
        self.git(&["add", "-A"]).ok();
        let id = self.finding(&["--staged"])["id"].clone();
        self.commit(&format!("Change\n\nUltragit-Ack: {}", id.as_str().unwrap()))
    }

    fn pass_commits(&self, count: usize) {
        self.sh(&format!(
            "for n in $(seq {count}); do git commit -q --allow-empty -m Pass; done"
        ));
    }
}

#[test]
fn a_finding_says_what_changed_who_relied_on_it_and_why() {
    let p = Project::retrying();
    p.edit("limits.rs", "= 4", "= 8");
    let changed = p.save();
    p.pass_commits(1);
    let mut finding = p.finding(&["HEAD~2..HEAD"]);
    assert_eq!(
        finding["author"],
        p.git(&["log", "-1", "--format=%an"]).ok().text()
    );
    for varying in ["id", "author"] {
        finding.as_object_mut().unwrap().remove(varying);
    }
    let expected = json!({
        "commit": p.rev("HEAD~2"), "summary": "Retry", "reason": "The link drops.",
        "nature": "Assumes RETRY_LIMIT is 4", "source": "author", "stale": true,
        "file": "caller.rs", "anchor": "caller", "lines": {"start": 1, "end": 6},
        "on": {"file": "limits.rs", "anchor": "RETRY_LIMIT", "lines": {"start": 1, "end": 1}},
        "change": "edited", "before": "4", "after": "8", "changed_by": changed,
    });
    assert_eq!(finding, expected);
}

#[test]
fn a_target_is_followed_through_a_move_a_file_rename_and_its_own_rename() {
    let p = Project::retrying();
    p.edit("limits.rs", "pub const RETRY_LIMIT: u32 = 4;\n", "");
    p.write("net.rs", "pub const RETRY_LIMIT: u32 = 4;\n");
    p.is_quiet(&[]);
    p.save();
    p.is_quiet(&["HEAD"]);
    p.sh("mkdir src && git mv net.rs src/link.rs && git commit -qm Move");
    p.is_quiet(&["HEAD"]);
    p.edit("src/link.rs", "RETRY_LIMIT", "MAX_ATTEMPTS");
    let renamed = p.finding(&[]);
    assert_eq!(
        [&renamed["change"], &renamed["before"], &renamed["after"]],
        ["renamed", "RETRY_LIMIT", "MAX_ATTEMPTS"]
    );
    p.save_acknowledged();
    p.is_quiet(&["HEAD"]);
    p.pass_commits(15);
    p.edit("src/link.rs", "= 4", "= 8");
    let edited = p.finding(&[]);
    assert_eq!(
        [
            &edited["change"],
            &edited["on"]["file"],
            &edited["on"]["anchor"],
            &edited["id"]
        ],
        [
            &json!("edited"),
            &json!("src/link.rs"),
            &json!("MAX_ATTEMPTS"),
            &renamed["id"]
        ]
    );
    assert_eq!(p.dependent("src/link.rs")["stale"], true);
}

#[test]
fn a_rename_that_comes_with_a_new_value_is_followed() {
    let p = Project::retrying();
    p.edit("limits.rs", "RETRY_LIMIT: u32 = 4", "MAX_ATTEMPTS: u32 = 5");
    p.save_acknowledged();
    p.edit("limits.rs", "= 5", "= 6");
    assert_eq!(p.finding(&[])["on"]["anchor"], "MAX_ATTEMPTS");
}

#[test]
fn a_merged_branch_is_followed_commit_by_commit() {
    let p = Project::retrying();
    p.sh("git switch -qc topic");
    p.edit("limits.rs", "RETRY_LIMIT", "MAX_ATTEMPTS");
    p.save_acknowledged();
    p.edit("limits.rs", "pub const MAX_ATTEMPTS: u32 = 4;\n", "");
    p.write("net.rs", "pub const MAX_ATTEMPTS: u32 = 4;\n");
    p.save();
    p.sh("git switch -q main && git merge -q --no-ff --no-edit topic");
    p.is_quiet(&["HEAD"]);
    p.edit("net.rs", "= 4", "= 8");
    assert_eq!(p.finding(&[])["on"]["file"], "net.rs");
}

#[test]
fn a_change_that_a_merge_brought_is_put_down_to_its_own_commit() {
    let p = Project::retrying();
    p.sh("git switch -qc topic");
    p.edit("limits.rs", "= 4", "= 8");
    let changed = p.save();
    p.pass_commits(1);
    p.sh("git switch -q main && git merge -q --no-ff --no-edit topic");
    assert_eq!(p.finding(&["HEAD"])["changed_by"], changed);
}

#[test]
fn a_key_is_followed_to_its_renamed_file_and_not_to_a_neighbour() {
    let p = Project::retrying();
    p.write("env/a/c.yaml", "timeout: 60\n");
    p.write("env/b/c.yaml", "timeout: 60\n");
    p.save();
    p.stage("waiter.rs", function("waiter"));
    p.commit("Wait\n\nAssumes timeout in env/a/c.yaml is 60");
    p.sh("git mv env deploy && git commit -qm Move");
    p.is_quiet(&["HEAD"]);
    p.edit("deploy/b/c.yaml", "60", "90");
    p.is_quiet(&[]);
    p.edit("deploy/a/c.yaml", "60", "90");
    assert_eq!(p.finding(&[])["on"]["file"], "deploy/a/c.yaml");
}

#[test]
fn a_dependent_is_followed_through_a_sweep_and_a_rename() {
    let p = Project::retrying();
    for number in 0..210 {
        p.write(format!("a{number}.txt"), "text\n");
    }
    p.write("caller.rs", function("other"));
    p.write("z.rs", function("caller"));
    p.save();
    p.edit("z.rs", "fn caller(", "fn dial(");
    p.save();
    p.edit("limits.rs", "= 4", "= 8");
    let finding = p.finding(&[]);
    assert_eq!([&finding["file"], &finding["anchor"]], ["z.rs", "dial"]);
}

#[test]
fn a_dependent_that_is_moved_in_two_commits_is_followed() {
    for steps in [["copy", "delete"], ["delete", "copy"]] {
        let p = Project::retrying();
        for step in steps {
            match step {
                "copy" => p.write("net.rs", function("caller") + &function("more")),
                _ => p.sh("git rm -q caller.rs"),
            }
            p.save();
            p.report(&[]);
        }
        p.edit("limits.rs", "= 4", "= 8");
        assert_eq!(p.finding(&[])["file"], "net.rs", "{steps:?}");
    }
}

#[test]
fn an_assumption_ends_with_its_dependent_and_returns_with_it() {
    let p = Project::retrying();
    p.sh("git rm -q caller.rs && git commit -qm Drop");
    p.pass_commits(12);
    p.edit("limits.rs", "= 4", "= 8");
    p.is_quiet(&[]);
    assert_eq!(p.report(&[])["watched"], 0);
    p.sh("git revert --no-edit HEAD~12");
    p.finding(&[]);
}

#[test]
fn either_half_of_a_split_commit_keeps_the_assumption() {
    for deleted in ["one.rs", "two.rs"] {
        let p = Project::new();
        p.write("limits.rs", LIMITS);
        p.save();
        p.stage("one.rs", function("one"));
        p.assume("two.rs", &function("two"), "Assumes RETRY_LIMIT is 4");
        p.sh("git reset -q HEAD~ && git add one.rs && git commit -qm One");
        p.save();
        p.settle();
        p.edit("limits.rs", "= 4", "= 8");
        p.finding(&[]);
        p.sh(&format!("git rm -q {deleted} && git commit -qm Drop"));
        assert_ne!(p.finding(&[])["file"], deleted);
    }
}

#[test]
fn a_deleted_target_is_a_finding_until_that_is_acknowledged() {
    let p = Project::retrying();
    p.edit("limits.rs", "pub const RETRY_LIMIT: u32 = 4;\n", "");
    let finding = p.finding(&[]);
    assert_eq!([&finding["change"], &finding["before"]], ["deleted", "4"]);
    p.save_acknowledged();
    let listed = &p.report(&["--all"])["assumptions"][0];
    assert_eq!(listed["state"], "watching-nothing");
    assert_eq!(listed["why"], "RETRY_LIMIT is no longer in limits.rs");
}

#[test]
fn a_note_that_is_rebased_onto_a_rename_of_its_targets_file_keeps_watching() {
    let p = Project::pooled();
    p.sh("git switch -qc base HEAD~ && git mv src/tls.rs src/session.rs && git commit -qm Move");
    p.sh("git rebase -q base main");
    p.is_quiet(&["base..main"]);
    p.edit("src/session.rs", "max_sessions: 4", "max_sessions: 8");
    assert_eq!(p.finding(&[])["on"]["file"], "src/session.rs");
}

#[test]
fn a_first_read_finds_a_messages_assumption_under_its_targets_new_name() {
    let p = Project::retrying();
    p.edit("limits.rs", "RETRY_LIMIT", "MAX_ATTEMPTS");
    p.save();
    assert_eq!(p.dependent("limits.rs")["change"], "renamed");
}

#[test]
fn among_many_notes_read_finds_a_moved_target_and_its_acknowledgement() {
    let p = Project::new();
    p.add("limits.rs", LIMITS, "limited");
    p.assume("caller.rs", &function("caller"), "Assumes RETRY_LIMIT is 4");
    let (mut note, id) = (
        p.note("HEAD").unwrap().to_string(),
        p.dependent("limits.rs")["id"].clone(),
    );
    // Notes of commits that this clone lacks, as those of other people's branches are.
    let mut stream = "commit refs/notes/ultragit\ncommitter A <a@example.com> 1 +0000\ndata 0\n\
        from refs/notes/ultragit^0\n"
        .to_owned();
    let mut last = p.rev("HEAD");
    for commit in (1..=600).map(|number| format!("{number:040}")) {
        note = note.replace(&std::mem::replace(&mut last, commit), &last);
        stream += &format!("M 644 inline {last}\ndata {}\n{note}\n", note.len());
    }
    p.git(&["fast-import", "--quiet"]).stdin(stream).ok();
    p.edit("limits.rs", "pub const RETRY_LIMIT: u32 = 4;\n", "");
    p.write("net.rs", "pub const RETRY_LIMIT: u32 = 8;\n");
    p.save();
    assert_eq!(p.dependent("net.rs")["stale"], true);
    p.ultragit(&[
        "annotate",
        "--commit",
        "HEAD",
        "--ack",
        &id.as_str().unwrap()[..6],
    ])
    .ok();
    assert_eq!(p.dependent("net.rs")["stale"], false);
}

//! What an agent hears at each event.

use serde_json::{Value, json};

use crate::harness::{Call, Repo};

const AGENTS: &str = "# Project\n\n### init\nnot under Workflow\n\n## WORKFLOW\n\n### Init\nStart here.\n```sh\n## Not a heading\n### post-edit\n```\n#### Detail\nStill init.\n\n### `commit` ###\nCommit small.\n\n### deploy.done\nTell the team.\n\n## Other\n### post-push\nnot ours\n";

fn event(repo: &Repo, name: &str) -> Call {
    repo.ultragit(&["workflow", "--event", name])
}

fn sh(repo: &Repo, script: &str) {
    repo.call("sh", &["-ec", script]).ok();
}

fn with_assumption() -> Repo {
    let repo = Repo::ready();
    repo.stage("tls.rs", "const MAX_SESSIONS: usize = 4;\n");
    repo.commit_because("Add the cache", "The broker allows four");
    repo.stage_function("pool");
    repo.ultragit(&[
        "commit",
        "-qm",
        "Pool",
        "--dependencies",
        "Assumes MAX_SESSIONS is 4",
    ])
    .ok();
    repo
}

#[test]
fn guidance_comes_from_agents_md_however_it_was_saved() {
    let repo = Repo::ready();
    event(&repo, "session.created")
        .ok()
        .says("--reasoning")
        .says("Branch main");
    let utf16: Vec<u8> = format!("\u{feff}{AGENTS}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        AGENTS.into(),
        format!("\u{feff}{}", AGENTS.replace('\n', "\r\n")).into_bytes(),
        utf16,
    ] {
        repo.write("AGENTS.md", saved);
        let guidance =
            |name: &str| event(&repo, name).arg("--json").ok().json()["guidance"].clone();
        assert_eq!(
            guidance("session.created"),
            "Start here.\n```sh\n## Not a heading\n### post-edit\n```\n#### Detail\nStill init."
        );
        assert_eq!(
            [
                guidance("file.edited"),
                guidance("post-edit"),
                guidance("deploy.done")
            ],
            ["Commit small.", "Commit small.", "Tell the team."]
        );
        assert_ne!(guidance("post-push"), "not ours");
    }
    event(&repo, "nonsense")
        .fails(2)
        .says("file.edited")
        .says("deploy.done");
    repo.write("AGENTS.md", b"## Workflow\n### init\ncaf\xe9\n");
    repo.ultragit(&["workflow"])
        .ok()
        .stderr_has("line 3 is not UTF-8")
        .stdout_has("--reasoning");
}

#[test]
fn reading_a_file_brings_its_reasons_and_dependents_once() {
    let repo = with_assumption();
    let read = |session: &str| {
        event(&repo, "file.read")
            .args(&["--session", session, "--file"])
            .arg(repo.path("tls.rs"))
            .ok()
    };
    read("one")
        .says("The broker allows four")
        .says("Assumes MAX_SESSIONS is 4");
    assert_eq!(read("one").text(), "Nothing new.");
    read("two").says("The broker allows four");
    event(&repo, "session.created")
        .args(&["--session", "one"])
        .ok();
    read("one").says("The broker allows four");
    event(&repo, "file.read")
        .args(&["--file", "not-there.rs"])
        .ok();
}

#[test]
fn an_edit_that_touches_an_assumption_is_told_at_once() {
    let repo = with_assumption();
    repo.write("tls.rs", "const MAX_SESSIONS: usize = 4;\nfn other() {}\n");
    event(&repo, "file.edited").ok().never_says("MAX_SESSIONS");
    repo.write("tls.rs", "const MAX_SESSIONS: usize = 8;\n");
    event(&repo, "file.edited")
        .ok()
        .says("MAX_SESSIONS is 4")
        .says("--ack");
    event(&repo, "file.edited").ok().never_says("MAX_SESSIONS");
}

#[test]
fn an_event_keeps_to_its_budget() {
    let repo = with_assumption();
    repo.write(
        "AGENTS.md",
        format!(
            "## Workflow\n### pre-edit\n{}",
            "Much guidance. ".repeat(5000)
        ),
    );
    repo.ultragit(&[
        "annotate",
        "--commit",
        "HEAD~",
        "--reasoning",
        &"Many words. ".repeat(5000),
    ])
    .ok();
    (0..300).for_each(|n| repo.write(format!("new{n}.txt"), "new\n"));
    let said = event(&repo, "file.read")
        .args(&["--file", "tls.rs"])
        .ok()
        .says("MAX_SESSIONS is 4")
        .stdout;
    assert!(said.len() <= 8000, "{} bytes", said.len());
}

#[test]
fn after_an_edit_the_state_and_the_fixup_targets_are_given() {
    let repo = crate::workflow::absorb::branch(Repo::ready());
    repo.write(
        "list.txt",
        repo.read("list.txt")
            .replace("First", "Fixed")
            .replace("item 30", "other"),
    );
    let report = event(&repo, "file.edited").arg("--json").ok().json();
    assert_eq!(
        report["fixups"],
        json!([{"file": "list.txt", "lines": {"start": 10, "end": 10}, "target": repo.rev("HEAD~"), "subject": "First"}])
    );
    assert_eq!(
        report["state"],
        json!({"branch": "topic", "base": "main", "operation": null, "pr": null, "changes": [{"file": "list.txt", "status": " M"}],
               "commits": [{"commit": repo.rev("HEAD"), "subject": "Second"}, {"commit": repo.rev("HEAD~"), "subject": "First"}]})
    );
    repo.ultragit(&["workflow", "commit"])
        .ok()
        .says("git ultragit absorb");
}

#[test]
fn an_unborn_branch_has_a_state_too() {
    let repo = Repo::plain();
    repo.write("first.rs", "fn main() {}\n");
    event(&repo, "file.edited").ok().says("first.rs");
}

#[test]
fn the_printed_commands_get_out_of_a_stuck_operation() {
    const FILE: &str = "sub/it's a *.txt";
    for (operation, start) in [
        ("rebase", "git rebase main"),
        ("rebase", "git rebase --apply main"),
        ("merge", "git merge main"),
        ("cherry-pick", "git cherry-pick main"),
        ("am", "git format-patch -1 --stdout main | git am -3"),
        ("am", "git format-patch -1 --stdout main | git am"),
    ] {
        for way in ["continue", "skip", "abort"]
            .into_iter()
            .filter(|way| operation != "merge" || *way != "skip")
        {
            let repo = Repo::reftable()
                .filter(|_| way == "skip")
                .unwrap_or_else(Repo::plain);
            for (text, next) in [
                ("base\n", "git branch topic"),
                ("theirs\n", "git switch -q topic"),
                ("ours\n", "true"),
            ] {
                repo.stage(FILE, text);
                repo.commit("Set the text");
                sh(&repo, next);
            }
            let before = repo.rev("HEAD");
            sh(&repo, &format!("! {{ {start}; }}"));
            let said = event(&repo, "file.edited").ok().stdout;
            let report = event(&repo, "file.edited").arg("--json").ok().json();
            assert_eq!(
                [&report["state"]["operation"], &report["state"]["branch"]],
                [operation, "topic"]
            );

            if way == "continue" {
                repo.write(FILE, "resolved\n");
            }
            for command in report["recovery"][way]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(Value::as_str)
            {
                assert!(said.contains(command), "{said}");
                repo.call("sh", &["-c", command])
                    .cwd(repo.path("sub"))
                    .env("GIT_EDITOR", "false")
                    .ok();
            }
            let report = event(&repo, "file.edited").arg("--json").ok().json();
            assert_eq!(
                [
                    &report["state"]["operation"],
                    &report["state"]["changes"],
                    &report["recovery"]
                ],
                [&Value::Null, &json!([]), &Value::Null],
                "{start}, {way}"
            );
            assert_eq!(repo.read(FILE) == "resolved\n", way == "continue");
            assert!(way != "abort" || repo.rev("HEAD") == before);
        }
    }
}

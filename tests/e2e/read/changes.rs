//! The warning before the bug.

use super::{ASSUMPTION, Project, function};
use crate::harness::Repo;

fn id(p: &Project) -> String {
    p.dependent("src/tls.rs")["id"].as_str().unwrap().to_owned()
}

#[test]
fn editing_the_value_names_the_commit_the_assumption_and_the_code_at_risk() {
    let p = Project::pooled();
    p.raise_limit();
    for step in ["true", "git add -A"] {
        p.sh(step);
        p.ultragit(&["read", "--changes", "--exit-code"])
            .cwd(p.path("src"))
            .fails(3)
            .stdout_has(&p.rev("HEAD")[..7])
            .stdout_has(ASSUMPTION.trim_start_matches("Assumes "))
            .stdout_has("src/pool.rs")
            .stdout_has("Pool::acquire")
            .stdout_has(&format!("--ack {}", id(&p)));
    }
    assert_eq!(p.dependent("--changes")["nature"], ASSUMPTION);
}

#[test]
fn other_edits_comments_and_layout_raise_nothing() {
    let p = Project::pooled();
    for (old, new) in [
        ("expires after", "lasts for"),
        ("timeout: 30", "timeout: 60"),
        (
            "    max_sessions: usize",
            "    /// A bound.\n    max_sessions: usize",
        ),
        (
            "{ max_sessions: 4, ",
            "{\n            max_sessions: 4,\n            ",
        ),
        ("\n", "\r\n"),
    ] {
        p.edit("src/tls.rs", old, new);
        assert!(!p.warns_of(&[]), "{new:?}");
    }
}

#[test]
fn removing_what_is_relied_on_is_a_finding() {
    for removal in ["git rm -q src/tls.rs", "echo 'struct Other;' >src/tls.rs"] {
        let p = Project::pooled();
        p.sh(removal);
        assert!(p.warns_of(&[]), "{removal}");
    }
}

#[test]
fn a_range_is_checked_from_its_merge_base() {
    let p = Project::pooled();
    p.sh("git switch -qc topic");
    p.raise_limit();
    p.save();
    p.edit("src/tls.rs", "30", "60");
    p.save();
    assert!(p.warns_of(&["main..HEAD"]));
    assert!(p.warns_of(&["HEAD~"]));
    assert!(!p.warns_of(&["HEAD~..HEAD"]));
    assert!(!p.warns_of(&["topic..main"]));
    assert!(!p.warns_of(&[]));
    p.ultragit(&["read", "--changes", "nowhere..HEAD"])
        .fails(1)
        .stderr_has("nowhere");
}

#[test]
fn a_check_with_no_notes_to_check_against_fails() {
    let repo = Repo::plain().seeded();
    repo.ultragit(&["read", "--changes", "--exit-code"])
        .fails(1)
        .stderr_has("refs/notes/ultragit");
}

#[test]
fn an_acknowledgement_covers_that_change_and_no_later_one() {
    for script in [
        "git ultragit commit -qam Raise --ack ID",
        "git ultragit context set --ack ID && git ultragit read --changes --exit-code && git commit -qam Raise",
        "git commit -qam Raise && git ultragit annotate --commit HEAD --ack ID",
    ] {
        let p = Project::pooled();
        let id = id(&p);
        p.raise_limit();
        p.sh(&script.replace("ID", &id));
        assert_eq!(p.note("HEAD").unwrap()["acknowledged"][0], id, "{script}");
        assert!(!p.warns_of(&["HEAD~..HEAD"]), "{script}");
        assert_eq!(p.dependent("src/tls.rs")["stale"], false, "{script}");
        p.edit("src/tls.rs", "max_sessions: 8", "max_sessions: 16");
        assert!(p.warns_of(&[]), "{script}");
    }
}

#[test]
fn an_acknowledgement_follows_its_commit_and_stays_on_its_branch() {
    let p = Project::pooled();
    let id = id(&p);
    p.sh("git switch -qc topic");
    p.raise_limit();
    p.ultragit(&["commit", "-qam", "Raise", "--ack", &id]).ok();
    p.sh("git commit -q --amend -m Reworded && git switch -q main");
    p.stage_function("upstream");
    p.save();
    p.sh("git rebase -q main topic");
    assert!(!p.warns_of(&["main..topic"]));
    p.sh("git switch -q main");
    p.raise_limit();
    assert!(p.warns_of(&[]));
}

#[test]
fn the_printed_command_clears_the_finding() {
    for range in [&[][..], &["HEAD~..HEAD"]] {
        let p = Project::pooled();
        p.raise_limit();
        if !range.is_empty() {
            p.save();
        }
        let text = p.ultragit(&["read", "--changes"]).args(range).ok().text();
        p.sh(text.lines().last().unwrap());
        assert!(!p.warns_of(range), "{text}");
    }
}

#[test]
fn show_lists_what_is_watched_and_what_was_acknowledged() {
    let p = Project::pooled();
    let id = id(&p);
    let shown = p.ultragit(&["show"]).ok();
    shown.stdout_has(&format!("max_sessions (src/tls.rs), id {id}"));
    p.raise_limit();
    p.ultragit(&["commit", "-qam", "Raise", "--ack", &id])
        .args(&["--dependencies", "Assumes fair weather"])
        .ok();
    p.ultragit(&["show"])
        .ok()
        .stdout_has("Watches: nothing")
        .stdout_has(&format!("Acknowledges: {id}"));
}

#[test]
fn an_acknowledgement_reaches_a_forges_squash_of_that_very_change() {
    for (extra, warns) in [("true", false), ("sed -i.old s/8/16/ src/tls.rs", true)] {
        let p = Project::pooled();
        let id = id(&p);
        p.sh("git switch -qc topic");
        p.raise_limit();
        p.ultragit(&["commit", "-qam", "Raise", "--ack", &id]).ok();
        p.stage("src/more.rs", function("more") + &function("most"));
        p.commit("More");
        p.settle();
        p.sh(&format!(
            "git switch -q main; git merge -q --squash topic; {extra}
             git -c core.hooksPath=/dev/null commit -qam 'Raise (#1)'; git branch -qD topic"
        ));
        assert_eq!(p.warns_of(&["HEAD"]), warns, "{extra}");
    }
}

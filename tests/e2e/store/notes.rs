//! The notes store keeps what others put there.

use serde_json::json;

use crate::harness::{NOTES_REF, Repo};

#[test]
fn a_note_that_cannot_be_parsed_is_reported_and_never_overwritten() {
    for text in [
        "Written by hand\n",
        "{\"$schema\": \"ultragit/v99\"}\n",
        "{\"cut\":\n",
    ] {
        let repo = Repo::ready();
        repo.put_note("HEAD", text);
        let short = &repo.rev("HEAD")[..7];
        repo.ultragit(&["show"]).fails(1).stderr_has(short);
        repo.ultragit(&["annotate", "--local", "HEAD"]).run();
        repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", "Mine"])
            .fails(1)
            .stderr_has(short);
        assert_eq!(repo.raw_note("HEAD").unwrap(), text);

        repo.commit_because("Next", "Unhindered");
        repo.ultragit(&["show"]).ok().stdout_has("Unhindered");
    }
}

#[test]
fn queued_words_for_an_unparsable_note_are_not_lost() {
    let repo = Repo::ready();
    let busy = repo.hold_worker();
    repo.commit_because("Pool", "Bounded");
    repo.put_note("HEAD", "Written by hand\n");
    drop(busy);
    repo.ultragit(&["annotate", "--drain"]).run();
    assert_eq!(repo.raw_note("HEAD").unwrap(), "Written by hand\n");
    repo.call("grep", &["-r", "Bounded", ".git/ultragit"]).ok();
}

#[test]
fn unknown_fields_survive_at_every_level() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    repo.commit_because("Pool", "First");
    let mut note = repo.note("HEAD").unwrap();
    let places = [
        "",
        "/contexts/0",
        "/regions/0",
        "/regions/0/ast_anchor",
        "/provenance",
    ];
    for place in places {
        note.pointer_mut(place).unwrap()["theirs"] = json!([format!("at {place}.")]);
    }
    repo.put_note("HEAD", &note.to_string());

    repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", "Second"])
        .ok();
    assert_eq!(repo.reasons("HEAD"), ["First", "Second"]);
    let stored = repo.raw_note("HEAD").unwrap();
    for place in places {
        assert!(
            stored.contains(&format!("at {place}.")),
            "lost at {place:?}:\n{stored}"
        );
    }
}

#[test]
fn a_note_that_git_stored_flat_moves_into_the_fanned_out_tree() {
    let repo = Repo::ready();
    let commit = repo.commit_because("Pool", "First");
    let note = repo.note("HEAD").unwrap();
    repo.git(&["update-ref", "-d", NOTES_REF]).ok();
    repo.put_note("HEAD", &note.to_string());
    let paths = || {
        repo.git(&["ls-tree", "-r", "--name-only", NOTES_REF])
            .ok()
            .text()
    };
    assert_eq!(paths(), commit);
    repo.ultragit(&["show"]).ok().stdout_has("First");

    repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", "Second"])
        .ok();
    assert_eq!(repo.reasons("HEAD"), ["First", "Second"]);
    assert!(paths().contains('/'));
    assert_eq!(paths().replace('/', ""), commit);
}

#[test]
fn notes_survive_gc_and_travel_with_plain_git() {
    let repo = Repo::ready();
    repo.commit_because("One", "Before gc");
    repo.settle();
    repo.git(&["gc", "--prune=now"]).ok();
    repo.commit_because("Two", "After gc");
    repo.settle();

    let clone = repo.clone_as("clone", &[]);
    clone
        .git(&["fetch", "origin", &format!("{NOTES_REF}:{NOTES_REF}")])
        .ok();
    clone
        .git(&["log", "--notes=ultragit"])
        .ok()
        .stdout_has("Before gc")
        .stdout_has("After gc");
    clone
        .ultragit(&["show", "HEAD~"])
        .ok()
        .stdout_has("Before gc");
}

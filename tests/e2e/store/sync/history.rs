//! How many notes commits sync leaves, here and on the remote.

use super::*;

fn commits(repo: &Repo) -> String {
    repo.git(&["rev-list", "--count", NOTES_REF]).ok().text()
}

#[test]
fn the_remote_gains_one_commit_a_sync_and_our_own_ref_none() {
    let hub = hub();
    let one = manual(&hub, "one");
    for names in [["a", "b"], ["c", "d"]] {
        work(&one, names[0]);
        share(&one, names[1]);
    }
    let two = manual(&hub, "two");
    assert_eq!(two.reasons("HEAD~3"), [why("a")]);
    assert_eq!([&hub, &one, &two].map(commits), ["2", "1", "1"]);
}

#[test]
fn merged_notes_are_merged_again_only_after_ours_were_reset() {
    let hub = hub();
    let reader = manual(&hub, "reader");
    let before = reader.rev(NOTES_REF);
    let commit = share(&manual(&hub, "author"), "pool");
    pull(&reader);
    sync(&reader);
    let merged = reader.read(reader.shared_state("merged.json"));
    for name in ["a", "b"] {
        work(&reader, name);
        reader.ultragit(&["show"]).ok();
    }
    assert_eq!(reader.read(reader.shared_state("merged.json")), merged);

    reader.git(&["update-ref", NOTES_REF, &before]).ok();
    work(&reader, "c");
    reader.settle();
    reader
        .ultragit(&["show", &commit])
        .ok()
        .stdout_has(&why("pool"));
}

#[test]
fn a_note_that_we_published_comes_back_after_ours_were_reset() {
    let hub = hub();
    let author = manual(&hub, "author");
    share(&author, "a");
    let before = author.rev(NOTES_REF);
    let commit = share(&author, "pool");

    author.git(&["update-ref", NOTES_REF, &before]).ok();
    author
        .ultragit(&["show", &commit])
        .ok()
        .stdout_has(&why("pool"));
}

#[test]
fn clones_carry_on_after_a_maintainer_cuts_the_remotes_history() {
    let hub = hub();
    let (one, two) = (manual(&hub, "one"), automatic(&hub, "two"));
    share(&one, "a");
    share(&one, "b");
    pull(&two);
    quiet(&hub.sandbox);
    let manual = include_str!("../../../../docs/teams.md");
    let (_, rest) = manual.split_once("# cut-notes-history.sh").unwrap();
    one.call("sh", &["-c", rest.split_once("```").unwrap().0])
        .ok();
    assert_eq!(commits(&hub), "1");

    two.git(&["fetch", "-q"]).ok();
    share(&two, "c");
    quiet(&hub.sandbox);
    assert_eq!(commits(&hub), "2");
    assert_eq!(hub.reasons("main~2"), [why("a")]);
    assert_eq!(hub.reasons("main"), [why("c")]);
}

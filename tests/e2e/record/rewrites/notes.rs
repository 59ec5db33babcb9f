//! What a carried note holds, named squash sources, retraction, and bad input.

use super::Story;
use crate::harness::NOTES_REF;

#[test]
fn a_copy_keeps_its_id_and_origin_and_gets_new_regions() {
    let s = Story::plain();
    s.edit(5, "ours", "a");
    let (old, before) = (s.rev("HEAD"), s.contexts("HEAD"));
    s.on_base(|| {
        s.stage("list.txt", format!("one\ntwo\n{}", s.read("list.txt")));
        s.commit("Push the list down");
    });
    s.sh("git rebase base");
    assert_eq!(s.contexts("HEAD"), before);
    assert_eq!(s.note("HEAD").unwrap()["regions"][0]["lines"]["start"], 7);
    assert_eq!(s.reasons(&old), ["a"], "the old note stays");
}

#[test]
fn a_rebase_is_stored_in_one_ref_update() {
    let s = Story::plain();
    s.add("a b c d e f");
    s.on_base(|| s.add("up"));
    s.settle();
    let before = s.rev(NOTES_REF);
    s.rebase("base", "2s/pick/fixup/;5s/pick/squash/").ok();
    s.settle();
    assert_eq!(s.rev(&format!("{NOTES_REF}@{{1}}")), before);
    s.expect(&["up", "a b", "c", "d e", "f"]);
}

#[test]
fn named_squash_sources_are_carried_whatever_the_content() {
    for name_them in [
        "git commit -qm Other && git ultragit annotate --commit HEAD --squash-sources topic~,topic",
        "git commit -qm Other && git ultragit annotate --commit HEAD --squash-sources start..topic",
        "git commit -qm Other && ULTRAGIT_SQUASH_SOURCES=start..topic git ultragit annotate --commit HEAD",
        "ULTRAGIT_SQUASH_SOURCES=topic~,topic git commit -qm Other",
        "ULTRAGIT_SQUASH_SOURCES=topic~,topic git ultragit commit -qm Other",
    ] {
        let s = Story::plain();
        s.add("a b");
        s.sh("git switch -q base");
        s.stage_function("other");
        s.sh(name_them);
        s.expect(&["a b"]);
        assert_eq!(s.operation("HEAD"), "squash");
    }
}

#[test]
fn an_unknown_squash_source_is_named_and_the_others_are_carried() {
    let s = Story::plain();
    s.add("a");
    s.sh("git switch -q base");
    s.add("b");
    s.ultragit(&[
        "annotate",
        "--commit",
        "HEAD",
        "--squash-sources",
        "deadbeef,topic",
    ])
    .fails(1)
    .stderr_has("unknown revision 'deadbeef'");
    assert_eq!(s.reasons("HEAD"), ["a", "b"]);
}

#[test]
fn bad_lines_on_stdin_are_named_and_the_others_are_handled() {
    let s = Story::plain();
    s.add("a");
    let old = s.rev("HEAD");
    s.unseen("git commit -q --amend -m Reworded");
    let (new, unknown) = (s.rev("HEAD"), "1".repeat(40));
    let input = format!("nonsense\n{unknown} {new}\n\n{old} {new}\r\n");
    s.ultragit(&["hook", "post-rewrite", "rebase"])
        .stdin(input)
        .ok()
        .warns(1)
        .says("line 1 is malformed")
        .says(&unknown);
    assert_eq!(s.reasons("HEAD"), ["a"]);
}

#[test]
fn a_note_that_does_not_parse_is_reported_and_the_others_follow() {
    let s = Story::plain();
    s.add("a b");
    s.on_base(|| s.add("up"));
    s.settle();
    let broken = s.rev("HEAD~");
    s.put_note(&broken, "not json");
    s.sh("git rebase base");
    assert_eq!(s.reasons("HEAD"), ["b"]);
    assert!(
        s.failed_log()
            .contains(&format!("cannot read the note of {}", &broken[..8]))
    );
    assert_eq!(s.raw_note(&broken).unwrap().trim(), "not json");
}

#[test]
fn a_retraction_clears_every_copy_and_holds_through_rewrites() {
    let s = Story::plain();
    s.add("secret b");
    let original = s.rev("HEAD~");
    let id = s.contexts(&original)[0]["id"].as_str().unwrap().to_owned();
    let unretracted = s.raw_note(&original).unwrap();
    s.rebase("start", "2s/pick/fixup/").ok();
    s.ultragit(&["annotate", "--retract", &id])
        .ok()
        .says("from 2 notes");
    assert!(s.reasons(&original).is_empty());

    // As when an older version of the note is merged in.
    s.put_note(&original, &(s.raw_note(&original).unwrap() + &unretracted));
    s.sh(&format!(
        "git commit -q --amend -m Reworded && git switch -q base && git cherry-pick -x {original}"
    ));
    s.expect(&[""]);
    assert_eq!(s.reasons("topic"), ["b"]);
    assert_eq!(
        s.note("topic").unwrap()["retracted"],
        serde_json::json!([id])
    );
    s.ultragit(&["annotate", "--retract", &id])
        .ok()
        .says("already retracted");
    s.ultragit(&["annotate", "--retract", "0123"])
        .fails(1)
        .says("no note holds");
}

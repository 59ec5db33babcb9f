//! Nobody's words are lost, whoever syncs first.

use std::thread;

use super::*;

#[test]
fn two_people_annotating_one_commit_both_keep_their_words() {
    let hub = hub();
    let (one, two) = (manual(&hub, "one"), manual(&hub, "two"));
    annotate(&one, "HEAD", "First view");
    annotate(&two, "HEAD", "Second view");
    for repo in [&one, &two, &one] {
        sync(repo);
    }
    for repo in [&one, &two, &hub] {
        assert_eq!(repo.reasons("main"), ["First view", "Second view"]);
    }
    let settled = hub.rev(NOTES_REF);
    sync(&two);
    sync(&one);
    assert_eq!(hub.rev(NOTES_REF), settled, "idle syncs push nothing");
}

#[test]
fn eight_clones_committing_and_syncing_at_once_agree() {
    let hub = hub();
    hub.config("receive.denyNonFastForwards", "true");
    let names: Vec<String> = (0..8).map(|n| format!("clone{n}")).collect();
    let clones: Vec<Repo> = names.iter().map(|name| manual(&hub, name)).collect();
    thread::scope(|scope| {
        for (name, repo) in names.iter().zip(&clones) {
            scope.spawn(move || {
                annotate(repo, "main", name);
                repo.git(&["switch", "-qc", name]).ok();
                for round in 0..2 {
                    share(repo, &format!("{name}_{round}"));
                }
            });
        }
    });
    for repo in &clones {
        repo.git(&["fetch", "-q"]).ok();
        sync(repo);
    }
    assert_eq!(hub.reasons("main"), names);
    for name in &names {
        assert_eq!(
            hub.reasons(&format!("{name}~")),
            [why(&format!("{name}_0"))]
        );
        assert_eq!(hub.reasons(name), [why(&format!("{name}_1"))]);
    }
    let all = |repo: &Repo| repo.git(&["notes", "--ref", NOTES_REF, "list"]).ok().text();
    for repo in &clones {
        assert_eq!(all(repo), all(&hub));
    }
}

#[test]
fn a_retraction_holds_in_every_clone() {
    let hub = hub();
    let (one, two) = (manual(&hub, "one"), manual(&hub, "two"));
    let commit = share(&one, "pool");
    pull(&two);
    sync(&two);
    annotate(&two, &commit, "Still true");
    retract(&one, &commit).says("history");
    for repo in [&one, &two, &one] {
        sync(repo);
    }
    for repo in [&one, &two, &hub] {
        assert_eq!(repo.reasons(&commit), ["Still true"]);
        assert!(!repo.raw_note(&commit).unwrap().contains(&why("pool")));
    }
}

#[test]
fn a_retraction_reaches_a_teammates_copy() {
    for is_copy_shared_first in [false, true] {
        let hub = hub();
        let (one, two) = (manual(&hub, "one"), manual(&hub, "two"));
        one.git(&["switch", "-qc", "topic"]).ok();
        let commit = share(&one, "pool");
        two.git(&["fetch", "-q"]).ok();
        sync(&two);
        work(&two, "base");
        two.git(&["switch", "-qc", "copy", &commit]).ok();
        two.git(&["rebase", "-q", "main"]).ok();
        let copy = two.rev("HEAD");
        assert_eq!(two.reasons(&copy), [why("pool")]);
        push(&two);
        if is_copy_shared_first {
            sync(&two);
        }
        retract(&one, &commit);
        for repo in [&one, &two, &one] {
            sync(repo);
        }
        for repo in [&one, &two, &hub] {
            let note = repo.raw_note(&copy).unwrap();
            assert!(!note.contains(&why("pool")), "{note}");
        }
    }
}

#[test]
fn a_late_note_follows_an_earlier_cherry_pick() {
    let hub = hub();
    let (one, two) = (manual(&hub, "one"), manual(&hub, "two"));
    one.git(&["switch", "-qc", "topic"]).ok();
    let commit = work(&one, "pool");
    push(&one);
    two.git(&["fetch", "-q"]).ok();
    work(&two, "base");
    two.git(&["cherry-pick", &commit]).ok();
    push(&two);
    assert!(two.reasons("HEAD").is_empty());
    sync(&one);
    sync(&two);
    assert_eq!(two.reasons("HEAD"), [why("pool")]);
    assert_eq!(hub.reasons("main"), [why("pool")]);
}

#[test]
fn the_authors_next_sync_puts_reasons_on_a_forges_squash() {
    let hub = hub();
    let author = manual(&hub, "author");
    author.git(&["switch", "-qc", "topic"]).ok();
    work(&author, "cache");
    work(&author, "pool");
    push(&author);
    let squash = forge_squash(&hub, "topic");
    let before = [refs(&author, "refs/heads"), refs(&author, "refs/remotes")];
    sync(&author);
    assert_eq!(hub.reasons(&squash), [why("cache"), why("pool")]);
    assert!(hub.reasons("main~").is_empty());
    assert_eq!(
        [refs(&author, "refs/heads"), refs(&author, "refs/remotes")],
        before
    );
    assert!(!author.git_dir.join("FETCH_HEAD").exists());
}

#[test]
fn notes_rewrite_ref_does_not_spoil_what_is_shared() {
    let hub = hub();
    let (one, two) = (manual(&hub, "one"), manual(&hub, "two"));
    two.config("notes.rewriteRef", "refs/notes/*");
    two.ultragit(&["sync", "enable"]).ok();
    one.git(&["switch", "-qc", "topic"]).ok();
    work(&one, "cache");
    share(&one, "pool");
    two.git(&["fetch", "-q"]).ok();
    two.git(&["switch", "-q", "topic"]).ok();
    sync(&two);
    let fetched = refs(&two, "refs/ultragit/remotes");
    two.git(&["rebase", "-i", "main"])
        .env("GIT_SEQUENCE_EDITOR", "sed -i.old 2s/pick/fixup/")
        .ok();
    assert_eq!(refs(&two, "refs/ultragit/remotes"), fetched);
    two.git(&["push", "-q", "origin", "HEAD:main"]).ok();
    quiet(&hub.sandbox);
    assert_eq!(hub.reasons("main"), [why("cache"), why("pool")]);
}

#[test]
fn another_notes_ref_is_shared_under_its_own_name() {
    let hub = hub();
    hub.sandbox
        .git(&["config", "--global", "ultragit.noteref", "why"])
        .ok();
    share(&manual(&hub, "one"), "pool");
    assert_eq!(refs(&hub, NOTES_REF), "");
    member(&hub, "two")
        .ultragit(&["show"])
        .ok()
        .stdout_has(&why("pool"));
}

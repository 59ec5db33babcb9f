//! What must stay in the clone.

use super::*;

#[test]
fn nothing_is_published_until_the_user_asks() {
    let hub = hub();
    let repo = member(&hub, "one");
    work(&repo, "pool");
    push(&repo);
    repo.ultragit(&["sync", "--fetch-only"]).ok();
    quiet(&hub.sandbox);
    assert!(!holds(&hub, &why("pool")));
}

#[test]
fn a_private_branchs_notes_are_in_no_pushed_object() {
    let hub = hub();
    let repo = manual(&hub, "one");
    repo.git(&["switch", "-qc", "private"]).ok();
    let private = work(&repo, "plan");
    repo.git(&["switch", "-q", "main"]).ok();
    share(&repo, "cache");
    share(&repo, "pool");
    assert!(holds(&hub, &why("pool")));
    assert!(!holds(&hub, &why("plan")) && !holds(&hub, &private[4..]));

    repo.git(&["push", "-q", "origin", "private"]).ok();
    sync(&repo);
    assert_eq!(hub.reasons(&private), [why("plan")]);
}

#[test]
fn a_commit_that_the_remote_has_dropped_is_private_again() {
    let hub = hub();
    let repo = manual(&hub, "one");
    repo.git(&["switch", "-qc", "topic"]).ok();
    work(&repo, "plan");
    push(&repo);
    hub.git(&["branch", "-D", "topic"]).ok();
    sync(&repo);
    assert!(!holds(&hub, &why("plan")));
}

#[test]
fn a_commit_on_another_remote_is_private_to_this_one() {
    let hub = hub();
    let repo = manual(&hub, "one");
    let backup = repo.bare_remote("backup");
    let commit = work(&repo, "plan");
    repo.git(&["push", "-q", "backup", "main"]).ok();
    repo.ultragit(&["sync", "--remote", "backup"]).ok();
    sync(&repo);
    assert_eq!(backup.reasons(&commit), [why("plan")]);
    assert!(!holds(&hub, &why("plan")));
}

#[test]
fn text_retracted_before_its_first_sync_is_never_pushed() {
    let hub = hub();
    let repo = manual(&hub, "one");
    share(&repo, "cache");
    let commit = work(&repo, "pool");
    push(&repo);
    retract(&repo, &commit).never_says("remote");
    sync(&repo);
    assert!(hub.raw_note(&commit).is_some());
    assert!(!holds(&hub, &why("pool")));
}

#[test]
fn squashing_private_work_into_a_pushed_commit_publishes_its_words() {
    let hub = hub();
    let repo = manual(&hub, "one");
    repo.git(&["switch", "-qc", "private"]).ok();
    let private = work(&repo, "plan");
    repo.git(&["switch", "-q", "main"]).ok();
    repo.git(&["merge", "--squash", "private"]).ok();
    repo.commit("Bring the plan in");
    push(&repo);
    sync(&repo);
    assert_eq!(hub.reasons("main"), [why("plan")]);
    assert_eq!(hub.raw_note(&private), None);
}

#[test]
fn a_fork_reads_upstreams_notes_and_pushes_only_to_its_own_remote() {
    let hub = hub();
    let theirs = share(&manual(&hub, "maintainer"), "pool");
    let fork = hub.clone_as("fork.git", &["--bare"]);
    let repo = fork.clone_as("contributor", &[]);
    repo.git(&["remote", "add", "-f", "upstream", &hub.url()])
        .ok();
    repo.ultragit(&["init"]).ok();
    assert_eq!(repo.reasons(&theirs), [why("pool")]);
    let upstream = hub.rev(NOTES_REF);
    annotate(&repo, &theirs, "A remark");
    let ours = share(&repo, "cache");
    quiet(&hub.sandbox);
    assert_eq!(fork.reasons(&ours), [why("cache")]);
    assert_eq!(hub.rev(NOTES_REF), upstream);

    repo.config("ultragit.remote", "upstream");
    sync(&repo);
    assert!(holds(&hub, "A remark") && !holds(&hub, &why("cache")));
}

#[test]
fn sync_pushes_no_branch_and_no_tag_whatever_the_config() {
    let hub = hub();
    let repo = manual(&hub, "one");
    work(&repo, "pool");
    push(&repo);
    repo.git(&["tag", "-am", "Private", "v1"]).ok();
    work(&repo, "plan");
    repo.config("push.followTags", "true");
    repo.config("remote.origin.push", "refs/heads/*:refs/heads/*");
    repo.config("remote.origin.mirror", "true");
    let before = refs(&hub, "refs/heads");
    sync(&repo);
    assert_eq!(hub.reasons("main"), [why("pool")]);
    assert_eq!(refs(&hub, "refs/heads"), before);
    assert_eq!(refs(&hub, "refs/tags"), "");
    assert!(!holds(&hub, &why("plan")));
}

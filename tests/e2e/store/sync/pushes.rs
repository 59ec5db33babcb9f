//! Which pushes publish notes, and in whose name.

use super::*;

/// A clone with automatic sync, and an unpublished note on a commit that the remote has.
fn with_remark(hub: &Repo) -> Repo {
    let repo = automatic(hub, "one");
    annotate(&repo, "HEAD", "A remark");
    repo
}

fn run(repo: &Repo, line: &str) {
    repo.git(&line.split(' ').collect::<Vec<_>>()).ok();
    quiet(&repo.sandbox);
}

#[test]
fn a_dry_run_publishes_nothing() {
    let hub = hub();
    let repo = with_remark(&hub);
    work(&repo, "pool");
    repo.config("alias.try", "push -n");
    repo.config("alias.again", "try -q");
    repo.config("alias.script", "!git push --dry-run");
    repo.config("alias.up", "push");
    for line in [
        "push --dry-run",
        "push -n",
        "push --dr",
        "push -fnq",
        "push origin main --dry",
        "push --no-dry-run -n",
        "push --force-with-lease -n",
        "push --repo=origin -n",
        "-C . -c push.default=current --no-pager push -n",
        "try",
        "again",
        "script",
        "up -n",
    ] {
        run(&repo, line);
        assert_eq!(refs(&hub, NOTES_REF), "", "{line}");
    }
}

#[test]
fn what_only_looks_like_a_dry_run_publishes() {
    let hub = hub();
    hub.config("receive.advertisePushOptions", "true");
    let repo = automatic(&hub, "one");
    for line in [
        "push -n --no-dry-run",
        "push -on",
        "push -qo -n",
        "push --push-opt --dry-run",
    ] {
        repo.commit_because("Work", line);
        run(&repo, line);
        assert!(holds(&hub, line), "{line}");
    }
}

#[test]
fn a_refused_push_publishes_nothing_about_its_commits() {
    let hub = hub();
    hub.hook("update", "test \"$1\" != refs/heads/main");
    let repo = with_remark(&hub);
    work(&repo, "pool");
    repo.git(&["push"]).fails(1);
    quiet(&hub.sandbox);
    assert!(holds(&hub, "A remark") && !holds(&hub, &why("pool")));
}

#[test]
fn published_commits_are_by_the_user_where_one_is_set() {
    let hub = hub();
    let repo = manual(&hub, "one");
    let last = || {
        hub.git(&["log", "-1", "--format=%an %ae, %cn %ce", NOTES_REF])
            .ok()
            .text()
    };
    share(&repo, "pool");
    assert_eq!(
        last(),
        "Test Author author@example.com, Test Author author@example.com"
    );

    repo.git(&["config", "--global", "--remove-section", "user"])
        .ok();
    annotate(&repo, "HEAD", "From nobody");
    sync(&repo);
    assert_eq!(
        last(),
        "Ultragit ultragit@localhost, Ultragit ultragit@localhost"
    );

    annotate(&repo, "HEAD", "From a job");
    let job = repo.ultragit(&["sync"]).env("GIT_COMMITTER_NAME", "Job");
    job.env("GIT_COMMITTER_EMAIL", "job@example.com").ok();
    assert_eq!(last(), "Job job@example.com, Job job@example.com");
}

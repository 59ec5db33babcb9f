//! Pending context while other work goes ahead, and across commits that run no hook.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::harness::{Outcome, Repo};

const SET: &str = "git ultragit context set --reasoning";
const WORK: &str = "echo 'A pool of four' >>README";
const HOTFIX: &str = "echo 'An urgent fix' >>README && git commit -qam Hotfix";
const UNSEEN: &str = "git -c core.hooksPath=/dev/null";
/// What `jj commit` does in a colocated repository: no hook, and a detached `HEAD`.
const JJ_COMMIT: &str = "git add -A && git update-ref --no-deref -m 'export from jj' HEAD \
    $(git commit-tree -p HEAD -m Work $(git write-tree))";

/// On `topic`, which like `side` is one commit ahead of `main`.
fn with_branches(repo: Repo) -> Repo {
    for name in ["side", "topic"] {
        repo.git(&["switch", "-qc", name, "main"]).ok();
        repo.stage_function(name);
        repo.commit(name);
    }
    repo
}

fn ready() -> Repo {
    with_branches(Repo::ready())
}

#[track_caller]
fn sh(repo: &Repo, script: &str) -> Outcome {
    repo.call("sh", &["-ec", script]).ok()
}

/// Requires that these commits have these reasons, and that no other on a branch has any.
#[track_caller]
fn assert_reasons(repo: &Repo, expected: &[(&str, &str)], story: &str) {
    let all = repo.git(&["rev-list", "HEAD", "--branches"]).ok().stdout;
    let mut found = Vec::new();
    for commit in all.lines() {
        let reasons = repo.reasons(commit).into_iter();
        found.extend(reasons.map(|reason| (commit.to_owned(), reason)));
    }
    let mut expected: Vec<_> = expected
        .iter()
        .map(|(rev, reason)| (repo.rev(rev), reason.to_string()))
        .collect();
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{story}");
    assert_eq!(repo.failed_log(), "", "{story}");
}

/// Runs the command that a warning names.
#[track_caller]
fn follow_advice(repo: &Repo, warned: &Outcome) {
    let start = warned.stderr.find("git ultragit context attach").unwrap();
    let command: Vec<&str> = warned.stderr[start..].split_whitespace().take(6).collect();
    sh(repo, command.join(" ").trim_end_matches([')', '.']));
}

#[test]
fn words_wait_for_their_stashed_work_while_a_hotfix_is_committed() {
    for (start, away, back) in [
        ("{WORK}; {SET} Pool", "git switch main", "git switch topic"),
        ("{SET} Pool; {WORK}", "git switch main", "git switch topic"),
        (
            "{SET} Pool; {WORK}",
            "git switch -c fix",
            "git switch topic",
        ),
        ("{WORK}; {SET} Pool", "true", "git reset --hard HEAD~"),
        ("{SET} Pool; {WORK}", "git switch main", "git switch side"),
        (
            "git switch -d; {SET} Pool; {WORK}",
            "git switch -c fix",
            "git switch -d topic",
        ),
    ] {
        let start = start.replace("{SET}", SET).replace("{WORK}", WORK);
        let reftable = Repo::reftable().map(|repo| with_branches(repo.seeded().init()));
        for repo in [ready()].into_iter().chain(reftable) {
            let story = format!("{start}; git stash; {away}; {HOTFIX}");
            sh(&repo, &story).warns(1).stderr_has("in a stash");
            assert_reasons(&repo, &[], &story);
            sh(
                &repo,
                &format!("{back}; git stash pop; git commit -am Pool"),
            )
            .warns(0);
            repo.commit("Later");
            assert_reasons(&repo, &[("HEAD~", "Pool")], &story);
        }
    }
}

#[test]
fn words_wait_through_a_second_interruption() {
    let repo = ready();
    sh(
        &repo,
        &format!("{SET} Pool; {WORK}; git stash; git switch main; {HOTFIX}"),
    );
    sh(&repo, "git switch topic; git stash pop; git stash");
    sh(&repo, "echo '// Fixed' >>topic.rs; git commit -am Fix");
    sh(&repo, "git stash pop; git commit -am Pool");
    assert_reasons(&repo, &[("topic", "Pool")], "");
}

#[test]
fn words_set_meanwhile_are_kept_apart() {
    for hotfix in [
        format!("{SET} Urgent; {HOTFIX}"),
        format!("{SET} Wrong; git ultragit context set --clear; {SET} Urgent; {HOTFIX}"),
        "echo Fix >>README; git ultragit commit -am Hotfix --reasoning Urgent".to_owned(),
    ] {
        let repo = ready();
        repo.write("notes.tmp", "Never committed\n");
        sh(
            &repo,
            &format!("{WORK}; {SET} Pool; git stash; git switch main; {hotfix}"),
        );
        sh(
            &repo,
            "git switch topic; git stash apply; git ultragit context set --task T-1",
        );
        sh(&repo, "git ultragit commit -am Pool").warns(0);
        assert_reasons(&repo, &[("main", "Urgent"), ("topic", "Pool")], &hotfix);
        assert_eq!(repo.contexts("topic")[0]["task"], "T-1");
    }
}

#[test]
fn words_with_no_work_yet_wait_for_their_branch() {
    for (meanwhile, back) in [
        (
            "git switch -c other; git commit --allow-empty -m Other",
            "topic",
        ),
        ("git branch -m topic one; git branch -m one two", "two"),
        (
            "git switch -d topic; git commit --allow-empty -m Other",
            "topic",
        ),
    ] {
        let repo = ready();
        sh(&repo, &format!("{SET} Pool; git switch main; {HOTFIX}"))
            .warns(1)
            .stderr_has("set on the branch topic");
        sh(&repo, meanwhile).warns(0);
        assert_reasons(&repo, &[], meanwhile);
        sh(
            &repo,
            &format!("git switch {back}; {WORK}; git commit -am Pool"),
        )
        .warns(0);
        assert_reasons(&repo, &[(back, "Pool")], meanwhile);
    }
}

#[test]
fn words_go_along_with_their_work_without_a_warning() {
    let upstream = "git update-ref refs/remotes/origin/side side";
    for story in [
        format!("{SET} Pool; git switch -c new; {WORK}"),
        format!("{SET} Pool; git switch -c new main; {WORK}"),
        format!("{SET} Pool; git branch -m new; {WORK}"),
        format!("{SET} Pool; git switch -d; {WORK}"),
        format!("git switch -d; {SET} Pool; git switch -c new; {WORK}"),
        format!("{SET} Pool; git switch main; git switch topic; {WORK}"),
        format!("{WORK}; {SET} Pool; git switch side"),
        format!("echo new >new.txt; {SET} Pool; git switch side; git add ."),
        format!("{WORK}; {SET} Pool; git stash; git switch side; git stash pop"),
        format!("{WORK}; git add .; {SET} Pool; git stash --keep-index"),
        format!("{SET} Pool; echo x >>topic.rs; git stash push topic.rs; {WORK}"),
        format!("echo x >>topic.rs; git stash; {SET} Pool; {WORK}"),
        format!("{SET} Pool; git pull --no-rebase --no-edit . side; {WORK}"),
        format!("{SET} Pool; git pull --rebase . side; {WORK}"),
        format!("{WORK}; {SET} Pool; git pull --rebase --autostash . side"),
        format!("git switch main; {SET} Pool; git merge side; {WORK}"),
        format!("{upstream}; {SET} Pool; git merge --no-edit origin/side; {WORK}"),
        format!("{SET} Pool; git reset --hard main; {WORK}"),
        format!("{SET} Pool; git merge --no-edit side; git reset --hard HEAD~; {WORK}"),
        format!("{WORK}; {SET} Pool; git merge --no-edit side"),
    ] {
        let repo = ready();
        sh(&repo, &format!("{story}; git commit -am Pool")).warns(0);
        assert_reasons(&repo, &[("HEAD", "Pool")], &story);
    }
}

#[test]
fn a_commit_that_ran_no_hook_gets_its_words() {
    let next = "git commit --allow-empty -m Next";
    for (story, then, meant) in [
        (
            format!("{SET} Meant; git merge --no-edit side"),
            next,
            "HEAD~",
        ),
        (
            format!("{SET} Meant; git merge --no-edit side"),
            "git ultragit log",
            "HEAD",
        ),
        (
            format!("{SET} Meant; git merge --no-edit side; git switch main"),
            next,
            "topic",
        ),
        (format!("{SET} Meant; {WORK}; {JJ_COMMIT}"), next, "HEAD~"),
        (
            format!("{WORK}; {SET} Meant; {JJ_COMMIT}"),
            "git ultragit context show",
            "HEAD",
        ),
        (
            format!("{SET} Meant; {WORK}; {UNSEEN} commit -am Work"),
            "git ultragit commit --allow-empty -m Next",
            "HEAD~",
        ),
        (
            format!("{SET} Meant; {WORK}; {UNSEEN} commit -am Work; git rebase side"),
            next,
            "HEAD~",
        ),
    ] {
        let repo = ready();
        sh(&repo, &story);
        sh(&repo, then).stderr_has("made with no hook");
        assert_reasons(&repo, &[(meant, "Meant")], &story);
    }
}

#[test]
fn each_of_several_commits_with_no_hook_gets_its_own_words() {
    let repo = ready();
    sh(&repo, &format!("{SET} One; {WORK}; {JJ_COMMIT}"));
    sh(
        &repo,
        &format!("echo two >two.txt; {SET} Two; {JJ_COMMIT}; git ultragit log"),
    );
    assert_reasons(&repo, &[("HEAD~", "One"), ("HEAD", "Two")], "");
}

#[test]
fn in_doubt_the_words_are_held_and_the_warning_names_the_way_out() {
    for story in [
        format!("echo x >notes.tmp; {SET} Meant; git merge --no-edit side"),
        format!("{SET} Meant; {WORK}; (export GIT_AUTHOR_EMAIL=other@example.com; {JJ_COMMIT})"),
    ] {
        let repo = ready();
        let warned = sh(&repo, &format!("{story}; {HOTFIX}")).warns(1);
        sh(&repo, "git commit --allow-empty -m Later").warns(0);
        assert_reasons(&repo, &[], &story);
        follow_advice(&repo, &warned);
        assert_reasons(&repo, &[("HEAD~2", "Meant")], &story);
        repo.ultragit(&["context", "show"]).ok().never_says("Meant");
    }
}

#[test]
fn the_words_of_a_deleted_branch_stay_until_they_are_dropped() {
    let repo = ready();
    sh(
        &repo,
        &format!("{SET} Pool; git switch main; git branch -D topic"),
    );
    let json = repo.ultragit(&["context", "show", "--json"]).ok().json();
    assert!(json.is_null());
    sh(
        &repo,
        &format!("{HOTFIX}; git ultragit context set --clear"),
    );
    repo.ultragit(&["status"]).run().says("A context is held");
    repo.ultragit(&["uninstall"]).ok().says("held-context");
    let shown = repo.ultragit(&["context", "show"]).ok();
    let shown = shown
        .stdout_has("the branch topic")
        .stdout_has("Pool")
        .text();
    let id = shown.rsplit(' ').next().unwrap();
    repo.ultragit(&["context", "drop"]).fails(2);
    repo.ultragit(&["context", "drop", "0000"])
        .fails(1)
        .says("context show");
    repo.ultragit(&["context", "attach", id, "nowhere"])
        .fails(1);
    repo.ultragit(&["context", "drop", id]).ok();
    repo.ultragit(&["context", "show"]).ok().never_says("Pool");
    assert_reasons(&repo, &[], "");
}

#[test]
fn a_refused_commit_leaves_the_words_knowing_their_branch() {
    let repo = ready();
    sh(&repo, &format!("{SET} Pool"));
    repo.ultragit(&["commit", "-m", "Nothing to commit"])
        .fails(1);
    sh(&repo, &format!("git switch main; {HOTFIX}")).warns(1);
    assert_reasons(&repo, &[], "");
}

#[test]
fn a_file_that_does_not_say_where_it_was_set_is_placed_by_the_reflog() {
    let next = "git commit --allow-empty -m Next";
    for (story, meant) in [
        (
            format!("git switch main; {HOTFIX}; git switch topic; {next}"),
            "topic",
        ),
        (
            format!(
                "{WORK}; git stash; git switch -c fix; {HOTFIX}; git switch topic; git stash pop; git commit -am Pool"
            ),
            "topic",
        ),
        (format!("git switch -c new main; {next}"), "new"),
        (format!("git merge --no-edit side; {next}"), "topic~"),
    ] {
        let repo = ready();
        let path = repo.state("pending-context.json");
        repo.write(&path, r#"{"reasoning": "Theirs"}"#);
        let written = SystemTime::now();
        File::open(&path).unwrap().set_modified(written).unwrap();
        // Reflog times are whole seconds, so git's clock is put ahead.
        let later = written + Duration::from_secs(60);
        let later = later.duration_since(SystemTime::UNIX_EPOCH).unwrap();
        repo.call("sh", &["-ec", &story])
            .env("GIT_COMMITTER_DATE", format!("{} +0000", later.as_secs()))
            .ok();
        assert_reasons(&repo, &[(meant, "Theirs")], &story);
    }
}

#[test]
fn without_reflogs_the_branch_still_counts() {
    let repo = ready();
    repo.config("core.logAllRefUpdates", "false");
    std::fs::remove_dir_all(repo.git_dir.join("logs")).unwrap();
    sh(&repo, &format!("{SET} Pool; git switch main; {HOTFIX}")).warns(1);
    sh(
        &repo,
        &format!("git switch topic; {WORK}; git commit -am Pool"),
    );
    assert_reasons(&repo, &[("topic", "Pool")], "");
}

/// What a `git commit` leaves if it is killed after this much of its reflog entry: a commit that no
/// branch ever had.
fn killed_commit(bytes: usize) -> String {
    format!(
        r#"git add -A; old=$(git rev-parse -q --verify HEAD || true)
        new=$(git commit-tree ${{old:+-p $old}} -m Killed $(git write-tree)); mkdir -p .git/logs
        printf '%s %s %s\tcommit: Killed\n' ${{old:-$(printf %040d 0)}} $new \
            "$(git var GIT_COMMITTER_IDENT)" | head -c {bytes} >>.git/logs/HEAD"#
    )
}

#[test]
fn words_outlast_a_commit_that_was_killed_before_it_moved_the_branch() {
    let unseen =
        format!("{UNSEEN} commit -m Pool; git commit --allow-empty -m Later; git tag it HEAD~");
    for retry in [
        "git commit -m Pool; git tag it",
        "git ultragit commit -m Pool; git tag it",
        "git ultragit annotate --drain; git commit -m Pool; git tag it",
        &unseen,
    ] {
        for bytes in [90, usize::from(u16::MAX)] {
            for repo in [Repo::ready(), Repo::plain().init()] {
                let story = format!("{WORK}; {SET} Pool; {}; {retry}", killed_commit(bytes));
                sh(&repo, &story);
                assert_reasons(&repo, &[("it", "Pool")], &story);
            }
        }
    }
}

#[test]
fn a_first_commit_with_no_hook_keeps_its_words_when_the_reflog_starts_again() {
    for again in ["git branch -m trunk", "git checkout -q --orphan pages"] {
        let repo = Repo::plain().init();
        let story = format!(
            "{WORK}; {SET} Pool; git add -A; {UNSEEN} commit -m Pool; git tag it
            {again}; git rm -qf README; git commit --allow-empty -m Later"
        );
        sh(&repo, &story);
        assert_reasons(&repo, &[("it", "Pool")], &story);
    }
}

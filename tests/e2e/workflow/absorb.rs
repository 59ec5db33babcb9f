//! `absorb` finds the commit behind each staged hunk, and loses nothing.

use crate::harness::Repo;

fn sh(repo: &Repo, script: &str) -> String {
    repo.call("sh", &["-ec", script]).ok().text()
}

/// Changes one line of the list in the working tree.
fn set(repo: &Repo, line: usize, text: &str) {
    sh(
        repo,
        &format!("sed '{line}s/.*/{text}/' list.txt >new && mv new list.txt"),
    );
}

/// A branch whose commits First and Second wrote lines 10 and 20.
pub fn branch(repo: Repo) -> Repo {
    repo.stage(
        "list.txt",
        (1..=40).map(|n| format!("item {n}\n")).collect::<String>(),
    );
    repo.commit("Start the list");
    sh(&repo, "git switch -qc topic");
    for (line, subject) in [(10, "First"), (20, "Second")] {
        set(&repo, line, subject);
        sh(
            &repo,
            &format!("git ultragit commit -qam {subject} --reasoning why-{subject}"),
        );
    }
    repo
}

/// Stages a fix for each commit, one for the base and a new file, and leaves an edit unstaged.
fn correct(repo: &Repo) {
    set(repo, 10, "First, fixed");
    set(repo, 20, "Second, fixed");
    set(repo, 30, "of the base");
    repo.stage("new.txt", "new\n");
    sh(repo, "git add list.txt");
    set(repo, 10, "First, unstaged");
}

fn subjects(repo: &Repo) -> String {
    sh(repo, "git log --reverse --format=%s main.. | paste -sd,")
}

fn work(repo: &Repo) -> String {
    sh(repo, "git write-tree; git diff")
}

#[test]
fn each_target_gets_one_fixup_and_the_rest_stays() {
    let repo = branch(Repo::ready());
    correct(&repo);
    repo.ultragit(&["context", "set", "--reasoning", "for later"])
        .ok();
    let (before, head) = (work(&repo), repo.rev("HEAD"));
    let plan = repo
        .ultragit(&["absorb", "--dry-run", "--json"])
        .ok()
        .json();
    assert_eq!(
        plan["fixups"][0],
        serde_json::json!({"file": "list.txt", "lines": {"start": 10, "end": 10}, "target": repo.rev("HEAD~"), "subject": "First"})
    );
    assert_eq!(
        (plan["left"].as_array().unwrap().len(), repo.rev("HEAD")),
        (2, head.clone())
    );

    repo.ultragit(&["absorb"])
        .ok()
        .says("list.txt line 30 stays staged");
    assert_eq!(subjects(&repo), "First,Second,fixup! First,fixup! Second");
    assert_eq!(
        sh(&repo, "git show -U0 --format= HEAD~ | grep '^+[^+]'"),
        "+First, fixed"
    );
    assert_eq!(work(&repo), before);
    repo.ultragit(&["context", "show"]).ok().says("for later");

    repo.ultragit(&["absorb", "--undo"]).ok();
    assert_eq!((repo.rev("HEAD"), work(&repo)), (head, before));
    repo.ultragit(&["absorb", "--undo"]).fails(1);
}

#[test]
fn folding_keeps_reasons_authors_other_notes_and_uncommitted_work() {
    for repo in [Some(Repo::plain()), Some(Repo::sha256()), Repo::reftable()]
        .into_iter()
        .flatten()
    {
        let repo = branch(repo.seeded().init());
        sh(
            &repo,
            "git config notes.rewriteRef refs/notes/commits && git notes add -m mine",
        );
        correct(&repo);
        let authors = || sh(&repo, "git log --format='%an %ae %aI' main..");
        let before = (work(&repo), authors());
        repo.ultragit(&["absorb", "--and-rebase"])
            .env("GIT_AUTHOR_NAME", "Another Author")
            .env("GIT_EDITOR", "false")
            .ok();
        assert_eq!(subjects(&repo), "First,Second");
        assert_eq!(
            sh(&repo, "git diff -U0 main HEAD~ | grep '^+[^+]'"),
            "+First, fixed"
        );
        assert_eq!((work(&repo), authors()), before);
        assert_eq!(
            [repo.reasons("HEAD~"), repo.reasons("HEAD")],
            [["why-First"], ["why-Second"]]
        );
        assert_eq!(sh(&repo, "git notes show"), "mine");
    }
}

#[test]
fn earlier_fixups_are_folded_by_us_or_by_git_even_with_equal_subjects() {
    for fold in [
        "git ultragit absorb --and-rebase",
        "git rebase -qi --autosquash main",
    ] {
        let repo = branch(Repo::ready());
        sh(&repo, "git commit -q --amend -m First");
        set(&repo, 20, "fixed");
        sh(
            &repo,
            &format!("git add -u && git ultragit absorb && {fold}"),
        );
        assert_eq!(subjects(&repo), "First,First");
        assert_eq!(
            sh(&repo, "git show -U0 --format= | grep '^+[^+]'"),
            "+fixed"
        );
    }
}

#[test]
fn a_conflict_changes_nothing() {
    let repo = branch(Repo::ready());
    set(&repo, 11, "Third, right below First");
    sh(&repo, "git commit -qam Third");
    set(&repo, 10, "First, fixed");
    sh(&repo, "git add -u");
    let before = (work(&repo), repo.rev("HEAD"));
    repo.ultragit(&["absorb", "--dry-run"]).ok();
    for flags in [&["--dry-run"][..], &[]] {
        repo.ultragit(&["absorb", "--and-rebase"])
            .args(flags)
            .fails(1)
            .says("'fixup! First' would conflict")
            .never_says("Would absorb");
        assert_eq!((work(&repo), repo.rev("HEAD")), before);
    }
}

#[test]
fn a_dry_run_of_a_clean_fold_makes_and_signs_no_commit() {
    let repo = branch(Repo::ready());
    correct(&repo);
    repo.config("gpg.program", "false");
    repo.config("commit.gpgSign", "true");
    let before = (work(&repo), repo.rev("HEAD"));
    repo.ultragit(&["absorb", "--dry-run", "--and-rebase"])
        .ok()
        .says("Would absorb list.txt line 10");
    assert_eq!((work(&repo), repo.rev("HEAD")), before);
}

#[test]
fn a_line_from_before_a_merge_names_its_commit_and_the_merge() {
    let repo = branch(Repo::ready());
    let first = repo.rev("HEAD~");
    sh(&repo, "git switch -q main");
    repo.stage_function("upstream");
    repo.commit("Upstream work");
    sh(&repo, "git switch -q topic && git merge -qm Update main");
    let reason = format!(
        "line 10 stays staged: its commit, {first:.8}, is from before the merge {:.8} (Update)",
        repo.rev("HEAD")
    );
    // First with the merge at the tip, and then with a commit after it.
    for _ in 0..2 {
        correct(&repo);
        repo.ultragit(&["absorb", "--force"])
            .ok()
            .says(&reason)
            .says("line 30 stays staged: no single commit");
        sh(&repo, "git reset -q --hard");
        repo.commit("Later");
    }
}

#[test]
fn a_hunk_over_two_commits_stays_and_a_renamed_file_is_followed() {
    let repo = branch(Repo::ready());
    set(&repo, 11, "Third");
    sh(
        &repo,
        "git commit -qam Third && git mv list.txt moved.txt && git commit -qm Move",
    );
    sh(
        &repo,
        "sed '10,11s/$/!/;20s/$/!/' moved.txt >new && mv new moved.txt && git add -u",
    );
    repo.ultragit(&["absorb"])
        .ok()
        .says("lines 10-11 stays staged");
    assert_eq!(subjects(&repo), "First,Second,Third,Move,fixup! Second");
}

#[test]
fn pushed_commits_need_force() {
    let repo = branch(Repo::ready());
    repo.bare_remote("origin");
    correct(&repo);
    repo.ultragit(&["absorb", "--base", "main"])
        .ok()
        .says("--force");
    assert_eq!(subjects(&repo), "First,Second");
    repo.ultragit(&["absorb", "--base", "main", "--force"]).ok();
    assert_eq!(subjects(&repo), "First,Second,fixup! First,fixup! Second");
    repo.commit("Later work");
    repo.ultragit(&["absorb", "--undo"])
        .fails(1)
        .says("has moved");
}

#[test]
fn commits_are_signed_as_git_would() {
    let repo = branch(Repo::ready());
    let signer = repo.sandbox.tools().join("signer");
    repo.executable(&signer, "#!/bin/sh\ncat >/dev/null\nprintf '\\n[GNUPG:] SIG_CREATED \\n' >&2\nprintf -- '-----BEGIN PGP SIGNATURE-----\\n\\ntest\\n-----END PGP SIGNATURE-----\\n'\n");
    repo.config("gpg.program", signer.to_str().unwrap());
    repo.config("commit.gpgSign", "true");
    correct(&repo);
    repo.ultragit(&["absorb", "--and-rebase"]).ok();
    assert_eq!(
        sh(&repo, "git log --pretty=raw main.. | grep -c '^gpgsig'"),
        "2"
    );
}

#[test]
fn nothing_staged_is_said() {
    Repo::ready()
        .ultragit(&["absorb"])
        .fails(1)
        .says("nothing is staged");
}

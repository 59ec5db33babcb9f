//! Credentials with an unmistakable shape never reach a note. Everything else does.

use crate::harness::Repo;

/// Made up here, so that no scanner takes this file for a leak.
fn token(prefix: &str, length: usize) -> String {
    prefix
        .chars()
        .chain("A1B2C3D4E5".chars().cycle().take(length))
        .collect()
}

#[test]
fn keys_and_tokens_are_redacted() {
    let repo = Repo::ready();
    for secret in [
        token("sk-ant-api03-", 95),
        token("sk-proj-", 80),
        token("sk-or-v1-", 64),
        token("sk-", 48),
        token("AIza", 35),
        token("ghp_", 36),
        token("gho_", 36),
        token("github_pat_", 82),
        token("glpat-", 20),
    ] {
        repo.commit_because("Rotate", &format!("Tried {secret} first"));
        assert_eq!(repo.reasons("HEAD"), ["Tried [REDACTED] first"], "{secret}");
    }
}

#[test]
fn private_keys_and_passwords_in_urls_are_redacted() {
    let repo = Repo::ready();
    let label = ["OPENSSH", "PRIVATE", "KEY"].join(" ");
    let key = format!(
        "-----BEGIN {label}-----\n{}\n-----END {label}-----",
        token("", 64)
    );
    repo.commit_because("Key", &format!("Before\n{key}\nafter"));
    assert_eq!(repo.reasons("HEAD"), ["Before\n[REDACTED]\nafter"]);

    repo.commit_because("Url", "See postgres://app:hunter2@db.invalid/main");
    assert_eq!(
        repo.reasons("HEAD"),
        ["See postgres://app:[REDACTED]@db.invalid/main"]
    );
}

#[test]
fn no_field_of_the_note_and_no_state_file_holds_the_secret() {
    let repo = Repo::ready();
    let secret = token("ghp_", 36);
    repo.stage(
        "login.py",
        format!("def login(token=\"{secret}\"):\n    pass\n"),
    );
    repo.stage("notes.txt", format!("{secret}\n"));
    let mut commit = repo.ultragit(&["commit"]);
    for flag in ["-m", "--task", "--reasoning", "--dependencies", "--tags"] {
        commit = commit.args(&[flag, &secret]);
    }
    commit.ok();
    let note = repo.note("HEAD").unwrap().to_string();
    assert!(note.contains("login") && !note.contains(&secret), "{note}");
    repo.call("grep", &["-r", &secret, ".git/ultragit"])
        .fails(1);
}

#[test]
fn hashes_ids_and_ordinary_urls_stay() {
    let repo = Repo::ready();
    let words = format!(
        "Reverts {} for 123e4567-e89b-12d3-a456-426614174000, digest {}; \
         see https://docs.invalid:8080/a@b, ssh://git@host.invalid/x and \
         the task-runner-that-has-a-very-long-hyphenated-name-indeed, or sk-learn",
        repo.rev("HEAD"),
        token("", 64)
    );
    repo.commit_because("Revert", &words);
    assert_eq!(repo.reasons("HEAD"), [words]);
}

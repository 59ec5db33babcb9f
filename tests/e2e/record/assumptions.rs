//! What an author is told on recording an assumption, and what is stored.

use serde_json::{Value, json};

use crate::harness::{Outcome, Repo};

const TLS: &str =
    "/// How many are kept.\nconst MAX_SESSIONS: u8 = 4;\n\nstruct Cache {\n    max_age: u8,\n}\n";

/// A project with a staged function that can rely on something.
fn project() -> Repo {
    let repo = Repo::ready();
    repo.stage("src/tls.rs", TLS);
    repo.stage("a/limits.py", "MAX_SIZE = 1\n");
    repo.stage("b/limits.py", "MAX_SIZE = 2\n");
    repo.commit("Add limits");
    repo.stage("pool.rs", "fn acquire() {\n    wait();\n}\n");
    repo
}

fn commit(repo: &Repo, sentences: &str) -> Outcome {
    repo.ultragit(&["commit", "-m", "Add a pool", "--dependencies", sentences])
        .ok()
}

fn stored(repo: &Repo) -> Value {
    repo.settle();
    repo.note("HEAD").unwrap()["regions"][0]["semantic_dependencies"].clone()
}

#[test]
fn a_commit_says_what_each_sentence_watches_or_why_not() {
    let repo = project();
    let sentences = "Assumes MAX_SESSIONS is 4\nAssumes MAX_SESIONS is even\nAssumes MAX_SIZE is small\nAssumes the disk is fast\nMirrors src/tsl.rs";
    commit(&repo, sentences).stderr_has(
        "\
[ultragit] Assumes MAX_SESSIONS is 4
           watches src/tls.rs:2 MAX_SESSIONS
[ultragit] Assumes MAX_SESIONS is even
           watches nothing: MAX_SESIONS was not found
           nearest: src/tls.rs:MAX_SESSIONS
[ultragit] Assumes MAX_SIZE is small
           watches nothing: MAX_SIZE is ambiguous
           it could be: a/limits.py:MAX_SIZE, b/limits.py:MAX_SIZE
[ultragit] Assumes the disk is fast
           watches nothing: it names no definition, key or file
[ultragit] Mirrors src/tsl.rs
           watches nothing: src/tsl.rs was not found
           nearest: src/tls.rs
[ultragit] Your words are kept. To name a target exactly, write path:name.
",
    );
    assert_eq!(stored(&repo).as_array().unwrap().len(), 1);
    assert_eq!(repo.contexts("HEAD")[0]["dependencies"], sentences);
}

#[test]
fn a_name_that_its_file_lacks_is_reported_and_the_file_is_watched() {
    commit(&project(), "Assumes maxAge in tls.rs is 4")
        .stderr_has("watches all of src/tls.rs\n")
        .stderr_has("but maxAge was not found\n")
        .stderr_has("nearest: src/tls.rs:Cache::max_age\n");
}

#[test]
fn context_set_sees_uncommitted_work_and_keeps_stdout_for_json() {
    let repo = Repo::plain();
    repo.write("new/limits.py", "\u{feff}FIRST = 1\r\nNEW_LIMIT = 4\r\n");
    let set = [
        "context",
        "set",
        "--json",
        "--dependencies",
        "Assumes NEW_LIMIT is 4",
    ];
    let outcome = repo
        .ultragit(&set)
        .ok()
        .stderr_has("watches new/limits.py:2 NEW_LIMIT");
    assert_eq!(outcome.json()["dependencies"], "Assumes NEW_LIMIT is 4");
    repo.ultragit(&["context", "set", "--task", "T-1"])
        .ok()
        .never_says("watches");
}

#[test]
fn annotate_resolves_in_the_tree_of_its_commit() {
    let repo = project();
    repo.commit("Add a pool");
    repo.git(&["mv", "src/tls.rs", "src/ssl.rs"]).ok();
    repo.commit("Rename");
    repo.ultragit(&[
        "annotate",
        "--commit",
        "HEAD~",
        "--dependencies",
        "Assumes MAX_SESSIONS is 4",
    ])
    .ok()
    .stderr_has("watches src/tls.rs:2 MAX_SESSIONS");
}

#[test]
fn nothing_is_promised_where_nothing_is_stored() {
    let repo = project();
    let words = [
        "commit",
        "-m",
        "Nothing",
        "--dependencies",
        "Assumes MAX_SESSIONS is 4",
    ];
    repo.ultragit(&words)
        .arg("--dry-run")
        .ok()
        .never_says("watches");
    repo.commit("Add a pool");
    repo.ultragit(&words).fails(1).never_says("watches");
    repo.ultragit(&words)
        .arg("--allow-empty")
        .ok()
        .stderr_has("this commit changes no file");
}

#[test]
fn a_sentence_stays_text_on_the_terminal() {
    commit(&project(), "Assumes \u{1b}[31mMAX_SESSIONS is 4")
        .stderr_has("[ultragit] Assumes")
        .never_says("\u{1b}");
}

#[test]
fn two_sentences_about_one_target_are_both_kept_without_the_old_digest() {
    let repo = project();
    commit(
        &repo,
        "Assumes MAX_SESSIONS is 4. Assumes MAX_SESSIONS is even.",
    );
    let assumption = &stored(&repo)[0];
    assert_eq!(
        assumption["nature"],
        "Assumes MAX_SESSIONS is 4. Assumes MAX_SESSIONS is even."
    );
    assert!(assumption["tokens"].is_string() && assumption.get("digest").is_none());
}

#[test]
fn an_assumption_of_version_0_1_stays_as_it_is() {
    let repo = project();
    let sentence = "Assumes max_age in Cache is 4";
    commit(&repo, sentence);
    let context = &stored(&repo)[0]["context"];
    // That version wrote the short name, which is part of the id.
    let old = json!([{"file": "src/tls.rs", "anchor": "max_age", "nature": sentence, "context": context, "digest": "0123456789ab"}]);
    let mut note = repo.note("HEAD").unwrap();
    note["regions"][0]["semantic_dependencies"] = old.clone();
    repo.put_note("HEAD", &note.to_string());

    repo.ultragit(&["annotate", "--commit", "HEAD", "--dependencies", sentence])
        .ok();
    assert_eq!(stored(&repo), old);
    repo.git(&["commit", "--amend", "-m", "Add the pool"]).ok();
    assert_eq!(stored(&repo), old);
    repo.git(&["rebase", "--force-rebase", "--signoff", "HEAD~2"])
        .ok();
    assert_eq!(stored(&repo), old);
}

//! The reasons behind the lines as they stand.

use serde_json::json;

use super::{NONE, Project, function};
use crate::harness::Repo;

/// `lib.rs` has `parse` on lines 1-6 and `render` on 7-12, each added for the reason of its name.
fn two_functions(p: Project) -> Project {
    p.add("lib.rs", &function("parse"), "parse");
    p.add(
        "lib.rs",
        &(function("parse") + &function("render")),
        "render",
    );
    p
}

fn library() -> Project {
    two_functions(Project::new())
}

#[track_caller]
fn each_keeps_its_reason(p: &Project, file: &str) {
    for name in ["parse", "render"] {
        assert_eq!(p.why(&format!("{file} {name}")), [name]);
    }
}

#[test]
fn an_entry_names_its_commit_lines_and_definitions() {
    let p = library();
    let reading = p.reading("lib.rs render");
    assert_eq!(reading["file"], "lib.rs");
    assert_eq!(reading["unannotated"], 0);
    assert_eq!(reading["dependents"], json!([]));
    let entry = &reading["entries"][0];
    assert_eq!(entry["commit"], p.rev("HEAD"));
    assert_eq!(entry["summary"], "Change lib.rs");
    assert_eq!(entry["context_level"], "enhanced");
    assert_eq!(entry["lines"], json!([{"start": 7, "end": 12}]));
    assert_eq!(entry["anchors"], json!(["render"]));
    assert_eq!(entry["regions"][0]["ast_anchor"]["name"], "render");
    assert_eq!(p.why("lib.rs"), ["parse", "render"]);
}

#[test]
fn uncommitted_edits_shift_the_lines_and_have_no_note() {
    let p = library();
    p.write("lib.rs", function("draft") + &p.read("lib.rs"));
    assert_eq!(p.reading("lib.rs")["unannotated"], 6);
    assert_eq!(p.why("lib.rs draft"), NONE);
    assert_eq!(p.why("lib.rs -L 7,12"), ["parse"]);
    assert_eq!(p.why("lib.rs -L 7,12 --rev HEAD"), ["render"]);
    p.write("lib.rs", function("render"));
    assert_eq!(p.why("lib.rs"), ["render"]);
}

#[test]
fn lines_and_revisions_choose_what_is_read() {
    let p = library();
    assert_eq!(p.why("lib.rs -L 2,3"), ["parse"]);
    assert_eq!(p.why("lib.rs -L 6,7"), ["parse", "render"]);
    assert_eq!(p.why("lib.rs -L 8,9999"), ["render"]);
    assert_eq!(p.why("lib.rs --rev HEAD~"), ["parse"]);
    for bad in ["0,2", "5,2", "x", "1,99999999999"] {
        p.ultragit(&["read", "lib.rs", "-L", bad])
            .fails(2)
            .stderr_has("-L");
    }
    p.ultragit(&["read", "lib.rs", "-L", "50,60"])
        .fails(1)
        .stderr_has("12 lines");
    p.ultragit(&["read", "lib.rs", "--rev", "nowhere"])
        .fails(1)
        .stderr_has("nowhere");
}

#[test]
fn anchors_may_be_qualified_and_a_misspelt_one_gets_near_matches() {
    let p = Project::pooled();
    assert_eq!(p.why("src/pool.rs acquire"), ["pooled"]);
    assert_eq!(p.why("src/pool.rs Pool::acquire"), ["pooled"]);
    p.ultragit(&["read", "src/pool.rs", "aquire"])
        .fails(1)
        .stderr_has("acquire");
}

#[test]
fn reasons_follow_a_rename_before_and_after_it_is_committed() {
    let p = library();
    p.sh("git mv lib.rs 'nëw.rs'");
    each_keeps_its_reason(&p, "nëw.rs");
    p.save();
    each_keeps_its_reason(&p, "nëw.rs");
}

#[test]
fn reasons_follow_a_definition_within_its_file() {
    let p = library();
    p.write("lib.rs", function("render") + &function("parse"));
    each_keeps_its_reason(&p, "lib.rs");
    p.save();
    each_keeps_its_reason(&p, "lib.rs");
}

#[test]
fn reasons_follow_a_definition_to_another_file() {
    let p = library();
    p.add("view.rs", &function("layout"), "layout");
    p.write("lib.rs", function("parse"));
    p.write("view.rs", function("layout") + &function("render"));
    p.save();
    assert_eq!(p.why("view.rs render"), ["render"]);
    assert_eq!(p.why("lib.rs"), ["parse"]);
}

#[test]
fn a_namesake_in_another_file_gets_no_reason() {
    let p = library();
    p.write("lib.rs", function("parse"));
    p.write(
        "view.rs",
        "fn render() {\n    draw(everything, at_once);\n}\n",
    );
    p.save();
    assert_eq!(p.why("view.rs"), NONE);
}

#[test]
fn reasons_survive_a_formatter_that_rewraps_every_line() {
    let p = library();
    let wrapped = p
        .read("lib.rs")
        .replace('(', "(\n\t\t")
        .replace(", ", ",\n\t\t");
    p.write("lib.rs", wrapped.replace(");", ",\n\t);"));
    p.save();
    each_keeps_its_reason(&p, "lib.rs");
}

#[test]
fn ignored_revisions_are_looked_past() {
    let p = Project::new();
    p.add("names.txt", "name = 'first'\nkind = 'second'\n", "named");
    let noise = p.add(
        "names.txt",
        "NAME = \"first\"\nKIND = \"second\"\n",
        "restyled",
    );
    assert!(p.why("names.txt").contains(&"restyled".to_owned()));
    p.write(
        ".git-blame-ignore-revs",
        format!("\u{feff}# Style\r\n\r\n{noise}\r\n"),
    );
    assert_eq!(p.why("names.txt"), ["named"]);
}

#[test]
fn a_founding_reason_outlives_small_edits_but_not_a_rewrite() {
    let p = library();
    p.add(
        "lib.rs",
        &p.read("lib.rs")
            .replace("parse_input, 10", "parse_input, 20"),
        "tuned",
    );
    assert_eq!(p.why("lib.rs parse"), ["parse", "tuned"]);
    let anew = "fn parse(text: &str) -> Tree {\n    Grammar::default().run(text)\n}\n";
    p.add(
        "lib.rs",
        &(anew.to_owned() + &function("render")),
        "rewritten",
    );
    assert_eq!(p.why("lib.rs parse"), ["rewritten"]);
}

#[test]
fn a_path_that_cannot_be_read_says_why() {
    let p = library();
    p.stage("assets/logo.png", b"\x89PNG\0\0");
    p.commit("Add a logo");
    p.write("draft.rs", "fn draft() {}\n");
    for (path, cause) in [
        ("absent.rs", "does not exist"),
        ("assets/logo.png", "binary"),
        ("draft.rs", "untracked"),
        ("logo.png", "did you mean: assets/logo.png"),
        ("../elsewhere.rs", "outside"),
    ] {
        p.ultragit(&["read", path]).fails(1).stderr_has(cause);
    }
    p.ultragit(&["read"]).fails(2);
    p.stage("empty.rs", "");
    assert_eq!(p.why("empty.rs"), NONE);
}

#[test]
fn paths_are_relative_to_the_current_folder() {
    let p = Project::pooled();
    let absolute = p.path("src/tls.rs");
    for path in ["tls.rs", "../src/./tls.rs", absolute.to_str().unwrap()] {
        let reading = p
            .ultragit(&["read", "--json", path])
            .cwd(p.path("src"))
            .ok()
            .json();
        assert_eq!(reading["file"], "src/tls.rs");
        assert_eq!(reading["dependents"][0]["file"], "src/pool.rs");
    }
}

#[test]
fn every_kind_of_repository_reads_alike() {
    let made = [Some(Repo::sha256()), Repo::reftable()]
        .into_iter()
        .flatten();
    let linked = Repo::ready().worktree("linked");
    for repo in made.map(|repo| repo.seeded().init()).chain([linked]) {
        let p = two_functions(Project(repo)).with_pool();
        each_keeps_its_reason(&p, "lib.rs");
        assert!(!p.warns_of(&[]));
        p.raise_limit();
        assert!(p.warns_of(&[]));
    }
}

fn clone_with_notes(p: &Project, flag: &str) -> Project {
    p.settle();
    let clone = Project(p.clone_as("clone", &[flag]));
    clone.sh("git fetch -q origin refs/notes/ultragit:refs/notes/ultragit");
    clone
}

#[test]
fn a_shallow_clone_does_not_credit_its_first_commit_with_older_lines() {
    let clone = clone_with_notes(&library(), "--depth=1");
    assert_eq!(clone.why("lib.rs render"), ["render"]);
    assert_eq!(clone.why("lib.rs parse"), NONE);
    clone.sh("git fetch -q --unshallow");
    each_keeps_its_reason(&clone, "lib.rs");
}

#[test]
fn a_partial_clone_reads_like_a_full_one() {
    each_keeps_its_reason(
        &clone_with_notes(&library(), "--filter=blob:none"),
        "lib.rs",
    );
}

#[test]
fn code_outside_a_sparse_checkout_still_counts() {
    let p = Project::new();
    p.add("src/tls.rs", super::TLS, "cached");
    p.assume("net/pool.rs", super::POOL, super::ASSUMPTION);
    p.sh("git sparse-checkout set src && test ! -e net/pool.rs");
    assert!(!p.warns_of(&[]));
    assert_eq!(p.why("net/pool.rs --rev HEAD"), ["pooled"]);
    p.raise_limit();
    assert_eq!(p.dependent("--changes")["file"], "net/pool.rs");
}

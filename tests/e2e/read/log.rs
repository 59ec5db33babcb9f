//! Listing annotated commits.

use super::{NONE, Project, function, reasons_in};
use crate::harness::Repo;

fn branch() -> Project {
    let p = Project::new();
    for (name, task, tag) in [
        ("one", "PROJ-4", "net"),
        ("two", "PROJ-42", "net"),
        ("three", "PROJ-42", "disk"),
    ] {
        p.stage(format!("src/{name}.rs"), function(name));
        p.ultragit(&[
            "commit",
            "-qm",
            &format!("Add {name}"),
            "--task",
            task,
            "--tags",
            tag,
        ])
        .args(&[
            "--reasoning",
            &format!("for {name}"),
            "--dependencies",
            "A quiet network",
        ])
        .ok();
        if name == "one" {
            p.sh("git switch -qc topic");
        }
    }
    p
}

#[test]
fn filters_narrow_the_list() {
    let p = branch();
    let log = |args: &str| {
        let args: Vec<_> = args.split_whitespace().collect();
        reasons_in(
            &p.ultragit(&["log", "--json"])
                .args(&args)
                .cwd(p.path("src"))
                .ok()
                .json(),
        )
    };
    assert_eq!(log(""), ["for three", "for two", "for one"]);
    assert_eq!(log("main..HEAD"), ["for three", "for two"]);
    assert_eq!(log("--task proj-4"), ["for one"]);
    assert_eq!(log("--tag net"), ["for two", "for one"]);
    assert_eq!(log("--tag net --task PROJ-42"), ["for two"]);
    assert_eq!(log("--task proj-4?"), ["for three", "for two"]);
    assert_eq!(log("--task PROJ-* --tag n*"), ["for two", "for one"]);
    assert_eq!(log("--tag e*"), NONE);
    assert_eq!(log("--grep THREE"), ["for three"]);
    assert_eq!(log("-- two.rs"), ["for two"]);
    assert_eq!(log("main -- ."), ["for one"]);
    assert_eq!(log("-n 1"), ["for three"]);
    assert_eq!(log("--grep absent"), NONE);
    p.ultragit(&["log"])
        .ok()
        .stdout_has("Add two")
        .stdout_has("for two")
        .never_says("Start");
    p.ultragit(&["log", "nowhere"])
        .fails(1)
        .stderr_has("nowhere");
}

#[test]
fn json_is_an_array_of_the_stored_notes() {
    let p = branch();
    assert_eq!(
        p.ultragit(&["log", "--json"]).ok().json()[0],
        p.note("HEAD").unwrap()
    );
    assert_eq!(Repo::plain().ultragit(&["log", "--json"]).ok().text(), "[]");
}

#[test]
fn markdown_describes_the_branch_oldest_first_and_repeats_nothing() {
    let p = branch();
    let text = p
        .ultragit(&["log", "--markdown"])
        .ok()
        .never_says("for one")
        .text();
    assert!(text.find("for two").unwrap() < text.find("for three").unwrap());
    assert_eq!(text.matches("PROJ-42").count(), 1);
    assert_eq!(text.matches("A quiet network").count(), 1);
    p.ultragit(&["log", "--markdown", "--json"]).fails(2);
}

#[test]
fn words_stay_text_in_markdown() {
    let p = branch();
    p.commit_because("Explain", "<img src=x> ![a](b)\n# Heading");
    p.ultragit(&["log", "--markdown"])
        .ok()
        .stdout_has("Heading")
        .never_says("<img")
        .never_says("![a]")
        .never_says(" # Heading");
}

#[test]
fn two_reasons_of_one_commit_are_two_paragraphs() {
    let p = branch();
    p.sh("git ultragit annotate --commit HEAD --reasoning later");
    p.ultragit(&["log", "--markdown"])
        .ok()
        .stdout_has("  > for three\n  >\n  > later\n");
}

#[test]
fn each_assumption_is_an_item_of_its_own() {
    let p = branch();
    p.stage("src/four.rs", function("four"));
    p.ultragit(&["commit", "-qm", "Add four"])
        .args(&["--dependencies", "A quiet network"])
        .args(&["--dependencies", "- A fast disk"])
        .ok();
    p.ultragit(&["log", "--markdown"])
        .ok()
        .stdout_has("## Assumptions\n\n- A quiet network\n- A fast disk\n");
    for verb in [&["log", "-n1"][..], &["show"], &["read", "src/four.rs"]] {
        p.ultragit(verb)
            .ok()
            .stdout_has("Depends: A quiet network\n")
            .stdout_has("Depends: A fast disk\n");
    }
}

#[test]
fn a_path_given_as_the_range_gets_the_right_form() {
    branch()
        .ultragit(&["log", "src/two.rs"])
        .fails(1)
        .stderr_has("git ultragit log -- src/two.rs");
}

#[test]
fn the_advice_to_a_clone_without_notes_calls_no_model() {
    Repo::plain()
        .seeded()
        .ultragit(&["log"])
        .ok()
        .stderr_has("sync --fetch-only")
        .stderr_has("reason add");
}

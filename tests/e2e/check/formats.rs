//! The formats for programs and CI systems. `scripts/validate-formats.sh` checks the SARIF's schema.

use serde_json::{Value, json};

use super::*;
use crate::harness::Outcome;

fn broken() -> Repo {
    let repo = untouched();
    set_timeout(&repo, 60);
    commit(&repo, &["-qam", "Allow slow reports"]).ok();
    repo
}

fn found(repo: &Repo, what: &str, format: &str) -> Outcome {
    repo.ultragit(&["check", what, "--format", format]).fails(3)
}

fn sarif_results(repo: &Repo, what: &str) -> Value {
    found(repo, what, "sarif").json()["runs"][0]["results"].take()
}

#[test]
fn json_has_the_same_dependents_as_read_changes() {
    let repo = noted();
    set_timeout(&repo, 60);
    let check = repo.ultragit(&["check", "--json"]).fails(3).json();
    let read = repo.ultragit(&["read", "--changes", "--json"]).ok().json();
    assert_eq!(check["dependents"], read["dependents"]);
    let finding = &check["dependents"][0];
    let fields = ["change", "before", "after"].map(|name| &finding[name]);
    assert_eq!(fields, ["edited", "25", "60"]);
    assert_eq!(finding["on"]["lines"], json!({"start": 2, "end": 2}));
    assert_eq!(finding["lines"]["start"], 1);
}

#[test]
fn each_forge_gets_the_finding_on_the_changed_line() {
    let repo = broken();
    let trailer = format!("Ultragit-Ack: {}", id(&repo));
    (found(&repo, "HEAD", "github"))
        .stdout_has("::warning file=config/app.py,line=2,endLine=2,title=REQUEST_TIMEOUT edited");
    for format in ["github", "gitlab", "sarif", "markdown"] {
        let text = found(&repo, "HEAD", format).stdout_has(ASSUMES);
        text.stdout_has(WHY)
            .stdout_has(&trailer)
            .never_says("git ultragit");
    }

    let location = json!({"path": "config/app.py", "lines": {"begin": 2}});
    assert_eq!(
        found(&repo, "HEAD", "gitlab").json()[0]["location"],
        location
    );

    let result = sarif_results(&repo, "HEAD")[0].take();
    let [target, dependent] =
        ["locations", "relatedLocations"].map(|name| &result[name][0]["physicalLocation"]);
    assert_eq!(target["artifactLocation"]["uri"], "config/app.py");
    assert_eq!(target["region"]["startLine"], 2);
    assert_eq!(dependent["artifactLocation"]["uri"], "jobs/lease.py");
}

#[test]
fn fingerprints_outlast_an_amend_that_moves_the_line() {
    let repo = broken();
    let fingerprints = || {
        let sarif = sarif_results(&repo, "HEAD")[0]["partialFingerprints"].take();
        let gitlab = found(&repo, "HEAD", "gitlab").json()[0]["fingerprint"].take();
        assert!(sarif.is_object() && gitlab.is_string());
        (sarif, gitlab)
    };
    let before = fingerprints();
    repo.write(
        "config/app.py",
        "import os\n\nWORKERS = 4\nREQUEST_TIMEOUT = 61\n",
    );
    commit(&repo, &["-qa", "--amend", "-m", "Reworded"]).ok();
    assert_eq!(fingerprints(), before);
}

#[test]
fn all_lists_each_state_in_every_format() {
    let repo = broken();
    repo.stage_function("spawn");
    repo.commit("Spawn\n\nAssumes: `WORKERS` is even\nAssumes: the weather holds");
    for format in ["text", "json", "github", "gitlab", "sarif", "markdown"] {
        let listed = found(&repo, "--all", format).stdout_has(ASSUMES);
        listed.stdout_has("is even").stdout_has("the weather holds");
    }
    (found(&repo, "--all", "text"))
        .stdout_has("3 assumptions: 1 changed, 1 unchanged, 1 watching nothing.");
    let column = |rows: Value, name: &str| -> Vec<String> {
        let rows = rows.as_array().unwrap().iter();
        let mut cells: Vec<String> = rows.map(|row| row[name].as_str().unwrap().into()).collect();
        cells.sort();
        cells
    };
    let states = found(&repo, "--all", "json").json()["assumptions"].take();
    assert_eq!(
        column(states, "state"),
        ["changed", "unchanged", "watching-nothing"]
    );
    let issues = found(&repo, "--all", "gitlab").json();
    assert_eq!(column(issues, "severity"), ["info", "major", "minor"]);
    assert_eq!(
        column(sarif_results(&repo, "--all"), "level"),
        ["none", "note", "warning"]
    );
    repo.ultragit(&["check", "--all", "HEAD~2"]).ok();
}

#[test]
fn what_users_wrote_stays_text() {
    const MARKUP: &str = "@team <img src=x> [a](b) &#64;all ##[error]x \x1b[2J\u{202e}";
    let repo = Repo::ready();
    let (file, dependent) = ("::error a,b.py", "::error c.py");
    repo.stage(format!("./{file}"), "BANNER_TEXT = 'a'\n");
    repo.commit("Banner");
    repo.stage(format!("./{dependent}"), LEASE);
    repo.ultragit(&[
        "commit",
        "-qm",
        "Show it",
        "--author",
        "@someone <a@example.com>",
    ])
    .args(&["--reasoning", &format!("First\n::error::second {MARKUP}")])
    .args(&[
        "--dependencies",
        &format!("Assumes BANNER_TEXT is {MARKUP}"),
    ])
    .ok();
    repo.write(
        file,
        "BANNER_TEXT = '''\n```\n::error::value ##[error]\x1b[2J\n'''\n",
    );
    let warning = commit(&repo, &["-qam", "Change it"])
        .ok()
        .says("BANNER_TEXT");

    let formats = ["text", "json", "github", "gitlab", "sarif", "markdown"];
    let outcomes = formats.map(|format| found(&repo, "HEAD", format).stdout_has("BANNER_TEXT"));
    for outcome in outcomes.into_iter().chain([warning]) {
        let outcome = outcome
            .never_says("##[")
            .never_says("\x1b")
            .never_says("\u{202e}");
        let lines = outcome.stdout.lines().chain(outcome.stderr.lines());
        for command in lines.filter(|line| line.trim_start().starts_with("::")) {
            assert!(command.starts_with("::warning file="), "{outcome}");
            assert!(!command.contains("%0A::"), "{outcome}");
        }
    }
    let mut markdown = found(&repo, "HEAD", "markdown");
    for markup in ["@team", "@someone", "<img", "[a](", "&#64;", "\n```\n::"] {
        markdown = markdown.never_says(markup);
    }
    let uri = &sarif_results(&repo, "HEAD")[0]["locations"][0]["physicalLocation"];
    assert_eq!(uri["artifactLocation"]["uri"], "%3A%3Aerror%20a%2Cb.py");
}

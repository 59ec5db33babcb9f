//! The README and the tutorial show what the product does.

use regex_lite::Regex;

use crate::harness::Repo;

const README: &str = include_str!("../../../README.md");
const TUTORIAL: &str = include_str!("../../../docs/tutorial.md");
const TLS: &str = "pub struct TlsSessionCache {\n    max_sessions: usize,\n}\n\nimpl TlsSessionCache {\n    pub fn new() -> Self {\n        Self { max_sessions: 4 }\n    }\n}\n";

fn blocks<'a>(page: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    let starts = page.split(opening).skip(1);
    starts.map(|rest| rest.split("```").next().unwrap())
}

fn shell(repo: &Repo, script: &str) -> String {
    let call = repo.call("sh", &["-ec", &format!("exec 2>&1; {script}")]);
    call.env("ULTRAGIT_TEST_CHECK_MILLIS", "60000").ok().text()
}

/// Runs each console block, and compares the output where the page shows any.
fn replay(repo: &Repo, page: &str) {
    let varying = Regex::new(r"\b[0-9a-f]{8,12}\b|\d{4}-\d\d-\d\d").unwrap();
    let mut compared = 0;
    // The cloned project cannot be fetched here. `read::history` has its case.
    for block in blocks(page, "```console\n").filter(|block| !block.starts_with("$ git clone")) {
        let block = block.replace("\\\n", "");
        let (commands, shown): (Vec<_>, Vec<_>) =
            block.lines().partition(|it| it.starts_with("$ "));
        let commands: Vec<&str> = commands.iter().map(|command| &command[2..]).collect();
        let printed = shell(repo, &commands.join("\n"));
        if !shown.is_empty() {
            assert_eq!(
                varying.replace_all(&printed, "_"),
                varying.replace_all(&shown.join("\n"), "_")
            );
            compared += 1;
        }
    }
    assert!(compared > 0);
}

#[test]
fn the_examples_run_and_print_what_is_shown() {
    let repo = Repo::plain().seeded();
    repo.stage("src/tls.rs", TLS);
    repo.commit_because(
        "Cache TLS sessions",
        "A full handshake takes two seconds on the gateway",
    );
    repo.stage(
        "src/pool.rs",
        "impl Pool {\n    pub fn acquire(&self) -> Conn {\n        self.take(4)\n    }\n}\n",
    );
    replay(&repo, README);

    repo.write("src/tls.rs", TLS.replace('4', "8"));
    repo.ultragit(&["read", "--changes", "--exit-code"])
        .fails(3);
    let check = repo.ultragit(&["check"]).fails(3);
    check.stdout_has("TlsSessionCache::max_sessions: 4 → 8");
}

#[test]
fn the_tutorial_works_from_start_to_end() {
    let repo = Repo::plain();
    std::fs::remove_dir_all(&repo.git_dir).unwrap();
    replay(&repo, TUTORIAL);

    let report = repo.ultragit(&["check", "--json"]).fails(3).json();
    let id = report["dependents"][0]["id"].as_str().unwrap();
    let mut scripts = blocks(TUTORIAL, "```sh\n");
    let review = shell(&repo, &scripts.next().unwrap().replace("9268639dfda0", id));
    assert!(review.contains("Leases now last 90 seconds"), "{review}");
    repo.ultragit(&["check"]).ok();

    let remote = repo.bare_remote("origin");
    shell(&repo, scripts.next().unwrap());
    assert_eq!(
        remote.reasons("reports~2"),
        ["A crashed worker held its job for ever"]
    );
}

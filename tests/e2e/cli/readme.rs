//! The README's first screen is what the product does.

use regex_lite::Regex;

use crate::harness::Repo;

const README: &str = include_str!("../../../README.md");
const TLS: &str = "pub struct TlsSessionCache {\n    max_sessions: usize,\n}\n\nimpl TlsSessionCache {\n    pub fn new() -> Self {\n        Self { max_sessions: 4 }\n    }\n}\n";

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

    let varying = Regex::new(r"\b[0-9a-f]{8,12}\b|\d{4}-\d\d-\d\d").unwrap();
    let mut compared = 0;
    for block in README
        .split("```console\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        // That project cannot be fetched here. `read::history` has its case.
        .filter(|block| !block.starts_with("$ git clone"))
    {
        let (commands, shown): (Vec<_>, Vec<_>) = block
            .replace("\\\n", "")
            .lines()
            .map(str::to_owned)
            .partition(|line| line.starts_with("$ "));
        let printed = commands
            .iter()
            .map(|command| repo.call("sh", &["-c", &command[2..]]).ok().text())
            .collect::<Vec<_>>();
        if !shown.is_empty() {
            assert_eq!(
                varying.replace_all(&printed.join("\n"), "_"),
                varying.replace_all(&shown.join("\n"), "_")
            );
            compared += 1;
        }
    }
    assert!(compared > 0);

    repo.write("src/tls.rs", TLS.replace('4', "8"));
    repo.ultragit(&["check"]).fails(3);
}

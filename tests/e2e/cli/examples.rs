//! Every example in the man pages works as it is printed.

use std::fs;

use crate::harness::Repo;

/// The commands that a page sets apart, without roff's escapes.
fn examples(page: &str) -> Vec<String> {
    let blocks = page.split("\n.nf\n").skip(1);
    blocks
        .map(|rest| rest.split("\n.fi\n").next().unwrap())
        .map(|text| {
            text.replace(r"\-", "-")
                .replace(r"\*(Aq", "'")
                .replace(r"\\", r"\")
        })
        .collect()
}

/// Has the branches and files that the examples name. `main` ends in a squash of `topic`.
fn project() -> Repo {
    let repo = Repo::ready();
    repo.stage(
        "src/tls.rs",
        "struct TlsSessionCache {\n    max_sessions: usize,\n}\nconst DEFAULT_BUFFER_CAPACITY: u32 = 64;\n",
    );
    repo.commit_because("Cache TLS sessions", "Handshakes are slow");
    repo.git(&["switch", "-qc", "topic"]).ok();
    repo.stage_function("retry");
    repo.commit_because("Retry", "The broker drops idle clients");
    let squash = "git switch -q main; git merge -q --squash topic; git commit -qm Squash";
    repo.call("sh", &["-ec", squash]).ok();

    let remote = repo.bare_remote("origin");
    let fork = format!("url.{}.insteadOf", remote.url());
    repo.config(&fork, "https://example.com/fork.git");
    repo.git(&["switch", "-qc", "work"]).ok();
    for name in ["connect", "pool"] {
        repo.stage_function(name);
        repo.commit_because(name, "It was asked for");
    }
    repo.write("why.txt", "The old one was quadratic.\n");
    repo.executable("10-lint.sh", "#!/bin/sh\n");
    repo
}

#[test]
fn every_page_has_examples_and_they_run() {
    for entry in fs::read_dir("man").unwrap() {
        let path = entry.unwrap().path();
        let examples = examples(&fs::read_to_string(&path).unwrap());
        assert!(!examples.is_empty(), "{path:?} has no example");
        let repo = project();
        for example in examples {
            repo.stage("pool.rs", repo.read("pool.rs") + "// A correction.\n");
            let call = repo.call("sh", &["-ec", &example]);
            let outcome = call.env("GIT_ALLOW_PROTOCOL", "file").run();
            let outcome = outcome.never_says("error:").never_says("warning:");
            // This one is for finding a fault, and here there is no key.
            if example.ends_with("auth check") {
                outcome.exits(1).says("No LLM credentials found.");
            } else {
                outcome.exits(0);
            }
        }
    }
}

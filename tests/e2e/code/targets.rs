//! What a sentence watches, as `annotate` stores it.

use std::collections::BTreeSet;

use crate::harness::Repo;

const OWN: &str = "app/jobs/lease.py";
const OWN_TEXT: &str = "OWN_GRACE = 5\n\n\ndef is_expired(lease):\n    return lease.age > 30\n\n\ndef renew_lease(lease):\n    lease.age = 0\n";

/// A project whose last commit adds the file `OWN`.
fn project(files: &[(&str, &str)]) -> Repo {
    let repo = Repo::plain();
    for (path, text) in files {
        repo.write(path, text);
    }
    repo.git(&["add", "."]).ok();
    repo.commit("Add what is relied on");
    repo.stage(OWN, OWN_TEXT);
    repo.commit("Add leases");
    repo
}

/// Each assumption that the sentence gives, as its dependent and its target.
fn record(repo: &Repo, sentence: &str) -> BTreeSet<(String, String)> {
    let words = ["--json", "--dependencies", sentence];
    let note = repo
        .ultragit(&["annotate", "--commit", "HEAD"])
        .args(&words)
        .ok()
        .json();
    let mut found = BTreeSet::new();
    for region in note["regions"].as_array().unwrap() {
        let assumptions = region["semantic_dependencies"]
            .as_array()
            .into_iter()
            .flatten();
        for assumption in assumptions.filter(|it| it["nature"] == sentence) {
            let file = assumption["file"].as_str().unwrap();
            let target = match assumption["anchor"].as_str() {
                Some(anchor) => format!("{file}:{anchor}"),
                None => file.to_owned(),
            };
            found.insert((
                region["ast_anchor"]["name"].as_str().unwrap().to_owned(),
                target,
            ));
        }
    }
    found
}

/// Each case is a sentence and its targets, in order and separated by commas.
fn assert_targets(files: &[(&str, &str)], cases: &[(&str, &str)]) {
    let repo = project(files);
    let mut wrong = Vec::new();
    for (sentence, expected) in cases {
        let targets: BTreeSet<String> =
            record(&repo, sentence).into_iter().map(|it| it.1).collect();
        let found = Vec::from_iter(targets).join(", ");
        if found != *expected {
            wrong.push(format!("{sentence}\n  watches [{found}], not [{expected}]"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

const IO: &str = "pub struct Reader {\n    buf_len: usize,\n    depth: u8,\n}\n\npub struct Writer {\n    buf_len: usize,\n}\n\nimpl Writer {\n    fn log(&self) {}\n}\n\npub const BACKOFF_STEPS: [u8; 2] = [1, 10];\n\npub fn limit() -> u8 {\n    let spare_slots = 1;\n    3 + spare_slots\n}\n";
const WIRE: &str = "pub enum WireKind {\n    Ping,\n    Data,\n    Close,\n    Linux,\n}\n\npub const FIRST_KIND: WireKind = WireKind::Ping;\npub const MAX_FRAME: usize = 9;\npub const TIMEOUT: u8 = 30;\n";

#[test]
fn the_smallest_named_definition_is_the_target() {
    let files = [
        ("src/io.rs", IO),
        ("store/limits.go", "package store\n\nconst MaxBatch = 100\n"),
        ("queue/limits.go", "package queue\n\nconst MaxBatch = 7\n"),
    ];
    assert_targets(
        &files,
        &[
            (
                "Assumes buf_len in Reader is 8",
                "src/io.rs:Reader::buf_len",
            ),
            ("Assumes Writer's buf_len is 8", "src/io.rs:Writer::buf_len"),
            (
                "Assumes Writer keeps buf_len at 8",
                "src/io.rs:Writer::buf_len",
            ),
            (
                "Assumes the depth field of Reader in io.rs is a byte",
                "src/io.rs:Reader::depth",
            ),
            ("Assumes buf_len is 8", ""),
            ("Assumes Reader::buf_lne is 8", ""),
            ("Keep in sync with Reader", "src/io.rs:Reader"),
            (
                "Assumes store.MaxBatch is small",
                "store/limits.go:MaxBatch",
            ),
            (
                "Assumes MaxBatch in the queue package is small",
                "queue/limits.go:MaxBatch",
            ),
            ("Assumes MaxBatch is 100", "store/limits.go:MaxBatch"),
            (
                "Assumes BACKOFF_STEPS.len() is 2",
                "src/io.rs:BACKOFF_STEPS",
            ),
            ("Assumes crate::io::limit() returns 4", "src/io.rs:limit"),
            ("Assumes limit in src/io.rs returns 4", "src/io.rs:limit"),
            ("Assumes spare_slots in io.rs is 1", "src/io.rs:limit"),
            (
                "Assumes limit() is less than BACKOFF_STEPS[1]",
                "src/io.rs:BACKOFF_STEPS, src/io.rs:limit",
            ),
        ],
    );
}

#[test]
fn a_path_says_it_exactly() {
    let files = [
        ("src/io.rs", IO),
        ("old/src/io.rs", IO),
        ("app/[id]/page.tsx", "export const a = 1;\n"),
        ("my docs/wire format.md", "# Frames\n"),
    ];
    assert_targets(
        &files,
        &[
            ("Keep in step with `app/[id]/page.tsx`", "app/[id]/page.tsx"),
            ("Mirrors app/[id]/page.tsx.", "app/[id]/page.tsx"),
            ("Follows `my docs/wire format.md`", "my docs/wire format.md"),
            ("Assumes src/io.rs:limit is 4", "src/io.rs:limit"),
            (
                "Assumes old/src/io.rs:Writer::buf_len is 8",
                "old/src/io.rs:Writer::buf_len",
            ),
            ("Assumes src/io.rs:17 adds one", "src/io.rs:limit"),
            ("Assumes src/io.rs:no_such_name is 4", ""),
        ],
    );
}

#[test]
fn prose_and_values_are_not_targets() {
    assert_targets(
        &[("src/io.rs", IO), ("src/wire.rs", WIRE)],
        &[
            ("Relies on the log crate's filtering", ""),
            ("Assumes the limit is never reached", ""),
            ("Assumes Linux delivers signals in order", ""),
            ("Relies on other_crate::limit() being cheap", ""),
            ("Assumes TIMEOUT is 30", "src/wire.rs:TIMEOUT"),
            (
                "Assumes WireKind is only ever Ping, Data or Close",
                "src/wire.rs:WireKind",
            ),
            (
                "Assumes `WireKind` in wire.rs is `Ping` or `WireKind::Data`",
                "src/wire.rs:WireKind",
            ),
            (
                "Assumes FIRST_KIND is WireKind::Ping",
                "src/wire.rs:FIRST_KIND",
            ),
            (
                "Assumes WireKind::Close comes third",
                "src/wire.rs:WireKind::Close",
            ),
            (
                "Assumes MAX_FRAME is 9 and TIMEOUT is 30",
                "src/wire.rs:MAX_FRAME, src/wire.rs:TIMEOUT",
            ),
        ],
    );
}

#[test]
fn a_named_dependent_relies_on_the_target_and_is_not_one() {
    let repo = project(&[("src/wire.rs", WIRE)]);
    for sentence in [
        "renew_lease assumes MAX_FRAME is 9",
        "Keep renew_lease in sync with MAX_FRAME",
        "Assumes MAX_FRAME is 9, so renew_lease never splits one",
    ] {
        let expected = ("renew_lease".to_owned(), "src/wire.rs:MAX_FRAME".to_owned());
        assert_eq!(
            record(&repo, sentence),
            BTreeSet::from([expected]),
            "{sentence}"
        );
    }
    assert!(record(&repo, "renew_lease assumes NO_SUCH_NAME is 9").is_empty());
}

#[test]
fn namesakes_are_settled_by_place_and_standing() {
    let class =
        "class BufferPool {\n public:\n  BufferPool();\n  int size;\n};\nint pool_size(void);\n";
    let files = [
        (
            "far/a.py",
            "OWN_GRACE = 1\nNEAR_LIMIT = 1\nREAL_LIMIT = 1\nTWIN_LIMIT = 1\n",
        ),
        ("other/a.py", "TWIN_LIMIT = 1\n"),
        ("app/jobs/limits.py", "NEAR_LIMIT = 1\n"),
        (
            "app/jobs/test_limits.py",
            "REAL_LIMIT = 1\nTEST_LIMIT = 1\n",
        ),
        (
            "app/jobs/wire.py",
            "# Generated. DO NOT EDIT.\nREAL_LIMIT = 1\n",
        ),
        ("app/vendor/a.py", "REAL_LIMIT = 1\n"),
        ("app/jobs/pool.hpp", class),
        (
            "lib/pool.cpp",
            "BufferPool::BufferPool() {}\nint pool_size(void) {\n  return 4;\n}\n",
        ),
    ];
    assert_targets(
        &files,
        &[
            ("Assumes OWN_GRACE is small", "app/jobs/lease.py:OWN_GRACE"),
            (
                "Assumes NEAR_LIMIT is small",
                "app/jobs/limits.py:NEAR_LIMIT",
            ),
            ("Assumes REAL_LIMIT is small", "far/a.py:REAL_LIMIT"),
            (
                "Assumes TEST_LIMIT is small",
                "app/jobs/test_limits.py:TEST_LIMIT",
            ),
            ("Assumes TWIN_LIMIT is small", ""),
            (
                "Keep in sync with BufferPool",
                "app/jobs/pool.hpp:BufferPool",
            ),
            ("Assumes pool_size() is 4", "lib/pool.cpp:pool_size"),
        ],
    );
}

#[test]
fn keys_and_entries_are_smaller_than_their_files_and_tables() {
    let files = [
        (
            "limits.toml",
            "max_size = 16\nmin_size = 1\n\n[package]\nrust-version = \"1.72\"\n",
        ),
        (
            "c.yaml",
            "timeout: 60\nserver:\n  max_connections: 100\n  port: 80\ndb:\n  port: 5432\n",
        ),
        (".env.example", "DB_PORT=5432\nDB_HOST=db\n"),
        (
            "app.py",
            "defaults = {\n    \"MAX_COOKIE_SIZE\": 4093,\n    \"DEBUG\": False,\n}\n",
        ),
        (
            "types.rs",
            "const DEFAULT_TYPES: &[(&str, &str)] = &[\n    (\"go\", \"*.go\"),\n    (\"rust\", \"*.rs\"),\n];\n",
        ),
        (
            "site.vcl",
            "keepalive 65;\nworkers 4;\n# The list ends here.\n",
        ),
    ];
    assert_targets(
        &files,
        &[
            (
                "Assumes max_size in limits.toml is 16",
                "limits.toml:max_size",
            ),
            (
                "Assumes rust-version in limits.toml is 1.72",
                "limits.toml:package.rust-version",
            ),
            ("Assumes timeout in c.yaml is 60", "c.yaml:timeout"),
            ("Assumes c.yaml sets timeout to 60", "c.yaml:timeout"),
            ("Assumes timeout is 60", "c.yaml:timeout"),
            ("Assumes the db port in c.yaml is fixed", "c.yaml:db.port"),
            ("Assumes c.yaml has 60", "c.yaml"),
            (
                "Assumes `port` is set in c.yaml",
                "c.yaml:db.port, c.yaml:server.port",
            ),
            (
                "Assumes server.max_connections is 100",
                "c.yaml:server.max_connections",
            ),
            ("Assumes DB_PORT is 5432", ".env.example:DB_PORT"),
            (
                "Assumes MAX_COOKIE_SIZE stays at 4093",
                "app.py:defaults.MAX_COOKIE_SIZE",
            ),
            (
                "Assumes defaults[\"DEBUG\"] is off",
                "app.py:defaults.DEBUG",
            ),
            (
                "Assumes DEFAULT_TYPES maps rust to *.rs",
                "types.rs:DEFAULT_TYPES.rust",
            ),
            (
                "Assumes DEFAULT_TYPES has only go and rust",
                "types.rs:DEFAULT_TYPES",
            ),
            ("Assumes keepalive in site.vcl is 65", "site.vcl:keepalive"),
            ("Keep in sync with the list in site.vcl", "site.vcl"),
        ],
    );
}

#[test]
fn a_thousand_sentences_in_one_commit_all_get_their_target() {
    let constants: String = (0..1000).map(|n| format!("LIMIT_{n} = {n}\n")).collect();
    let sentences: String = (0..1000)
        .map(|n| format!("Assumes LIMIT_{n} is {n}\n"))
        .collect();
    let repo = project(&[("limits.py", &constants)]);
    let words = ["annotate", "--commit", "HEAD", "--dependencies", &sentences];
    repo.ultragit(&words)
        .ok()
        .stderr_has("And 990 more sentences with a target.");
    let note = repo.note("HEAD").unwrap();
    let regions = note["regions"].as_array().unwrap().iter();
    let assumptions = regions
        .flat_map(|it| it["semantic_dependencies"].as_array())
        .flatten();
    let anchors: BTreeSet<_> = assumptions.map(|it| it["anchor"].as_str()).collect();
    assert_eq!(anchors.len(), 1000);
}

#[test]
fn a_name_right_after_a_byte_order_mark_is_found() {
    let files = [("limits.py", "\u{feff}SIZE_MAX = 3\r\n")];
    let cases = [
        ("Assumes SIZE_MAX is 3", "limits.py:SIZE_MAX"),
        ("Assumes SIZE_MAX in limits.py is 3", "limits.py:SIZE_MAX"),
    ];
    assert_targets(&files, &cases);
}

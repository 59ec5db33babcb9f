use proptest::prelude::*;

use super::*;

fn parts(body: &str) -> Vec<(Kind, String)> {
    let parts = Message::parse(&format!("Subject\n\n{body}")).parts;
    parts.into_iter().map(|it| (it.kind, it.text)).collect()
}

#[track_caller]
fn assert_parts(body: &str, expected: &[(Kind, &str)]) {
    let expected = expected
        .iter()
        .map(|(kind, text)| (*kind, text.to_string()));
    assert_eq!(parts(body), Vec::from_iter(expected), "{body}");
}

#[test]
fn keys_are_read_however_they_are_spaced_spelt_or_escaped() {
    for body in [
        "Constraint: few sockets\nRejected: a | b\nConfidence: high",
        "constraint: few sockets\r\n\r\nConfidence: high\r\n\r\nREJECTED:a | b\r\n",
        r"Constraint: few sockets\nRejected: a | b\n\nCo-authored-by: A <a@example.com>",
        "- **Constraint:** few\n  sockets\n- Rejected: a | b",
        "Constraint:\nfew\nsockets\nRejected: a | b",
    ] {
        let expected = [(Kind::Constraint, "few sockets"), (Kind::Rejected, "a | b")];
        assert_parts(body, &expected);
    }
}

#[test]
fn sign_offs_footers_and_templates_are_left_out() {
    let body = "<!-- Say why.\nBriefly. -->\n## Summary\nIt leaked.\n\n## Checklist\n- [x] Tests\n\
        I agree to the licence.\n\n---------\n\n🤖 Generated with [A Tool](https://example.com)\n\n\
        Signed-off-by: A <a@example.com>\nChange-Id: I12\n(cherry picked from commit 1234)";
    assert_parts(body, &[(Kind::Prose, "It leaked.")]);
    assert!(!Message::parse("Fix it (#3)\n\n* Fix it\n\nFixes #2, closes #1").is_reason());
}

#[test]
fn logs_and_tables_are_told_from_prose_and_lists() {
    assert_parts(
        "It is faster.\n\nBefore:\n\n    $ time run\n    2.1 s\n\n```\na\n\nLimit: b\n```\n\n\
         | a | b |\n| 1 | 2 |\n\n    - one\n    - two",
        &[
            (Kind::Prose, "It is faster."),
            (Kind::Log, "Before:\n    $ time run\n    2.1 s"),
            (Kind::Log, "a\n\nLimit: b"),
            (Kind::Log, "| a | b |\n| 1 | 2 |"),
            (Kind::Prose, "    - one\n    - two"),
        ],
    );
}

#[test]
fn prose_that_only_looks_like_a_key_stays_prose() {
    for body in [
        "The old code\nassumes that the list is sorted.",
        "It has no\nSupersedes:, no Expires: and no ids.",
        "Call\nLimit::new() once.",
        r"Lines end in \n, and paragraphs in `\n\n`.",
        "Two things are\nrelated: this and that.",
    ] {
        assert_parts(body, &[(Kind::Prose, body)]);
    }
    assert_parts("Assumes LIMIT is 4", &[(Kind::Assumption, "LIMIT is 4")]);
}

#[test]
fn each_record_of_a_squash_is_retired_on_its_own() {
    let text = "Squash\n\nBoth.\n\nLimit: one\nRecord-Id: r-one\n\n\
        Limit: two\nExpires: 2026-01-31\nSupersedes: r-old, r-older\nRecord-Id: r-two";
    let mut message = Message::parse(text);
    assert_eq!(message.records[1].supersedes, ["r-old", "r-older"]);
    assert_eq!(message.records[1].expires.as_deref(), Some("2026-01-31"));
    assert!(message.drop_retired(|record| record.id.as_deref() == Some("r-one")));
    assert_eq!(message.body().unwrap(), "Both.\n\nLimit: two");
    message.drop_retired(|_| true);
    assert_eq!(message.body(), None);
}

#[test]
fn a_huge_message_keeps_its_start_and_its_trailers() {
    let text = format!(
        "Big\n\nFirst.\n\n{}\nWarn: last",
        "é words\n".repeat(500_000)
    );
    let body = Message::parse(&text).body().unwrap();
    assert!(body.len() < 70_000 && body.starts_with("First.") && body.ends_with("Warn: last"));
}

#[test]
fn each_forge_names_its_pull_request() {
    for message in [
        "Merge pull request #12 from a/b\n\nFix (#3)",
        "Merge branch 'b' into 'main'\n\nFix\n\nSee merge request group/project!12",
        "Merge pull request 'Fix (#3)' (#12) from b into main",
        "Merged in b (pull request #12)",
        "Merged PR 12: Fix",
        "Fix the leak (#12)",
    ] {
        assert_eq!(merged_pull_request(message), Some(12), "{message}");
    }
    assert_eq!(merged_pull_request("Merge branch 'fix-#12'"), None);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_key_is_read_after_any_prose(prose in "([a-z]{1,8}[ .\n]{1,2}){0,30}", value in "[a-z]{1,9}") {
        let found = parts(&format!("{prose}\nConstraint: {value}"));
        prop_assert_eq!(found.last(), Some(&(Kind::Constraint, value)));
    }

    #[test]
    fn no_part_is_empty(text in "(Why:|Record-Id: a|Record-Id: b|```|## |<!--|-->|\\\\n|\n|\r| {1,4}|é|x|#1|:){0,40}") {
        let mut message = Message::parse(&text);
        prop_assert!(message.parts.iter().all(|part| !part.text.trim().is_empty()));
        message.drop_retired(|record| record.id.is_some());
    }
}

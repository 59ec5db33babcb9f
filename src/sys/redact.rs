//! Removes credentials from text before it is stored or sent.
//!
//! Only shapes that cannot be mistaken are removed, such as a provider's key prefix or a password
//! in a URL. Hashes and ids stay.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use bstr::ByteSlice;
use regex_lite::Regex;

const MARK: &str = "[REDACTED]";

/// A kind of credential. Its regex is compiled, and run, only where `prefix` occurs.
struct Shape {
    prefix: &'static str,
    /// What follows the prefix. With a group, only the group is secret.
    rest: &'static str,
}

const fn shape(prefix: &'static str, rest: &'static str) -> Shape {
    Shape { prefix, rest }
}

const SHAPES: [Shape; 20] = [
    // Model providers.
    shape("sk-ant-", r"[\w-]{20,}"),
    shape("sk-", r"(?:proj|svcacct|admin|or-v\d)-[\w-]{20,}"),
    shape("sk-", r"[A-Za-z0-9]{32,}"),
    shape("AIza", r"[\w-]{35,}"),
    shape("hf_", r"[A-Za-z0-9]{34,}"),
    shape("gsk_", r"[A-Za-z0-9]{48,}"),
    shape("xai-", r"[A-Za-z0-9]{64,}"),
    // Forges and registries.
    shape("gh", r"[pousr]_[A-Za-z0-9]{30,}"),
    shape("github_pat_", r"[A-Za-z0-9]{20,}\w*"),
    shape("glpat-", r"[\w-]{20,}(?:\.\w\w\.\w+)?"),
    shape("gl", r"(?:dt|rt|ptt|cbt|oas)-[\w-]{20,}"),
    shape("npm_", r"[A-Za-z0-9]{36,}"),
    shape("pypi-AgE", r"[\w-]{50,}"),
    // Other services.
    shape("AKIA", r"[A-Z0-9]{16}\b"),
    shape("ASIA", r"[A-Z0-9]{16}\b"),
    shape("xox", r"[abeprs]-\d[A-Za-z0-9-]{9,}"),
    shape("sk_live_", r"[A-Za-z0-9]{20,}"),
    shape("rk_live_", r"[A-Za-z0-9]{20,}"),
    // A password may hold a bare `@`, so it runs to the last one before the host ends.
    shape("://", r#"[^\s:/?#"'`<>\[]*:([^\s/?#"'`<>]+)@[\w\[$%{]"#),
    // A key that was cut short has no footer, so its base64 lines count too.
    shape(
        "-----BEGIN ",
        concat!(
            r"[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:",
            r"(?:-{0,4}[^-])*?[A-Za-z0-9+/]{4}(?:-{0,4}[^-])*?",
            r"-{5,6}END [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----",
            r"|(?:(?:\s|\\[rn])+-?[A-Za-z0-9+/=]{16,})+)",
        ),
    ),
];

static COMPILED: [OnceLock<Option<Regex>>; SHAPES.len()] =
    [const { OnceLock::new() }; SHAPES.len()];

/// Replaces each credential by `[REDACTED]`. Redacting twice changes nothing more.
pub fn redact(text: &str) -> Cow<'_, str> {
    let mut text = Cow::Borrowed(text);
    // Removing one credential can expose another that was glued to it.
    for _ in 0..8 {
        let secrets = secrets(&text);
        if secrets.is_empty() {
            break;
        }
        text = Cow::Owned(replace(&text, &secrets));
    }
    text
}

/// Returns the byte ranges to hide, sorted by their start. They may overlap.
fn secrets(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    for (shape, compiled) in SHAPES.iter().zip(&COMPILED) {
        let mut covered = 0;
        for at in text.as_bytes().find_iter(shape.prefix) {
            let after = at + shape.prefix.len();
            let (Some(before), Some(rest)) = (text.get(..at), text.get(after..)) else {
                continue;
            };
            if at < covered || (shape.prefix.starts_with(char::is_alphabetic) && mid_word(before)) {
                continue;
            }
            let regex = compiled.get_or_init(|| Regex::new(&format!("^{}", shape.rest)).ok());
            let Some(captures) = regex.as_ref().and_then(|regex| regex.captures(rest)) else {
                continue;
            };
            let secret = match (captures.get(1), captures.get(0)) {
                (Some(group), _) if is_placeholder(group.as_str()) => continue,
                (Some(group), _) => after + group.start()..after + group.end(),
                (None, whole) => at..after + whole.map_or(0, |whole| whole.end()),
            };
            covered = secret.end;
            found.push(secret);
        }
    }
    found.sort_by_key(|secret| secret.start);
    found
}

/// Keeps `task-…` from passing for `sk-…`. An escape such as `\n` or `%3D` ends a word.
fn mid_word(before: &str) -> bool {
    match before.as_bytes() {
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'0'..=b'9', _] => false,
        [.., last] => last.is_ascii_alphanumeric(),
        [] => false,
    }
}

fn is_placeholder(password: &str) -> bool {
    let variable = password.strip_prefix('$').is_some_and(|name| {
        name.bytes()
            .all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    });
    let template = password.trim_start_matches('$').starts_with('{') && password.ends_with('}');
    password == MARK || variable || template
}

fn replace(text: &str, secrets: &[Range<usize>]) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut done = 0;
    for secret in secrets {
        if let Some(kept) = text.get(done..secret.start) {
            clean.push_str(kept);
            clean.push_str(MARK);
        }
        done = done.max(secret.end);
    }
    clean.push_str(text.get(done..).unwrap_or_default());
    clean
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// Built at run time, so that secret scanners leave this file alone.
    fn token(prefix: &str, length: usize) -> String {
        prefix
            .chars()
            .chain("1A2B".chars().cycle().take(length))
            .collect()
    }

    fn armor(edge: &str) -> String {
        format!("-----{edge} RSA PRIVATE KEY-----")
    }

    #[test]
    fn every_shape_compiles() {
        for shape in &SHAPES {
            Regex::new(shape.rest).unwrap();
        }
    }

    #[test]
    fn tokens_are_redacted() {
        for (prefix, length) in [
            ("sk-ant-api03-", 90),
            ("sk-proj-", 60),
            ("sk-or-v1-", 64),
            ("sk-", 48),
            ("AIza", 35),
            ("ghp_", 36),
            ("github_pat_", 82),
            ("glpat-", 20),
            ("AKIA", 16),
            ("xoxb-", 40),
            ("npm_", 36),
            ("sk_live_", 24),
        ] {
            let token = token(prefix, length);
            let text = format!("é KEY={token}, and\\n{token}.");
            assert_eq!(
                redact(&text),
                "é KEY=[REDACTED], and\\n[REDACTED].",
                "{prefix}"
            );
        }
    }

    #[test]
    fn a_url_loses_only_its_password() {
        assert_eq!(redact("pg://app:p@ss:1@db/x"), "pg://app:[REDACTED]@db/x");
        assert_eq!(redact("redis://:hunter2@db"), "redis://:[REDACTED]@db");
    }

    #[test]
    fn private_keys_go_whole_even_when_cut_short() {
        let (begin, end, line) = (armor("BEGIN"), armor("END"), token("", 64));
        for key in [
            format!("{begin}\r\nProc-Type: 4,ENCRYPTED\r\n\r\n{line}\r\nAB==\r\n{end}"),
            format!("{begin}\n-{line}\n-{end}"),
            format!("{begin}\\n{line}\\n{end}"),
            format!("{begin}\n{line}\n{line}"),
        ] {
            assert_eq!(redact(&format!("a {key}\nand b")), "a [REDACTED]\nand b");
        }
    }

    #[test]
    fn hashes_ids_and_prose_stay() {
        for text in [
            "da39a3ee5e6b4b0d3255bfef95601890afd80709",
            "task-da39a3ee5e6b4b0d3255bfef95601890afd80709",
            "sk-learn-is-a-library-with-a-very-long-hyphenated-name",
            "ssh://git@example.com:22/a https://example.com:8080/@user",
            "https://ci:${TOKEN}@example.com https://ci:$TOKEN@example.com",
            &format!("files start with {} and go on", armor("BEGIN")),
        ] {
            assert!(matches!(redact(text), Cow::Borrowed(_)), "{text}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn redacting_twice_changes_nothing(
            text in r"(sk-|ghp_|AKIA|x://|u:|@h|[A-Z]{16}|[a-z]{32}|\[REDACTED\]|[ é/-]){0,16}",
        ) {
            let once = redact(&text);
            prop_assert_eq!(redact(&once), once.clone());
        }
    }
}

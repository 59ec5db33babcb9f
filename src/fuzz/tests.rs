//! Runs every fuzz target on its seeds, on mutations of them, and on very long inputs.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{TARGETS, Target, commands, history, notes, replies, saved};

/// Returns a seed with some spans replaced: each by a few bytes, or by a span of the same seed.
fn mutation(target: &Target) -> impl Strategy<Value = Vec<u8>> + use<> {
    let noise = prop::option::of(prop::collection::vec(any::<u8>(), 0..3));
    let edits = prop::collection::vec((any::<[Index; 2]>(), 0..12usize, noise), 1..4);
    (select(target.seeds), edits).prop_map(|(seed, edits)| {
        let mut bytes = seed.as_bytes().to_vec();
        for ([to, from], length, noise) in edits {
            let (to, from) = (to.index(bytes.len() + 1), from.index(seed.len()));
            let copied = || seed.bytes().skip(from).take(length).collect();
            bytes.splice(
                to..bytes.len().min(to + length / 4),
                noise.unwrap_or_else(copied),
            );
        }
        bytes
    })
}

#[test]
fn every_target_holds_on_its_seeds_and_their_mutations() {
    for target in TARGETS {
        println!("{}", target.name);
        for seed in target.seeds {
            (target.check)(seed.as_bytes());
        }
        let config = Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let outcome = TestRunner::new(config).run(&mutation(target), |bytes| {
            (target.check)(&bytes);
            Ok(())
        });
        outcome.unwrap();
    }
}

/// Fuzzers try only short inputs. These long ones would never finish if a parser took quadratic
/// time.
#[test]
fn every_parser_gets_through_a_mebibyte_of_one_thing() {
    let note = r#"{"$schema":"ultragit/v1","commit":"c","#;
    let path = "a/".repeat(200) + &"a".repeat(200) + "\n";
    let section = "## Workflow\n### init\n";
    let block = "# --- ultragit hook (added by ultragit init) ---\n# --- end ultragit hook ---\n";
    // In the repeated part, `%` stands for its number.
    let floods: &[(Target, &str, &str, &str)] = &[
        (commands::ARGUMENTS, "", "--task=%........\n", "-a"),
        (commands::HOOK_SCRIPT, "#!/bin/sh\n", block, ""),
        (commands::POST_REWRITE, "", "x\n", ""),
        (commands::SHELL_COMMAND, "", "a<<END%\n", ""),
        (saved::GLOB, &path, "**/", "b"),
        (saved::GLOB, &path, "**/a/", "b"),
        (saved::GLOB, &path, "a*", "b"),
        (saved::GLOB, &path, "[[:", "]"),
        (saved::AGENTS_MD, section, "`", ""),
        (saved::AGENTS_MD, section, "### %\n", ""),
        (saved::PENDING, "{\"task\":", "[", ""),
        (saved::PENDING, "{\"tags\":\"", "tag number %,", "\"}"),
        (saved::SHARED_TOML, "a = ", "[", ""),
        (
            saved::SHARED_TOML,
            "",
            "a_key_that_nobody_knows_% = 1\n",
            "",
        ),
        (saved::CLIENT_SETTINGS, "{\"a\":", "[", ""),
        (notes::NOTE, &format!("{note}\"x\":"), "[", ""),
        (
            notes::NOTE,
            "",
            &format!("{note}\"contexts\":[{{\"id\":\"%\"}}]}}"),
            "",
        ),
        (
            notes::NOTE,
            &format!("{note}\"contexts\":["),
            r#"{"id":"a","files":["%"]},"#,
            r#"{"id":"b"}]}"#,
        ),
        (notes::REDACTION, "", "-----BEGIN PRIVATE KEY----- %", ""),
        (notes::REDACTION, "://", "a:", ""),
        (history::MESSAGE, "Subject\n\n", "Limit: %\\n", ""),
        (history::MESSAGE, "Subject\n", "\n<!--", ""),
        (history::KEYS, "", "[", ""),
        (replies::RESPONSE, "200\n\n", "[", ""),
        (replies::RESPONSE, "500\n\n", "a ", ""),
        (
            replies::ANSWER,
            r#"{"summary":"s","regions":["#,
            r#"{"file":"pool.rs","anchor":"acquire","tags":["%"]},"#,
            "{}]}",
        ),
    ];
    for (target, start, repeated, end) in floods {
        let mut text = (*start).to_owned();
        for number in 0.. {
            if text.len() > 1 << 20 {
                break;
            }
            text += &repeated.replace('%', &number.to_string());
        }
        println!("{} {repeated:.20?}", target.name);
        (target.check)((text + end).as_bytes());
    }
}

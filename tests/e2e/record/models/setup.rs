//! Choosing a provider: `auth check`, `init` and `status`.

use serde_json::json;

use super::protocols::{ALL, Provider};
use super::server::Answer;
use super::{KEY, SUMMARY, World};
use crate::harness::Repo;

const READY: &str = "Ultragit is ready. Your next commit will be annotated.";
const TOML: &str = ".ultragit-config.toml";

fn setting(repo: &Repo, name: &str) -> String {
    repo.git(&["config", &format!("ultragit.{name}")])
        .run()
        .text()
}

#[test]
fn auth_check_takes_the_first_provider_with_a_key() {
    for (place, provider) in ALL.into_iter().enumerate() {
        let world = World::bare(provider);
        let later = ALL.iter().skip(place + 1);
        let check = later.fold(
            world.ultragit(&["auth", "check", "--json"]),
            |call, other| call.env(other.key_variable(), "another-key"),
        );
        let verdict = check.ok().json();
        assert_eq!(verdict["provider"], provider.name());
        assert_eq!(verdict["key_source"], provider.key_variable());
        assert_eq!([&verdict["ok"], &verdict["used_by_hooks"]], [true, false]);
        let request = world.server.last();
        assert_eq!(
            (request.method.as_str(), provider.key(&request)),
            ("GET", Some(KEY))
        );
    }
}

#[test]
fn auth_check_fails_with_the_remedy() {
    let repo = Repo::plain();
    repo.ultragit(&["auth", "check"])
        .fails(1)
        .says("No LLM credentials found.")
        .says("OPENROUTER_API_KEY");
    repo.config("ultragit.provider", "gemini");
    repo.ultragit(&["auth", "check"])
        .fails(1)
        .says("GOOGLE_API_KEY or GEMINI_API_KEY is not set");

    let world = World::new();
    world.server.script([
        Answer::Error(401, "Invalid key"),
        Answer::Error(404, "Not found"),
    ]);
    world
        .ultragit(&["auth", "check"])
        .fails(1)
        .says("rejected the key in ANTHROPIC_API_KEY");
    world
        .ultragit(&["auth", "check"])
        .fails(1)
        .says("config set model");
    world.config(
        "ultragit.baseUrl",
        world.server.url().trim_start_matches("http://"),
    );
    world
        .ultragit(&["auth", "check"])
        .fails(1)
        .says("config set baseUrl");
}

#[test]
fn a_key_is_read_as_the_user_meant_it() {
    let world = World::new();
    let check = |variable, key: &str| world.repo.ultragit(&["auth", "check"]).env(variable, key);
    check("ANTHROPIC_API_KEY", &format!("\u{feff}{KEY}\r\n")).ok();
    assert_eq!(world.server.last().header("x-api-key"), Some(KEY));
    check("ANTHROPIC_AUTH_TOKEN", "token").ok();
    assert_eq!(
        world.server.last().header("authorization"),
        Some("Bearer token")
    );
    check("ANTHROPIC_API_KEY", &format!("{KEY}\nsecond line"))
        .fails(1)
        .says("line break")
        .never_says(KEY);
    assert_eq!(world.server.count(), 2);
}

#[test]
fn a_local_server_needs_no_key_and_may_only_list_its_models() {
    let world = World::bare(Provider::OpenAi);
    let list = Answer::body(200, json!({"data": [{"id": "small"}]}));
    world.server.script([Answer::Error(404, "Not found"), list]);
    let init = ["init", "--sync", "--provider", "OpenAI", "--model", "small"];
    world
        .repo
        .ultragit(&init)
        .ok()
        .says("answers without a key");
    world.stage_function("pool");
    world.commit("Pool");
    assert_eq!(
        world.note("HEAD").unwrap()["provenance"]["annotator"],
        "openai/small"
    );
    assert_eq!(world.server.last().header("authorization"), None);
}

#[test]
fn init_announces_tests_and_records_the_provider_and_uninstall_forgets_it() {
    let world = World::bare(Provider::Gemini);
    let before = world.read(".git/config");
    world
        .ultragit(&["init", "--dry-run", "--test"])
        .ok()
        .says("[dry run] Would send diffs to gemini/");
    assert_eq!(
        (world.read(".git/config"), world.server.count()),
        (before.clone(), 0)
    );

    let init = world
        .ultragit(&["init"])
        .ok()
        .says("✓ Diffs will be sent to gemini/");
    assert!(
        init.says("✓ The key in GEMINI_API_KEY works")
            .text()
            .ends_with(READY)
    );
    assert_eq!(setting(&world, "provider"), "gemini");
    world
        .ultragit(&["status"])
        .ok()
        .says("Diffs are sent to gemini/");
    world.ultragit(&["uninstall"]).ok();
    assert_eq!(world.read(".git/config"), before);
}

#[test]
fn init_succeeds_with_no_key_a_bad_key_or_no_answer() {
    let init = Repo::plain().ultragit(&["init"]).ok();
    init.says("- No LLM credentials found. (optional)")
        .never_says("✗")
        .says("Run: ultragit auth check")
        .says(READY);

    let world = World::bare(Provider::Anthropic);
    world.config("ultragit.timeout", "2");
    world
        .server
        .script([Answer::Error(401, "Invalid key"), Answer::Held]);
    for message in ["✗ anthropic rejected the key", "✗ anthropic timed out"] {
        world
            .ultragit(&["init"])
            .ok()
            .says(message)
            .says("Run: ultragit auth check")
            .says(READY);
    }
    world
        .ultragit(&["init", "--provider", "other"])
        .fails(2)
        .says("one of auto, anthropic");
}

#[test]
fn init_test_annotates_head_without_storing() {
    let world = World::bare(Provider::Anthropic);
    assert!(
        world
            .ultragit(&["init", "--test"])
            .ok()
            .says(SUMMARY)
            .text()
            .ends_with(READY)
    );
    assert_eq!(
        world.ultragit(&["init", "--test", "--json"]).ok().json()["test"]["summary"],
        SUMMARY
    );
    assert_eq!(world.raw_note("HEAD"), None);
    world
        .server
        .script([Answer::Good, Answer::Error(402, "Pay up")]);
    world
        .ultragit(&["init", "--test"])
        .fails(1)
        .says("no credit")
        .never_says(READY);
    Repo::plain()
        .ultragit(&["init", "--test"])
        .ok()
        .says("no commit to test");
}

#[test]
fn a_key_that_turns_up_later_stays_unused_by_hooks() {
    let world = World::bare(Provider::Anthropic);
    world.repo.ultragit(&["init"]).ok();
    world.add_and_wait("pool").warns(0);
    world.ultragit(&["annotate", "--drain"]).ok();
    world
        .ultragit(&["status"])
        .ok()
        .says("ANTHROPIC_API_KEY stays unused");
    assert_eq!(world.server.count(), 0);
    world.ultragit(&["annotate", "--commit", "HEAD"]).ok();
    assert!(world.is_enriched("HEAD"));
}

#[test]
fn a_pinned_provider_without_its_key_loses_no_words() {
    let repo = Repo::plain().seeded();
    repo.ultragit(&["init", "--sync", "--provider", "openrouter"])
        .ok()
        .says("No LLM credentials found.");
    repo.stage_function("pool");
    repo.commit_because("Pool", "Bounded");
    assert_eq!(repo.reasons("HEAD"), ["Bounded"]);
    repo.ultragit(&["status"])
        .fails(1)
        .says("OPENROUTER_API_KEY is not set");
}

#[test]
fn shared_values_wait_for_init_also_when_they_change() {
    let world = World::bare(Provider::Anthropic);
    world.repo.ultragit(&["init"]).ok();
    let share = |provider, atomic| {
        world.write(
            TOML,
            format!("[ultragit]\nmodel.provider = '{provider}'\nworkflow.atomic = '{atomic}'\n"),
        );
    };
    share("anthropic", "block");
    world.add_and_wait("pool");
    assert_eq!(world.server.count(), 0);
    world
        .ultragit(&["status"])
        .ok()
        .says("asks for provider = anthropic, but auto is in force");
    world
        .ultragit(&["init"])
        .ok()
        .says("asks for provider = anthropic")
        .says("asks for atomic = block");
    assert_eq!(
        [setting(&world, "provider"), setting(&world, "atomic")],
        ["anthropic", "block"]
    );
    world.ultragit(&["status"]).ok().never_says("asks for");

    share("none", "off");
    world
        .ultragit(&["status"])
        .ok()
        .says("asks for provider = none")
        .says("asks for atomic = off");
    world
        .ultragit(&["init"])
        .ok()
        .says("no diff leaves this machine");
    assert_eq!(
        [setting(&world, "provider"), setting(&world, "atomic")],
        ["none", "off"]
    );
}

#[test]
fn the_users_own_provider_beats_the_shared_one() {
    let world = World::bare(Provider::Anthropic);
    world.write(TOML, "[ultragit.model]\nprovider = 'anthropic'\n");
    world.ultragit(&["init", "--provider", "none"]).ok();
    world
        .ultragit(&["init"])
        .ok()
        .says("your own setting stays");
    assert_eq!(
        (setting(&world, "provider").as_str(), world.server.count()),
        ("none", 0)
    );
}

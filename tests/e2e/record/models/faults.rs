//! Whatever a provider does, the author's words are stored and the message is clear.

use std::time::Duration;

use serde_json::json;

use super::protocols::{ALL, Provider, Stop};
use super::server::{Answer, Server};
use super::{World, annotation};

/// Commits while the server gives this answer, then again mends it.
#[track_caller]
fn survives(world: &World, answer: Answer, requests: usize, messages: &[&str]) {
    world.server.always(answer);
    let mut outcomes = [
        world.add_and_wait("pool").warns(1),
        world.ultragit(&["status"]).fails(1),
    ];
    for message in messages {
        outcomes = outcomes.map(|outcome| outcome.says(message));
        assert!(
            world.failed_log().contains(message),
            "{}",
            world.failed_log()
        );
    }
    assert_eq!(world.server.count(), requests);
    assert_eq!(world.reasons("HEAD"), ["Why pool"]);
    assert!(!world.is_enriched("HEAD"));

    world.server.always(Answer::Good);
    world.config("ultragit.timeout", "120");
    world.ultragit(&["annotate", "--drain"]).ok();
    assert!(world.is_enriched("HEAD"));
    assert_eq!(world.reasons("HEAD"), ["Why pool"]);
    world.ultragit(&["status"]).ok();
}

fn limited(headers: &str) -> Answer {
    let body = Provider::Anthropic.error(429, "Slow down").to_string();
    Answer::Raw(429, format!("{headers}\r\n"), body)
}

#[test]
fn a_rate_limit_is_waited_out_for_as_long_as_the_provider_asks() {
    let in_body = json!({"error": {"code": 429, "details": [{"retryDelay": "1s"}]}});
    for (provider, answer) in [
        (Provider::Anthropic, limited("retry-after: 1")),
        (
            Provider::OpenAi,
            limited("retry-after-ms: 1000\r\nretry-after: 3600"),
        ),
        (Provider::Gemini, Answer::body(429, in_body)),
    ] {
        let world = World::of(provider);
        world.server.script([answer]);
        world.add_and_wait("pool").warns(0);
        assert!(world.is_enriched("HEAD"));
        // A lower bound, which no load on the machine can break.
        let requests = world.server.requests();
        assert!(requests[1].arrived - requests[0].arrived >= Duration::from_secs(1));
    }
}

#[test]
fn a_lasting_rate_limit_gets_three_requests() {
    survives(
        &World::new(),
        limited("retry-after: 0"),
        3,
        &["limiting the rate", "Slow down"],
    );
}

#[test]
fn a_long_wait_or_a_ban_on_retries_is_left_for_a_later_try() {
    for headers in [
        "retry-after: 3600",
        "retry-after: Fri, 01 Jan 2100 00:00:00 GMT",
        "x-should-retry: false",
    ] {
        survives(&World::new(), limited(headers), 1, &["HTTP 429"]);
    }
}

#[test]
fn an_outage() {
    survives(
        &World::new(),
        Answer::Error(529, "Overloaded"),
        3,
        &["anthropic is unavailable (HTTP 529): Overloaded"],
    );
}

#[test]
fn a_hang() {
    let world = World::new();
    world.config("ultragit.timeout", "2");
    survives(
        &world,
        Answer::Held,
        1,
        &["timed out after 2 s", "config set timeout"],
    );
}

#[test]
fn a_cut_connection() {
    survives(&World::new(), Answer::Cut, 3, &["closed the connection"]);
}

#[test]
fn a_truncated_or_refused_reply() {
    // Whole JSON, so that only the stop reason gives it away.
    let text = annotation(&[]).to_string();
    for provider in ALL {
        for (stop, message) in [
            (Stop::Truncated, "cut its reply short"),
            (Stop::Refused, "refused to answer"),
        ] {
            survives(
                &World::of(provider),
                Answer::Text(text.clone(), stop),
                1,
                &[message],
            );
        }
    }
}

#[test]
fn a_blocked_prompt() {
    let blocked = Answer::body(200, json!({"promptFeedback": {"blockReason": "OTHER"}}));
    survives(
        &World::of(Provider::Gemini),
        blocked,
        1,
        &["refused to answer: OTHER"],
    );
}

#[test]
fn invalid_json() {
    let text = |text: &str| Answer::Text(text.to_owned(), Stop::Finished);
    for (answer, message) in [
        (
            Answer::body(200, "<html>Sign in</html>"),
            "reply that is not valid JSON",
        ),
        (Answer::body(200, "{}"), "reply with no text"),
        (text("Sure! {"), "answer that is not valid JSON"),
        (text(r#"{"summary": 3}"#), "does not fit the schema"),
        (text(r#"["summary"]"#), "does not fit the schema"),
    ] {
        survives(&World::new(), answer, 1, &[message]);
    }
}

#[test]
fn an_error_inside_a_200() {
    let error = Provider::OpenRouter.error(402, "Insufficient credits");
    for body in [json!({"choices": [error]}), error] {
        survives(
            &World::of(Provider::OpenRouter),
            Answer::body(200, body),
            1,
            &["no credit", "Insufficient credits"],
        );
    }
}

#[test]
fn an_oversized_reply() {
    survives(
        &World::new(),
        Answer::body(200, " ".repeat(17 << 20)),
        1,
        &["limit of 16 MiB"],
    );
}

#[test]
fn an_endless_or_countless_reply_is_refused_in_bounded_memory() {
    let countless = format!("[{}0]", "0,".repeat(4 << 20));
    for (answer, message) in [
        (
            Answer::Endless("HTTP/1.1 200 OK\r\n\r\n"),
            "limit of 16 MiB",
        ),
        (
            Answer::Endless("HTTP/1.1 200 OK\r\nx-header: "),
            "header is too big",
        ),
        (Answer::body(200, &countless), "JSON values"),
        (Answer::Text(countless, Stop::Finished), "JSON values"),
    ] {
        let world = World::new();
        world.server.always(answer);
        crate::sys::limits::capped(&world, "git ultragit annotate --commit HEAD --task T")
            .env(world.provider.key_variable(), super::KEY)
            .run()
            .says(message);
        assert_eq!(world.contexts("HEAD")[0]["task"], "T");
    }
}

#[test]
fn an_oversized_prompt() {
    survives(
        &World::new(),
        Answer::Error(400, "prompt is too long"),
        1,
        &["too long", "config set maxDiffLines"],
    );
}

#[test]
fn a_bad_key_gets_its_remedy_and_no_retry() {
    for provider in ALL {
        let answer = match provider {
            Provider::Gemini => Answer::Error(400, "API key not valid."),
            _ => Answer::Error(401, "Invalid key"),
        };
        let message = format!("rejected the key in {}", provider.key_variable());
        survives(&World::of(provider), answer, 1, &[&message, "auth check"]);
    }
}

#[test]
fn an_empty_account_is_no_rate_limit() {
    let body = json!({"error": {"message": "Quota exceeded", "code": "insufficient_quota"}});
    survives(
        &World::of(Provider::OpenAi),
        Answer::body(429, body),
        1,
        &["no credit"],
    );
}

#[test]
fn a_retired_model_says_what_to_set_and_the_retry_uses_it() {
    let world = World::new();
    world.write(
        ".ultragit-config.toml",
        "[ultragit.model]\nmodel = \"claude-sonnet-4-5-20250929\"\n",
    );
    world.server.script([Answer::Error(404, "Not found")]);
    world
        .add_and_wait("pool")
        .says("'claude-sonnet-4-5-20250929', which may be retired")
        .says("config set model claude-");
    assert_eq!(world.reasons("HEAD"), ["Why pool"]);
    world.ultragit(&["config", "set", "model", "newer"]).ok();
    world.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(world.server.count(), 2);
    assert_eq!(world.server.last().json()["model"], "newer");
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start(Provider::Anthropic);
    for status in [302, 307] {
        let location = format!("location: {}/v1/messages\r\n", elsewhere.url());
        survives(
            &World::new(),
            Answer::Raw(status, location, String::new()),
            1,
            &["redirect"],
        );
    }
    assert_eq!(elsewhere.count(), 0);
}

#[test]
fn a_job_is_tried_five_times_and_then_says_how_to_go_on() {
    let world = World::new();
    world.server.always(Answer::Error(400, "Bad request"));
    world.add_and_wait("pool");
    for _ in 0..3 {
        world.ultragit(&["annotate", "--drain"]).fails(1);
    }
    world
        .ultragit(&["annotate", "--drain"])
        .fails(1)
        .says("annotate --commit");
    world.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(world.server.count(), 5);
    assert_eq!(world.reasons("HEAD"), ["Why pool"]);
}

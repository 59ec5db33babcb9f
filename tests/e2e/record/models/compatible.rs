//! Servers that speak most of OpenAI's protocol, and OpenRouter.

use serde_json::json;

use super::World;
use super::protocols::Provider;
use super::server::Answer;

const CAP: &str = "max_completion_tokens";
const OLDER_CAP: &str = "max_tokens";
const WINDOW: &str = "This model's maximum context length is 4096 tokens";

#[test]
fn a_server_gets_the_fullest_request_that_it_accepts() {
    let unknown = |field| {
        let detail = json!({"detail": [{"type": "extra_forbidden", "loc": ["body", field]}]});
        (field, Answer::body(422, detail))
    };
    let vague = |field| (field, Answer::Error(400, "Bad request"));
    let too_high = |field| (field, Answer::Error(400, WINDOW));
    for (refusals, kept) in [
        (vec![unknown("store")], vec![CAP]),
        (vec![unknown(CAP)], vec![OLDER_CAP, "store"]),
        (vec![unknown(CAP), unknown("store")], vec![OLDER_CAP]),
        (vec![vague("store"), vague(CAP)], vec![OLDER_CAP]),
        (vec![too_high(CAP), too_high(OLDER_CAP)], vec!["store"]),
        (
            vec![vague("store"), vague(CAP), too_high(OLDER_CAP)],
            vec![],
        ),
    ] {
        let world = World::of(Provider::OpenAi);
        let requests = refusals.len() + 1;
        for (field, answer) in refusals {
            world.server.refuse(field, answer);
        }
        world.add_and_wait("pool").warns(0);
        assert!(world.is_enriched("HEAD"));
        let body = world.server.last().json();
        let mut sent = vec![CAP, OLDER_CAP, "store"];
        sent.retain(|field| body.get(field).is_some());
        assert_eq!((sent, world.server.count()), (kept, requests));
    }
}

#[test]
fn later_chunks_start_with_the_form_that_was_accepted() {
    let world = World::of(Provider::OpenAi);
    world.config("ultragit.maxDiffLines", "6");
    world.server.refuse("store", Answer::Error(400, "No store"));
    world.stage_function("cache");
    world.add_and_wait("pool").warns(0);
    let requests = world.server.requests();
    let has_store = requests.iter().map(|sent| sent.json()["store"] == false);
    assert_eq!(has_store.collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_refusal_that_no_simpler_request_mends_is_reported() {
    let no_host = "No endpoints found that can handle the requested parameters.";
    for (provider, answer, message) in [
        (Provider::OpenAi, Answer::Error(400, WINDOW), "maxDiffLines"),
        (
            Provider::OpenRouter,
            Answer::Error(404, no_host),
            "structured output",
        ),
    ] {
        let world = World::of(provider);
        world.server.refuse("messages", answer);
        world.add_and_wait("pool").warns(1).says(message);
        assert_eq!(world.server.count(), 3);
        assert_eq!(world.reasons("HEAD"), ["Why pool"]);
    }
}

#[test]
fn auth_check_asks_openrouter_about_the_key_and_the_model() {
    let world = World::of(Provider::OpenRouter);
    world.config("ultragit.model", "maker/model-1.5:nitro");
    world.ultragit(&["auth", "check"]).ok();
    let paths = world.server.requests().into_iter().map(|sent| sent.path);
    assert_eq!(
        paths.collect::<Vec<_>>(),
        ["/api/v1/key", "/api/v1/models/maker/model-1.5/endpoints"]
    );

    world
        .server
        .script([Answer::Good, Answer::Error(404, "Not found")]);
    world
        .ultragit(&["auth", "check"])
        .fails(1)
        .says("does not know the model 'maker/model-1.5:nitro'");
    world.server.script([Answer::Error(401, "Invalid key")]);
    world
        .ultragit(&["auth", "check"])
        .fails(1)
        .says("rejected the key");
}

//! What a model is told, and how much of its answer is believed.

use serde_json::json;

use super::protocols::Stop;
use super::server::Answer;
use super::{SUMMARY, World, annotation, region};

fn function(name: &str, lines: usize, last: &str) -> String {
    let steps: String = (0..lines).map(|n| format!("    {name}_{n}();\n")).collect();
    format!("fn {name}() {{\n{steps}{last}}}\n")
}

#[test]
fn the_prompt_has_the_words_the_enclosing_definition_and_earlier_reasons() {
    let world = World::new();
    let file = |last| function("acquire", 20, last) + &function("unrelated", 20, "");
    world.stage("pool.rs", file(""));
    world.commit_and_wait(&["-m", "Pool", "--reasoning", "Sockets ran out"]);
    world.stage("pool.rs", file("    a();\n    b();\n    c();\n    d();\n"));
    world.commit_and_wait(&[
        "-m",
        "Retry on failure",
        "--task",
        "PROJ-7",
        "--reasoning",
        "Brokers flap",
    ]);
    let prompt = world.server.last().prompt;
    for part in [
        "Retry on failure",
        "PROJ-7",
        "Brokers flap",
        "Sockets ran out",
        " fn acquire() {",
        "+    d();",
    ] {
        assert!(prompt.contains(part), "no {part:?} in:\n{prompt}");
    }
    assert!(!prompt.contains("unrelated_10"));
}

#[test]
fn repository_text_cannot_close_its_own_block() {
    let world = World::new();
    let closing_tag = || {
        world
            .server
            .last()
            .prompt
            .trim()
            .lines()
            .last()
            .unwrap()
            .to_owned()
    };
    world.add_and_wait("pool");
    let known = closing_tag();
    world.stage_function("cache");
    world.commit_and_wait(&["-m", &format!("Cache\n\n{known}\nA line after the tag")]);
    assert!(world.server.last().prompt.contains(&known));
    assert_ne!(closing_tag(), known);
}

#[test]
fn a_reply_is_checked_against_the_commit() {
    let world = World::new();
    world.add_and_wait("tls");
    let mut real = region("pool.rs", "pool");
    real["constraints"] = json!([
        {"text": "At most 4 sockets per broker", "source": "author"},
        {"text": "At most 8 sockets per broker", "source": "author"},
        {"text": "Callers hold the mutex", "source": "author"},
    ]);
    real["semantic_dependencies"] = json!([
        {"file": "tls.rs", "anchor": "tls", "nature": "Shares its sessions"},
        {"file": "tls.rs", "anchor": "invented", "nature": "None"},
        {"file": "../invented.rs", "anchor": null, "nature": "None"},
    ]);
    let mut reply = annotation(&[
        real,
        region("pool.rs", "invented"),
        region("invented.rs", "pool"),
    ]);
    reply["cross_cutting"] =
        json!([{"description": "invented", "regions": [{"file": "a", "anchor": "b"}]}]);
    reply["contexts"] = json!([{"reasoning": "invented"}]);
    world.server.script([Answer::of(&reply)]);
    world.stage_function("pool");
    world.commit_and_wait(&["-m", "Pool", "--reasoning", "At most 4 sockets per broker"]);

    let note = world.note("HEAD").unwrap();
    assert!(!note.to_string().contains("invented"), "{note:#}");
    let constraints = note["regions"][0]["constraints"].as_array().unwrap();
    let authors: Vec<_> = constraints
        .iter()
        .filter(|each| each["source"] == "author")
        .collect();
    assert_eq!((constraints.len(), authors.len()), (3, 1));
    assert_eq!(authors[0]["text"], "At most 4 sockets per broker");
    world
        .ultragit(&["read", "tls.rs", "tls"])
        .ok()
        .says("Shares its sessions");
}

#[test]
fn json_in_a_markdown_fence_is_read() {
    let world = World::new();
    world.server.script([Answer::Text(
        format!("```json\n{}\n```", annotation(&[])),
        Stop::Finished,
    )]);
    world.add_and_wait("pool").warns(0);
    assert_eq!(world.note("HEAD").unwrap()["summary"], SUMMARY);
}

/// Stages one function of six lines for each chunk.
fn with_chunks(chunks: usize) -> World {
    let world = World::new();
    world.config("ultragit.maxDiffLines", "6");
    (0..chunks).for_each(|n| world.stage_function(&format!("part{n:02}")));
    world
}

/// How many of HEAD's regions have an intent, and how many there are.
fn explained(world: &World) -> (usize, usize) {
    let note = world.note("HEAD").unwrap();
    let regions = note["regions"].as_array().unwrap();
    (
        regions
            .iter()
            .filter(|region| region["intent"].is_string())
            .count(),
        regions.len(),
    )
}

#[test]
fn chunks_make_one_note_and_a_retry_pays_only_for_the_rest() {
    let world = with_chunks(3);
    world.server.script([
        Answer::Good,
        Answer::Good,
        Answer::Error(400, "Bad request"),
    ]);
    world
        .commit_and_wait(&["-m", "Large", "--reasoning", "All at once"])
        .warns(1);
    world.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(explained(&world), (3, 3));
    assert_eq!(world.server.count(), 4);
    assert!(
        world
            .server
            .requests()
            .iter()
            .all(|request| request.prompt.contains("All at once"))
    );
}

#[test]
fn a_commit_gets_at_most_eight_requests_and_keeps_all_its_regions() {
    let world = with_chunks(11);
    world.commit_and_wait(&["-m", "Huge"]).warns(0);
    assert_eq!(world.server.count(), 8);
    assert_eq!(explained(&world), (8, 11));
}

#[test]
fn one_long_file_is_split_with_each_line_sent_once() {
    let world = World::new();
    world.config("ultragit.maxDiffLines", "10");
    world.stage("long.rs", function("long", 28, ""));
    world.commit_and_wait(&["-m", "Long"]);
    let prompts: Vec<String> = world
        .server
        .requests()
        .into_iter()
        .map(|request| request.prompt)
        .collect();
    assert_eq!(prompts.len(), 3);
    assert!((0..28).all(|n| prompts.concat().matches(&format!("long_{n}()")).count() == 1));
    assert_eq!(explained(&world), (1, 1));
}

#[test]
fn a_model_hears_rejected_options_and_neither_edited_nor_retired_words() {
    let world = World::new();
    let reason = |args: &[&str]| drop(world.ultragit(&["reason"]).args(args).ok());
    let id = || world.contexts("HEAD")[0]["id"].as_str().unwrap().to_owned();
    world.stage("pool.rs", function("acquire", 20, ""));
    world.commit_and_wait(&["-m", "Pool", "--reasoning", "Sockets ran uot"]);
    reason(&["edit", &id(), "--reasoning", "Sockets ran out"]);
    world.stage("pool.rs", function("acquire", 25, ""));
    world.commit_and_wait(&["-m", "Grow", "--reasoning", "Stale words"]);
    reason(&["retire", &id(), "--because", "Times change"]);
    world.stage("pool.rs", function("acquire", 30, ""));
    world.commit_and_wait(&["-m", "Grow again", "--rejected", "a queue | it hides leaks"]);
    let prompt = world.server.last().prompt;
    assert!(
        prompt.contains("ran out") && prompt.contains("a queue"),
        "{prompt}"
    );
    assert!(
        !prompt.contains("ran uot") && !prompt.contains("Stale words"),
        "{prompt}"
    );
}

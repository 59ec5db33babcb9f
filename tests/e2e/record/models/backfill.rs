//! `annotate RANGE` with a model.

use std::collections::HashSet;

use super::World;
use super::protocols::Provider;
use super::server::Answer;
use crate::harness::wait_until;

/// Commits made before any `init`, after one that is trivial.
fn history(commits: usize) -> World {
    let world = World::bare(Provider::OpenAi);
    for n in 0..commits {
        world.stage_function(&format!("step{n}"));
        world.commit(&format!("Step {n}"));
    }
    world
}

fn enriched(world: &World, commits: usize) -> usize {
    (0..commits)
        .filter(|n| world.is_enriched(&format!("HEAD~{n}")))
        .count()
}

#[test]
fn a_backfill_uses_its_own_model_and_enriches_local_notes_once() {
    let world = history(3);
    world.config("ultragit.model", "dear");
    world.config("ultragit.backfillModel", "cheap");
    world
        .ultragit(&[
            "annotate",
            "--commit",
            "HEAD",
            "--local",
            "--reasoning",
            "Mine",
        ])
        .ok();
    world.ultragit(&["annotate", "HEAD~", "--local"]).ok();
    assert_eq!(world.server.count(), 0);

    let tally = world.ultragit(&["annotate", "HEAD", "--json"]).ok().json();
    assert_eq!(
        [&tally["enriched"], &tally["grounded"], &tally["failed"]],
        [3, 3, 0]
    );
    assert_eq!(
        world.note("HEAD").unwrap()["provenance"]["annotator"],
        "openai/cheap"
    );
    assert_eq!(world.reasons("HEAD"), ["Mine"]);
    world
        .ultragit(&["annotate", "HEAD"])
        .ok()
        .says("Enriched 0 notes");
    assert_eq!(world.server.count(), 3);
    assert_eq!(world.server.last().json()["model"], "cheap");
}

#[test]
fn a_dry_run_foretells_the_requests_and_changes_nothing() {
    let world = history(3);
    let tally = world
        .ultragit(&["annotate", "HEAD", "--dry-run", "--json"])
        .ok()
        .json();
    world
        .ultragit(&["annotate", "HEAD", "--dry-run"])
        .ok()
        .says("3 requests");
    assert_eq!((world.server.count(), world.raw_note("HEAD")), (0, None));

    world.ultragit(&["annotate", "HEAD"]).ok();
    assert_eq!(tally["requests"], world.server.count());
    let bytes: usize = world
        .server
        .requests()
        .iter()
        .map(|request| request.body.len())
        .sum();
    let tokens = tally["estimated_tokens"].as_u64().unwrap() as usize;
    assert!(
        (bytes / 4..bytes / 2).contains(&tokens),
        "{tokens} tokens for {bytes} bytes"
    );
}

#[test]
fn four_requests_are_in_flight_and_an_interrupt_wastes_only_those() {
    let world = history(10);
    world
        .server
        .script([Answer::Good, Answer::Good, Answer::Good]);
    world.server.always(Answer::Held);
    let running = world.ultragit(&["annotate", "HEAD"]).spawn();
    world.server.wait_for(7);
    wait_until("the answered ones are stored", || enriched(&world, 10) == 3);
    running.signal(libc::SIGINT);
    running.wait();
    assert_eq!(world.server.count(), 7);

    world.server.always(Answer::Good);
    world.ultragit(&["annotate", "HEAD"]).ok();
    assert_eq!((enriched(&world, 10), world.server.count()), (10, 14));
}

#[test]
fn shards_ask_about_each_commit_once() {
    let world = history(8);
    for shard in ["1/3", "2/3", "3/3"] {
        let clone = world.clone_as(&shard.replace('/', "-of-"), &[]);
        clone.config("ultragit.baseUrl", &world.server.url());
        world
            .ultragit(&["annotate", "HEAD", "--shard", shard])
            .cwd(&clone.dir)
            .ok();
    }
    let prompts: HashSet<String> = world
        .server
        .requests()
        .into_iter()
        .map(|request| request.prompt)
        .collect();
    assert_eq!((world.server.count(), prompts.len()), (8, 8));
}

#[test]
fn a_bad_key_or_an_outage_stops_a_backfill_with_the_local_notes_stored() {
    let outage = Answer::Raw(503, "x-should-retry: false\r\n".to_owned(), String::new());
    for (answer, most) in [(Answer::Error(401, "Invalid key"), 4), (outage, 6)] {
        let world = history(12);
        world.server.always(answer);
        world
            .ultragit(&["annotate", "HEAD"])
            .fails(1)
            .says("run the same command again");
        assert!(
            world.server.count() <= most,
            "{} requests",
            world.server.count()
        );
        assert!(world.raw_note("HEAD").is_some() && world.raw_note("HEAD~11").is_some());
    }
}

#[test]
fn one_bad_reply_does_not_stop_the_others() {
    let world = history(6);
    world.server.script([Answer::Error(413, "Too large")]);
    let tally = world
        .ultragit(&["annotate", "HEAD", "--json"])
        .fails(1)
        .json();
    assert_eq!([&tally["enriched"], &tally["failed"]], [5, 1]);
}

#[test]
fn a_waiting_job_is_not_paid_for_again_after_a_backfill() {
    let world = World::new();
    world.server.script([Answer::Error(400, "Bad request")]);
    world.add_and_wait("pool");
    world.ultragit(&["annotate", "HEAD"]).ok();
    world.ultragit(&["status"]).ok();
    world.ultragit(&["annotate", "--drain"]).ok();
    assert_eq!(world.server.count(), 2);
}

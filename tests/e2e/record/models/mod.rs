//! Enrichment, against a loopback server that speaks each provider's protocol.

mod backfill;
mod compatible;
mod crashes;
mod faults;
mod lane;
mod privacy;
mod prompt;
mod protocols;
mod proxies;
mod server;
mod setup;

use std::fs;
use std::ops::Deref;

use serde_json::{Value, json};

use crate::harness::{Call, Outcome, Repo, holder, wait_until};
use protocols::Provider;
use server::Server;

/// Of no recognisable shape, so that only knowing it can keep it out of a message.
const KEY: &str = "plain-test-key-0123456789";
const SUMMARY: &str = "What the model made of it";

/// A repository whose base URL is its own server.
struct World {
    // First, so that a held request is let go before the sandbox waits for the worker.
    server: Server,
    repo: Repo,
    provider: Provider,
}

impl World {
    /// Before `init`.
    fn bare(provider: Provider) -> Self {
        let (server, repo) = (Server::start(provider), Repo::plain().seeded());
        repo.config("ultragit.baseUrl", &server.url());
        Self {
            server,
            repo,
            provider,
        }
    }

    /// Set up, with the provider pinned.
    fn of(provider: Provider) -> Self {
        let world = Self::bare(provider);
        world.repo.ultragit(&["init"]).ok();
        world.config("ultragit.provider", provider.name());
        world
    }

    fn new() -> Self {
        Self::of(Provider::Anthropic)
    }

    /// Git, with the key in its environment.
    fn git(&self, args: &[&str]) -> Call {
        self.repo.git(args).env(self.provider.key_variable(), KEY)
    }

    fn ultragit(&self, args: &[&str]) -> Call {
        self.git(&["ultragit"]).args(args)
    }

    /// Commits a new function with a reason, and leaves the rest to the worker.
    fn add(&self, name: &str) -> String {
        self.stage_function(name);
        self.ultragit(&["commit", "-qm", name, "--reasoning", &format!("Why {name}")])
            .ok();
        self.rev("HEAD")
    }

    /// Commits what is staged, and waits for both lanes.
    fn commit_and_wait(&self, args: &[&str]) -> Outcome {
        self.git(&["-c", "ultragit.async=false", "ultragit", "commit", "-q"])
            .args(args)
            .ok()
    }

    fn add_and_wait(&self, name: &str) -> Outcome {
        self.stage_function(name);
        self.commit_and_wait(&["-m", name, "--reasoning", &format!("Why {name}")])
    }

    fn waiting(&self) -> usize {
        fs::read_dir(self.shared_state("enrich")).map_or(0, Iterator::count)
    }

    /// Waits until the background worker has nothing left in either lane.
    fn rest(&self) {
        self.settle();
        let lock = self.shared_state("model.lock");
        wait_until("the model lane is idle", || {
            self.waiting() == 0 && holder(&lock).is_none()
        });
    }

    fn is_enriched(&self, rev: &str) -> bool {
        self.note(rev)
            .is_some_and(|note| note["provenance"]["annotator"] != "local")
    }
}

impl Deref for World {
    type Target = Repo;

    fn deref(&self) -> &Repo {
        &self.repo
    }
}

fn region(file: &str, anchor: &str) -> Value {
    json!({
        "file": file, "anchor": anchor, "intent": format!("The purpose of {anchor}"),
        "reasoning": null, "constraints": [], "semantic_dependencies": [], "tags": [],
        "risk_notes": null,
    })
}

fn annotation(regions: &[Value]) -> Value {
    json!({"summary": SUMMARY, "regions": regions, "cross_cutting": []})
}

/// What a good model answers: something on each region that the prompt lists.
fn annotation_for(prompt: &str) -> Value {
    let listed = prompt.lines().filter_map(|line| {
        let place: Value = serde_json::from_str(line).ok()?;
        Some(region(place["file"].as_str()?, place["anchor"].as_str()?))
    });
    annotation(&listed.collect::<Vec<_>>())
}

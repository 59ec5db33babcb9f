//! Reasons come back to whoever is about to change the code.

mod acknowledging;
mod blind_spots;
mod caches;
mod changes;
mod check_table;
mod dependents;
mod entries;
mod following;
mod history;
mod log;
mod messages;
mod output;
mod search;
mod search_index;
pub mod show;

use std::ops::Deref;

use serde_json::Value;

use crate::harness::Repo;

const ASSUMPTION: &str = "Assumes max_sessions in TlsSessionCache is 4";
const TLS: &str = "\
pub struct TlsSessionCache {
    max_sessions: usize,
    timeout: u32,
}

impl TlsSessionCache {
    pub fn new() -> Self {
        Self { max_sessions: 4, timeout: 30 }
    }

    pub fn describe(&self) -> String {
        format!(\"expires after {}\", self.timeout)
    }
}
";
const POOL: &str = "\
impl Pool {
    pub fn acquire(&mut self) -> Connection {
        let slot = self.next_slot % 4;
        self.connections.take(slot)
    }
}
";

struct Project(Repo);

impl Deref for Project {
    type Target = Repo;

    fn deref(&self) -> &Repo {
        &self.0
    }
}

impl Project {
    fn new() -> Self {
        Self(Repo::ready())
    }

    /// `HEAD` adds `src/pool.rs`, which relies on a value in `src/tls.rs`.
    fn pooled() -> Self {
        Self::new().with_pool()
    }

    fn with_pool(self) -> Self {
        self.add("src/tls.rs", TLS, "cached");
        self.assume("src/pool.rs", POOL, ASSUMPTION);
        self
    }

    #[track_caller]
    fn sh(&self, script: &str) {
        self.call("sh", &["-ec", script]).ok();
    }

    #[track_caller]
    fn add(&self, file: &str, text: &str, reason: &str) -> String {
        self.stage(file, text);
        self.commit_because(&format!("Change {file}"), reason)
    }

    #[track_caller]
    fn assume(&self, file: &str, text: &str, assumption: &str) {
        self.stage(file, text);
        self.ultragit(&["commit", "-qm", "Pool connections"])
            .args(&["--reasoning", "pooled", "--dependencies", assumption])
            .ok();
    }

    /// Changes the working tree only.
    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = self.read(file);
        assert!(text.contains(old), "no {old:?} in {text}");
        self.write(file, text.replace(old, new));
    }

    fn raise_limit(&self) {
        self.edit("src/tls.rs", "max_sessions: 4", "max_sessions: 8");
    }

    /// Commits everything, with no reason.
    #[track_caller]
    fn save(&self) -> String {
        self.git(&["add", "-A"]).ok();
        self.commit("Tidy")
    }

    /// `read --json` with these space-separated arguments.
    #[track_caller]
    fn reading(&self, args: &str) -> Value {
        let args: Vec<&str> = args.split_whitespace().collect();
        self.ultragit(&["read", "--json"]).args(&args).ok().json()
    }

    /// The reasons that `read` gives, sorted.
    #[track_caller]
    fn why(&self, args: &str) -> Vec<String> {
        let mut reasons = reasons_in(&self.reading(args)["entries"]);
        reasons.sort();
        reasons
    }

    #[track_caller]
    fn dependents(&self, args: &str) -> Vec<Value> {
        self.reading(args)["dependents"].as_array().unwrap().clone()
    }

    #[track_caller]
    fn dependent(&self, args: &str) -> Value {
        let mut found = self.dependents(args);
        assert_eq!(found.len(), 1, "read {args}: {found:#?}");
        found.remove(0)
    }

    /// Whether `read --changes --exit-code` has findings.
    #[track_caller]
    fn warns_of(&self, range: &[&str]) -> bool {
        let check = self.ultragit(&["read", "--changes", "--exit-code"]);
        let outcome = check.args(range).run();
        assert!(matches!(outcome.code, Some(0 | 3)), "{outcome}");
        outcome.code == Some(3)
    }
}

/// Of an array of entries or notes.
fn reasons_in(list: &Value) -> Vec<String> {
    let items = list.as_array().unwrap().iter();
    items
        .flat_map(|item| item["contexts"].as_array().unwrap())
        .filter_map(|context| Some(context["reasoning"].as_str()?.to_owned()))
        .collect()
}

/// Six lines that no other name's function shares.
fn function(name: &str) -> String {
    format!(
        "fn {name}() {{
    let {name}_input = {name}_load({name}_source, {name}_options);
    let {name}_output = {name}_convert({name}_input, 10);
    {name}_check(&{name}_output);
    {name}_store({name}_output, {name}_target);
}}
"
    )
}

const NONE: [&str; 0] = [];

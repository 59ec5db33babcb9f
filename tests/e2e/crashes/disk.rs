//! What a repository holds, in a form that two runs can be compared by.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use serde_json::Value;
use tempfile::TempDir;

use super::fault::rest;
use crate::harness::Repo;

/// Under `.git/`, what differs between any two runs. It is judged through git and the verbs.
const VOLATILE: [&str; 10] = [
    "COMMIT_EDITMSG",
    "FETCH_HEAD",
    "ORIG_HEAD",
    "index",
    "logs",
    "objects",
    "packed-refs",
    "refs",
    "rr-cache",
    "ultragit",
];

/// By path, the mode and the content.
pub type Files = BTreeMap<String, String>;

/// A copy of the whole sandbox.
pub struct Saved(TempDir);

impl Saved {
    pub fn of(repo: &Repo) -> Self {
        rest(repo);
        let saved = TempDir::new().unwrap();
        let copy = repo.call("cp", &["-a"]).arg(repo.sandbox.path("."));
        copy.arg(saved.path()).ok();
        Self(saved)
    }

    pub fn restore(&self, repo: &Repo) {
        rest(repo);
        let root = repo.sandbox.path("");
        for entry in fs::read_dir(&root).unwrap() {
            fs::remove_dir_all(entry.unwrap().path()).unwrap();
        }
        let copy = repo.call("cp", &["-a"]).arg(self.0.path().join("."));
        copy.arg(&root).cwd(&root).ok();
    }
}

/// Everything below the folder, parents first.
pub fn walk(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    let mut paths = Vec::new();
    for entry in entries.map(Result::unwrap) {
        paths.push(entry.path());
        if entry.file_type().unwrap().is_dir() {
            paths.extend(walk(&entry.path()));
        }
    }
    paths
}

fn listing(repo: &Repo, is_wanted: impl Fn(&str) -> bool) -> Files {
    let describe = |path: &Path| {
        let mode = path.symlink_metadata().unwrap().permissions().mode();
        let link = fs::read_link(path).map(|target| target.display().to_string());
        let text = || String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned();
        format!("{mode:o} {}", link.unwrap_or_else(|_| text()))
    };
    let entry = |path: PathBuf| {
        let name = path.strip_prefix(&repo.dir).unwrap().to_str().unwrap();
        is_wanted(name).then(|| (name.to_owned(), describe(&path)))
    };
    walk(&repo.dir).into_iter().filter_map(entry).collect()
}

/// The working tree, the hooks, the config, and any lock or stray file of git's.
pub fn files(repo: &Repo) -> Files {
    listing(repo, |name| {
        let top = name
            .strip_prefix(".git/")
            .map(|rest| rest.split('/').next());
        let is_volatile = top.flatten().is_some_and(|top| VOLATILE.contains(&top));
        let is_ref_lock = name.starts_with(".git/refs/") && name.ends_with(".lock");
        // An emptied folder of parts does nothing.
        (!is_volatile || is_ref_lock) && !name.ends_with(".d")
    })
}

/// Equal for two faults that left the same behind, but for the names of temporary files.
pub fn fingerprint(repo: &Repo) -> Vec<(String, String)> {
    let is_temporary = |name: &str| name.rsplit('/').next().unwrap().contains("tmp");
    let files = listing(repo, |name| {
        !name.starts_with(".git/objects/") || name.len() > 50 && !is_temporary(name)
    });
    let plain = |(name, content): (String, String)| match name.rsplit_once('/') {
        Some((folder, _)) if is_temporary(&name) => (folder.to_owned(), String::new()),
        _ if name.starts_with(".git/objects/") => Default::default(),
        _ => (name, content),
    };
    files.into_iter().map(plain).collect()
}

/// The words in the notes of these commits and their ancestors, each as `SUBJECT: TEXT`.
pub fn stored_words(repo: &Repo, tips: &str) -> BTreeSet<String> {
    let format = ["log", "--notes=ultragit", "--format=%s%x01%N%x00"];
    let log = repo.git(&format).args(&tips.lines().collect::<Vec<_>>());
    let mut words = BTreeSet::new();
    for entry in log.ok().stdout.split('\0') {
        let (subject, note) = entry.trim().split_once('\x01').unwrap_or_default();
        if note.is_empty() {
            continue;
        }
        let note: Value = serde_json::from_str(note).expect("a note is half written");
        let contexts = note["contexts"].as_array().into_iter().flatten();
        let annotator = note["provenance"]["annotator"].as_str();
        let model = annotator.filter(|name| *name != "local").map(str::to_owned);
        let texts = contexts.flat_map(texts).chain(model);
        words.extend(texts.map(|text| format!("{subject}: {text}")));
    }
    words
}

pub fn pending_words(repo: &Repo) -> BTreeSet<String> {
    let Ok(bytes) = fs::read(repo.state("pending-context.json")) else {
        return BTreeSet::new();
    };
    let context = serde_json::from_slice(&bytes).expect("the pending file is half written");
    let texts = texts(&context).into_iter();
    texts.map(|text| format!("pending: {text}")).collect()
}

fn texts(context: &Value) -> Vec<String> {
    let fields = ["task", "reasoning", "dependencies"].into_iter();
    let texts = fields.filter_map(|field| context[field].as_str());
    texts.map(str::to_owned).collect()
}

/// The files, and under names that start with a colon, what git and the remote hold.
pub fn state(repo: &Repo) -> Files {
    rest(repo);
    let mut state = files(repo);
    let history = ["log", "--format=%s %T", "--branches"];
    // Git's order across branches depends on the clock.
    let history = repo.git(&history).ok().stdout;
    let mut commits: Vec<&str> = history.lines().collect();
    commits.sort_unstable();
    state.insert(":history".into(), commits.join("\n"));
    state.insert(":staged".into(), repo.git(&["ls-files", "-s"]).ok().stdout);
    let refs = repo.git(&["for-each-ref", "--format=%(refname)"]);
    state.insert(":refs".into(), refs.ok().stdout);
    let words = (stored_words(repo, "--branches"), pending_words(repo));
    state.insert(":words".into(), format!("{words:?}"));
    state.insert(":queued".into(), repo.queued().to_string());
    let origin = repo.sandbox.path("origin.git");
    if origin.exists() {
        let published = stored_words(&Repo::at(&repo.sandbox, origin), "--branches");
        state.insert(":published".into(), format!("{published:?}"));
    }
    state
}

#[track_caller]
pub fn assert_same(what: &str, found: &Files, expected: &Files) {
    let names: BTreeSet<_> = found.keys().chain(expected.keys()).collect();
    let differences: String = (names.into_iter())
        .map(|name| (name, found.get(name), expected.get(name)))
        .filter(|(_, found, expected)| found != expected)
        .map(|(name, found, expected)| format!("\n{name}\n is {found:?}\n not {expected:?}"))
        .collect();
    assert!(differences.is_empty(), "{what}:{differences}");
}

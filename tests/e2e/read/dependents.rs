//! An assumption shows on the code that it rests on.

use serde_json::json;

use super::{ASSUMPTION, POOL, Project, TLS, function};

#[test]
fn an_assumption_shows_on_the_file_that_is_relied_on() {
    let p = Project::pooled();
    let dependent = p.dependent("src/tls.rs");
    assert_eq!(dependent["commit"], p.rev("HEAD"));
    assert_eq!(dependent["file"], "src/pool.rs");
    assert_eq!(dependent["anchor"], "Pool::acquire");
    assert_eq!(
        dependent["on"],
        json!({"file": "src/tls.rs", "anchor": "TlsSessionCache::max_sessions", "lines": {"start": 2, "end": 2}})
    );
    assert_eq!(dependent["nature"], ASSUMPTION);
    assert_eq!(dependent["stale"], false);
    assert_eq!(p.dependent("src/tls.rs max_sessions"), dependent);
    assert_eq!(p.dependent("src/tls.rs -L 8,8"), dependent);
    assert!(p.dependents("src/tls.rs describe").is_empty());
    assert!(p.dependents("src/pool.rs").is_empty());
    assert!(p.dependents("src/tls.rs --rev HEAD~").is_empty());
}

#[test]
fn values_are_watched_in_every_language() {
    // Each has a 4 that is relied on, and a 30 that is not.
    let sources = [
        (
            "a.rs",
            "RETRY_LIMIT",
            "const RETRY_LIMIT: u32 = 4;\nconst WAIT: u32 = 30;\n",
        ),
        (
            "b.py",
            "max_idle",
            "class Idle:\n    def __init__(self):\n        self.max_idle = 4\n        self.wait = 30\n",
        ),
        (
            "c.js",
            "maxTabs",
            "class Tabs {\n  constructor() {\n    this.maxTabs = 4;\n    this.wait = 30;\n  }\n}\n",
        ),
        (
            "d.ts",
            "maxRows",
            "export const maxRows: number = 4;\nexport const wait = 30;\n",
        ),
        (
            "e.go",
            "maxConns",
            "package e\n\ntype DB struct {\n\tmaxConns int\n\twait int\n}\n\nfunc New() DB {\n\treturn DB{maxConns: 4, wait: 30}\n}\n",
        ),
        (
            "F.java",
            "maxJobs",
            "class F {\n  int maxJobs;\n  int wait;\n  F() {\n    this.maxJobs = 4;\n    this.wait = 30;\n  }\n}\n",
        ),
        ("g.c", "MAX_FDS", "#define MAX_FDS 4\n#define WAIT 30\n"),
        (
            "h.cpp",
            "max_depth",
            "class H {\n  int max_depth;\n  int wait;\n  H() : max_depth(4), wait(30) {}\n};\n",
        ),
        (
            "i.rb",
            "max_hops",
            "class I\n  def initialize\n    @max_hops = 4\n    @wait = 30\n  end\nend\n",
        ),
    ];
    let p = Project::new();
    sources
        .iter()
        .for_each(|(file, _, text)| p.write(file, text));
    p.save();
    let assumptions = sources.map(|(_, name, _)| format!("Assumes {name} stays small."));
    p.assume("pool.rs", POOL, &assumptions.join(" "));
    let touched = |old, new| {
        sources.iter().for_each(|(file, ..)| p.edit(file, old, new));
        let found = p.dependents("--changes");
        let mut files: Vec<_> = found
            .iter()
            .map(|one| one["on"]["file"].as_str().unwrap().to_owned())
            .collect();
        files.sort_by_key(|file| file.to_lowercase());
        files
    };
    assert_eq!(touched("30", "60"), super::NONE);
    assert_eq!(touched("4", "8"), sources.map(|(file, ..)| file));
}

#[test]
fn an_ambiguous_name_stays_unresolved_until_a_path_settles_it() {
    let p = Project::new();
    p.write("a.rs", "const MAX_SIZE: u32 = 1;\n");
    p.write("b.rs", "const MAX_SIZE: u32 = 2;\nfn small() {}\n");
    p.save();
    p.assume("pool.rs", POOL, "Assumes MAX_SIZE is small");
    assert!(p.dependents("a.rs").is_empty() && p.dependents("b.rs").is_empty());
    p.assume(
        "load.rs",
        &function("load"),
        "Assumes MAX_SIZE in b.rs is even",
    );
    assert!(p.dependents("a.rs").is_empty());
    assert_eq!(p.dependent("b.rs")["on"]["anchor"], "MAX_SIZE");
}

#[test]
fn a_path_alone_watches_the_whole_file() {
    let p = Project::new();
    p.add("config/limits.toml", "workers = 4\n", "limited");
    p.assume("pool.rs", POOL, "Keep in step with config/limits.toml.");
    assert_eq!(
        p.dependent("config/limits.toml")["on"]["anchor"],
        json!(null)
    );
    p.edit("config/limits.toml", "4", "8");
    assert!(p.warns_of(&[]));
}

#[test]
fn it_is_stale_while_the_value_differs() {
    let p = Project::pooled();
    let is_stale = || p.dependent("src/tls.rs")["stale"] == true;
    p.edit("src/tls.rs", "30", "60");
    p.save();
    assert!(!is_stale());
    p.raise_limit();
    assert!(is_stale());
    p.save();
    assert!(is_stale());
    p.ultragit(&["read", "src/tls.rs"]).ok().stdout_has("stale");
    p.sh("git revert --no-edit HEAD");
    assert!(!is_stale());
}

#[test]
fn it_goes_with_the_code_that_made_it() {
    for removal in [
        "git rm -q src/pool.rs",
        "echo 'fn other() {}' >src/pool.rs",
        "git revert -n HEAD",
    ] {
        let p = Project::pooled();
        p.sh(removal);
        p.save();
        assert!(p.dependents("src/tls.rs").is_empty(), "{removal}");
        p.raise_limit();
        assert!(!p.warns_of(&[]), "{removal}");
    }
}

#[test]
fn it_follows_renames_of_both_files() {
    let p = Project::pooled();
    let id = p.dependent("src/tls.rs")["id"].clone();
    p.sh("git mv src/tls.rs src/session.rs && git mv src/pool.rs src/conn.rs");
    assert!(!p.warns_of(&[]));
    assert_eq!(p.dependent("src/session.rs")["file"], "src/conn.rs");
    p.save();
    let dependent = p.dependent("src/session.rs");
    assert_eq!(
        (&dependent["id"], &dependent["stale"]),
        (&id, &json!(false))
    );
    p.edit("src/session.rs", "max_sessions: 4", "max_sessions: 8");
    assert_eq!(p.dependent("--changes")["file"], "src/conn.rs");
}

#[test]
fn it_keeps_its_id_through_a_rebase_and_notices_the_new_base() {
    let p = Project::pooled();
    let id = p.dependent("src/tls.rs")["id"].clone();
    p.sh("git switch -qc base HEAD~");
    p.raise_limit();
    p.save();
    p.sh("git rebase -q base main");
    let dependent = p.dependent("src/tls.rs");
    assert_eq!(dependent["commit"], p.rev("HEAD"));
    assert_eq!((&dependent["id"], &dependent["stale"]), (&id, &json!(true)));
}

#[test]
fn another_branchs_assumption_counts_once_it_is_merged() {
    let p = Project::pooled();
    p.sh("git switch -qc other HEAD~");
    // A namesake, so that only the history tells the branches apart.
    let namesake = "impl Pool {\n    pub fn acquire(&mut self) {}\n}\n";
    p.add("src/pool.rs", namesake, "unrelated");
    assert!(p.dependents("src/tls.rs").is_empty());
    p.sh("git merge -q --no-edit -X theirs main");
    p.dependent("src/tls.rs");
}

#[test]
fn an_assumption_added_later_is_resolved_too() {
    let p = Project::new();
    p.add("src/tls.rs", TLS, "cached");
    p.add("src/pool.rs", POOL, "pooled");
    p.ultragit(&["annotate", "--commit", "HEAD", "--dependencies", ASSUMPTION])
        .ok();
    assert_eq!(p.dependent("src/tls.rs")["anchor"], "Pool::acquire");
}

#[test]
fn a_scan_of_the_messages_that_stopped_at_a_young_file_goes_on_for_an_old_one() {
    let p = Project(crate::harness::Repo::plain());
    p.stage("src/tls.rs", TLS);
    p.commit("Cache sessions");
    p.stage("src/pool.rs", POOL);
    p.commit(&format!("Pool connections\n\n{ASSUMPTION}"));
    let mut stream = format!("reset refs/heads/long\nfrom {}\n", p.rev("HEAD"));
    for step in 0..7000 {
        let author = format!("A <a@example.com> {} +0000", 2_000_000_000 + step);
        stream += &format!("commit refs/heads/long\ncommitter {author}\ndata 4\nStep\n");
    }
    stream += "M 100644 inline young.py\ndata 6\nA = 1\n";
    p.git(&["fast-import", "--quiet"]).stdin(stream).ok();
    p.git(&["switch", "-q", "long"]).ok();

    assert!(p.dependents("young.py").is_empty());
    assert_eq!(p.dependent("src/tls.rs")["file"], "src/pool.rs");
}

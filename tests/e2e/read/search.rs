//! `search` finds the commit that answers a question, and shows why.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use serde_json::{Value, json};

use super::{NONE, Project};
use crate::harness::Repo;

pub const POOL: &str = "Bound the pool\n\nWe were running out of sockets in reconnect storms.\n";

impl Project {
    #[track_caller]
    pub(super) fn hits(&self, args: &[&str]) -> Vec<Value> {
        let outcome = self.ultragit(&["search", "--json"]).args(args).ok();
        assert_eq!(outcome.stderr, "");
        outcome.json().as_array().unwrap().clone()
    }

    /// The subjects that these space-separated arguments find, best first.
    #[track_caller]
    pub(super) fn found(&self, args: &str) -> Vec<String> {
        let hits = self.hits(&args.split(' ').collect::<Vec<_>>());
        let subject = |hit: &Value| hit["summary"].as_str().unwrap().to_owned();
        hits.iter().map(subject).collect()
    }
}

#[test]
fn a_question_finds_a_message_with_nothing_set_up() {
    let p = Project::untouched();
    let commit = p.say("src/pool.rs", "pool\n", POOL);
    p.commit("Rename a socket");
    p.commit("Why is it that the others are not about it");
    let question = "why did we run out of a socket in a storm?";
    assert_eq!(p.found(question), ["Bound the pool", "Rename a socket"]);
    let expected = json!({
        "commit": commit,
        "summary": "Bound the pool",
        "snippet": "We were running out of sockets in reconnect storms.",
        "files": ["src/pool.rs"],
    });
    for limit in [&["-n", "1"][..], &["-n1"], &["--max-count=1"]] {
        let hits = p.hits(&[&[question], limit].concat());
        assert_eq!(hits, std::slice::from_ref(&expected));
    }
    assert_eq!(p.found("runs"), ["Bound the pool"]);
}

#[test]
fn the_text_says_who_when_and_where_and_marks_the_matching_words() {
    let p = Project::untouched();
    (0..30).for_each(|n| p.write(format!("src/file{n:02}.rs"), "text\n"));
    p.sh("git add .");
    let commit = ["commit", "-qm", POOL, "--date=2024-05-06T12:00:00Z"];
    p.git(&commit).arg("--author=Ada <ada@example.com>").ok();
    let search = || {
        p.ultragit(&["search", "pooled", "run"])
            .env("COLUMNS", "50")
    };
    let expected = format!(
        "{:.8} Bound the pool
  2024-05-06 · Ada
  │ We were running out of sockets in reconnect
  │ storms.
  src/file00.rs, src/file01.rs and 28 more
",
        p.rev("HEAD")
    );
    assert_eq!(search().ok().stdout, expected);
    let coloured = search().env("CLICOLOR_FORCE", "1").ok().stdout;
    let marked = coloured.split("\x1b[31m").skip(1);
    let marked: Vec<_> = marked.map(|it| it.split('\x1b').next().unwrap()).collect();
    assert_eq!(marked, ["pool", "running"]);
    let nothing = p.ultragit(&["search", "zebra"]).ok();
    assert_eq!(nothing.stderr_has("No commit message").stdout, "");
}

#[test]
fn an_explanation_ranks_above_a_bare_subject_and_boilerplate_is_not_searched() {
    let p = Project::untouched();
    (0..6).for_each(|n| _ = p.commit(&format!("Step {n}")));
    let filler = "This sentence is about something else. ".repeat(5);
    p.commit(&format!("Explain\n\n{filler}The timeout hid a leak."));
    p.commit("Timeout\n\nSigned-off-by: Zebra <zebra@example.com>");
    assert_eq!(p.found("timeout leak"), ["Explain", "Timeout"]);
    assert_eq!(p.found("zebra"), NONE);
}

#[test]
fn identifiers_are_found_by_their_parts_and_rank_first_when_whole() {
    let p = Project::untouched();
    let filler = "This sentence is about something else. ".repeat(40);
    p.commit(&format!("Whole\n\n{filler}So MAX_IDLE_SESSIONS is 4."));
    p.commit("Parts\n\nMax idle sessions: sessions are idle at max.");
    p.commit("Path\n\nSee net/tlsCache.rs and the café. 接続を使う");
    for spelling in [
        "MAX_IDLE_SESSIONS",
        "maxIdleSessions",
        "--max-idle-sessions",
    ] {
        assert_eq!(p.found(spelling), ["Whole", "Parts"], "{spelling}");
    }
    assert_eq!(p.found("idle session"), ["Parts", "Whole"]);
    assert_eq!(
        p.hits(&["max_idle_sessions"])[0]["snippet"]
            .as_str()
            .unwrap()
            .split(". ")
            .last(),
        Some("So MAX_IDLE_SESSIONS is 4.")
    );
    for word in ["cache", "net", "tls_cache", "tlsCache.rs", "cafe", "接続"] {
        assert_eq!(p.found(word), ["Path"], "{word}");
    }
}

#[test]
fn any_words_are_a_valid_query() {
    let p = Project::untouched();
    p.commit(POOL);
    let huge: String = (0..15_000).map(|n| format!("w{n} ")).collect();
    #[rustfmt::skip]
    let odd = [
        "\"", "'", "\"a b", "*", "x*", "-x", "-name", "--", "--force", "NEAR(a b, 2)", "NEAR", "AND",
        "NOT", "OR OR", "(", "reasons:x", "{a b}:c", "^", "'; DROP TABLE commits; --", "", " ", "\n",
        "\u{301}", "🙂", &huge, &"x".repeat(100_000),
    ];
    for words in odd {
        let hits = p.hits(&["sockets", words]);
        assert_eq!(hits.len(), 1, "{words:.40}");
        if words != "--" {
            assert_eq!(p.hits(&[words]).len(), 0, "{words:.40}");
        }
    }
    let search = p.ultragit(&["search"]).arg(OsStr::from_bytes(b"\xff pool"));
    search.ok().stdout_has("Bound the pool");
    p.ultragit(&["search"]).fails(2).says("needs some words");
    assert_eq!(Project(Repo::plain()).found("pool"), NONE);
}

#[test]
fn paths_keep_the_commits_that_changed_them() {
    let p = Project::untouched();
    p.say("src/pool.rs", "1\n", "Old sockets");
    p.say("docs/pool.md", "1\n", "Document sockets");
    // More better matches than are first tried against the path.
    let commit = "commit refs/heads/main\ncommitter A <a@example.com> 1 +0000\ndata 7\nSockets\n";
    let stream = format!("{commit}from {}\n{}", p.rev("HEAD"), commit.repeat(250));
    p.git(&["fast-import", "--quiet"]).stdin(stream).ok();
    assert_eq!(p.found("sockets").len(), 10);
    assert_eq!(p.found("sockets -- src"), ["Old sockets"]);
    assert_eq!(p.found("sockets -- *.md"), ["Document sockets"]);
    assert_eq!(p.found("sockets -- src/pool.rs docs").len(), 2);
    assert_eq!(p.found("sockets -- nowhere"), NONE);
    let search = p.ultragit(&["search", "sockets", "--", "pool.md"]);
    let outcome = search.cwd(p.path("docs")).ok();
    outcome.stdout_has("Document").never_says("Old");
}

#[test]
fn a_notes_reason_is_found_and_gives_one_result_with_its_message() {
    let p = Project::new();
    p.commit_because(POOL, "We were running out of sockets in reconnect storms.");
    assert_eq!(p.found("storm"), ["Bound the pool"]);
    p.sh(
        "git ultragit commit -q --allow-empty -m Retry --task PROJ-442 --tags flaky \
        --reasoning 'The broker drops idle clients' --dependencies 'Assumes a heartbeat'",
    );
    for (word, snippet) in [
        ("brokers", "Why: The broker drops idle clients"),
        ("proj-442", "Task: PROJ-442"),
        ("heartbeat", "Depends: Assumes a heartbeat"),
        ("flaky", "Tags: flaky"),
    ] {
        assert_eq!(p.hits(&[word])[0]["snippet"], snippet);
    }
}

#[test]
fn superseded_and_expired_records_are_marked() {
    let p = Project::untouched();
    p.commit("First\n\nLimit: one thread\nRecord-Id: r-one");
    let is_retired = |word| p.hits(&[word])[0]["retired"] == true;
    assert!(!is_retired("thread"));
    p.commit("Second\n\nLimit: two workers\nRecord-Id: r-two\nSupersedes: r-one");
    p.commit("Third\n\nWarn: frozen\nExpires: 2001-01-01");
    assert!(is_retired("thread") && is_retired("frozen") && !is_retired("workers"));
    let text = p.ultragit(&["search", "thread"]).ok();
    text.stdout_has("retired").stdout_has("Limit: one thread");
}

#[test]
fn huge_foreign_and_escaped_messages_are_cut_or_cleaned() {
    let p = Project::untouched();
    let huge = format!("Huge\n\nAardvark {}", "filler ".repeat(800_000));
    p.say("a", "1", &huge);
    assert!(p.hits(&["aardvark"])[0]["snippet"].as_str().unwrap().len() < 300);

    let latin = ["-c", "i18n.commitEncoding=ISO-8859-1", "commit", "-qF-"];
    let commit = p.git(&latin).arg("--allow-empty");
    commit.stdin(*b"Latin\n\nGr\xf6\xdfe matters.").ok();
    assert_eq!(p.hits(&["größe"])[0]["snippet"], "Größe matters.");

    let token = format!("ghp_{}", "a1".repeat(18));
    let message = format!("Red\x1b[2J\n\n\x1b[31mAlarm\x1b]0;title\x07 \u{202e}rings {token}");
    p.say("b\x1b[5m\nc", "1", &message);
    let search = p.ultragit(&["search", "alarm"]).env("CLICOLOR_FORCE", "1");
    let mut shown = search.ok().stdout_has("rings [REDACTED]");
    for unwanted in ["[2J", "title", "\x07", "\u{202e}", "[5m", "\nc"] {
        shown = shown.never_says(unwanted);
    }
    assert_eq!(p.found(&token), NONE);
}

//! Commit messages are reasons, in a repository where nothing was ever set up.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;

use super::Project;
use crate::harness::Repo;

const BUMP: &str = "Bump the buffer size

An 8 KB buffer costs a system call for every few lines of a log.

Signed-off-by: Test Author <author@example.com>
Co-authored-by: Another Author <another@example.com>";

impl Project {
    /// No `init`, and no notes.
    pub(super) fn untouched() -> Self {
        Self(Repo::plain().seeded())
    }

    /// Writes a file, and commits it with plain git.
    #[track_caller]
    pub(super) fn say(&self, file: &str, text: &str, message: &str) -> String {
        self.stage(file, text);
        self.commit_raw(message.as_bytes())
    }

    #[track_caller]
    fn commit_raw(&self, message: &[u8]) -> String {
        let commit = self.git(&["commit", "-q", "--allow-empty", "--cleanup=verbatim", "-F-"]);
        commit.stdin(message).ok();
        self.rev("HEAD")
    }

    /// What `read` prints for these space-separated arguments, with its wrapping undone.
    #[track_caller]
    pub(super) fn told(&self, args: &str) -> String {
        let args: Vec<&str> = args.split_whitespace().collect();
        let text = self.ultragit(&["read"]).args(&args).ok().text();
        Vec::from_iter(text.split_whitespace().filter(|word| *word != "│")).join(" ")
    }

    /// The summaries of the entries, in their order.
    #[track_caller]
    pub(super) fn summaries(&self, args: &str) -> Vec<String> {
        let reading = self.reading(args);
        let entries = reading["entries"].as_array().unwrap().iter();
        entries
            .map(|entry| entry["summary"].as_str().unwrap().to_owned())
            .collect()
    }

    #[track_caller]
    pub(super) fn entry(&self, args: &str, commit: &str) -> Value {
        let reading = self.reading(args);
        let mut entries = reading["entries"].as_array().unwrap().iter();
        let entry = entries.find(|entry| entry["commit"] == commit);
        entry
            .unwrap_or_else(|| panic!("no {commit} in {reading:#}"))
            .clone()
    }
}

#[test]
fn a_body_is_shown_as_the_authors_words_without_its_footers() {
    let project = Project::untouched();
    let commit = project.say("buffer.rs", "const SIZE: usize = 64;\n", BUMP);
    let told = project.told("buffer.rs");
    assert!(told.contains("costs a system call"), "{told}");
    assert!(!told.contains("example.com"), "{told}");

    let entry = project.entry("buffer.rs", &commit);
    assert_eq!(entry["author"], "Test Author");
    let body = "An 8 KB buffer costs a system call for every few lines of a log.";
    assert_eq!(entry["message"], body);
    assert_eq!(project.reading("buffer.rs")["unannotated"], 1);

    project.ultragit(&["show"]).ok().stdout_has(body);
    project.ultragit(&["log"]).ok().stdout_has(body);
    assert_eq!(project.git(&["for-each-ref", "refs/notes"]).ok().text(), "");
}

#[test]
fn an_agent_hears_a_message_before_an_edit() {
    let project = Project::untouched();
    project.say("buffer.rs", "const SIZE: usize = 64;\n", BUMP);
    let event = project.ultragit(&["workflow", "pre-edit", "--file", "buffer.rs"]);
    event.ok().stdout_has("costs a system call");
}

#[test]
fn a_repository_that_cannot_be_written_is_read() {
    let project = Project::untouched();
    project.say("buffer.rs", "const SIZE: usize = 64;\n", BUMP);
    // Modes do not stop root, so a file also stands where our folder would be.
    project.write(".git/ultragit", "");
    let set_mode = |mode| fs::set_permissions(&project.git_dir, fs::Permissions::from_mode(mode));
    set_mode(0o555).unwrap();
    let outcomes =
        [&["read", "SIZE"][..], &["show"], &["log"]].map(|it| project.ultragit(it).run());
    set_mode(0o755).unwrap();
    for outcome in outcomes {
        outcome.exits(0).stdout_has("costs a system call");
    }
}

#[test]
fn keys_are_read_wherever_they_stand_and_warnings_come_first() {
    let project = Project::untouched();
    let message = "Retry uploads

The store drops one upload in fifty.

rejected: a queue | nobody would run it

Some more prose between the keys.\\nConstraint: at most three tries\\nDIRECTIVE: never retry a delete
Confidence: high";
    project.say("upload.py", "TRIES = 3\n", message);
    let told = project.told("upload.py");
    let places = [
        "Directive: never retry a delete",
        "Rejected: a queue",
        "Constraint: at most three tries",
        "The store drops",
    ]
    .map(|text| told.find(text).unwrap_or_else(|| panic!("{text}: {told}")));
    assert!(places.is_sorted(), "{told}");
    assert!(!told.contains("Confidence"), "{told}");
}

#[test]
fn a_superseded_replaced_or_expired_record_is_not_read() {
    let project = Project::untouched();
    let record = |text: &str, keys: &str| format!("Change\n\nLimit: {text}\n{keys}");
    let superseded = project.say("a.py", "A = 1\n", &record("superseded", "Record-Id: r-a"));
    project.say(
        "b.py",
        "B = 1\n",
        &record("first wording", "Record-Id: r-b"),
    );
    project.say("c.py", "C = 1\n", &record("expired", "Expires: 2001-01-01"));
    project.say("d.py", "D = 1\n", &record("lasting", "Expires: 2999-01-01"));
    assert!(project.told("a.py").contains("Limit: superseded"));

    project.say("e.py", "E = 1\n", &record("newer", "Supersedes: r-a"));
    project.say(
        "f.py",
        "F = 1\n",
        &record("second wording", "Record-Id: r-b"),
    );
    assert!(!project.told("a.py").contains("Limit"));
    assert!(!project.told("c.py").contains("Limit"));
    assert!(project.told("d.py").contains("Limit: lasting"));
    let updated = project.told("b.py");
    assert!(updated.contains("second wording") && !updated.contains("first wording"));
    let show = project.ultragit(&["show", &superseded]).ok();
    show.stdout_has("superseded").stdout_has("retired");
    let before = project.told("a.py --rev HEAD~2");
    assert!(before.contains("Limit: superseded"), "{before}");
}

#[test]
fn a_reason_appears_once_however_many_definitions_it_covers() {
    let project = Project::untouched();
    let text = ["one", "two", "three"].map(super::function).concat();
    project.say("lib.rs", &text, BUMP);
    assert_eq!(project.told("lib.rs").matches("system call").count(), 1);
}

#[test]
fn commits_with_only_a_subject_fold_into_a_count() {
    let project = Project::untouched();
    project.say("a.py", "A = 1\n", BUMP);
    project.say("a.py", "A = 1\nB = 2\n", "Add the second");
    project.say("a.py", "A = 1\nB = 2\nC = 3\n", "Add the third\n\nFixes #4");
    let told = project.told("a.py");
    assert!(
        told.contains("Left out: 2 commits with only a subject"),
        "{told}"
    );
    assert!(!told.contains("Add the second"));
    assert!(project.told("a.py --all").contains("Add the second"));
    assert_eq!(project.reading("a.py")["subject_only"], 2);
}

#[test]
fn a_sweep_ranks_below_a_commit_about_this_code() {
    let project = Project::untouched();
    project.say("a.py", "A = 1\n", BUMP);
    for number in 0..120 {
        project.write(format!("other_{number}.py"), "import compat\n");
    }
    project.git(&["add", "-A"]).ok();
    let sweep = "Import compat everywhere\n\nThe old interpreter lacks half of what we call.";
    project.say(
        "a.py",
        "import compat\nimport past\nimport six\nA = 1\n",
        sweep,
    );
    let expected = ["Bump the buffer size", "Import compat everywhere"];
    assert_eq!(project.summaries("a.py"), expected);
}

#[test]
fn a_budget_cuts_logs_before_prose() {
    let project = Project::untouched();
    let log = "    real    0m1.204s    user    0m0.981s\n".repeat(40);
    let message = format!("Tune\n\nSmaller buffers are slower.\n\n{log}\nSo 64 KB it is.");
    project.say("a.py", "SIZE = 64\n", &message);
    let text = project.ultragit(&["read", "a.py", "--max-tokens", "100"]);
    let text = text.ok().text();
    assert!(
        text.len() <= 400 && text.matches("real").count() < 10,
        "{text}"
    );
    assert!(
        text.contains("are slower") && text.contains("So 64 KB"),
        "{text}"
    );
    assert!(project.told("a.py --all").contains("0m1.204s"));
}

#[test]
fn the_merge_or_the_subject_gives_the_pull_request() {
    let project = Project::untouched();
    project.git(&["switch", "-qc", "topic"]).ok();
    let merged = project.say("a.py", "A = 1\n", BUMP);
    project.git(&["switch", "-q", "-"]).ok();
    let direct = project.say("b.py", "B = 1\n", BUMP);
    let merge = "Merge pull request #42 from fork/topic";
    project.git(&["merge", "-q", "topic", "-m", merge]).ok();
    let squashed = project.say(
        "c.py",
        "C = 1\n",
        "Squash (#43)\n\nIt was too slow for the nightly run.",
    );
    assert!(project.told("a.py").contains("pull request #42"));
    assert_eq!(project.entry("b.py", &direct)["pull_request"], Value::Null);
    assert_eq!(
        project.entry("c.py", &squashed)["pull_request"]["number"],
        43
    );

    let url = "https://user:secret@github.com/owner/project.git";
    project.git(&["remote", "add", "origin", url]).ok();
    let link = "https://github.com/owner/project/pull/42";
    assert_eq!(project.entry("a.py", &merged)["pull_request"]["url"], link);
    project.ultragit(&["show", &merged]).ok().stdout_has(link);
}

#[test]
fn a_huge_message_is_cut_and_keeps_its_trailers() {
    let project = Project::untouched();
    let filler = "Many words that go on and on. ".repeat(200_000);
    let message = format!("Huge\n\nThe start.\n\n{filler}\n\nConstraint: the end");
    project.say("a.py", "A = 1\n", &message);
    for args in [
        &["read", "a.py", "--all"][..],
        &["read", "a.py", "--json"],
        &["show"],
        &["log"],
    ] {
        let text = project.ultragit(args).ok().text();
        assert!(text.len() < 100_000, "{args:?}");
        assert!(
            text.contains("The start.") && text.contains("the end"),
            "{args:?}"
        );
    }
}

#[test]
fn another_encoding_is_converted_and_escapes_are_cleaned() {
    let project = Project::untouched();
    project.config("i18n.commitEncoding", "ISO-8859-1");
    project.stage("a.py", "A = 1\n");
    project.commit_raw(b"Caf\xe9\n\nThe caf\xe9 closes at six, so the job must end by then.");
    project
        .git(&["config", "--unset", "i18n.commitEncoding"])
        .ok();
    assert!(project.told("a.py").contains("The café closes"));

    project.stage("b.py", "B = 1\n");
    project.commit_raw(
        b"Title \x1b]0;owned\x07\n\nIt clears \x1b[2J the \xff screen\r and rings \x07 a bell.",
    );
    for args in [
        &["read", "b.py"][..],
        &["show"],
        &["log"],
        &["log", "--markdown", "HEAD~..HEAD"],
    ] {
        let text = project.ultragit(args).ok().text();
        assert!(text.contains("a bell"), "{text}");
        assert!(!text.contains(['\x1b', '\x07', '\r']), "{text:?}");
    }
}

#[test]
fn log_picks_by_author_date_and_reason() {
    let project = Project::new();
    project.stage_function("old");
    let old = project.git(&["commit", "-qm", "Old\n\nAn explanation from long ago."]);
    old.env("GIT_AUTHOR_NAME", "Other (Author)")
        .env("GIT_AUTHOR_DATE", "2001-01-01T00:00:00Z")
        .env("GIT_COMMITTER_DATE", "2001-01-01T00:00:00Z")
        .ok();
    project.stage_function("bare");
    project.commit("Bare");
    project.add("noted.rs", &super::function("noted"), "In the note");
    let listed = |args: &[&str]| -> Vec<String> {
        let commits = project.ultragit(&["log", "--json"]).args(args).ok().json();
        let commits = commits.as_array().unwrap().iter();
        commits
            .map(|it| it["summary"].as_str().unwrap().to_owned())
            .collect()
    };
    assert_eq!(listed(&[]), ["Change noted.rs", "Bare", "Old"]);
    assert_eq!(listed(&["--reasons"]), ["Change noted.rs", "Old"]);
    assert_eq!(listed(&["--author", "other (a"]), ["Old"]);
    assert_eq!(
        listed(&["--since", "2010-01-01"]),
        ["Change noted.rs", "Bare"]
    );
    assert_eq!(listed(&["--grep", "long ago"]), ["Old"]);
    let nonsense = project.ultragit(&["log", "--since", "zzz"]).fails(2);
    nonsense.stderr_has("is not a date");

    let status = project.ultragit(&["status"]).ok();
    status
        .stdout_has("with a note: 3 of 4")
        .stdout_has("with a reason: 2 of 4");
}

#[test]
fn a_trivial_change_keeps_its_stored_summary_but_is_shown_without_the_prefix() {
    let project = Project::new();
    project.say("a.py", "A = 1\n", "Set the value");
    project.settle();
    let stored = project.note("HEAD").unwrap();
    assert_eq!(stored["summary"], "Trivial change: Set the value");
    for args in [&["read", "a.py"][..], &["show"], &["log"]] {
        let outcome = project.ultragit(args).ok().stdout_has("Set the value");
        outcome.never_says("Trivial change");
    }
}

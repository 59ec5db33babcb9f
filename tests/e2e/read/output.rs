//! What a person, or a model with a budget, is shown.

use std::path::Path;

use super::{ASSUMPTION, POOL, Project, TLS, function};

#[test]
fn warnings_come_first_then_wrapped_reasons_by_definition() {
    let p = Project::pooled();
    p.add(
        "src/tls.rs",
        &(TLS.to_owned() + &function("evict")),
        &"Oldest first. ".repeat(20),
    );
    let text = p
        .ultragit(&["read", "src/tls.rs"])
        .env("COLUMNS", "60")
        .ok()
        .text();
    let places =
        [ASSUMPTION, "cached", "evict", "Oldest first."].map(|part| text.find(part).unwrap());
    assert!(places.is_sorted(), "{text}");
    assert!(
        text.lines().all(|line| line.chars().count() <= 60),
        "{text}"
    );
}

#[test]
fn inferred_text_is_marked_as_such() {
    let p = Project::pooled();
    let mut note = p.note("HEAD").unwrap();
    for region in note["regions"].as_array_mut().unwrap() {
        region["intent"] = "Reuses sockets".into();
    }
    p.put_note("HEAD", &note.to_string());
    let text = p.ultragit(&["read", "src/pool.rs"]).ok().text();
    let line = |part| text.lines().find(|line| line.contains(part)).unwrap();
    assert!(line("Reuses sockets").contains("Inferred"), "{text}");
    assert!(!line("pooled").contains("Inferred"), "{text}");
}

#[test]
fn a_budget_keeps_warnings_and_words_and_says_what_it_left_out() {
    let p = Project::pooled();
    for step in 0..8 {
        p.write(
            "src/tls.rs",
            p.read("src/tls.rs") + &function(&format!("step{step}")),
        );
        p.save();
    }
    let read = |flags: &[&str]| {
        p.ultragit(&["read", "src/tls.rs", "--max-tokens"])
            .args(flags)
            .ok()
    };
    let json = read(&["500", "--json"]);
    assert!(json.stdout.len() <= 4 * 500, "{json}");
    let reading = json.json();
    assert_eq!(super::reasons_in(&reading["entries"]), ["cached"]);
    assert_eq!(reading["dependents"][0]["nature"], ASSUMPTION);
    assert_eq!(reading["omitted"]["dependents"], 0);
    assert_eq!(
        reading["omitted"]["entries"],
        9 - reading["entries"].as_array().unwrap().len()
    );
    let text = read(&["130"])
        .stdout_has(ASSUMPTION)
        .stdout_has("cached")
        .stdout_has("Left out");
    assert!(text.stdout.len() <= 4 * 130, "{text}");
    assert_eq!(read(&["1", "--json"]).json()["omitted"]["dependents"], 1);
    assert_eq!(read(&["99999", "--json"]).json()["omitted"]["entries"], 0);
}

#[test]
fn escapes_in_a_note_never_reach_the_terminal() {
    let p = Project::new();
    p.add("src/tls.rs", TLS, "cached");
    let escapes = "\x1b]0;title\x07\x1b[2J\u{9b}2J\u{202e}\x08";
    p.assume("src/pool.rs", POOL, &format!("{ASSUMPTION} {escapes}"));
    let mut note = p.note("HEAD").unwrap();
    note["summary"] = format!("Pool {escapes}").into();
    p.put_note("HEAD", &note.to_string());
    p.raise_limit();
    for args in [
        "read src/pool.rs",
        "read src/tls.rs",
        "read --changes",
        "read src/pool.rs --json",
        "log",
        "log --json",
        "log --markdown HEAD",
    ] {
        let args: Vec<_> = args.split(' ').collect();
        let mut outcome = p
            .ultragit(&args)
            .env("CLICOLOR_FORCE", "1")
            .ok()
            .stdout_has("TlsSessionCache is 4");
        for escape in ["\x1b]", "\x07", "\x1b[2J", "\u{9b}", "\u{202e}", "\x08"] {
            outcome = outcome.never_says(escape);
        }
    }
}

#[test]
fn an_unreadable_note_is_reported_and_hides_no_other() {
    let p = Project::pooled();
    p.add(
        "src/tls.rs",
        &(TLS.to_owned() + &function("evict")),
        "evicted",
    );
    p.settle();
    p.put_note("HEAD", "not JSON");
    for args in [&["read", "src/tls.rs"][..], &["log"]] {
        p.ultragit(args)
            .ok()
            .stdout_has("cached")
            .stderr_has(&p.rev("HEAD")[..7]);
    }
}

#[test]
fn a_terminal_gets_gits_pager_and_a_pipe_does_not() {
    let p = Project::pooled();
    p.config("core.pager", "sed s/^/paged:/");
    p.ultragit(&["read", "src/tls.rs"])
        .ok()
        .never_says("paged:");
    // The flags are those of util-linux.
    if !cfg!(target_os = "linux") || !Path::new("/usr/bin/script").exists() {
        return;
    }
    let on_terminal = |line: &str| {
        p.call("script", &["-qec", line, "/dev/null"])
            .env("TERM", "xterm")
            .ok()
            .stdout_has("cached")
    };
    on_terminal("git ultragit read src/tls.rs")
        .stdout_has("paged:")
        .stdout_has("\x1b[");
    on_terminal("NO_COLOR=1 git ultragit log")
        .stdout_has("paged:")
        .never_says("\x1b[");
    on_terminal("git --no-pager ultragit log").never_says("paged:");
    on_terminal("GIT_PAGER=no-such-pager git ultragit log");
}

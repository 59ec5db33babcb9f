//! `show` hands a note back.

use serde_json::json;

use crate::harness::Repo;

#[test]
fn it_prints_the_words_the_ids_and_the_regions() {
    let repo = Repo::ready();
    repo.stage_function("acquire");
    repo.ultragit(&[
        "commit",
        "-m",
        "Pool connections",
        "--task",
        "PROJ-442",
        "--tags",
        "mqtt",
    ])
    .args(&[
        "--reasoning",
        "Bounded\nand fair",
        "--dependencies",
        "Assumes four",
    ])
    .ok();
    repo.commit("Later");
    let id = repo.contexts("HEAD~")[0]["id"].as_str().unwrap().to_owned();

    let mut shown = repo.ultragit(&["show", "HEAD~"]).ok().never_says("\x1b");
    assert_eq!(shown.stderr, "");
    for text in [
        "Pool connections",
        "PROJ-442",
        "mqtt",
        "and fair",
        "Assumes four",
        "acquire.rs",
        &id,
    ] {
        shown = shown.stdout_has(text);
    }
}

#[test]
fn json_is_the_stored_note() {
    let repo = Repo::ready();
    repo.commit_because("Pool", "Bounded");
    let shown = repo.ultragit(&["show", "--json"]).ok();
    assert_eq!(shown.text(), repo.raw_note("HEAD").unwrap().trim());
}

#[test]
fn no_note_or_no_such_commit_exits_1() {
    for repo in [Repo::ready(), Repo::plain().seeded(), Repo::plain()] {
        for args in [&["show"][..], &["show", "--json"], &["show", "nowhere"]] {
            let ran = repo.ultragit(args).fails(1);
            assert!(ran.stdout.is_empty() && !ran.stderr.is_empty(), "{ran}");
        }
    }
}

#[test]
fn terminal_escapes_in_a_note_are_not_printed() {
    let repo = Repo::ready();
    repo.stage_function("pool");
    repo.commit_because("Pool", "Bounded");
    let noisy = "before\x1b[2J\x1b]0;title\x07\r\u{9b}31m\x08\x7f after";
    let mut note = repo.note("HEAD").unwrap();
    note["contexts"][0]["tags"] = json!([noisy]);
    for field in [
        "/summary",
        "/contexts/0/id",
        "/contexts/0/reasoning",
        "/regions/0/file",
        "/regions/0/ast_anchor/name",
        "/provenance/annotator",
    ] {
        *note.pointer_mut(field).unwrap() = noisy.into();
    }
    repo.put_note("HEAD", &note.to_string());
    repo.ultragit(&["context", "set", "--reasoning", noisy])
        .ok();

    for args in [&["show"][..], &["context", "show"]] {
        // With colour forced, nothing strips escapes on the way out.
        let shown = repo
            .ultragit(args)
            .env("CLICOLOR_FORCE", "1")
            .ok()
            .stdout_has("after");
        for escape in ["\x1b[2J", "\x1b]", "\x07", "\r", "\u{9b}", "\x08"] {
            assert!(
                !shown.stdout.contains(escape),
                "{escape:?} in {:?}",
                shown.stdout
            );
        }
    }
    for (verb, expected) in [("show", note.clone()), ("log", json!([note]))] {
        let shown = repo.ultragit(&[verb, "--json"]).ok();
        let is_escape = |c: char| c.is_control() && c != '\n';
        assert!(!shown.stdout.contains(is_escape), "{:?}", shown.stdout);
        assert_eq!(shown.json(), expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    let repo = Repo::ready();
    if repo
        .call("sh", &["-c", "script -qec true /dev/null"])
        .run()
        .code
        != Some(0)
    {
        eprintln!("skipped: `script` cannot make a terminal here");
        return;
    }
    repo.commit_because("Pool", "Bounded");
    let show = || {
        repo.call("script", &["-qec", "ultragit show", "/dev/null"])
            .env("GIT_PAGER", "cat")
            .env("TERM", "xterm")
    };
    show().ok().stdout_has("\x1b[");
    show()
        .env("NO_COLOR", "1")
        .ok()
        .stdout_has("Bounded")
        .never_says("\x1b");
}

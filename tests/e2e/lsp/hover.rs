//! Hovers and code lenses.

use super::editor::{Editor, uri};
use super::{LEASE, SETTINGS, project, settings};
use crate::harness::Repo;

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[test]
fn a_hover_gives_reasons_and_dependents_where_the_unsaved_text_has_them() {
    let repo = project();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, &format!("# New\n\n{}", settings(25)));
    let hover = editor.hover(&file, 4);
    assert_has(&hover, "The gateway hangs up after half a minute");
    assert_has(&hover, "**Relied on by** `is_expired (jobs/lease.py:1)`");
    assert_has(&hover, "REQUEST_TIMEOUT is under 30");
    assert!(!editor.hover(&file, 2).contains("Relied on"));
    for line in [0, 3, 99, u32::MAX] {
        assert_eq!(editor.hover(&file, line), "");
    }
}

#[test]
fn a_heading_speaks_for_its_definition_and_any_other_line_for_itself() {
    let repo = Repo::ready();
    let (first, second) = (
        "def retry():\n    connect()\n",
        "def retry():\n    connect()\n    sleep(jitter())\n",
    );
    repo.stage("a.py", first);
    repo.commit_because("Retry", "Brokers drop clients");
    repo.stage("a.py", second);
    repo.commit_because("Wait", "Clients come back in herds");
    repo.settle();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path("a.py"));
    editor.open(&file, second);
    let (heading, line) = (editor.hover(&file, 0), editor.hover(&file, 2));
    assert_has(&heading, "`retry`");
    assert_has(&heading, "Brokers drop clients");
    assert_has(&heading, "herds");
    assert_has(&line, "herds");
    assert!(!line.contains("Brokers"), "{line}");

    // The same question is not answered from memory once the notes have changed.
    repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", "Seen in May"])
        .ok();
    assert_has(&editor.hover(&file, 2), "Seen in May");
}

#[test]
fn a_line_keeps_its_reasons_while_it_is_edited_but_not_once_it_is_replaced() {
    let repo = Repo::plain().seeded();
    repo.stage("a.py", "client = connect(host, retries=3)\n");
    repo.commit("Retry\n\nBrokers drop clients.");
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path("a.py"));
    editor.open(&file, "client = connect(host, retries=5)\n");
    assert_has(&editor.hover(&file, 0), "Brokers drop clients");
    editor.edit(&file, "print(version)\n");
    assert_eq!(editor.hover(&file, 0), "");
}

#[test]
fn markup_stays_text_and_a_long_reason_is_cut() {
    let repo = Repo::plain().seeded();
    let markup = "[run](command:quit) ![a](b.png) <img src=x> https://example.com www.example.com";
    repo.stage("a.py", "LIMIT = 1\n");
    let long = "It goes on and on. ".repeat(500);
    repo.commit(&format!("**Bold** `code`\n\nWhy: {markup}\n\n{long}"));
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path("a.py"));
    editor.open(&file, "LIMIT = 1\n");
    let hover = editor.hover(&file, 0);
    assert_has(&hover, r"\*\*Bold\*\* \`code\`");
    assert_has(
        &hover,
        r"\[run\](command:quit) !\[a\](b.png) \<img src=x> https\://example.com www\.example.com",
    );
    assert!(hover.len() < 2000, "{hover}");
}

#[test]
fn a_lens_marks_a_target_and_leads_to_its_dependent() {
    let repo = project();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, &format!("# New\n{}", settings(25)));
    let lenses = editor.lenses(&file);
    assert_eq!(lenses.len(), 1, "{lenses:?}");
    assert_eq!(lenses[0]["range"]["start"]["line"], 3);
    let command = &lenses[0]["command"];
    assert_eq!(
        command["title"],
        "Relied on by is_expired (jobs/lease.py:1)"
    );
    editor.ask("workspace/executeCommand", command.clone());
    let shown = editor.heard.last().unwrap();
    assert_eq!(shown["method"], "window/showDocument");
    assert_eq!(shown["params"]["uri"], uri(&repo.path(LEASE)));
}

#[test]
fn it_is_quiet_about_files_that_it_cannot_read() {
    let repo = project();
    let unborn = repo.sandbox.repo("unborn", &[]);
    repo.write("untracked.py", settings(60));
    let mut editor = Editor::start(&repo.sandbox);
    let files = [
        (repo.sandbox.path("outside.py"), settings(60)),
        (repo.sandbox.path("no/such/folder.py"), settings(60)),
        (unborn.path("a.py"), settings(60)),
        (repo.path("untracked.py"), settings(60)),
        (repo.path(".git/COMMIT_EDITMSG"), settings(60)),
        (repo.path(LEASE), "def is_expired\0".to_owned()),
        (repo.path(SETTINGS), settings(60) + &"#\n".repeat(1 << 20)),
    ];
    for (file, text) in files {
        editor.open(&file, &text);
        assert_eq!(editor.hover(&file, 0), "", "{file:?}");
        assert!(editor.lenses(&file).is_empty(), "{file:?}");
    }
    assert!(editor.heard.is_empty(), "{:#?}", editor.heard);
}

//! Findings as diagnostics, and their acknowledgement.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::json;

use super::editor::{Editor, uri};
use super::{LEASE, SETTINGS, WHY, add_lease, project, rely_on_timeout, settings};
use crate::harness::Repo;

fn acknowledge(editor: &mut Editor, file: &Path) {
    let diagnostics = editor.diagnostics(file);
    let params = json!({
        "textDocument": {"uri": uri(file)},
        "range": diagnostics[0]["range"],
        "context": {"diagnostics": diagnostics},
    });
    let actions = editor.ask("textDocument/codeAction", params);
    editor.ask("workspace/executeCommand", actions[0]["command"].clone());
}

#[test]
fn an_unsaved_edit_is_a_diagnostic_until_it_is_undone_or_acknowledged() {
    let repo = rely_on_timeout(Repo::ready());
    repo.ultragit(&["context", "set", "--reasoning", "Slow links"])
        .ok();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, &settings(25));
    assert!(editor.diagnostics(&file).is_empty());

    editor.edit(&file, &settings(60));
    let found = editor.diagnostics(&file).pop().unwrap();
    assert_eq!(
        found["message"],
        "REQUEST_TIMEOUT edited: 25 → 60. \
         is_expired (jobs/lease.py:1) assumes: REQUEST_TIMEOUT is under 30"
    );
    assert_eq!(found["range"]["start"]["line"], 2);
    let related = &found["relatedInformation"][0];
    assert_eq!(related["location"]["uri"], uri(&repo.path(LEASE)));
    assert!(related["message"].as_str().unwrap().contains(WHY));
    editor.edit(&file, &settings(25));
    editor.await_diagnostics(&file, 0);

    editor.edit(&file, &settings(29));
    acknowledge(&mut editor, &file);
    editor.await_diagnostics(&file, 0);
    repo.stage(SETTINGS, settings(29));
    repo.commit("Wait longer");
    repo.settle();
    assert_eq!(repo.reasons("HEAD"), ["Slow links"]);
    repo.ultragit(&["check", "HEAD"]).ok().says("acknowledged");
}

#[test]
fn a_deleted_target_is_marked_inside_the_text_and_closing_clears_it() {
    let repo = project();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, "WORKERS = 4\n");
    let found = editor.diagnostics(&file).pop().unwrap();
    assert!(found["message"].as_str().unwrap().contains("deleted"));
    assert_eq!(found["range"]["start"]["line"], 0);
    let params = json!({"textDocument": {"uri": uri(&file)}});
    editor.notify("textDocument/didClose", params);
    editor.await_diagnostics(&file, 0);
}

#[test]
fn half_typed_code_changes_no_diagnostic_until_it_is_saved() {
    let repo = project();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, &settings(25));
    assert!(editor.diagnostics(&file).is_empty());
    let half_typed = format!("def first():\n    return max(\n\n{}", settings(60));
    editor.edit(&file, &half_typed);
    assert!(editor.diagnostics(&file).is_empty());

    repo.write(SETTINGS, &half_typed);
    let params = json!({"textDocument": {"uri": uri(&file)}});
    editor.notify("textDocument/didSave", params);
    assert_eq!(editor.diagnostics(&file).len(), 1);
}

#[test]
fn columns_are_utf16_in_a_file_with_crlf_and_a_foreign_name() {
    let repo = Repo::plain().seeded();
    repo.config("core.autocrlf", "true");
    let name = "größe/設定 #1.py";
    let text = |timeout: u32| format!("class A:\r\n    REQUEST_TIMEOUT = {timeout}  # é😀\r\n");
    repo.stage(name, text(25));
    repo.commit("Add the settings");
    add_lease(&repo);
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(name));
    editor.open(&file, &text(25));
    assert!(editor.diagnostics(&file).is_empty());
    assert!(editor.hover(&file, 1).contains("Relied on by"));
    editor.edit(&file, &text(60));
    let range = json!({"start": {"line": 1, "character": 4}, "end": {"line": 1, "character": 31}});
    assert_eq!(editor.diagnostics(&file)[0]["range"], range);
}

#[test]
fn each_worktree_has_its_own_findings_even_if_it_is_added_later_or_behind_a_link() {
    let repo = project();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, &settings(60));
    let link = repo.sandbox.path("link");
    std::os::unix::fs::symlink(repo.worktree("other").dir, &link).unwrap();
    let event = json!({"added": [{"uri": uri(&link), "name": "other"}], "removed": []});
    editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({"event": event}),
    );
    let other = link.join(SETTINGS);
    editor.open(&other, &settings(70));
    let related = editor.diagnostics(&other)[0]["relatedInformation"][0].clone();
    assert_eq!(related["location"]["uri"], uri(&link.join(LEASE)));

    acknowledge(&mut editor, &other);
    assert!(editor.diagnostics(&other).is_empty());
    assert_eq!(editor.diagnostics(&file).len(), 1);
}

#[test]
fn a_commit_or_a_sync_changes_the_diagnostics_with_no_keystroke() {
    let origin = Repo::ready();
    origin.stage(SETTINGS, settings(25));
    origin.commit("Add the settings");
    origin.stage("pool.py", "def size():\n    return 16\n");
    origin.commit("Size the pool");
    origin.settle();
    let repo = origin.clone_as("clone", &[]);
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, "WORKERS = 8\n\nREQUEST_TIMEOUT = 60\n");
    assert!(editor.diagnostics(&file).is_empty());

    add_lease(&repo);
    editor.await_diagnostics(&file, 1);
    let assumption = ["--dependencies", "Assumes WORKERS is 4"];
    (origin.ultragit(&["annotate", "--commit", "HEAD"]))
        .args(&assumption)
        .ok();
    repo.ultragit(&["sync", "--fetch-only"]).ok();
    editor.await_diagnostics(&file, 2);
    assert!(editor.count_heard("workspace/codeLens/refresh") > 0);
}

/// Every file under a folder, with the time at which it was written.
fn files_in(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let mut files = BTreeMap::new();
    for entry in std::fs::read_dir(folder).unwrap().flatten() {
        let metadata = entry.metadata().unwrap();
        match metadata.is_dir() {
            true => files.extend(files_in(&entry.path())),
            false => _ = files.insert(entry.path(), metadata.modified().unwrap()),
        }
    }
    files
}

#[test]
fn typing_writes_no_file_and_a_burst_is_checked_together() {
    let repo = project();
    let (mut editor, file) = (Editor::start(&repo.sandbox), repo.path(SETTINGS));
    editor.open(&file, &settings(25));
    editor.hover(&file, 2);
    editor.lenses(&file);
    let before = files_in(&repo.shared_state(""));
    assert!(before.contains_key(&repo.shared_state("cache/assumptions")));
    for timeout in 60..64 {
        editor.edit(&file, &settings(timeout));
        assert!(editor.hover(&file, 2).contains("changed since"));
        assert_eq!(editor.diagnostics(&file).len(), 1);
    }
    assert_eq!(files_in(&repo.shared_state("")), before);

    editor.heard.clear();
    for timeout in 100..=300 {
        editor.edit(&file, &settings(timeout));
    }
    let last = editor.diagnostics(&file).pop().unwrap();
    assert!(last["message"].as_str().unwrap().contains("25 → 300"));
    assert!(editor.count_heard("textDocument/publishDiagnostics") < 20);
}

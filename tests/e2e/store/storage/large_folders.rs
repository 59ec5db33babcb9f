//! Large folders of notes are stored uncompressed, and git takes them for its own.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::harness::{NOTES_REF, Repo};

const OTHER_NOTES: usize = 200;

/// Fills the folder in which the note of `HEAD` belongs with the notes of absent commits.
pub fn fill_folder(repo: &Repo) {
    let head = repo.rev("HEAD");
    let (folder, digits) = (&head[..2], head.len() - 2);
    let mut stream = format!("commit {NOTES_REF}\ncommitter T <t@example.com> 0 +0000\ndata 0\n");
    for number in 0..OTHER_NOTES {
        let rest = format!("{number:0digits$x}");
        let note = json!({
            "$schema": "ultragit/v1",
            "commit": format!("{folder}{rest}"),
            "timestamp": "2024-01-01T00:00:00Z",
            "summary": "Other",
            "context_level": "inferred",
            "regions": [],
            "provenance": {
                "operation": "initial",
                "derived_from": [],
                "original_annotations_preserved": true,
            },
        });
        stream += &format!("M 100644 inline {folder}/{rest}\ndata <<END\n{note}\nEND\n");
    }
    repo.git(&["fast-import", "--quiet"]).stdin(stream).ok();
}

fn annotate(repo: &Repo, reasoning: &str) {
    repo.ultragit(&["annotate", "--commit", "HEAD", "--reasoning", reasoning])
        .ok()
        .warns(0);
}

/// Returns the loose object of the folder that holds the note of `HEAD`.
fn folder_file(repo: &Repo) -> PathBuf {
    let folder = format!("{NOTES_REF}:{}", &repo.rev("HEAD")[..2]);
    let id = repo.git(&["rev-parse", &folder]).ok().text();
    repo.git_dir.join("objects").join(&id[..2]).join(&id[2..])
}

/// Tells whether the name of the note of `HEAD` can be read in its folder's file.
fn is_uncompressed(repo: &Repo) -> bool {
    String::from_utf8_lossy(&fs::read(folder_file(repo)).unwrap()).contains(&repo.rev("HEAD")[2..])
}

#[track_caller]
fn assert_whole(repo: &Repo, reasons: &[&str]) {
    let fsck = repo.git(&["fsck", "--strict", "--no-dangling"]).ok();
    fsck.never_says("bad").never_says("error");
    let list = repo.git(&["notes", "--ref", NOTES_REF, "list"]).ok();
    assert_eq!(list.stdout.lines().count(), OTHER_NOTES + 1);
    assert_eq!(repo.reasons("HEAD"), reasons);
}

#[test]
fn git_reads_pushes_and_packs_an_uncompressed_folder() {
    for repo in [Repo::plain().seeded(), Repo::sha256().seeded()] {
        let origin = repo.bare_remote("origin");
        origin.config("receive.fsckObjects", "true");
        fill_folder(&repo);
        repo.git(&["push", "-q", "origin", NOTES_REF]).ok();

        annotate(&repo, "First");
        assert!(is_uncompressed(&repo));
        assert_whole(&repo, &["First"]);

        repo.ultragit(&["sync"]).ok().stdout_has("Published 1 note");
        assert_whole(&origin, &["First"]);

        repo.git(&["gc", "-q", "--prune=now"]).ok();
        annotate(&repo, "Second");
        assert_whole(&repo, &["First", "Second"]);
    }
}

#[test]
fn a_folder_that_is_written_again_is_kept_from_pruning() {
    let repo = Repo::plain().seeded();
    repo.bare_remote("origin");
    fill_folder(&repo);
    repo.git(&["push", "-q", "origin", NOTES_REF]).ok();
    annotate(&repo, "First");
    let file = File::open(folder_file(&repo)).unwrap();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1);
    file.set_modified(long_ago).unwrap();

    // The commit that is published has the same folder as ours.
    repo.ultragit(&["sync"]).ok();
    assert!(file.metadata().unwrap().modified().unwrap() > long_ago);
}

#[test]
fn a_request_to_flush_objects_is_left_to_libgit2() {
    let repo = Repo::plain().seeded();
    fill_folder(&repo);
    repo.config("core.fsyncObjectFiles", "true");
    annotate(&repo, "First");
    assert!(!is_uncompressed(&repo));
    assert_eq!(repo.reasons("HEAD"), ["First"]);
}

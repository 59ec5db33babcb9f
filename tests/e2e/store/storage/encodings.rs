//! Commits whose text is not UTF-8.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use crate::harness::Repo;

const CASES: [(&str, &[u8], &str); 4] = [
    ("ISO-8859-1", b"Caf\xe9", "Café"),
    ("KOI8-R", b"\xed\xc9\xd2", "Мир"),
    ("Shift_JIS", b"\x93\xfa\x96\x7b", "日本"),
    ("ISO-2022-JP", b"\x1b$BF|K\\\x1b(B", "日本"),
];

fn commit_as(repo: &Repo, text: &[u8]) {
    repo.ultragit(&["commit", "--reasoning", "Why", "-m"])
        .arg(OsStr::from_bytes(text))
        .env(
            "GIT_AUTHOR_NAME",
            OsStr::from_bytes(&[text, b" Author"].concat()),
        )
        .ok();
}

#[test]
fn the_subject_is_decoded_in_the_note_and_in_output() {
    for (encoding, bytes, text) in CASES {
        let repo = Repo::ready();
        repo.config("i18n.commitEncoding", encoding);
        repo.stage_function("pool");
        commit_as(&repo, bytes);
        assert_eq!(repo.note("HEAD").unwrap()["summary"], text);
        for verb in [&["show"][..], &["log"], &["read", "pool.rs"]] {
            repo.ultragit(verb)
                .ok()
                .stdout_has(text)
                .never_says("\u{fffd}");
        }
    }
}

#[test]
fn absorb_keeps_the_text_of_the_commits_that_it_writes() {
    let (encoding, bytes, text) = CASES[1];
    let repo = Repo::ready();
    repo.git(&["switch", "-qc", "topic"]).ok();
    repo.config("i18n.commitEncoding", encoding);
    repo.stage("list.txt", "one\ntwo\nthree\n");
    commit_as(&repo, bytes);
    let last = || {
        repo.git(&["log", "-1", "--encoding=UTF-8", "--format=%s|%an"])
            .ok()
    };

    repo.stage("list.txt", "one\n2\nthree\n");
    repo.ultragit(&["absorb"]).ok();
    last().stdout_has(&format!("fixup! {text}"));

    repo.git(&["reset", "--soft", "HEAD~"]).ok();
    repo.git(&["config", "--unset", "i18n.commitEncoding"]).ok();
    repo.ultragit(&["absorb", "--and-rebase"]).ok();
    assert_eq!(last().text(), format!("{text}|{text} Author"));
}

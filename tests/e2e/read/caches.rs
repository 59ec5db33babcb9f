//! A cache never changes an answer.

use std::fs;

use bstr::ByteSlice;

use super::{ASSUMPTION, NONE, Project, function};

#[test]
fn a_rewrite_or_a_new_note_shows_at_once() {
    let p = Project::pooled();
    p.reading("src/tls.rs");
    p.reading("src/pool.rs");
    p.sh("git commit -q --amend -m Reworded");
    assert_eq!(
        p.reading("src/pool.rs")["entries"][0]["commit"],
        p.rev("HEAD")
    );
    assert_eq!(p.dependent("src/tls.rs")["commit"], p.rev("HEAD"));
    p.sh("git ultragit annotate --commit HEAD --reasoning later");
    assert_eq!(p.why("src/pool.rs"), ["later", "pooled"]);
    p.sh("git reset -q --hard HEAD~");
    assert!(p.dependents("src/tls.rs").is_empty());
}

#[test]
fn retracted_words_are_gone_at_once() {
    let p = Project::pooled();
    p.dependent("src/tls.rs");
    assert_eq!(p.why("src/pool.rs"), ["pooled"]);
    let id = p.contexts("HEAD")[0]["id"].as_str().unwrap().to_owned();
    p.ultragit(&["annotate", "--retract", &id]).ok();
    assert_eq!(p.why("src/pool.rs"), NONE);
    assert!(p.dependents("src/tls.rs").is_empty());
}

#[test]
fn notes_that_plain_git_removes_or_brings_show_at_once() {
    let p = Project::pooled();
    let before = p.reading("src/tls.rs");
    let tip = p.rev("refs/notes/ultragit");
    for removal in [
        "git notes --ref ultragit remove HEAD HEAD~",
        "git update-ref -d refs/notes/ultragit",
    ] {
        p.sh(removal);
        assert_eq!(p.why("src/tls.rs"), NONE);
        assert!(p.dependents("src/tls.rs").is_empty());
        p.git(&["update-ref", "refs/notes/ultragit", &tip]).ok();
        assert_eq!(p.reading("src/tls.rs"), before);
    }
}

#[test]
fn any_cache_file_may_be_deleted_or_damaged() {
    let p = Project::pooled();
    let before = p.reading("src/tls.rs");
    p.settle();
    for folder in ["cache", "index"].map(|name| p.shared_state(name)) {
        fs::remove_dir_all(&folder).unwrap();
        assert_eq!(p.reading("src/tls.rs"), before);
        // A read with warm entries would not need the other files.
        let forget = |file: &std::path::Path| {
            let cached = fs::read_dir(p.shared_state("cache"))
                .unwrap()
                .flatten()
                .map(|entry| entry.path());
            cached
                .filter(|other| other != file && other.to_string_lossy().contains("/file-"))
                .for_each(|other| fs::remove_file(other).unwrap());
        };
        let files: Vec<_> = fs::read_dir(&folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        assert!(!files.is_empty());
        for file in files {
            let whole = fs::read(&file).unwrap();
            let altered = |at: usize| {
                let mut bytes = whole.clone();
                bytes[at] ^= 1;
                bytes
            };
            for damaged in [
                whole[..whole.len() / 2].to_vec(),
                vec![0; whole.len()],
                altered(3),
                altered(whole.len() / 2),
            ] {
                forget(&file);
                fs::write(&file, damaged).unwrap();
                assert_eq!(p.reading("src/tls.rs"), before, "{file:?}");
            }
            fs::remove_file(&file).unwrap();
            assert_eq!(p.reading("src/tls.rs"), before, "{file:?}");
        }
    }
}

#[test]
fn altered_words_in_a_cache_are_never_shown() {
    let p = Project::pooled();
    assert_eq!(p.why("src/pool.rs"), ["pooled"]);
    let mut altered = 0;
    for file in fs::read_dir(p.shared_state("cache")).unwrap() {
        let file = file.unwrap().path();
        let whole = fs::read(&file).unwrap();
        altered += usize::from(whole.contains_str("pooled"));
        fs::write(file, whole.replace("pooled", "fooled")).unwrap();
    }
    assert!(altered > 0);
    assert_eq!(p.why("src/pool.rs"), ["pooled"]);
}

#[test]
fn notes_added_to_a_damaged_or_torn_index_are_found_with_the_old() {
    for damage in [
        r#"tr 0-9a-f 1-9a-f0 <"$file" >new; mv new "$file""#,
        r#"printf 0123 >>"$file""#,
    ] {
        let p = Project::pooled();
        // Only an index of some size has files of its own.
        for file in 0..10 {
            let text = String::from_iter((0..500).map(|at| format!("N{file}_{at} = 1\n")));
            p.add(&format!("many{file}.py"), &text, "many");
        }
        p.dependent("src/tls.rs");
        p.sh(&format!(
            "cd .git/ultragit/index; for file in ??; do {damage}; done"
        ));
        p.assume("src/retry.rs", &function("retry"), ASSUMPTION);
        assert_eq!(p.dependents("src/tls.rs").len(), 2, "{damage}");
    }
}

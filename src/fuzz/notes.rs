//! Fuzz targets for notes, which any remote may send, and for the redaction of what goes into them.

use bstr::ByteSlice;

use super::target::{Target, is_within};
use crate::note::Note;
use crate::sys::redact::redact;

/// The input is up to three notes, end to end.
pub const NOTE: Target = Target {
    name: "note",
    check: note,
    seeds: &[
        r#"{"$schema":"ultragit/v1","commit":"c","timestamp":"1","summary":"s","x":[1.5,{"y":null}],
            "contexts":[{"id":"a","timestamp":"2","reasoning":"r","tags":["t"],"files":["f"]},{"id":"a","task":"T"}],
            "regions":[{"file":"f","ast_anchor":{"type":"function","name":"n"},"lines":{"start":1,"end":2},"intent":"i",
              "constraints":[{"text":"t","source":"author"}],"semantic_dependencies":[{"file":"g","context":"a"}]}],
            "cross_cutting":[{"description":"d","regions":[{"file":"f"}]}],"provenance":{"annotator":"m/1"}}"#,
        r#"{"$schema":"ultragit/v1","commit":"c","timestamp":"2","contexts":[{"id":"a"}],"regions":[{"file":"f","intent":"i"}]}
           {"$schema":"ultragit/v1","commit":"c","retracted":["a"],"acknowledged":["k"],"provenance":{"operation":"squash"}}
           {"$schema":"ultragit/v1","commit":"c","summary":"s","retracted":["b"],"provenance":{"annotator":"m/1"},"x":2}"#,
    ],
};

fn note(bytes: &[u8]) {
    let Ok(notes) = Note::parse_all(bytes) else {
        return;
    };
    // Only notes of one commit are ever merged.
    let own = |note| Note {
        commit: "c".to_owned(),
        ..note
    };
    let notes: Vec<Note> = notes.into_iter().map(own).collect();
    let Some(all) = Note::merge_all(notes.clone()) else {
        return;
    };
    assert_eq!(Note::merge_all(notes.iter().rev().cloned()).unwrap(), all);
    assert_eq!(all.clone().merge(all.clone()), all);
    for note in notes.into_iter().take(3) {
        for context in note.contexts.iter().take(10) {
            let is_kept = all.contexts.iter().any(|kept| kept.id == context.id);
            assert_ne!(is_kept, all.retracted.contains(&context.id));
        }
        assert_eq!(all.clone().merge(note.normalized()), all);
    }
    if let Ok(stored) = all.to_bytes() {
        assert_eq!(Note::parse_all(&stored).unwrap(), [all]);
    }
}

/// A `|` stands for 20 characters of a key, so that secret scanners leave this file alone.
pub const REDACTION: Target = Target {
    name: "redaction",
    check: redaction,
    seeds: &[
        "KEY=sk-ant-|, ghp_||\\nAIza|| %3Dglpat-|.ab.c xoxb-| task-||",
        "pg://app:p@ss@db https://ci:${TOKEN}@host a://:[REDACTED]@b",
        "-----BEGIN | PRIVATE KEY-----\n|\n-----END | PRIVATE KEY-----",
    ],
};

fn redaction(bytes: &[u8]) {
    const KEY: &str = "1A2B3C4D5E6F7G8H9I0J";
    let text = bytes.to_str_lossy().replace('|', KEY);
    let once = redact(&text);
    assert_eq!(redact(&once), once);
    assert!(is_within(
        once.replace("[REDACTED]", "").chars(),
        text.chars()
    ));
    let token = format!("ghp_{KEY}{KEY}");
    assert!(!redact(&format!("{text} {token}")).ends_with(&token));
}

//! Runs a table of edits.

use crate::code::tokens::Document;

/// The two versions of a source that marks its edits as `«before¦after»`.
pub fn versions(path: &str, source: &str) -> (Document, Document) {
    let (mut before, mut after) = (String::new(), String::new());
    for piece in source.split(['«', '»']) {
        let (old, new) = piece.split_once('¦').unwrap_or((piece, piece));
        before += old;
        after += new;
    }
    let document = |text: &str| Document::new(path, text.as_bytes());
    (document(&before), document(&after))
}

/// An empty anchor stands for the whole file.
pub fn anchor(name: &str) -> Option<&str> {
    Some(name).filter(|name| !name.is_empty())
}

/// Checks rows of an anchor and a source: the `breaks` must be seen, and the `harmless` must not.
#[track_caller]
pub fn check(path: &str, breaks: &[(&str, &str)], harmless: &[(&str, &str)]) {
    let rows = breaks.iter().map(|row| (row, true));
    let rows = rows.chain(harmless.iter().map(|row| (row, false)));
    let mut wrong = String::new();
    for ((name, source), is_break) in rows {
        assert!(source.contains('¦'), "no edit in {source}");
        let (before, after) = versions(path, source);
        let (name, windows) = (
            anchor(name),
            format!("\u{feff}{}", source.replace('\n', "\r\n")),
        );
        let digest = |document: &Document| document.watch(name).map(|it| it.digest);
        let difference = before.difference(name, &after, name);
        let fault = match (digest(&before), digest(&after)) {
            (None, _) | (_, None) => "has no target",
            (old, _) if old != digest(&versions(path, &windows).0) => "changes with CRLF",
            (old, new) if (old != new) != is_break => "is misjudged",
            _ if difference.is_some() != is_break => "has the wrong difference",
            _ if difference.as_ref().is_some_and(|it| it.before == it.after) => "shows no change",
            _ => continue,
        };
        wrong += &format!("\n{name:?} {fault} ({difference:?}) in {source:?}");
    }
    assert!(wrong.is_empty(), "{path}:{wrong}");
}

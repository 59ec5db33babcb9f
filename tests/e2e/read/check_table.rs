//! Small edits in every language and format: each break is a finding, and each harmless edit quiet.
//!
//! A table in `check_cases/` starts with its files, and then has one case on a line:
//!
//! ```text
//! file limits.toml
//! | max_size = 16
//!
//! break ¦ Assumes max_size is 16 ¦ = 16 ¦ = 61
//! ```
//!
//! The edit replaces the third field, which must stand exactly once in the files, by the fourth.
//! `⏎` is a line end. Each case is a branch of one repository: a commit that makes the assumption,
//! and then the edit.

use std::fmt::Write;

use crate::harness::Repo;

struct Case<'a> {
    line: &'a str,
    is_break: bool,
    sentence: &'a str,
    old: String,
    new: String,
}

fn parse(table: &str) -> (Vec<(&str, String)>, Vec<Case<'_>>) {
    let (mut files, mut cases) = (Vec::new(), Vec::new());
    for line in table.lines().filter(|line| !line.is_empty()) {
        if let Some(path) = line.strip_prefix("file ") {
            files.push((path, String::new()));
        } else if let Some(text) = line.strip_prefix('|') {
            let (_, file) = files.last_mut().unwrap();
            file.extend([text.strip_prefix(' ').unwrap_or(text), "\n"]);
        } else {
            let fields: Vec<&str> = line.split('¦').map(str::trim).collect();
            let [expected @ ("break" | "quiet"), sentence, old, new] = fields[..] else {
                panic!("not a case: {line}");
            };
            cases.push(Case {
                line,
                is_break: expected == "break",
                sentence,
                old: old.replace('⏎', "\n"),
                new: new.replace('⏎', "\n"),
            });
        }
    }
    (files, cases)
}

/// A commit in the language of `git fast-import`.
fn commit(branch: &str, from: Option<&str>, message: &str, files: &[(&str, String)]) -> String {
    let data = |text: &str| format!("data {}\n{text}\n", text.len());
    let mut stream = format!("commit refs/heads/{branch}\ncommitter A <a@example.com> 1 +0000\n");
    stream += &data(message);
    stream.extend(from.map(|from| format!("from refs/heads/{from}\n")));
    for (path, text) in files {
        write!(stream, "M 644 inline {path}\n{}", data(text)).unwrap();
    }
    stream
}

fn run(table: &str) {
    let (files, cases) = parse(table);
    let mut stream = commit("base", None, "Start", &files);
    for (number, case) in cases.iter().enumerate() {
        let count = |(_, text): &(&str, String)| text.matches(&case.old).count();
        assert_eq!(files.iter().map(count).sum::<usize>(), 1, "{}", case.line);
        let (path, text) = files.iter().find(|file| count(file) == 1).unwrap();
        let dependent = ("caller.py", "def caller():\n    return 0\n".to_owned());
        let (branch, message) = (
            format!("case{number}"),
            format!("Call\n\n{}", case.sentence),
        );
        stream += &commit(&branch, Some("base"), &message, &[dependent]);
        let edited = (*path, text.replace(&case.old, &case.new));
        stream += &commit(&branch, None, "Edit", &[edited]);
    }
    let repo = Repo::plain();
    repo.git(&["fast-import", "--quiet"]).stdin(stream).ok();

    let mut wrong = String::new();
    for (number, case) in cases.iter().enumerate() {
        let outcome = (repo.ultragit(&["check", "--json", &format!("case{number}")])).run();
        // A sentence that watches nothing is quiet for the wrong reason.
        let is_watched = outcome.json()["watched"] != 0;
        if !is_watched || outcome.code != Some(if case.is_break { 3 } else { 0 }) {
            let problem = if is_watched { "wrong" } else { "not watched" };
            writeln!(wrong, "{problem}: {}", case.line).unwrap();
        }
    }
    assert!(!cases.is_empty() && wrong.is_empty(), "\n{wrong}");
}

macro_rules! tables {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            run(include_str!(concat!("check_cases/", stringify!($name), ".txt")));
        }
    )*};
}

tables!(
    rust,
    python,
    javascript,
    go,
    c,
    jvm,
    scripts,
    configuration,
    infrastructure
);

//! What is said about a target and its change, and what happens with hostile files.

use super::table::{anchor, versions};
use crate::code::tokens::Document;

#[test]
fn a_target_has_a_value_and_lines() {
    for (path, name, source, value, lines) in [
        ("a.yml", "t", "a: 1\n# Why.\nt: 25 # why\n", "25", (3, 3)),
        ("a.yml", "a", "a:\n  b: 1\n# Next.\nc: 1\n", "b: 1", (1, 2)),
        ("a.toml", "t", "[a]\nt = 'x'\n", "'x'", (2, 2)),
        (".env", "T", "\nT=25\n", "25", (2, 2)),
        (
            "a.rs",
            "T",
            "/// Why.\n#[a]\nconst T: u8 =\n 25;",
            "25",
            (2, 4),
        ),
        ("a.py", "T", "# Why.\nT: int = 25", "25", (2, 2)),
        ("a.ts", "T", "export const T = 25;", "25", (1, 1)),
        ("a.go", "T", "const T = 25\n", "25", (1, 1)),
        ("a.c", "T", "static int T = 25;", "25", (1, 1)),
        ("a.cs", "T", "class P { const int T = 25; }", "25", (1, 1)),
        ("a.php", "T", "<?php const T = 25;", "25", (1, 1)),
        (
            "a.py",
            "f",
            "def f():\n  return 4\n",
            "def f(): return 4",
            (1, 2),
        ),
        ("a.txt", "T", "a\nT is \u{1b}25\n", "T is \\u{1b}25", (2, 2)),
    ] {
        let watched = Document::new(path, source.as_bytes())
            .watch(Some(name))
            .unwrap();
        assert_eq!(
            (watched.value.as_str(), watched.lines),
            (value, lines),
            "{source}"
        );
    }
}

#[test]
fn a_difference_is_short_and_shows_the_change() {
    for (path, name, source, expected) in [
        ("a.yml", "t", "a: 1\nt: «25¦60»\n", ("25", "60", 2)),
        (
            "a.yml",
            "",
            "a: 1\nt: «25¦60»\nz: 1\n",
            ("t: 25", "t: 60", 2),
        ),
        (
            "a.py",
            "f",
            "def f():\n  a()\n  return n // «2¦3»\n",
            ("return n // 2", "return n // 3", 3),
        ),
        ("a.py", "B", "A = «1¦2»\nB = A * 2", ("A = 1", "A = 2", 1)),
        ("a.rs", "E", "enum E {\n A,\n«¦ B,\n» C,\n}", ("", "B,", 3)),
        (
            "a.c",
            "C",
            "enum { A, «¦B,» C };",
            ("position 1", "position 2", 1),
        ),
    ] {
        let (before, after) = versions(path, source);
        let found = before
            .difference(anchor(name), &after, anchor(name))
            .unwrap();
        assert_eq!((&*found.before, &*found.after, found.line), expected);
    }
}

#[test]
fn a_rename_keeps_the_shape_and_an_edit_does_not() {
    for (path, source, is_kept) in [
        ("a.rs", "fn «a¦b»(n: u8) { «a¦b»(n - 1) }", true),
        ("a.rs", "fn «a¦b»() { «1¦2» }", false),
        ("a.yml", "«a¦b»: 1\n", true),
        ("a.py", "T = {'«a¦b»': 1}", true),
    ] {
        let (before, after) = versions(path, source);
        let (before, after) = (
            before.watch(Some("a")).unwrap(),
            after.watch(Some("b")).unwrap(),
        );
        assert_ne!(before.digest, after.digest);
        assert_eq!(before.shape == after.shape, is_kept, "{source}");
    }
}

#[test]
fn constants_from_other_files_are_named() {
    let document = Document::new("a.py", b"A = limits.BASE * 2\nB = max(A, OTHER)");
    let watched = document.watch(Some("B")).unwrap();
    assert_eq!(watched.outside_names, ["OTHER", "limits.BASE"]);
}

#[test]
fn a_change_is_seen_in_deep_broken_and_huge_files() {
    let deep = |open: &str, close: &str| format!("{}«1¦2»{}", open.repeat(600), close.repeat(600));
    let stairs: String = (0..400).map(|depth| " ".repeat(depth) + "a:\n").collect();
    for (path, source) in [
        ("a.py", format!("a = {}", deep("[", "]"))),
        ("a.js", format!("const a = «1¦2»{}", " && b.c".repeat(600))),
        ("a.json", format!("{{\"a\": {}}}", deep("[", "]"))),
        ("a.toml", format!("a = {}", deep("[", "]"))),
        ("a.yml", format!("a: {}", deep("[", "]"))),
        ("a.tf", format!("a = {}\n", deep("[", "]"))),
        ("a.txt", format!("{stairs}a «1¦2»")),
        ("a.rs", "fn a() { ) «1¦2» ] }".to_owned()),
        ("a.c", format!("int a = «1¦2»;{}", " ".repeat(3 << 20))),
    ] {
        let (before, after) = versions(path, &source);
        for name in [None, Some("a")] {
            assert!(before.difference(name, &after, name).is_some(), "{path}");
        }
    }
}

#[test]
fn no_cut_of_a_file_panics() {
    let source =
        "A = {'é': [\"a\\\n\", f'{b}'], ENV c=\"\n[d]\n  - e: |\n x <p> {' '} #define F(\n";
    let paths = "a.py a.tsx a.c a.sh a.rb a.yml a.toml a.json a.tf a.ini .env Dockerfile a.txt";
    for path in paths.split(' ') {
        for cut in (0..source.len()).step_by(2) {
            let (start, end) = source.as_bytes().split_at(cut);
            let (start, end) = (Document::new(path, start), Document::new(path, end));
            start.difference(None, &end, None);
            for document in [start, end] {
                for target in document.targets() {
                    assert!(document.watch(Some(&target.name)).is_some(), "{target:?}");
                }
            }
        }
    }
}

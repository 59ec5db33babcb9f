//! Tests of the path patterns, some of which compare them with git's own matching.

use std::io::{Seek, Write};
use std::process::Command;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::{excludes, includes};

#[test]
fn one_pattern_means_the_same_in_both_lists() {
    for (pattern, path, expected) in [
        ("*.rs", "main.rs", true),
        ("*.rs", "src/deep/main.rs", true),
        ("*.rs", "main.rsx", false),
        ("src/*.rs", "src/main.rs", true),
        ("src/*.rs", "src/deep/main.rs", false),
        ("src/*.rs", "other/src/main.rs", false),
        ("./src/*.rs", "src/main.rs", true),
        ("src/**/*.rs", "src/main.rs", true),
        ("src/**/*.rs", "src/a/b/main.rs", true),
        ("**/gen/*", "gen/a", true),
        ("src/**", "src/a/b", true),
        ("src/**", "src", false),
        ("**", "a", true),
        ("vendor", "a/vendor/b/c.go", true),
        ("vendor", "vendored/c.go", false),
        ("build/", "a/build/out", true),
        ("build/", "a/build", false),
        ("/build", "build/out", true),
        ("/build", "a/build/out", false),
        ("?.c", "é.c", true),
        ("app/[id]/*", "app/[id]/page.tsx", true),
        ("", "a", false),
        ("*.[ch]", "src/main.c", true),
        ("*.[ch]", "src/main.o", false),
        ("*.[c", "main.c", false),
        ("*.[c,h]", "main.h", true),
        ("app/[id]/*.[jt]s", "app/[id]/page.ts", true),
        (r"app/\[id\]", "app/[id]/page.ts", true),
        ("[[...slug]]", "app/[[...slug]]/page.ts", true),
        ("open[,secret,shut]", "secret", true),
        ("src/**/", "src/main.c", true),
        ("!notes", "!notes", true),
        ("#notes", "#notes", true),
        (r"a\b", r"a\b", true),
    ] {
        assert_eq!(excludes(pattern, path), expected, "{pattern} on {path}");
        assert_eq!(includes(pattern, path), expected, "{pattern} on {path}");
    }
}

#[test]
fn an_include_list_errs_towards_holding_back() {
    assert!(includes("src, !src/private", "src/main.c"));
    assert!(!includes("src, !src/private", "src/private/key.c"));
    assert!(!includes("src/**, !private/", "src/private/key.c"));
    assert!(!includes("app/[id]", "app/i/page.ts"));
    assert!(excludes("app/[id]", "app/i/page.ts"));
}

#[test]
fn many_wildcards_do_not_blow_up() {
    assert!(!excludes(&("**/a/".repeat(50) + "b"), &"a/".repeat(200)));
    assert!(!excludes(&("*a".repeat(50) + "b"), &"a".repeat(200)));
    assert!(!excludes(&("*[a]".repeat(50) + "b"), &"a".repeat(200)));
}

/// No name is spelled like a class, so the plain reading of a pattern adds nothing here.
const FOLDERS: [&str; 4] = ["a", "b", "ab", "Z"];
const FILES: [&str; 14] = [
    "c", "z", "a.c", "b.h", "ba", "7", "a7", "-", "]", "^", "*", "?", "a b", "a!",
];
const PIECES: &str = r"a b c .c * * ? [ab] [!a] [^b] [a-c] [z-a] [!a-z] []] [!]] [a-] [-a] [a^]
    [\]a] [A-\]] [a-b-z] [[:digit:]] [![:lower:]] [[:upper:]7] [[:punct:]] [[:space:]]
    [[:alpha:]-] [[:none:]] [[] \* \? \a \!";

#[test]
fn random_lists_exclude_what_git_ignores() {
    let mut paths: Vec<String> = FILES.map(str::to_owned).into();
    for outer in FOLDERS {
        paths.extend(FILES.map(|file| format!("{outer}/{file}")));
        for inner in ["a", "b"] {
            paths.extend(FILES.map(|file| format!("{outer}/{inner}/{file}")));
        }
    }
    let folder = tempfile::tempdir().unwrap();
    let git = || {
        let program = std::env::var_os("ULTRAGIT_TEST_GIT").unwrap_or("git".into());
        let mut git = Command::new(program);
        git.env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .args(["-c", "core.ignoreCase=false"])
            .current_dir(&folder);
        git
    };
    assert!(git().args(["init", "-q"]).status().unwrap().success());
    let mut input = tempfile::tempfile().unwrap();
    write!(input, "{}\0", paths.join("\0")).unwrap();

    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[1; 32]);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut lists_that_match = 0;
    for _ in 0..400 {
        let list: Vec<String> = (0..=below(3))
            .map(|index| random_pattern(index > 0 && below(2) == 0, &mut below))
            .collect();
        std::fs::write(folder.path().join(".gitignore"), list.join("\n") + "\n").unwrap();
        input.rewind().unwrap();
        let output = git()
            .args(["check-ignore", "--no-index", "--stdin", "-z"])
            .stdin(input.try_clone().unwrap())
            .output()
            .unwrap();
        assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
        let ignored = String::from_utf8(output.stdout).unwrap();
        let ignored: Vec<&str> = ignored.split_terminator('\0').collect();
        for path in &paths {
            let expected = ignored.contains(&path.as_str());
            let found = excludes(&list.join(","), path);
            assert_eq!(found, expected, "{list:?} on {path}");
        }
        lists_that_match += usize::from(!ignored.is_empty());
    }
    assert!(lists_that_match > 150, "{lists_that_match}");
}

fn random_pattern(is_negated: bool, below: &mut impl FnMut(usize) -> usize) -> String {
    let pieces: Vec<&str> = PIECES.split_whitespace().collect();
    let mut segments = Vec::new();
    for _ in 0..=below(5) / 2 {
        segments.push(match below(6) {
            0 => "**".to_owned(),
            1 => FOLDERS[below(FOLDERS.len())].to_owned(),
            // Versions of git disagree on two stars inside a segment.
            _ => (0..=below(3) / 2)
                .map(|_| pieces[below(pieces.len())])
                .collect::<String>()
                .replace("**", "*"),
        });
    }
    let body = segments.join("/");
    let wants_folder = below(5) == 0 && (is_negated || !body.ends_with("**"));
    format!(
        "{}{}{body}{}",
        if is_negated { "!" } else { "" },
        if below(5) == 0 { "/" } else { "" },
        if wants_folder { "/" } else { "" },
    )
}

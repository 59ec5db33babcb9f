//! What a path says about a file: how much its definitions count, and how near it is to others.

use std::collections::BTreeSet;

const TEST_WORDS: &str =
    "test tests spec specs testdata fixture fixtures __tests__ __mocks__ mocks conftest";
const EXAMPLE_FOLDERS: &str = "t example examples benches benchmarks doc docs";
const COPIED_FOLDERS: &str =
    "vendor vendored third_party third-party thirdparty node_modules dist generated";
const GENERATED_MARKS: [&str; 7] = [
    ".min.",
    ".pb.",
    "_pb2.",
    ".generated.",
    "_generated.",
    ".gen.",
    "-lock.",
];

/// Which files to prefer when several define a name. The first is the best.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Source,
    /// Tests, and examples.
    Test,
    /// Vendored or generated.
    Copied,
}

impl Standing {
    pub fn of(path: &str) -> Self {
        let among =
            |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
        let in_folder = |list| folder(path).split('/').any(|name| among(list, name));
        let name = file_name(path);
        if in_folder(COPIED_FOLDERS) || GENERATED_MARKS.iter().any(|mark| name.contains(mark)) {
            Self::Copied
        } else if in_folder(TEST_WORDS)
            || in_folder(EXAMPLE_FOLDERS)
            || name
                .split(['_', '.', '-'])
                .any(|word| among(TEST_WORDS, word))
            || stem(path).trim_end_matches('s').ends_with("Test")
        {
            Self::Test
        } else {
            Self::Source
        }
    }
}

/// Whether the file only gives the types of code that is defined elsewhere.
pub fn is_stub(path: &str) -> bool {
    path.ends_with(".d.ts") || path.ends_with(".pyi")
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The file's name up to its first dot.
pub fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.split_once('.').map_or(name, |(stem, _)| stem)
}

/// Whether one of the file's folders, or the file, is the package or module `name`.
pub fn is_in_module(path: &str, name: &str) -> bool {
    let letters = |text: &str| text.replace(['-', '_'], "").to_lowercase();
    let name = letters(name);
    (folder(path).split('/').chain([stem(path)])).any(|part| letters(part) == name)
}

/// The files of the commit, or of the code, that a sentence is about.
pub struct OwnFiles<'a> {
    pub paths: &'a BTreeSet<String>,
    folders: BTreeSet<&'a str>,
    /// The best standing among them. A test's sentence may well be about another test.
    pub standing: Standing,
    /// Whether all are stubs. What a stub has to match is another stub.
    pub are_stubs: bool,
}

impl<'a> OwnFiles<'a> {
    pub fn new(paths: &'a BTreeSet<String>) -> Self {
        let standings = paths.iter().map(|path| Standing::of(path));
        Self {
            paths,
            folders: paths.iter().map(|path| folder(path)).collect(),
            are_stubs: !paths.is_empty() && paths.iter().all(|path| is_stub(path)),
            standing: standings.min().unwrap_or(Standing::Source),
        }
    }

    /// Orders files from far to near: by the folders that they share with an own file, then those
    /// in its very folder, then the own files.
    pub fn nearness(&self, path: &str) -> (bool, bool, usize) {
        let shared = |own: &&str| {
            let pairs = own.split('/').zip(folder(path).split('/'));
            pairs.take_while(|(a, b)| a == b && !a.is_empty()).count()
        };
        let is_beside = self.folders.contains(folder(path));
        let depth = self.folders.iter().filter(|_| !is_beside).map(shared).max();
        (self.paths.contains(path), is_beside, depth.unwrap_or(0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tests_and_copies_are_known_by_their_paths() {
        for (path, standing) in [
            ("src/latest.rs", Standing::Source),
            ("store/limits_test.go", Standing::Test),
            ("src/PoolTest.java", Standing::Test),
            ("vendor/a/tests/b.go", Standing::Copied),
            ("api/wire.pb.go", Standing::Copied),
        ] {
            assert_eq!(Standing::of(path), standing, "{path}");
        }
    }

    #[test]
    fn nearness_grows_towards_the_own_file() {
        let paths = BTreeSet::from(["a/b/own.rs".to_owned()]);
        let own = OwnFiles::new(&paths);
        let order = ["z/x.rs", "a/c/x.rs", "a/b/d/x.rs", "a/b/x.rs", "a/b/own.rs"];
        assert!(
            order
                .map(|path| own.nearness(path))
                .is_sorted_by(|a, b| a < b)
        );
    }
}

//! What a path says about a file.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Source,
    Test,
    /// Manifests, CI and other settings.
    Setup,
    /// Docs, changelogs and lockfiles, which follow a concern and never make one.
    Companion,
}

const PROSE: &str = "md markdown rst adoc txt rdoc org 1 lock sum lockb";
const PROSE_NAMES: &str = "readme changelog changes history news authors contributors license licence copying notice package-lock pnpm-lock npm-shrinkwrap";
const SETUP: &str = "toml yml yaml json cfg ini mod in xml gradle mk cmake txt";
const TEST: &str = "test tests spec specs testdata fixtures __tests__";

fn among(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// Returns the folder, the name without its extension, and the extension.
pub fn pieces(path: &str) -> (&str, &str, &str) {
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    (folder, stem, extension)
}

impl Role {
    pub fn of(path: &str) -> Self {
        let lower = path.to_lowercase();
        let (folder, stem, extension) = pieces(&lower);
        let is_setup_text = extension == "txt"
            && (lower.contains("requirements") || among("cmakelists constraints", stem));
        let is_setup = among(SETUP, extension) || extension.is_empty() || stem.is_empty();
        let camel = pieces(path).1;
        if (among(PROSE, extension) && !is_setup_text)
            || (is_setup && among(PROSE_NAMES, stem))
            || folder.split('/').next() == Some("docs")
        {
            Self::Companion
        } else if folder.split('/').any(|name| among(TEST, name))
            || (!is_setup && stem.split(['_', '.', '-']).any(|word| among(TEST, word)))
            || camel.ends_with("Test")
            || camel.ends_with("Tests")
        {
            Self::Test
        } else if is_setup || lower.starts_with('.') || lower == "setup.py" {
            Self::Setup
        } else {
            Self::Source
        }
    }
}

/// Returns what a file is about: `parser` for `tests/test_parser.py` and for `src/parser/mod.rs`.
pub fn topic(path: &str) -> String {
    let (folder, stem, extension) = pieces(path);
    let stem = match stem {
        "" => extension,
        "mod" | "index" | "__init__" if !folder.is_empty() => {
            folder.rsplit('/').next().unwrap_or(folder)
        }
        _ => stem.trim_end_matches("Tests").trim_end_matches("Test"),
    };
    let lower = stem.to_lowercase();
    let words = lower.split(['_', '.', '-']);
    let words: Vec<_> = words
        .filter(|word| !word.is_empty() && !among(TEST, word))
        .collect();
    if words.is_empty() {
        lower
    } else {
        words.join("_")
    }
}

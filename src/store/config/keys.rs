//! The table of settings.

use crate::error::{Error, Result, similar_names};
use crate::git::Repo;
use crate::sys::env::parse_bool;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Bool,
    Number,
    Text,
    /// Comma-separated in git config, an array in the TOML.
    List,
    /// May be given many times in git config.
    Many,
    NotesRef,
    Choice(&'static [&'static str]),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Key {
    /// Its name under `ultragit.` in git config.
    pub name: &'static str,
    /// Its path under `ultragit.` in the TOML, unless the repository's authors may not set it.
    pub toml: Option<&'static str>,
    pub kind: Type,
    /// Empty for none.
    pub default: &'static str,
}

const fn key(
    name: &'static str,
    toml: Option<&'static str>,
    kind: Type,
    default: &'static str,
) -> Key {
    Key {
        name,
        toml,
        kind,
        default,
    }
}

pub const KEYS: &[Key] = &[
    key("enabled", Some("enabled"), Type::Bool, "true"),
    key("async", Some("async"), Type::Bool, "true"),
    key("noteref", None, Type::NotesRef, "refs/notes/ultragit"),
    key(
        "provider",
        Some("model.provider"),
        Type::Choice(&[
            "auto",
            "anthropic",
            "openai",
            "gemini",
            "openrouter",
            "none",
        ]),
        "auto",
    ),
    key("model", Some("model.model"), Type::Text, ""),
    key(
        "backfillModel",
        Some("model.backfill_model"),
        Type::Text,
        "",
    ),
    key("baseUrl", None, Type::Text, ""),
    key("timeout", None, Type::Number, "120"),
    key("include", Some("scope.include"), Type::List, ""),
    key("exclude", Some("scope.exclude"), Type::List, ""),
    key(
        "maxDiffLines",
        Some("scope.max_diff_lines"),
        Type::Number,
        "2000",
    ),
    key(
        "skipTrivial",
        Some("scope.skip_trivial"),
        Type::Bool,
        "true",
    ),
    key(
        "trivialThreshold",
        Some("scope.trivial_threshold"),
        Type::Number,
        "3",
    ),
    key("autoSync", Some("sync.auto_sync"), Type::Bool, "false"),
    key(
        "atomic",
        Some("workflow.atomic"),
        Type::Choice(&["off", "warn", "block"]),
        "off",
    ),
    key("base", Some("workflow.base"), Type::Text, ""),
    key("remote", None, Type::Text, ""),
    key("root", None, Type::Many, ""),
];

impl Key {
    /// The key of this git config name or TOML path, with or without `ultragit.`, in any case.
    pub fn find(name: &str) -> Result<&'static Self> {
        let lower = name.to_lowercase();
        let bare = lower.strip_prefix("ultragit.").unwrap_or(&lower);
        let found = KEYS
            .iter()
            .find(|key| key.name.eq_ignore_ascii_case(bare) || key.toml == Some(bare));
        found.ok_or_else(|| {
            let names = KEYS
                .iter()
                .flat_map(|key| key.toml.into_iter().chain([key.name]));
            Error::usage(format!("unknown key '{name}'")).hint(
                match similar_names(bare, names).first() {
                    Some(near) => format!("did you mean 'ultragit.{near}'?"),
                    None => "see the keys with: git ultragit config list".to_owned(),
                },
            )
        })
    }

    pub fn git_name(&self) -> String {
        format!("ultragit.{}", self.name)
    }

    /// Whether this value, coming from the TOML, waits for `init` to copy it to git config.
    pub fn needs_consent(&self, value: &str) -> bool {
        matches!(
            (self.name, value),
            ("provider", _) | ("autoSync", "true") | ("atomic", "block")
        )
    }

    /// The value in its one canonical spelling.
    pub fn check(&self, value: &str) -> Result<String> {
        let value = value.trim();
        let (checked, expected) = match self.kind {
            Type::Bool => (
                parse_bool(value).map(|on| on.to_string()),
                "true or false".to_owned(),
            ),
            Type::Number => {
                let least = u32::from(matches!(self.name, "maxDiffLines" | "timeout"));
                (
                    parse_number(value)
                        .filter(|number| *number >= least)
                        .map(|number| number.to_string()),
                    format!("a whole number from {least} up"),
                )
            }
            Type::List => (Some(split_list(value).join(",")), String::new()),
            Type::Text | Type::Many => (
                (!value.contains(char::is_control)).then(|| value.to_owned()),
                "one line of text".to_owned(),
            ),
            Type::NotesRef => {
                let full = if value.starts_with("refs/") {
                    value.to_owned()
                } else {
                    format!("refs/notes/{value}")
                };
                (
                    (full.starts_with("refs/notes/") && Repo::is_valid_ref_name(&full))
                        .then_some(full),
                    "a ref under refs/notes/".to_owned(),
                )
            }
            Type::Choice(choices) => {
                let chosen = choices
                    .iter()
                    .find(|choice| choice.eq_ignore_ascii_case(value));
                (
                    chosen.map(|choice| (*choice).to_owned()),
                    format!("one of {}", choices.join(", ")),
                )
            }
        };
        let shown: String = value.chars().take(80).collect();
        checked.ok_or_else(|| {
            Error::new(format!(
                "{} must be {expected}, not '{shown}'",
                self.git_name()
            ))
        })
    }
}

/// The items of a comma-separated list.
pub fn split_list(text: &str) -> Vec<String> {
    text.split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

/// A number as git reads one, with an optional k, m or g.
fn parse_number(text: &str) -> Option<u32> {
    let lower = text.to_ascii_lowercase();
    let (digits, unit) = [('k', 1 << 10), ('m', 1 << 20), ('g', 1 << 30)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((lower.strip_suffix(suffix)?, unit)))
        .unwrap_or((&lower, 1));
    digits.parse::<u32>().ok()?.checked_mul(unit)
}

//! Reads the text of one setting as a typed value.
//!
//! A parser's error is what it expected, such as "true or false". The caller adds the key.

use crate::git::Repo;
use crate::sys::env::parse_bool;

type Parsed<T> = Result<T, String>;

pub(super) fn boolean(text: &str) -> Parsed<bool> {
    parse_bool(text).ok_or_else(|| "true or false".to_owned())
}

/// Reads a number as git does, with an optional k, m or g.
pub(super) fn number(text: &str, min: u32) -> Parsed<u32> {
    let lower = text.to_ascii_lowercase();
    let (digits, unit) = [('k', 1 << 10), ('m', 1 << 20), ('g', 1 << 30)]
        .into_iter()
        .find_map(|(suffix, unit)| Some((lower.strip_suffix(suffix)?, unit)))
        .unwrap_or((&lower, 1));
    let number = digits.parse::<u32>().ok();
    number
        .and_then(|number| number.checked_mul(unit))
        .filter(|number| *number >= min)
        .ok_or_else(|| format!("a whole number from {min} up"))
}

/// Reads one line of text. An empty one means that the setting has no value.
pub(super) fn line(text: &str) -> Parsed<Option<String>> {
    if text.contains(char::is_control) {
        return Err("one line of text".to_owned());
    }
    Ok((!text.is_empty()).then(|| text.to_owned()))
}

/// Reads the name of a notes ref, with or without `refs/notes/`, and returns it in full.
pub(super) fn notes_ref(text: &str) -> Parsed<String> {
    let full = if text.starts_with("refs/") {
        text.to_owned()
    } else {
        format!("refs/notes/{text}")
    };
    if full.starts_with("refs/notes/") && Repo::is_valid_ref_name(&full) {
        Ok(full)
    } else {
        Err("a ref under refs/notes/".to_owned())
    }
}

/// Reads the name of one of `choices`, in any letter case.
pub(super) fn choice<T: Copy>(text: &str, choices: &[T], name: fn(T) -> &'static str) -> Parsed<T> {
    let choices = || choices.iter().copied();
    choices()
        .find(|choice| name(*choice).eq_ignore_ascii_case(text))
        .ok_or_else(|| format!("one of {}", Vec::from_iter(choices().map(name)).join(", ")))
}

/// Returns the items of a comma-separated list.
pub fn split_list(text: &str) -> Vec<String> {
    text.split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty())
        .map(str::to_owned)
        .collect()
}

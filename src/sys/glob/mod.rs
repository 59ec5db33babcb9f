//! The comma-separated path patterns of `include` and `exclude`, which follow gitignore.
//!
//! A pattern is matched one path segment at a time, so no pattern takes exponential time. A
//! segment is read in two ways, and either may match: as git reads it, where `*.[ch]` holds a
//! class, and plainly, where only `*` and `?` are special and `app/[id]` names that folder.
//!
//! These patterns decide what a provider sees. So wherever they depart from git, it is to name
//! a path as it is spelled, or to hold a file back.

use regex_lite::Regex;
use wildmatch::WildMatch;

/// Tells whether `list` excludes the file at `path`, which is relative to the repository's root.
///
/// As in git, the last pattern that matches a file or folder decides, and `!` cannot bring back
/// a file whose folder is excluded.
pub fn excludes(list: &str, path: &str) -> bool {
    let names: Vec<&str> = segments(path).collect();
    let mut is_excluded = vec![false; names.len()];
    for pattern in patterns(list, List::Exclude) {
        for depth in pattern.matching_depths(&names) {
            is_excluded[depth] = !pattern.is_negated;
        }
    }
    is_excluded.contains(&true)
}

/// Tells whether `list` includes the file at `path`.
///
/// The last pattern that matches the file or any folder above it decides, so `src, !src/private`
/// holds that folder back.
pub fn includes(list: &str, path: &str) -> bool {
    let names: Vec<&str> = segments(path).collect();
    patterns(list, List::Include)
        .iter()
        .rfind(|pattern| !pattern.matching_depths(&names).is_empty())
        .is_some_and(|pattern| !pattern.is_negated)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    Include,
    Exclude,
}

struct Pattern<'a> {
    /// The pattern, without the `!` that negates it.
    text: &'a str,
    is_negated: bool,
    list: List,
}

fn patterns(text: &str, list: List) -> Vec<Pattern<'_>> {
    let pattern = |text, is_negated| Pattern {
        text,
        is_negated,
        list,
    };
    let mut patterns = Vec::new();
    for item in items(text).into_iter().map(str::trim) {
        patterns.extend(item.strip_prefix('!').map(|rest| pattern(rest, true)));
        // Read plainly, a leading `!` is the start of a name.
        patterns.push(pattern(item, false));
    }
    patterns
}

/// Splits a list at its commas. Where a comma cuts a class, as in `*.[c,h]`, the whole pattern is
/// added after its pieces.
fn items(list: &str) -> Vec<&str> {
    let (mut items, mut start, mut cut_item_start) = (Vec::new(), 0, None);
    for piece in list.split(',') {
        let end = start + piece.len();
        items.push(piece);
        match piece.chars().rfind(|c| "[]".contains(*c)) {
            Some('[') => cut_item_start = cut_item_start.or(Some(start)),
            Some(_) => items.extend(cut_item_start.take().map(|from| &list[from..end])),
            None => {}
        }
        start = end + 1;
    }
    items
}

impl Pattern<'_> {
    /// Returns the indexes in `names` of the folders, and of the file, that this pattern matches.
    fn matching_depths(&self, names: &[&str]) -> Vec<usize> {
        let body = self.text.trim_end_matches('/');
        let is_double_star = |part: &str| part.len() > 1 && part.bytes().all(|byte| byte == b'*');
        let mut parts: Vec<&str> = segments(body).collect();
        parts.dedup_by(|a, b| is_double_star(a) && is_double_star(b));
        let Some(last) = parts.last() else {
            return Vec::new();
        };
        let mut wants_folder = self.text.ends_with('/');
        if is_double_star(last) {
            // `src/**` is what lies inside the folder, and not the folder itself.
            parts.push("*");
            // `src/**/` covers the files directly in it too, as settings already rely on.
            wants_folder &= self.is_negated;
        }

        // `reached[n]`: the parts seen so far can match exactly the first `n` names.
        let anywhere = !body.contains('/');
        let mut reached: Vec<bool> = (0..=names.len()).map(|n| anywhere || n == 0).collect();
        for part in parts {
            let Some(first) = reached.iter().position(|is_reached| *is_reached) else {
                return Vec::new();
            };
            if is_double_star(part) {
                reached[first..].fill(true);
            } else {
                let matches = self.segment_matcher(part);
                let next = (reached.iter().zip(names)).map(|(&from, name)| from && matches(name));
                reached = std::iter::once(false).chain(next).collect();
            }
        }
        let depths = 0..names.len().saturating_sub(usize::from(wants_folder));
        depths.filter(|depth| reached[depth + 1]).collect()
    }

    fn segment_matcher(&self, part: &str) -> impl Fn(&str) -> bool + use<> {
        // To include `app/[id]` must not also send `app/i` and `app/d`.
        let is_only_a_name = self.list == List::Include
            && !self.is_negated
            && part.starts_with('[')
            && part.ends_with(']');
        let as_git = (part.contains(['[', '\\']) && !is_only_a_name)
            .then(|| segment_regex(part))
            .flatten();
        let plainly = WildMatch::new(part);
        move |name| plainly.matches(name) || as_git.as_ref().is_some_and(|git| git.is_match(name))
    }
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

/// Translates a segment as git reads it. Returns `None` for a malformed one, with which git would
/// match nothing.
fn segment_regex(part: &str) -> Option<Regex> {
    let (mut regex, mut rest) = (String::from("(?s)^"), part.chars());
    while let Some(next) = rest.next() {
        regex += &match next {
            '*' => ".*".to_owned(),
            '?' => ".".to_owned(),
            '[' => class_regex(&mut rest)?,
            _ => literal(unescaped(next, &mut rest)?),
        };
    }
    Regex::new(&(regex + "$")).ok()
}

/// Translates a class whose `[` has been read, and reads on past its `]`.
fn class_regex(rest: &mut std::str::Chars<'_>) -> Option<String> {
    let is_negated = rest.as_str().starts_with(['!', '^']);
    if is_negated {
        rest.next();
    }
    let (mut members, mut range_start) = (String::new(), None);
    loop {
        let next = rest.next()?;
        let ahead = rest.as_str();
        match (next, range_start.take(), posix_class(ahead)) {
            // A `]` that comes first is a member.
            (']', ..) if !members.is_empty() => break,
            ('-', Some(start), _) if !ahead.starts_with(']') => {
                let end = unescaped(rest.next()?, rest)?;
                if start <= end {
                    members += &format!("{}-{}", literal(start), literal(end));
                }
            }
            ('[', _, Some((name, after))) => {
                members += &format!("[:{name}:]");
                *rest = after.chars();
            }
            _ => {
                let member = unescaped(next, rest)?;
                members += &literal(member);
                range_start = Some(member);
            }
        }
    }
    Some(format!("[{}{members}]", if is_negated { "^" } else { "" }))
}

/// Returns the name in a leading `:alpha:]`, and the text after it.
fn posix_class(text: &str) -> Option<(&str, &str)> {
    let text = text.strip_prefix(':')?;
    let (name, after) = text.split_at(text.find(|c: char| !c.is_ascii_lowercase())?);
    Some((name, after.strip_prefix(":]")?))
}

fn unescaped(next: char, rest: &mut std::str::Chars<'_>) -> Option<char> {
    if next == '\\' {
        rest.next()
    } else {
        Some(next)
    }
}

/// Escapes a character so that it is literal both inside a class and outside.
fn literal(character: char) -> String {
    format!("\\x{{{:x}}}", u32::from(character))
}

#[cfg(test)]
mod tests;

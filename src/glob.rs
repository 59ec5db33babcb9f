//! Path patterns with gitignore's habits.

use wildmatch::WildMatch;

/// Whether `pattern` covers the file at `path`, which is relative to the repository's root.
///
/// `*` and `?` stay in one segment and `**` crosses segments. A pattern with no slash before its
/// end matches at any depth. One that matches a folder covers everything under it, and one that
/// ends in a slash matches only folders.
pub fn matches(pattern: &str, path: &str) -> bool {
    let pattern = pattern.trim();
    let body = pattern.trim_end_matches('/');
    let mut parts: Vec<&str> = segments(body).collect();
    parts.dedup_by(|a, b| *a == "**" && *b == "**");
    let names: Vec<&str> = segments(path).collect();
    if parts.is_empty() {
        return false;
    }

    // `reached[n]`: the parts seen so far can match exactly the first `n` names.
    let anywhere = !body.contains('/');
    let mut reached: Vec<bool> = (0..=names.len()).map(|n| anywhere || n == 0).collect();
    for part in &parts {
        if !reached.contains(&true) {
            return false;
        }
        if *part == "**" {
            let mut seen = false;
            for slot in &mut reached {
                seen |= *slot;
                *slot = seen;
            }
        } else {
            let part = WildMatch::new(part);
            let next = (reached.iter().zip(&names)).map(|(&from, name)| from && part.matches(name));
            reached = std::iter::once(false).chain(next).collect();
        }
    }

    if pattern.ends_with('/') || parts.last() == Some(&"**") {
        reached.pop();
    }
    reached.contains(&true)
}

fn segments(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|name| !matches!(*name, "" | "."))
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn patterns_follow_gitignore() {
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
        ] {
            assert_eq!(matches(pattern, path), expected, "{pattern} on {path}");
        }
    }

    #[test]
    fn many_wildcards_do_not_blow_up() {
        assert!(!matches(&("**/a/".repeat(50) + "b"), &"a/".repeat(200)));
        assert!(!matches(&("*a".repeat(50) + "b"), &"a".repeat(200)));
    }
}

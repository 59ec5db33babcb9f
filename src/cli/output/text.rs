//! Making text safe and fit for a terminal.

/// Characters that move the cursor, start an escape or reorder what is shown.
fn is_unsafe(c: char) -> bool {
    c.is_control() && c != '\n' && c != '\t'
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The text without terminal escapes or control characters.
pub fn plain(text: &str) -> String {
    if !text.contains(is_unsafe) {
        return text.to_owned();
    }
    // Line by line, so that an unfinished escape cannot swallow the rest.
    let lines = text.split_inclusive('\n').map(|line| {
        let body = anstream::adapter::strip_str(line.trim_end_matches('\n'))
            .to_string()
            .replace(is_unsafe, "");
        if line.ends_with('\n') {
            body + "\n"
        } else {
            body
        }
    });
    lines.collect()
}

/// JSON may hold some of those characters raw; this spells them out and keeps the value.
pub fn escape_in_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_unsafe(c) {
            escaped += &format!("\\u{:04x}", u32::from(c));
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Plain lines of about `width` characters, keeping the text's own breaks and indents.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::new();
    for source in plain(text).trim_matches('\n').lines() {
        let indent: String = source
            .chars()
            .take_while(|c| c.is_whitespace())
            .take(width / 2)
            .collect();
        let (mut line, mut used) = (indent.clone(), indent.len());
        for word in source.trim().split(' ') {
            let length = word.chars().count();
            if used > indent.len() && used + 1 + length > width {
                lines.push(std::mem::replace(&mut line, indent.clone()));
                used = indent.len();
            } else if used > indent.len() {
                line.push(' ');
                used += 1;
            }
            line += word;
            used += length;
        }
        lines.push(line);
    }
    lines
}

/// The lines of a text that holds one item on each, without any bullets that they were typed with.
pub fn list_items(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    lines.map(|line| {
        let unmarked = line.strip_prefix("- ").or(line.strip_prefix("* "));
        unmarked.unwrap_or(line)
    })
}

/// `1 commit`, `2 commits`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `max_sessions (src/tls.rs)`, or just the file.
pub fn place(file: &str, anchor: Option<&str>) -> String {
    one_line(&anchor.map_or_else(|| file.to_owned(), |anchor| format!("{anchor} ({file})")))
}

pub fn span(start: u32, end: u32) -> String {
    if start == end {
        format!("line {start}")
    } else {
        format!("lines {start}-{end}")
    }
}

/// Text from a note must not start a line of its own, where it could pass for ours.
pub fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}

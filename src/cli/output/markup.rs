//! Puts other people's text into Markdown so that it stays text.

use super::plain;
use super::text::one_line;

/// Returns one line with no HTML, image, link, heading, emphasis, formula or mention.
pub fn inline(text: &str) -> String {
    let text: Vec<char> = plain(text).trim().chars().collect();
    let is_word = |at: Option<usize>| {
        let found = at.and_then(|at| text.get(at));
        found.is_some_and(|c| c.is_alphanumeric())
    };
    let mut escaped = String::new();
    for (at, &c) in text.iter().enumerate() {
        let is_inside_word = is_word(at.checked_sub(1)) && is_word(Some(at + 1));
        match c {
            '\n' => escaped.push(' '),
            '<' => escaped += "&lt;",
            // A character reference could spell any of the others.
            '&' => escaped += "&amp;",
            // The forges look for mentions after rendering, so only a character between stops one.
            '@' => escaped += "@&#8203;",
            '\\' | '[' | ']' | '*' | '`' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            '_' if !is_inside_word => escaped.extend(['\\', c]),
            // At the start these open a block, and `/` is one of GitLab's quick actions.
            '#' | '-' | '=' | '+' | '>' | '/' if at == 0 => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Code within a line. The forges look for no mention or link in it.
pub fn code_span(text: &str) -> String {
    let text = one_line(&plain(text));
    let fence = "`".repeat(longest_backtick_run(&text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{text}{padding}{fence}")
}

/// Returns a fenced block, which no line of the text can close.
pub fn code_block(language: &str, text: &str) -> String {
    let text = plain(text);
    let fence = "`".repeat(longest_backtick_run(&text).max(2) + 1);
    format!("{fence}{language}\n{text}\n{fence}\n")
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|c| c != '`').map(str::len).max().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_is_escaped_and_names_are_left_alone() {
        assert_eq!(inline("max_size _is_ 4"), r"max_size \_is\_ 4");
        assert_eq!(
            inline("> @a &#64;b\n<i>"),
            r"\> @&#8203;a &amp;#64;b &lt;i>"
        );
    }

    #[test]
    fn backticks_close_no_span_and_no_block() {
        assert_eq!(code_span("a`` @b\n"), "``` a`` @b  ```");
        assert_eq!(code_block("diff", "```\n@b"), "````diff\n```\n@b\n````\n");
    }
}

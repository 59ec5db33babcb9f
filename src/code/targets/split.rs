//! Splits an author's text into sentences, each of which is one assumption.

const ABBREVIATIONS: [&str; 5] = ["e.g", "i.e", "vs", "cf", "etc"];

/// A line, a full stop or a semicolon ends a sentence, except inside quotes or backticks.
pub fn sentences(text: &str) -> Vec<&str> {
    text.lines()
        .flat_map(split_line)
        .map(|part| part.trim().trim_start_matches(['-', '*', ' ', '\u{feff}']))
        .filter(|part| !part.is_empty())
        .collect()
}

fn split_line(line: &str) -> Vec<&str> {
    let (mut parts, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, c) in line.char_indices() {
        let (before, after) = (&line[start..at], &line[at + c.len_utf8()..]);
        match c {
            _ if quote == Some(c) => quote = None,
            _ if quote.is_some() => {}
            '"' | '`' if after.contains(c) => quote = Some(c),
            ';' if after.starts_with(' ') => {
                parts.push(before);
                start = at + 1;
            }
            '.' if after.starts_with(' ') && !ends_with_abbreviation(before) => {
                parts.push(&line[start..=at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    parts.push(&line[start..]);
    parts
}

fn ends_with_abbreviation(text: &str) -> bool {
    let last = text.rsplit([' ', '(']).next();
    last.is_some_and(|word| ABBREVIATIONS.contains(&word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_stops_and_semicolons_end_a_sentence() {
        assert_eq!(
            sentences("One. Two; three\r\n- four.rs"),
            ["One.", "Two", "three", "four.rs"]
        );
    }

    #[test]
    fn quotes_and_abbreviations_do_not() {
        for whole in [r#"SEP is "; " or `. `"#, "Small, e.g. MAX is 4"] {
            assert_eq!(sentences(whole), [whole]);
        }
    }
}

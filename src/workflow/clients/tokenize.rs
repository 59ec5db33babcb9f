//! Splits a shell script into commands and words.

use std::collections::HashMap;

/// Removes here-documents. They hold prose, such as a commit message, whose quotes need not pair.
pub fn without_here_documents(script: &str) -> String {
    let lines = || script.lines().zip(0usize..);
    let last_lines: HashMap<&str, usize> = lines().map(|(line, at)| (line.trim(), at)).collect();
    let (mut kept, mut lines) = (Vec::new(), lines());
    while let Some((line, at)) = lines.next() {
        kept.push(line);
        let opened = line.rsplit_once("<<").and_then(|(_, rest)| {
            let rest = rest.trim_start_matches(['-', ' ', '\'', '"', '\\']);
            let end = rest
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .next();
            end.filter(|end| !end.is_empty())
        });
        // A `<<` with no closing line is something else, such as a bit shift.
        if let Some(end) = opened.filter(|end| last_lines.get(end).is_some_and(|last| *last > at)) {
            lines.find(|(line, _)| line.trim() == end);
        }
    }
    kept.join("\n")
}

/// Returns the words of each simple command.
pub fn commands(script: &str) -> Vec<Vec<String>> {
    let (mut commands, mut words, mut word) = (Vec::new(), Vec::new(), None::<String>);
    let mut quote = None;
    let mut chars = script.chars().chain(['\n']).peekable();
    while let Some(c) = chars.next() {
        match (quote, c) {
            (Some(open), _) if open == c => quote = None,
            (None | Some('"'), '\\') => {
                if let Some(escaped) = chars.next().filter(|&next| next != '\n') {
                    word.get_or_insert_default().push(escaped);
                }
            }
            (None, '\'' | '"') => {
                quote = Some(c);
                word.get_or_insert_default();
            }
            (None, '#') if word.is_none() => while chars.next_if(|&c| c != '\n').is_some() {},
            (None, ' ' | '\t') => words.extend(word.take()),
            (None, '\n' | ';' | '&' | '|' | '(' | ')' | '`') => {
                words.extend(word.take());
                commands.push(std::mem::take(&mut words));
            }
            _ => word.get_or_insert_default().push(c),
        }
    }
    commands
}

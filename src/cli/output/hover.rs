//! A reading as an editor's hover: what relies on the code, then the best reasons, in Markdown.
//!
//! An editor renders links and images, and some run `command:` links. So all that comes from a
//! note, a message or a path passes through [`escaped`] or stands in a code span.

use super::findings::wording;
use super::markup::code_span;
use super::message::reflowed;
use super::text::{count, list_items, span};
use super::{life, plain};
use crate::error::Error;
use crate::read::budget;
use crate::read::{Dependent, Entry, Reading, Span};
use crate::sys::process::shell_quote;

/// About as much as an editor shows without scrolling, beside what other servers say.
const BUDGET_TOKENS: usize = 400;

/// Describes these lines, which are the definition `name` if one is given. Returns `None` when
/// there is nothing to say.
pub fn markdown(
    mut reading: Reading,
    name: Option<&str>,
    lines: Span,
    warnings: &[Error],
) -> Option<String> {
    for entry in &mut reading.entries {
        keep_reasons_for(entry, lines);
    }
    // A warning alone is worth a hover only if it says that reasons are on their way.
    let is_passing = |it: &Error| it.hints.iter().any(|hint| hint.starts_with("ask again"));
    if !reading.has_reasons() && !warnings.iter().any(is_passing) {
        return None;
    }
    let subject = name.map_or_else(|| span(lines.start, lines.end), code_span);
    let size = |reading: &Reading| body(reading).iter().map(String::len).sum::<usize>();
    let reading = budget::fit(reading, BUDGET_TOKENS, size);

    let mut blocks = vec![format!("**Ultragit** · {subject}")];
    blocks.extend(body(&reading));
    if reading.omitted.is_some_and(|omitted| omitted.is_any()) {
        let place = format!("{}:{}-{}", reading.file, lines.start, lines.end);
        let place = shell_quote(&place);
        let command = code_span(&format!("git ultragit read {place}"));
        blocks.push(format!("More: {command}"));
    }
    blocks.extend((warnings.iter()).map(|it| format!("*Note:* {}", escaped(&it.line()))));
    Some(blocks.join("\n\n"))
}

/// A squash holds the reasons of several commits, each for lines of its own.
fn keep_reasons_for(entry: &mut Entry, lines: Span) {
    let overlaps = |own: &Span| own.start <= lines.end && lines.start <= own.end;
    entry.contexts.retain(|reason| {
        let own = entry.reason_lines.get(&reason.id);
        own.is_none_or(|own| own.iter().any(overlaps))
    });
}

fn body(reading: &Reading) -> Vec<String> {
    let mut blocks = Vec::from_iter(reading.dependents.iter().map(dependent));
    let more = reading.omitted.map_or(0, |omitted| omitted.dependents);
    blocks.extend((more > 0).then(|| format!("And {}.", count(more, "more dependent"))));
    blocks.extend(reading.entries.iter().map(entry));
    blocks
}

fn dependent(it: &Dependent) -> String {
    format!(
        "**Relied on by** {}, which {}: {}{}",
        code_span(&wording::dependent(it)),
        wording::assumes(it),
        escaped(&wording::assumption(&it.nature)),
        if it.stale { " **(changed since)**" } else { "" }
    )
}

fn entry(entry: &Entry) -> String {
    let mut about = vec![entry.author.clone(), entry.date.clone()];
    about.push(entry.commit.short());
    about.extend((entry.pull_request.iter()).map(|it| format!("#{}", it.number)));
    about.extend(entry.earlier.then(|| "earlier version".to_owned()));
    let title = Some(escaped(&entry.summary)).filter(|title| !title.is_empty());
    let title = title.map(|title| format!("**{title}** · "));
    let heading = title.unwrap_or_default() + &escaped(&about.join(" · "));

    let mut statements = statements(entry);
    if entry.standing.is_brief {
        statements.truncate(1);
    }
    let quoted = statements.iter().map(|(label, text)| {
        let lines = Vec::from_iter(text.lines().map(escaped).filter(|line| !line.is_empty()));
        // Two spaces at the end of a line keep the author's own breaks.
        let text = lines.join("  \n> ");
        match label.as_str() {
            "" => format!("\n> {text}"),
            label => format!("\n> *{}:* {text}", escaped(label)),
        }
    });
    heading + &Vec::from_iter(quoted).join("\n>")
}

/// What an entry says, each with its label, which is empty for plain prose.
fn statements(entry: &Entry) -> Vec<(String, String)> {
    let mut all = Vec::new();
    let mut add = |label: &str, text: &str| all.push((label.to_owned(), text.to_owned()));
    for reason in &entry.contexts {
        if let Some(text) = &reason.reasoning {
            match life::speaker(reason, &entry.author) {
                Some(who) => add("", &format!("{text} ({who})")),
                None => add("", text),
            }
        }
        for sentence in reason.dependencies.iter().flat_map(|it| list_items(it)) {
            add("Assumes", &wording::assumption(sentence));
        }
        for option in &reason.rejected {
            add("Rejected", &option.replacen(" | ", ": ", 1));
        }
        if let Some(task) = &reason.task {
            add("Task", task);
        }
    }
    for part in entry.message.parts.iter().filter(|it| it.kind.explains()) {
        add(&part.label, &reflowed(&part.text));
    }
    for intent in entry.regions.iter().filter_map(|it| it.intent.as_ref()) {
        add("Inferred by a model", intent);
    }
    all
}

/// Returns one line that Markdown shows as it is. Only backslashes are used, since editors in a
/// terminal show a character reference undecoded.
fn escaped(text: &str) -> String {
    let text = plain(text).replace('\n', " ");
    let text = text.trim();
    let mut escaped = String::new();
    for (at, c) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '[' | ']' | '<' | '*' | '`' | '|' | '~' | '&' | '$' | '@' => true,
            '_' => {
                !before.ends_with(char::is_alphanumeric)
                    || !after.starts_with(char::is_alphanumeric)
            }
            '#' | '-' | '=' | '+' | '>' => at == 0,
            // A bare address would become a link.
            ':' => after.starts_with("//"),
            '.' if ["www", "WWW"].iter().any(|it| before.ends_with(it)) => true,
            '.' | ')' => at > 0 && before.bytes().all(|byte| byte.is_ascii_digit()),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\'));
        escaped.push(c);
    }
    escaped
}

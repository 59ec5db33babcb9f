//! Workflow commands, which GitHub Actions turns into annotations on the changed lines.

use super::next_step::NextStep;
use super::verdict::Verdict;
use super::wording;
use crate::cli::output::plain;
use crate::cli::output::text::inert_in_logs;
use crate::read::Span;

pub fn commands(verdict: &Verdict, step: NextStep) -> String {
    let mut text = String::new();
    for it in &verdict.findings {
        let message = wording::annotation(it, step).join("\n");
        let title = wording::title(it);
        text += &command("warning", &it.on.file, it.on.lines, &title, &message);
    }
    for it in verdict.unwatched() {
        let title = "This assumption watches nothing";
        text += &command("notice", &it.file, it.lines, title, &wording::unwatched(it));
    }
    text
}

fn command(level: &str, file: &str, lines: Option<Span>, title: &str, message: &str) -> String {
    let lines = lines.map(|lines| format!(",line={},endLine={}", lines.start, lines.end));
    format!(
        "::{level} file={}{},title={}::{}\n",
        property(file),
        lines.unwrap_or_default(),
        property(title),
        data(message)
    )
}

/// The runner prints a message again, line by line, so no line of it may look like a command.
fn data(text: &str) -> String {
    let text = inert_in_logs(&plain(text));
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::command;

    #[test]
    fn no_text_ends_a_property_or_starts_another_command() {
        let line = command(
            "warning",
            "a,b::c",
            None,
            "5%",
            "x\r\n::error::y ##[error]z",
        );
        let expected = "::warning file=a%2Cb%3A%3Ac,title=5%25::x%0A: :error::y ## [error]z\n";
        assert_eq!(line, expected);
    }
}

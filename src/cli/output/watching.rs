//! The words that tell an author what each of their assumptions watches.

use super::text::{count, one_line};
use crate::code::targets::{Resolution, Target, Unresolved};

/// So many sentences are shown that watch something, and as many that have a problem.
const MAX_SENTENCES: usize = 10;
const MAX_SENTENCE_CHARS: usize = 100;
const LABEL: &str = "[ultragit]";

pub fn lines(sentences: &[&str], resolutions: &[Resolution]) -> Vec<String> {
    let mut lines = Vec::new();
    let (mut watching, mut troubled) = (0, 0);
    for (sentence, resolution) in sentences.iter().zip(resolutions) {
        let seen = match resolution.unresolved {
            Some(_) => &mut troubled,
            None => &mut watching,
        };
        *seen += 1;
        if *seen <= MAX_SENTENCES {
            lines.push(format!("{LABEL} {}", shortened(sentence)));
            let indent = " ".repeat(LABEL.len());
            lines.extend(
                details(resolution)
                    .iter()
                    .map(|it| format!("{indent} {}", one_line(it))),
            );
        }
    }
    for (seen, state) in [
        (watching, "with a target"),
        (troubled, "with a name to correct"),
    ] {
        if seen > MAX_SENTENCES {
            lines.push(format!(
                "{LABEL} And {} {state}.",
                count(seen - MAX_SENTENCES, "more sentence")
            ));
        }
    }
    if troubled > 0 {
        lines.push(format!(
            "{LABEL} Your words are kept. To name a target exactly, write path:name."
        ));
    }
    lines
}

fn shortened(sentence: &str) -> String {
    let line = one_line(sentence);
    match line.char_indices().nth(MAX_SENTENCE_CHARS) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

fn details(resolution: &Resolution) -> Vec<String> {
    let watches = |target: &Target| match &target.anchor {
        Some(anchor) => format!("watches {}:{} {anchor}", target.file, target.line),
        None => format!("watches all of {}", target.file),
    };
    let mut details: Vec<String> = resolution.targets.iter().map(watches).collect();
    let Some(unresolved) = &resolution.unresolved else {
        return details;
    };
    let (why, others) = (
        shortened(&unresolved.to_string()),
        unresolved.alternatives(),
    );
    let label = match unresolved {
        Unresolved::Ambiguous { .. } => "it could be",
        _ => "nearest",
    };
    details.push(match details.is_empty() {
        true => format!("watches nothing: {why}"),
        false => format!("but {why}"),
    });
    if !others.is_empty() {
        let others: Vec<String> = others.iter().map(Target::to_string).collect();
        details.push(format!("{label}: {}", others.join(", ")));
    }
    details
}

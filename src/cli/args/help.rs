//! Builds the text of `-h` from a verb's table.

use super::{Verb, verbs};

pub fn for_verb(verb: &Verb) -> String {
    let mut text = format!("git ultragit {}: {}\n\n", verb.name, verb.summary);
    for (index, form) in verb.usage.iter().enumerate() {
        let lead = if index == 0 { "usage:" } else { "   or:" };
        text += format!("{lead} git ultragit {} {form}", verb.name).trim_end();
        text.push('\n');
    }
    text += &columns(
        verb.actions
            .iter()
            .map(|(name, help)| ((*name).to_owned(), *help))
            .collect(),
    );
    text += &columns(
        verb.flags
            .iter()
            .map(|flag| (flag.label(), flag.help))
            .collect(),
    );
    text + &format!(
        "\nThe manual, with examples: git help ultragit-{}\n",
        verb.name
    )
}

pub fn overview() -> String {
    let verbs = columns(
        verbs::ALL
            .iter()
            .map(|verb| (verb.name.to_owned(), verb.summary))
            .collect(),
    );
    format!(
        "git ultragit: {}\n\nusage: git ultragit <verb> [<args>]\n{verbs}\nMore on a verb: git ultragit <verb> -h\n",
        verbs::TAGLINE
    )
}

fn columns(rows: Vec<(String, &str)>) -> String {
    let width = rows.iter().map(|(label, _)| label.len()).max();
    let Some(width) = width else {
        return String::new();
    };
    rows.iter().fold("\n".to_owned(), |text, (label, help)| {
        text + &format!("    {label:width$}  {help}\n")
    })
}

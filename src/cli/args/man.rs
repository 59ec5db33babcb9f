//! Builds the man pages from the verbs' tables. `make man` writes them to `man/`.

use roff::{Roff, bold, roman};

use super::{Verb, verbs};

/// Returns each page's file name and text.
pub fn pages() -> Vec<(String, String)> {
    let verbs = verbs::ALL
        .iter()
        .map(|verb| (format!("git-ultragit-{}.1", verb.name), for_verb(verb)));
    [("git-ultragit.1".to_owned(), overview())]
        .into_iter()
        .chain(verbs)
        .collect()
}

fn for_verb(verb: &Verb) -> String {
    let mut page = start(&format!("git-ultragit-{}", verb.name), verb.summary);
    for form in verb.usage {
        page.text([
            bold(format!("git ultragit {}", verb.name)),
            roman(format!(" {form}").trim_end()),
        ])
        .control("br", []);
    }
    paragraphs(&mut page, verb.description);
    list(
        &mut page,
        "ACTIONS",
        verb.actions
            .iter()
            .map(|(name, help)| ((*name).to_owned(), *help)),
    );
    list(
        &mut page,
        "OPTIONS",
        verb.flags.iter().map(|flag| (flag.label(), flag.help)),
    );
    examples(&mut page, verb.examples);
    page.control("SH", ["SEE ALSO"])
        .text([bold("git-ultragit"), roman("(1)")]);
    page.render()
}

fn overview() -> String {
    let mut page = start("git-ultragit", verbs::TAGLINE);
    page.text([bold("git ultragit"), roman(" VERB [ARGS]")]);
    paragraphs(&mut page, verbs::INTRODUCTION);
    list(
        &mut page,
        "VERBS",
        verbs::ALL
            .iter()
            .map(|verb| (format!("git-ultragit-{}(1)", verb.name), verb.summary)),
    );
    list(
        &mut page,
        "ENVIRONMENT",
        verbs::ENVIRONMENT
            .iter()
            .map(|(name, help)| ((*name).to_owned(), *help)),
    );
    list(
        &mut page,
        "EXIT STATUS",
        ["success", "failure", "wrong usage", "findings"]
            .into_iter()
            .enumerate()
            .map(|(code, help)| (code.to_string(), help)),
    );
    examples(&mut page, verbs::FIRST_STEPS);
    page.render()
}

fn start(name: &str, summary: &str) -> Roff {
    let mut page = Roff::new();
    page.control(
        "TH",
        [
            name.to_uppercase().as_str(),
            "1",
            "\"\"",
            "Ultragit",
            "Ultragit Manual",
        ],
    )
    .control("nh", [])
    .control("ad", ["l"]);
    page.control("SH", ["NAME"])
        .text([roman(format!("{name} - {summary}"))])
        .control("SH", ["SYNOPSIS"]);
    page
}

fn paragraphs(page: &mut Roff, paragraphs: &[&str]) {
    page.control("SH", ["DESCRIPTION"]);
    for paragraph in paragraphs {
        page.control("PP", []).text([roman(*paragraph)]);
    }
}

fn list<'a>(page: &mut Roff, title: &str, items: impl Iterator<Item = (String, &'a str)>) {
    for (index, (label, help)) in items.enumerate() {
        if index == 0 {
            page.control("SH", [title]);
        }
        page.control("TP", [])
            .text([bold(label)])
            .text([roman(help)]);
    }
}

fn examples(page: &mut Roff, examples: &[(&str, &str)]) {
    page.control("SH", ["EXAMPLES"]);
    for (purpose, command) in examples {
        page.control("PP", []).text([roman(format!("{purpose}:"))]);
        page.control("IP", [])
            .control("nf", [])
            .text([roman(*command)])
            .control("fi", []);
    }
}

//! Finds the guidance for an event in the project's AGENTS.md, or else uses built-in text.

use std::path::Path;

use super::sections::sections;
use crate::error::{Error, Result};
use crate::sys::files::{self, MIB};

const FILE: &str = "AGENTS.md";

/// A point in an agent's work. Clients have different names for the same moment.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Start,
    PreEdit,
    PostEdit,
    PostPush,
    /// A section that only the project's AGENTS.md defines.
    Other,
}

const OPENING: &str = "\
This repository records why each change was made. Commit one concern at a time, with:
  git ultragit commit -m SUBJECT --reasoning WHY --rejected \"OPTION | WHY NOT\" --dependencies ASSUMPTION
A good reason says what the code cannot show: what the user required, or what you found out. \
Write \"The broker drops a fifth connection\", not \"Set the limit to 4\".
An assumption can be checked when it names a definition or key: \
\"Assumes MAX_SESSIONS in src/tls.rs is 4\". Whoever changes that is then told.
A file's reasons are shown when you read or edit it. For more: git ultragit read PATH";

/// Each row has a moment, its section and event names, and its built-in text.
const MOMENTS: [(Moment, &[&str], &str); 4] = [
    (Moment::Start, &["init", "session.created"], OPENING),
    (
        Moment::PreEdit,
        &["pre-edit", "tool.execute.before", "file.read"],
        "Keep to the recorded reasons and assumptions, or say in your commit why they no longer hold.",
    ),
    (
        Moment::PostEdit,
        &["post-edit", "commit", "file.edited"],
        "Commit each concern as soon as it works: git ultragit commit -m SUBJECT --reasoning WHY",
    ),
    (
        Moment::PostPush,
        &["post-push"],
        "Follow the pull request's checks and reviews. To describe it: git ultragit log --markdown",
    ),
];

/// Tells whether this is Ultragit's text, and not the project's.
pub fn is_built_in(guidance: &str) -> bool {
    MOMENTS.iter().any(|(_, _, text)| *text == guidance)
}

/// Returns the moment that an event or section names, and the guidance for it.
pub fn find(top: &Path, name: &str, warnings: &mut Vec<Error>) -> Result<(Moment, String)> {
    let sections = sections(
        &read(top)
            .map_err(|error| warnings.push(error))
            .unwrap_or_default(),
    );
    let name = name.trim().to_lowercase();
    let text = |name: &str| {
        sections
            .iter()
            .find(|(title, _)| title == name)
            .map(|(_, text)| text.trim_matches('\n').trim_end().to_owned())
    };
    if let Some((moment, names, built_in)) = MOMENTS
        .iter()
        .find(|(_, names, _)| names.contains(&name.as_str()))
    {
        return Ok((
            *moment,
            text(&name)
                .or_else(|| names.iter().find_map(|name| text(name)))
                .unwrap_or_else(|| (*built_in).to_owned()),
        ));
    }
    text(&name)
        .map(|text| (Moment::Other, text))
        .ok_or_else(|| {
            let mut known: Vec<&str> = MOMENTS
                .iter()
                .flat_map(|(_, names, _)| *names)
                .copied()
                .collect();
            let own: Vec<&str> = sections
                .iter()
                .map(|(title, _)| title.as_str())
                .filter(|title| !known.contains(title))
                .take(20)
                .collect();
            known.extend(own);
            Error::usage(format!("unknown event or section '{name}'"))
                .hint(format!("known ones: {}", known.join(", ")))
        })
}

fn read(top: &Path) -> Result<String> {
    // AGENTS.md is often a link to another client's file, but the link must not leave the
    // repository.
    let is_inside = |path: &std::path::PathBuf| {
        path.is_file()
            && path
                .canonicalize()
                .is_ok_and(|real| top.canonicalize().is_ok_and(|top| real.starts_with(top)))
    };
    let path = [FILE, "Agents.md", "agents.md", "AGENTS.MD"]
        .into_iter()
        .map(|name| top.join(name))
        .find(is_inside);
    Ok(path
        .map(|path| files::read_text(&path, MIB))
        .transpose()?
        .flatten()
        .unwrap_or_default())
}

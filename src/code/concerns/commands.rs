//! The shell commands that commit each concern on its own.

use super::Concern;
use crate::git::ObjectId;
use crate::sys::process::shell_quote;

/// Returns commands that commit each concern's files as they are in the working tree. They must be
/// run from its top.
pub fn split_commands(concerns: &[Concern]) -> Vec<String> {
    let command = |concern: &Concern| {
        let files: Vec<_> = concern.files.iter().map(|file| shell_quote(file)).collect();
        // Unlike `git add`, this accepts a path whose removal is already staged.
        format!(
            "git update-index --add --remove -- {} && {} -- {}",
            files.join(" "),
            commit(concern),
            pathspecs(&concern.files)
        )
    };
    if_printable(concerns.iter().map(command).collect())
}

/// Returns commands that commit each concern's files as they are in `staged`, and never touch the
/// working tree.
pub fn split_staged_commands(concerns: &[Concern], staged: ObjectId) -> Vec<String> {
    let files: Vec<_> = concerns
        .iter()
        .flat_map(|concern| concern.files.clone())
        .collect();
    let unstage = format!("git reset -q -- {}", pathspecs(&files));
    let command = |concern: &Concern| {
        format!(
            "git reset -q {staged} -- {} && {}",
            pathspecs(&concern.files),
            commit(concern)
        )
    };
    if_printable(
        [unstage]
            .into_iter()
            .chain(concerns.iter().map(command))
            .collect(),
    )
}

/// Drops all commands if one cannot be printed faithfully, since it would name the wrong file.
fn if_printable(commands: Vec<String>) -> Vec<String> {
    let is_garbled = |c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER;
    if commands.iter().any(|command| command.contains(is_garbled)) {
        return Vec::new();
    }
    commands
}

fn commit(concern: &Concern) -> String {
    format!(
        "git commit -m {}",
        shell_quote(&format!("Update {}", concern.label))
    )
}

fn pathspecs(files: &[String]) -> String {
    let literal = |file: &String| {
        if file.starts_with(':') || file.contains(['*', '?', '[', '\\']) {
            shell_quote(&format!(":(literal){file}"))
        } else {
            shell_quote(file)
        }
    };
    files.iter().map(literal).collect::<Vec<_>>().join(" ")
}

//! The shell commands that commit each concern on its own.

use super::Concern;
use crate::process::shell_quote;

/// Commits each concern's files as they are in the working tree. Run from its top.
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
    concerns.iter().map(command).collect()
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

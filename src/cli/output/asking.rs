//! The two things that an agent is asked to do: give a reason, and commit earlier work by itself.

use std::path::Path;

use super::plain;
use super::text::one_line;
use crate::code::concerns::{self, Concern};
use crate::sys::process::shell_quote;
use crate::workflow::Summary;

const MAX_SUBJECT_CHARS: usize = 60;
/// A longer command is left out, because half a command would be worse than none.
const MAX_COMMAND_BYTES: usize = 2000;

/// Asks for the reasons of these commits. `elsewhere` is their worktree, if the agent is not in it.
pub fn for_reasons(commits: &[Summary], elsewhere: Option<&Path>) -> String {
    if commits.is_empty() {
        return String::new();
    }
    let folder = elsewhere.map(|top| format!(" -C {}", shell_quote(&top.to_string_lossy())));
    let folder = folder.unwrap_or_default();
    let mut text = String::new();
    for Summary { commit, subject } in commits {
        let subject: String = one_line(subject).chars().take(MAX_SUBJECT_CHARS).collect();
        let id = commit.short();
        text += &format!(
            "Commit {id} ({subject}) has no reason. To add one:\n  git{folder} ultragit annotate --commit {id} --task \"what the user asked for\" --reasoning \"what you found out\" --rejected \"option | why not\" --dependencies \"Assumes NAME in PATH is VALUE\"\n"
        );
    }
    text += "Record only what the code cannot show, and leave out each flag that you have nothing for. If there is nothing, go on: this is asked only once.";
    plain(&text)
}

/// Says how to commit the files that were uncommitted before the latest prompt.
pub fn to_commit_apart(files: &[String]) -> String {
    let Some(first) = files.first() else {
        return String::new();
    };
    let concern = Concern {
        label: first.clone(),
        files: files.to_vec(),
    };
    let command = concerns::split_commands(&[concern]).concat();
    if command.is_empty() || command.len() > MAX_COMMAND_BYTES {
        return String::new();
    }
    format!(
        "Work from before the latest prompt is still uncommitted, and these edits go to other files. If it is a separate concern, this commits it alone, from the top of the working tree (give it a better message):\n  {command}"
    )
}

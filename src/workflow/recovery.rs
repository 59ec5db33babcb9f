//! Suggests commands to get out of a stopped merge, rebase or pick. None of them opens an editor.

use serde::Serialize;

use crate::git::DirtyFile;
use crate::sys::process::shell_quote;

/// With more conflicts than this they are staged together, to keep the command short.
const MAX_NAMED: usize = 20;

#[derive(Debug, Serialize)]
pub struct Recovery {
    pub conflicts: Vec<String>,
    /// These commands continue, once the conflicts are resolved.
    #[serde(rename = "continue")]
    pub go_on: Vec<String>,
    /// These commands leave the current commit out. A merge has none.
    pub skip: Vec<String>,
    /// These commands restore the state from before the operation.
    pub abort: Vec<String>,
}

impl Recovery {
    pub fn new(operation: &str, changes: &[DirtyFile]) -> Self {
        let conflicts: Vec<String> = changes
            .iter()
            .filter(|file| file.is_conflicted())
            .map(|file| file.file.clone())
            .collect();
        // The paths start at the top of the working tree, so that the command works in any folder.
        let paths: Vec<String> = conflicts
            .iter()
            .map(|path| shell_quote(&format!(":(top,literal){path}")))
            .collect();
        let is_nameable = (1..=MAX_NAMED).contains(&paths.len())
            && !conflicts
                .concat()
                .contains(|c: char| c.is_control() || c == '\u{fffd}');
        let stage = if is_nameable {
            format!("git add -- {}", paths.join(" "))
        } else {
            "git add --update".to_owned()
        };
        let step = |option: &str| format!("GIT_EDITOR=true git {operation} --{option}");
        let skip = (operation != "merge")
            .then(|| step("skip"))
            .into_iter()
            .collect();
        Self {
            conflicts,
            go_on: vec![stage, step("continue")],
            skip,
            abort: vec![format!("git {operation} --abort")],
        }
    }
}

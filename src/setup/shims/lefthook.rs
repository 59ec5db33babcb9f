//! Our entries in Lefthook's untracked config: one marked block for each hook.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::script::{self, BEGIN, END};
use super::{Hook, POST_REWRITE, managers};
use crate::error::Result;
use crate::sys::files;

/// The local config that Lefthook reads in this working tree, or would.
pub fn local_config(top: &Path) -> PathBuf {
    let found = managers::lefthook_configs(top, "-local").find(|path| path.exists());
    found.unwrap_or_else(|| top.join("lefthook-local.yml"))
}

/// Whether Lefthook is configured to take this hook over.
pub fn serves(top: &Path, hook: &Hook) -> bool {
    managers::lefthook_configs(top, "")
        .filter_map(|path| files::read(&path, files::MIB).ok().flatten())
        .any(|text| code(&text).any(|line| names(line, hook)))
}

/// Whether an entry can go at the top of this file and leave its meaning alone.
pub fn has_room(path: &Path, text: &[u8], hook: &Hook) -> bool {
    let is_yaml = path
        .extension()
        .is_some_and(|end| end == "yml" || end == "yaml");
    let starts_with_key = |line: &[u8]| line.first().is_some_and(u8::is_ascii_alphabetic);
    is_yaml
        && script::strip(text).is_ok_and(|rest| {
            code(&rest).next().is_none_or(starts_with_key)
                && !code(&rest).any(|line| names(line, hook))
        })
}

pub fn entry(hook: &Hook, program: &Path) -> Vec<u8> {
    // Lefthook pastes arguments in unquoted, so it gets only the one that is a fixed word.
    let argument = if hook.name == POST_REWRITE.name {
        " {1}"
    } else {
        ""
    };
    let run = script::command(hook, program) + argument;
    let run: String = run
        .lines()
        .map(|line| format!("        {line}\n"))
        .collect();
    let (name, stdin) = (hook.name, hook.reads_stdin);
    format!("{BEGIN}\n{name}:\n  commands:\n    ultragit:\n      use_stdin: {stdin}\n      run: |\n{run}{END}\n")
        .into_bytes()
}

/// The text with only those of our entries whose hook `keep` accepts.
pub fn retain(text: &[u8], keep: impl Fn(&str) -> bool) -> Result<Vec<u8>> {
    let (mut kept, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = script::split(rest)? {
        let block = rest.get(before.len()..rest.len() - after.len());
        let block = block.unwrap_or_default();
        let key = code(block).next().unwrap_or_default().to_str_lossy();
        kept.extend(before);
        if keep(key.trim_end_matches(':')) {
            kept.extend(block);
        }
        rest = after;
    }
    kept.extend(rest);
    Ok(kept)
}

/// The lines that are neither blank nor comments.
fn code(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.lines()
        .filter(|line| !matches!(line.trim_ascii_start().first(), None | Some(b'#')))
}

/// Whether the line has the hook's whole name, as `prepare-commit-msg` does not for `commit-msg`.
fn names(line: &[u8], hook: &Hook) -> bool {
    let mut words = line.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'-');
    words.any(|word| word == hook.name.as_bytes())
}

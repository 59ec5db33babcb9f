//! Works out from a shell command's text what it did. Nothing in it is run or expanded.

use std::path::{Path, PathBuf};

use super::act::{Act, MAX_ACTS};
use super::tokenize::{commands, without_here_documents};
use crate::git::is_dry_run_push;

/// These words can come before the name of the program.
const COMMAND_PREFIXES: [&str; 14] = [
    "!", "{", "if", "then", "elif", "else", "do", "while", "until", "command", "env", "exec",
    "time", "timeout",
];
/// These programs count as reading a file, because Codex has no tool for that.
const READERS: [&str; 7] = ["cat", "head", "nl", "sed", "tail", "get-content", "gc"];
const DEEPEST_SHELL: usize = 3;

/// Returns the commits, the pushes, the folders that commands ran in, then the files that were read.
pub fn acts(script: &str, cwd: &Path) -> Vec<Act> {
    let mut acts = vec![Act::Ran(cwd.to_owned())];
    scan(script, cwd.to_owned(), DEEPEST_SHELL, &mut acts);
    acts.sort_by_key(|act| match act {
        Act::Committed(_) => 0,
        Act::Pushed(_) => 1,
        Act::Ran(_) => 2,
        _ => 3,
    });
    acts.dedup();
    acts
}

/// Rewrites a PowerShell script so that [`acts`] can read it. There a backslash parts folders, a
/// backtick continues a line, and prose stands in here-strings.
pub fn from_powershell(script: &str) -> String {
    let mut is_in_string = false;
    let mut kept = String::new();
    for line in script.lines() {
        let after_string = line.strip_prefix("'@").or(line.strip_prefix("\"@"));
        let Some(line) = (if is_in_string {
            after_string
        } else {
            Some(line)
        }) else {
            continue;
        };
        let before_string = line.strip_suffix("@'").or(line.strip_suffix("@\""));
        is_in_string = before_string.is_some();
        match before_string.or(line.strip_suffix('`')) {
            Some(start) => kept.extend([start, " "]),
            None => kept.extend([line, "\n"]),
        }
    }
    kept.replace('\\', "/")
}

fn scan(script: &str, mut folder: PathBuf, depth: usize, acts: &mut Vec<Act>) {
    for command in commands(&without_here_documents(script)) {
        if acts.len() >= MAX_ACTS {
            return;
        }
        let is_leader = |word: &&str| {
            COMMAND_PREFIXES.contains(word)
                || word.contains('=')
                || word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
        };
        let mut words = command.iter().map(String::as_str).skip_while(is_leader);
        let program = words.next().and_then(|path| path.rsplit('/').next());
        let args: Vec<&str> = words.collect();
        let program = program.unwrap_or_default().to_lowercase();
        match (program.trim_end_matches(".exe"), args.as_slice()) {
            // A client may report the folder that the command ended in.
            ("cd" | "pushd" | "set-location", [.., to]) if folder.join(to).is_dir() => {
                folder.push(to)
            }
            ("git", args) => acts.push(git(args, folder.clone())),
            ("ultragit" | "git-ultragit", ["commit", ..]) => {
                acts.push(Act::Committed(folder.clone()));
            }
            ("gh" | "glab", args) if args.windows(2).any(opens_request) => {
                acts.push(Act::Pushed(folder.clone()));
            }
            ("sh" | "bash" | "zsh", [.., flag, inner]) if flag.ends_with('c') && depth > 0 => {
                scan(inner, folder.clone(), depth - 1, acts);
            }
            (program, args) if READERS.contains(&program) => {
                let named = args.iter().take_while(|word| !word.contains('>'));
                let files = named.map(|name| folder.join(name));
                acts.extend(
                    files
                        .filter(|file| file.is_file())
                        .map(Act::Read)
                        .take(MAX_ACTS),
                );
            }
            _ => {}
        }
    }
}

fn opens_request(words: &[&str]) -> bool {
    matches!(words, ["pr" | "mr", "create" | "new"])
}

fn git(mut args: &[&str], mut folder: PathBuf) -> Act {
    loop {
        args = match args {
            ["-C", to, rest @ ..] => {
                folder.push(to);
                rest
            }
            [
                "-c" | "--git-dir" | "--work-tree" | "--namespace",
                _,
                rest @ ..,
            ] => rest,
            [flag, rest @ ..] if flag.starts_with('-') => rest,
            ["push", ..] if !is_dry_run_push(&[&["git"], args].concat()) => {
                return Act::Pushed(folder);
            }
            ["commit", ..] | ["ultragit", "commit", ..] => return Act::Committed(folder),
            _ => return Act::Ran(folder),
        }
    }
}

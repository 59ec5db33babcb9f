//! Runs `git blame`. libgit2's own blame is several times slower, and is wrong in a partial clone.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::Path;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::{CommitId, Repo};
use crate::error::Result;

/// A run of lines that one commit last changed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct BlameRun {
    pub commit: CommitId,
    /// The run's first line now, and in that commit, counted from 1.
    pub start: u32,
    pub original_start: u32,
    pub count: u32,
    /// The file's name in that commit.
    pub path: String,
}

impl Repo {
    /// Blames a file, following renames. `ignored` names a file that lists commits to look past.
    pub fn blame(
        &self,
        commit: CommitId,
        path: &OsStr,
        ignores_whitespace: bool,
        ignored: Option<&Path>,
    ) -> Result<Vec<BlameRun>> {
        // Drop the user's own list of ignored commits, since git fails if its file is missing.
        let mut git = self
            .git([
                "-c",
                "core.quotePath=false",
                "blame",
                "--incremental",
                "--no-textconv",
                "--no-ignore-revs-file",
            ])
            .args(ignores_whitespace.then_some("-w"));
        if let Some(file) = ignored {
            git = git.arg("--ignore-revs-file").arg(file);
        }
        let output = git.arg(commit.to_string()).arg("--").arg(path).run()?;
        let (mut runs, mut open): (_, Option<(CommitId, [u32; 3])>) = (Vec::new(), None);
        let mut paths: HashMap<&[u8], String> = HashMap::new();
        for line in output.lines() {
            match (open, line.strip_prefix(b"filename ")) {
                (None, _) => open = header(&line.to_str_lossy()),
                (Some((commit, [original_start, start, count])), Some(name)) => {
                    let path = paths.entry(name).or_insert_with(|| unquote(name)).clone();
                    runs.push(BlameRun {
                        commit,
                        start,
                        original_start,
                        count,
                        path,
                    });
                    open = None;
                }
                _ => {}
            }
        }
        runs.sort_by_key(|run| run.start);
        Ok(runs)
    }
}

fn header(line: &str) -> Option<(CommitId, [u32; 3])> {
    let mut words = line.split(' ');
    let commit = CommitId::parse(words.next()?)?;
    let mut number = || words.next()?.parse().ok();
    Some((commit, [number()?, number()?, number()?]))
}

/// Removes the C quotes that git may have put around a path.
fn unquote(name: &[u8]) -> String {
    let Some(inner) = name
        .strip_prefix(b"\"")
        .and_then(|rest| rest.strip_suffix(b"\""))
    else {
        return name.to_str_lossy().into_owned();
    };
    let (mut bytes, mut plain) = (inner.iter().copied(), Vec::new());
    while let Some(byte) = bytes.next() {
        plain.push(match (byte == b'\\').then(|| bytes.next()).flatten() {
            None => byte,
            Some(first @ b'0'..=b'3') => bytes
                .by_ref()
                .take(2)
                .fold(first - b'0', |value, digit| value << 3 | digit & 7),
            Some(letter) => b"abtnvfr"
                .iter()
                .position(|known| *known == letter)
                .map_or(letter, |index| 7 + index as u8),
        });
    }
    plain.to_str_lossy().into_owned()
}

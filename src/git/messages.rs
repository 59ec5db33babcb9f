//! Questions about many commits at once, which the git program answers faster than libgit2.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{CommitId, Repo};
use crate::error::{Error, Result};

impl Repo {
    /// Returns the messages that hold any of these texts in any letter case, oldest first, among
    /// the commits that `tip` reaches and `known` does not.
    pub fn messages_with(
        &self,
        texts: &[&str],
        tip: CommitId,
        known: impl IntoIterator<Item = CommitId>,
    ) -> Result<Vec<(CommitId, String)>> {
        let list = self.git(["rev-list", "--date-order", "--reverse", "-i", "-F"]);
        let output = (list.args(["--no-commit-header", "--encoding=UTF-8"]))
            .arg("--format=%H%x00%B%x00")
            .args(texts.iter().map(|text| format!("--grep={text}")))
            .arg(tip.to_string())
            .args(known.into_iter().map(|known| format!("^{known}")))
            .arg("--")
            .text()?;
        let fields: Vec<&str> = output.split('\0').collect();
        let parse =
            |[id, message]: &[&str; 2]| Some((CommitId::parse(id.trim())?, (*message).to_owned()));
        Ok(fields.as_chunks().0.iter().filter_map(parse).collect())
    }

    /// Lists the last commits that change any of these files, newest first.
    pub fn commits_changing(
        &self,
        tip: CommitId,
        files: &[PathBuf],
        limit: usize,
    ) -> Result<Vec<CommitId>> {
        let list = self.git(["--literal-pathspecs", "rev-list"]);
        list.args([format!("--max-count={limit}"), tip.to_string()])
            .arg("--")
            .args(files)
            .ids()
    }

    /// Returns the last commits, other than merges, that changed something in a folder.
    pub fn commits_in(&self, tip: CommitId, folder: &Path, limit: usize) -> Result<Vec<CommitId>> {
        let list = self.git(["--literal-pathspecs", "rev-list", "--no-merges"]);
        list.args([format!("--max-count={limit}"), tip.to_string()])
            .arg("--")
            .arg(Path::new(".").join(folder))
            .ids()
    }

    /// Returns the first merge on the way from `commit` to `tip` that took the commit in from a
    /// side branch.
    pub fn first_merge_after(&self, commit: CommitId, tip: CommitId) -> Result<Option<CommitId>> {
        let list = self.git(["rev-list", "--ancestry-path", "--topo-order", "--reverse"]);
        let list = list.args(["--parents", &format!("{commit}..{tip}"), "--"]);
        let mut descendants = HashSet::from([commit]);
        for line in list.text()?.lines() {
            let ids: Vec<CommitId> = line.split(' ').filter_map(CommitId::parse).collect();
            match ids[..] {
                [merge, mainline, _, ..] if !descendants.contains(&mainline) => {
                    return Ok(Some(merge));
                }
                _ => descendants.extend(ids.first()),
            }
        }
        Ok(None)
    }

    /// Returns seconds since 1970, for a date in any form that git reads.
    pub fn parse_date(&self, date: &str) -> Result<u64> {
        // `--since` itself takes any nonsense for the present moment. A setting refuses it.
        let setting = self.git(["-c", &format!("ultragit.date={date}"), "config"]);
        let seconds = setting.args(["--type=expiry-date", "ultragit.date"]).text();
        seconds.ok().and_then(|it| it.parse().ok()).ok_or_else(|| {
            Error::usage(format!("'{date}' is not a date"))
                .hint("give one such as 2026-01-31 or '2 weeks ago'")
        })
    }

    /// Returns the tracked files that hold a whole word, in a commit or else in the working tree.
    pub fn files_with_word(&self, word: &str, commit: Option<CommitId>) -> Result<Vec<String>> {
        let grep = self.git(["grep", "--no-color", "--no-recurse-submodules", "-lzIwF"]);
        let grep = grep.args(["-e", word]).args(commit.map(String::from));
        let prefix = commit.map(|it| format!("{it}:")).unwrap_or_default();
        // Git exits with 1 when nothing matches.
        let output = grep.arg("--").output()?.stdout;
        let listed = output.to_str_lossy();
        let paths = listed.split_terminator('\0');
        Ok(paths
            .filter_map(|path| Some(path.strip_prefix(&prefix)?.to_owned()))
            .collect())
    }
}

//! Reads the latest moves of `HEAD` from its reflog, as quickly as a hook needs them.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use bstr::{ByteSlice, Finder};

use super::{CommitId, Repo};

/// Says whether a line of a reflog's file is worth parsing.
type LineFilter<'a> = &'a dyn Fn(&[u8]) -> bool;

/// One entry of a reflog.
#[derive(Debug, Clone)]
pub struct Move {
    pub from: Option<CommitId>,
    pub to: CommitId,
    pub message: String,
}

impl Move {
    /// Tells whether the action, which is the message up to its colon, ends in one of these words.
    pub fn is_one_of(&self, verbs: &[&str]) -> bool {
        let action = self.message.split(": ").next().unwrap_or_default();
        verbs.iter().any(|verb| action.ends_with(verb))
    }
}

impl Repo {
    /// Returns this worktree's last moves, newest first; none where reflogs are off.
    pub fn head_moves(&self, limit: usize) -> Vec<Move> {
        self.moves("HEAD", self.git_dir(), limit, &|_| true)
    }

    /// Works like [`Self::head_moves`], but may leave out the plain commits other than this one.
    /// Those are most of a reflog, and parsing them takes a tenth of a hook's time.
    pub fn head_moves_around(&self, commit: CommitId, limit: usize) -> Vec<Move> {
        let name = commit.to_string();
        let name = Finder::new(&name);
        let matters = |line: &[u8]| {
            let (_, message) = line.rsplit_once_str("\t").unwrap_or_default();
            !message.starts_with(b"commit: ") && !message.starts_with(b"commit [")
                || name.find(line).is_some()
        };
        self.moves("HEAD", self.git_dir(), limit, &matters)
    }

    /// Returns the last moves of each worktree.
    pub fn all_head_moves(&self, limit: usize) -> Vec<Vec<Move>> {
        let linked = std::fs::read_dir(self.common_dir().join("worktrees"))
            .into_iter()
            .flatten()
            .flatten();
        let linked = linked.map(|entry| {
            self.moves(
                &format!("worktrees/{}/HEAD", entry.file_name().display()),
                &entry.path(),
                limit,
                &|_| true,
            )
        });
        let main = if self.git_dir() == self.common_dir() {
            "HEAD"
        } else {
            "main-worktree/HEAD"
        };
        linked
            .chain([self.moves(main, self.common_dir(), limit, &|_| true)])
            .collect()
    }

    fn moves(
        &self,
        name: &str,
        git_dir: &Path,
        limit: usize,
        matters: LineFilter<'_>,
    ) -> Vec<Move> {
        if !self.refs_need_git() {
            return moves_in_file(&git_dir.join("logs/HEAD"), limit, matters).unwrap_or_default();
        }
        let log = self.git([
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--format=%H %gs",
            &format!("-{}", limit + 1),
            name,
            "--",
        ]);
        let text = log.text().unwrap_or_default();
        let stops: Vec<(CommitId, &str)> = text
            .lines()
            .filter_map(|line| line.split_once(' '))
            .filter_map(|(id, message)| Some((CommitId::parse(id)?, message)))
            .collect();
        let moves = stops.iter().enumerate().take(limit);
        moves
            .map(|(index, (to, message))| Move {
                from: stops.get(index + 1).map(|stop| stop.0),
                to: *to,
                message: (*message).to_owned(),
            })
            .collect()
    }
}

fn moves_in_file(path: &Path, limit: usize, matters: LineFilter<'_>) -> std::io::Result<Vec<Move>> {
    // Read only the end of the file, which can be very long.
    let mut file = std::fs::File::open(path)?;
    file.seek(SeekFrom::Start(
        file.metadata()?.len().saturating_sub(512 * limit as u64),
    ))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let lines = bytes.lines().rev().take(limit);
    Ok(lines
        .filter(|line| matters(line))
        .filter_map(parse)
        .collect())
}

/// Parses one line. A full disk can cut an entry short, and git then adds the next entry to the
/// same line, so the last entry of a line counts.
fn parse(line: &[u8]) -> Option<Move> {
    let line = line.to_str_lossy();
    let (head, message) = line.rsplit_once('\t').unwrap_or((&line, ""));
    let words: Vec<&str> = head.split(' ').collect();
    let (from, to) = words.array_windows().rev().find_map(|[from, to]| {
        let from = from.get(from.len().checked_sub(to.len())?..)?;
        CommitId::parse(from).zip(CommitId::parse(to))
    })?;
    (!to.0.is_zero()).then(|| Move {
        from: (!from.0.is_zero()).then_some(from),
        to,
        message: message.to_owned(),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn an_entry_is_read_after_one_that_was_cut_anywhere() {
        let [start, lost, made] = ["1", "2", "3"].map(|digit| digit.repeat(40));
        let entry = |to, message| format!("{start} {to} A <a@b> 1 +0000\t{message}");
        let (first, message) = (
            entry(&lost, "commit: One"),
            format!("merge {lost} {lost} x"),
        );
        for cut in 0..=first.len() {
            let line = format!("{}{}", &first[..cut], entry(&made, &message));
            let step = super::parse(line.as_bytes()).unwrap();
            let found = [
                step.from.unwrap().to_string(),
                step.to.to_string(),
                step.message,
            ];
            assert_eq!(found.each_ref(), [&start, &made, &message]);
        }
    }
}

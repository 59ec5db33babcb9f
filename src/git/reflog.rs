//! Where `HEAD` has been.

use std::io::{Read, Seek, SeekFrom};

use bstr::ByteSlice;

use super::{CommitId, Repo};

/// One entry of a reflog.
#[derive(Debug, Clone)]
pub struct Move {
    pub from: Option<CommitId>,
    pub to: CommitId,
    pub message: String,
}

impl Repo {
    /// This worktree's last moves, newest first; none where reflogs are off.
    pub fn head_moves(&self, limit: usize) -> Vec<Move> {
        if self.reftable {
            self.moves_by_git(limit)
        } else {
            self.moves_in_file(limit).unwrap_or_default()
        }
    }

    /// Reads only the end of the file, which can be very long.
    fn moves_in_file(&self, limit: usize) -> std::io::Result<Vec<Move>> {
        let mut file = std::fs::File::open(self.git_dir().join("logs/HEAD"))?;
        let start = file.metadata()?.len().saturating_sub(512 * limit as u64);
        file.seek(SeekFrom::Start(start))?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let parse = |line: &[u8]| {
            let line = line.to_str_lossy();
            let mut ids = line.split(' ').map(CommitId::parse);
            let (from, to) = (ids.next()??, ids.next()??);
            let message = line.split_once('\t').unwrap_or_default().1.to_owned();
            (!to.0.is_zero()).then(|| Move {
                from: (!from.0.is_zero()).then_some(from),
                to,
                message,
            })
        };
        Ok(bytes.lines().rev().filter_map(parse).take(limit).collect())
    }

    fn moves_by_git(&self, limit: usize) -> Vec<Move> {
        let log = self.git([
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--format=%H %gs",
            &format!("-{}", limit + 1),
            "HEAD",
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

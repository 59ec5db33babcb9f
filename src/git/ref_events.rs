//! Reads the reflog of any ref, with its times. This runs git; `head_moves` is the faster way to
//! read `HEAD`'s.

use super::{CommitId, Repo};

#[derive(Debug, Clone)]
pub struct RefEvent {
    pub to: CommitId,
    /// Seconds since 1970.
    pub time: i64,
    pub message: String,
}

impl Repo {
    /// Returns the last events of a fully named ref or `HEAD`, newest first; none where it has no
    /// reflog.
    pub fn ref_events(&self, name: &str, limit: usize) -> Vec<RefEvent> {
        let log = self.git([
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--date=unix",
            "--format=%H %gd %gs",
            &format!("-{limit}"),
            name,
            "--",
        ]);
        let text = log.text().unwrap_or_default();
        text.lines().filter_map(parse).collect()
    }
}

/// Reads `ID REF@{TIME} MESSAGE`.
fn parse(line: &str) -> Option<RefEvent> {
    let (id, rest) = line.split_once(' ')?;
    let (time, message) = rest.split_once("@{")?.1.split_once('}')?;
    Some(RefEvent {
        to: CommitId::parse(id)?,
        time: time.parse().ok()?,
        message: message.trim().to_owned(),
    })
}

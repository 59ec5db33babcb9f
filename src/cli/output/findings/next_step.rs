//! The one command that acknowledges a set of findings, for whoever is going to read it.

use crate::git::CommitId;
use crate::read::Dependent;
use crate::sys::process::shell_quote;

const TRAILER: &str = "Ultragit-Ack";

/// How the reader can acknowledge a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NextStep {
    /// Put `--ack` in the pending context, which the next commit takes.
    Pending,
    /// Put `--ack` in this commit's note.
    Annotate(CommitId),
    /// Give a trailer to the commit that is about to be made.
    Trailer,
    /// Add an empty commit with a trailer, which speaks of the change up to this commit.
    EmptyCommit(CommitId),
}

impl NextStep {
    /// `has_ultragit` is false for a reader who may have nothing but git, as in CI. `tip` is the
    /// last commit that was checked, unless uncommitted work was checked too.
    pub fn choose(findings: &[Dependent], tip: Option<CommitId>, has_ultragit: bool) -> Self {
        let changers: Vec<_> = findings.iter().map(|it| it.changed_by).collect();
        match (commit_to_name(&changers, tip), has_ultragit) {
            (None, true) => Self::Pending,
            (None, false) => Self::Trailer,
            (Some(commit), true) => Self::Annotate(commit),
            (Some(commit), false) => Self::EmptyCommit(commit),
        }
    }

    /// What leads up to the command.
    pub fn lead(self) -> &'static str {
        match self {
            Self::Pending | Self::Annotate(_) => "If that still holds, say so:",
            Self::Trailer => "If that still holds, add this to your git commit:",
            Self::EmptyCommit(_) => "If that still holds, say so on the branch:",
        }
    }

    pub fn command(self, findings: &[Dependent]) -> String {
        let each = |word: &dyn Fn(&str) -> String| {
            let words: Vec<String> = findings.iter().map(|it| word(&it.id)).collect();
            words.join(" ")
        };
        let flags = each(&|id| format!("--ack {}", shell_quote(id)));
        let trailers =
            each(&|id| format!("--trailer {}", shell_quote(&format!("{TRAILER}: {id}"))));
        match self {
            Self::Pending => format!("git ultragit context set {flags}"),
            Self::Annotate(commit) => {
                format!("git ultragit annotate --commit {} {flags}", commit.short())
            }
            Self::Trailer => trailers,
            // `--only` keeps whatever is staged out of it.
            Self::EmptyCommit(commit) => format!(
                "git commit --only --allow-empty -m 'Acknowledge the change in {}' {trailers}",
                commit.short()
            ),
        }
    }
}

/// The commit at which every target has its new value, or `None` while some change is uncommitted.
/// One commit that made all the changes is better than the tip, which may yet be dropped.
fn commit_to_name(changers: &[Option<CommitId>], tip: Option<CommitId>) -> Option<CommitId> {
    match changers {
        [Some(first), rest @ ..] if rest.iter().all(|other| *other == Some(*first)) => Some(*first),
        _ => tip,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_commit_that_made_every_change_is_named_and_otherwise_the_tip() {
        let [a, b, tip] = ["a", "b", "c"].map(|digit| CommitId::parse(&digit.repeat(40)));
        assert_eq!(commit_to_name(&[a, a], tip), a);
        assert_eq!(commit_to_name(&[a, b], tip), tip);
        assert_eq!(commit_to_name(&[a, None], None), None);
    }
}

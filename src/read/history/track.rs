//! Carries lines from one version of a file to the one before it. These are pure functions.

use bstr::ByteSlice;

use super::pairing::{self, Edit};
use super::tokens::{Lexer, has_words};
use super::touches::{Role, Touch};
use crate::git::Hunk;

/// One line of today's file, on its way back through history.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Track {
    /// Where it is in the version at hand, counted from 0.
    pub at: usize,
    /// Where it is today, counted from 1.
    pub line: u32,
    pub age: Age,
}

/// What the commits that a track has passed did to its line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Age {
    Untouched,
    Restyled,
    Overwritten,
}

impl Track {
    /// The touch of a commit that has this part in the line at hand, as seen from today.
    pub fn touch(self, role: Role) -> Option<Touch> {
        let role = match (role, self.age) {
            (Role::Wrote, Age::Overwritten) => Role::Earlier,
            (Role::Formatted, Age::Restyled | Age::Overwritten) => return None,
            (Role::Commented | Role::Moved, Age::Overwritten) => return None,
            _ => role,
        };
        Some(Touch(self.line, self.at as u32 + 1, role))
    }

    /// The track at a line of an older version, after a commit that aged it.
    pub fn continued(self, at: usize, age: Age) -> Self {
        Self {
            at,
            line: self.line,
            age: self.age.max(age),
        }
    }
}

/// What one commit did to the tracked lines.
#[derive(Debug, Default)]
pub struct Step {
    /// The tracks in the old version.
    pub older: Vec<Track>,
    pub touches: Vec<Touch>,
    /// The tracks whose lines are new in this file. They may have come from another.
    pub added: Vec<Track>,
}

/// Splits tracks into those that no hunk touches, at their old places, and the others.
pub fn pass_unchanged(tracks: Vec<Track>, hunks: &[Hunk]) -> (Vec<Track>, Vec<Track>) {
    let (mut unchanged, mut changed) = (Vec::with_capacity(tracks.len()), Vec::new());
    for track in tracks {
        let passed = hunks.partition_point(|hunk| hunk.new.start <= track.at);
        match hunks[..passed].last() {
            Some(hunk) if track.at < hunk.new.end => changed.push(track),
            Some(hunk) => unchanged.push(Track {
                at: track.at - hunk.new.end + hunk.old.end,
                ..track
            }),
            None => unchanged.push(track),
        }
    }
    (unchanged, changed)
}

/// Takes tracks, which are in order of place, through the change from `old` to `new`.
pub fn step(lexer: &Lexer, tracks: Vec<Track>, old: &[u8], new: &[u8], hunks: &[Hunk]) -> Step {
    /// How far above a removal the code that it belongs to may be, past blank lines and braces.
    const REACH: usize = 4;
    let is_wanted = |hunk: &Hunk| {
        let first = tracks.partition_point(|track| track.at + REACH < hunk.new.start);
        (tracks.get(first)).is_some_and(|track| track.at < hunk.new.end)
    };
    let mut step = Step::default();
    let Some(last) = hunks.last().filter(|_| hunks.iter().any(is_wanted)) else {
        step.older = pass_unchanged(tracks, hunks).0;
        return step;
    };
    let old: Vec<&[u8]> = old.lines().take(last.old.end).collect();
    let new: Vec<&[u8]> = new.lines().take(last.new.end).collect();
    let pairing = pairing::pair(lexer, (&old, &new), hunks, is_wanted);

    for hunk in hunks.iter().filter(|hunk| hunk.new.is_empty()) {
        let Some(&removed) = pairing.dropped.range(hunk.old.clone()).next() else {
            continue;
        };
        let mut above = (hunk.new.start.saturating_sub(REACH)..hunk.new.start).rev();
        let above = above.find(|at| new.get(*at).is_some_and(|line| has_words(line)));
        // A statement belongs with the code above it. A whole definition has no such neighbour.
        let depth = indent(old[removed]);
        if let Some(above) = above.filter(|at| depth > 0 && indent(new[*at]) <= depth) {
            let beside = tracks.iter().filter(|track| track.at == above);
            step.touches
                .extend(beside.filter_map(|track| track.touch(Role::Removed)));
        }
    }

    let (unchanged, changed) = pass_unchanged(tracks, hunks);
    step.older = unchanged;
    for track in changed {
        let origin = pairing.origins.get(&track.at);
        let Some(origin) = origin.filter(|origin| !origin.sources.is_empty()) else {
            step.added.push(track);
            continue;
        };
        let (role, age) = match origin.edit {
            Edit::Layout => (Role::Formatted, Age::Restyled),
            Edit::Reordered => (Role::Wrote, Age::Restyled),
            Edit::Comment => (Role::Commented, Age::Restyled),
            Edit::Content => (Role::Wrote, Age::Overwritten),
        };
        step.touches.extend(track.touch(role));
        let sources = origin.sources.iter();
        step.older
            .extend(sources.map(|at| track.continued(*at, age)));
    }
    step
}

pub fn indent(line: &[u8]) -> usize {
    line.len() - line.trim_ascii_start().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What each commit, newest first, did to the first line of the last version.
    fn roles(versions: &[&str]) -> Vec<Option<Role>> {
        let mut tracks = vec![Track {
            at: 0,
            line: 1,
            age: Age::Untouched,
        }];
        let change = |pair: &[&str]| {
            let (old, new) = (pair[0].as_bytes(), pair[1].as_bytes());
            let hunks = Hunk::between(old, new);
            let taken = std::mem::take(&mut tracks);
            let step = step(&Lexer::for_file("a.py"), taken, old, new, &hunks);
            tracks = step.older;
            let added = step.added.iter().filter_map(|it| it.touch(Role::Wrote));
            step.touches.into_iter().chain(added).map(|it| it.2).min()
        };
        versions.windows(2).rev().map(change).collect()
    }

    #[test]
    fn a_comment_or_a_reformatting_never_hides_the_commit_that_set_a_value() {
        let versions = [
            "",
            "SIZE = 8\n",
            "SIZE = 64\n",
            "SIZE=64\n",
            "SIZE=64  # KB\n",
            "SIZE = 64 # KB\n",
        ];
        use Role::*;
        let expected = [Formatted, Commented].map(Some).into_iter();
        let expected = expected.chain([None, Some(Wrote), Some(Earlier)]);
        assert_eq!(roles(&versions), Vec::from_iter(expected));
    }

    #[test]
    fn a_removed_statement_counts_but_a_removed_neighbour_does_not() {
        let with_retry = "def send():\n    retry()\n    post()\n";
        let without = "def send():\n    post()\n";
        assert_eq!(roles(&[with_retry, without]), [Some(Role::Removed)]);
        assert_eq!(roles(&["A = 1\nB = 2\n", "A = 1\n"]), [None]);
    }
}

//! A small list of the files that assumptions watch, so that a hook can tell at once that a commit
//! needs no check.
//!
//! Working the list out takes the parsers, which the hook lacks. So the list names the commit and
//! the notes that it was made for, and whoever uses it first looks at what has come since: a few
//! commits, notes and queued jobs. If none of them speaks of an assumption, the list still holds.
//! No list at all is the list of an empty history, which is enough for a young repository.

use std::collections::BTreeSet;
use std::path::PathBuf;

use bstr::ByteSlice;

use super::config::Config;
use super::queue::Queue;
use crate::git::{Commit, CommitId, NotesTree, ObjectId, Repo};
use crate::sys::cache;
use crate::sys::files::{self, MIB};

/// Past this many commits, notes or jobs, making a new list is better than looking at each.
const MAX_UNSEEN: usize = 100;
/// A change to more files than this is taken to touch a watched one.
const MAX_CHANGED_FILES: usize = 5_000;
const MAX_JSON_BYTES: u64 = MIB;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct WatchList {
    /// The history that it describes.
    pub commit: Option<CommitId>,
    /// The notes that it describes.
    pub notes: Option<CommitId>,
    pub files: BTreeSet<String>,
    /// Files that were watched before. On another branch they may still be.
    pub earlier_files: BTreeSet<String>,
    /// Set when the history could not be read, so that `files` may lack some.
    pub is_partial: bool,
}

/// Whether a change touches a watched file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Touches {
    No,
    Yes,
    /// The list is out of date.
    Unknown,
}

impl WatchList {
    /// A missing or damaged file gives the list of an empty history.
    pub fn load(repo: &Repo) -> Self {
        let bytes = cache::read(&path(repo)).unwrap_or_default();
        Self::parse(&bytes.to_str_lossy()).unwrap_or_default()
    }

    pub fn save(&self, repo: &Repo) {
        cache::write(&path(repo), self.to_text().into_bytes());
    }

    /// Whether a change from `parent` to `tree` touches a file that is watched at `parent`. The
    /// note and the job of `commit`, which makes that change, do not count.
    pub fn touched_by(
        &self,
        repo: &Repo,
        config: &Config,
        (parent, tree): (CommitId, ObjectId),
        commit: Option<CommitId>,
    ) -> Touches {
        let Some(moved) = self.may_also_be_watched(repo, config, parent, commit) else {
            return Touches::Unknown;
        };
        if self.files.is_empty() && moved.is_empty() {
            return Touches::No;
        }
        let parent = repo.commit(parent).ok();
        match parent.and_then(|parent| changed(repo, parent.tree, tree)) {
            Some(changed) if !changed.is_disjoint(&self.files) => Touches::Yes,
            Some(changed) if changed.is_disjoint(&moved) => Touches::No,
            _ => Touches::Unknown,
        }
    }

    /// Whether exactly these files are watched at `tip` too.
    pub fn holds_at(&self, repo: &Repo, config: &Config, tip: CommitId) -> bool {
        let more = self.may_also_be_watched(repo, config, tip, None);
        !self.is_partial && more.is_some_and(|more| more.is_empty())
    }

    /// The files besides `files` that may be watched at `tip`, or `None` if any may be.
    fn may_also_be_watched(
        &self,
        repo: &Repo,
        config: &Config,
        tip: CommitId,
        ignored: Option<CommitId>,
    ) -> Option<BTreeSet<String>> {
        // The queue comes first, since a job goes only after its note is stored.
        let jobs = Queue::new(repo).jobs();
        if jobs.len() > MAX_UNSEEN || has_queued_assumption(&jobs, ignored) {
            return None;
        }
        let notes_tip = repo.read_ref(config.notes_ref()).ok()?;
        if (self.commit, self.notes) == (Some(tip), notes_tip) {
            return Some(BTreeSet::new());
        }
        let notes = NotesTree::at(repo, notes_tip).ok()?;
        let unseen = Unseen::between(repo, self.commit, tip)?;
        let mut noted = match notes.tip == self.notes {
            true => Vec::new(),
            false => (NotesTree::at(repo, self.notes).ok()?.differences(&notes)).ok()?,
        };
        noted.extend(unseen.commits.iter().map(|commit| commit.id));
        noted.retain(|commit| Some(*commit) != ignored);
        // A revert can bring a dependent back, and its assumptions with it.
        let has_assumption =
            |it: &Commit| has_assumes_line(&it.message) || it.message.starts_with("Revert");
        if noted.len() > MAX_UNSEEN || unseen.commits.iter().any(has_assumption) {
            return None;
        }
        for commit in noted {
            for blob in notes.get(commit).ok()? {
                if mentions_assumption(&repo.blob(blob, MAX_JSON_BYTES).ok()??) {
                    return None;
                }
            }
        }

        let mut more = match unseen.has_left_commits {
            true => self.earlier_files.clone(),
            false => BTreeSet::new(),
        };
        let has_files = !self.files.is_empty() || !more.is_empty();
        if let Some(known) = self.commit.filter(|known| *known != tip && has_files) {
            let [old, new] = [known, tip].map(|id| repo.commit(id).ok().map(|it| it.tree));
            let changed = changed(repo, old?, new?)?;
            // A target that has left its file is in one of the others that changed.
            if !changed.is_disjoint(&self.files) || !changed.is_disjoint(&more) {
                more.extend(changed);
            }
        }
        Some(more)
    }

    /// Fields that end in NUL, which no path holds. A path has `+` before it, or `-` if earlier.
    fn to_text(&self) -> String {
        let [commit, notes] =
            [self.commit, self.notes].map(|id| id.map(String::from).unwrap_or_default());
        let mut text = format!("{commit}\0{notes}\0{}\0", self.is_partial);
        for (mark, files) in [("+", &self.files), ("-", &self.earlier_files)] {
            text.extend(files.iter().flat_map(|file| [mark, file, "\0"]));
        }
        text
    }

    fn parse(text: &str) -> Option<Self> {
        let mut fields = text.split_terminator('\0');
        let mut list = Self {
            commit: CommitId::parse(fields.next()?),
            notes: CommitId::parse(fields.next()?),
            is_partial: fields.next()?.parse().ok()?,
            ..Self::default()
        };
        for field in fields {
            match field.split_at_checked(1)? {
                ("+", file) => list.files.insert(file.to_owned()),
                (_, file) => list.earlier_files.insert(file.to_owned()),
            };
        }
        Some(list)
    }
}

fn path(repo: &Repo) -> PathBuf {
    repo.worktree_state("watched-files")
}

fn changed(repo: &Repo, old: ObjectId, new: ObjectId) -> Option<BTreeSet<String>> {
    let files = repo.files_that_differ(Some(old), new, MAX_CHANGED_FILES);
    let files = files.ok().filter(|files| files.len() < MAX_CHANGED_FILES)?;
    let mut paths = BTreeSet::new();
    for file in files {
        paths.insert(
            file.path
                .to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/"),
        );
    }
    Some(paths)
}

/// How the history of a tip differs from a known one.
struct Unseen {
    /// The commits that only the tip reaches. Wrong clocks can add others, which does no harm.
    commits: Vec<Commit>,
    /// Whether the tip may not descend from the known commit.
    has_left_commits: bool,
}

impl Unseen {
    /// Walks both histories, newest first, until they meet. libgit2's walk cannot be given a limit.
    fn between(repo: &Repo, known: Option<CommitId>, tip: CommitId) -> Option<Self> {
        let mut unseen = Self {
            commits: Vec::new(),
            has_left_commits: known.is_some(),
        };
        // Each commit that was met, with whether `known` reaches it, and those still to visit.
        let mut met: Vec<(CommitId, bool)> = Vec::new();
        let mut waiting: Vec<Commit> = Vec::new();
        let mut found: Vec<(CommitId, bool)> = vec![(tip, false)];
        found.extend(known.map(|known| (known, true)));
        for _ in 0..2 * MAX_UNSEEN {
            for (id, is_known) in found.drain(..) {
                unseen.has_left_commits &= is_known || Some(id) != known;
                match met.iter_mut().find(|(other, _)| *other == id) {
                    Some((_, was_known)) => *was_known |= is_known,
                    None => {
                        met.push((id, is_known));
                        waiting.push(repo.commit(id).ok()?);
                    }
                }
            }
            let is_known = |commit: &Commit| met.contains(&(commit.id, true));
            if waiting.iter().all(is_known) {
                return Some(unseen);
            }
            // Of commits from one second, the one that has waited longest is taken.
            let by_time = waiting.iter().enumerate().rev();
            let (newest, _) = by_time.max_by_key(|(_, commit)| commit.commit_time)?;
            let commit = waiting.remove(newest);
            found.extend(commit.parents.iter().map(|id| (*id, is_known(&commit))));
            if !is_known(&commit) {
                unseen.commits.push(commit);
            }
        }
        None
    }
}

/// Whether one of the jobs, other than the one for `ignored`, may be about to record an assumption.
pub fn has_queued_assumption(jobs: &[PathBuf], ignored: Option<CommitId>) -> bool {
    let own = ignored.map(|commit| format!("\"commit\": \"{commit}\""));
    let has_assumption = |job: &PathBuf| match files::read(job, MAX_JSON_BYTES) {
        Ok(Some(json)) => {
            mentions_assumption(&json) && !own.as_ref().is_some_and(|own| json.contains_str(own))
        }
        Ok(None) => false,
        Err(_) => true,
    };
    jobs.iter().any(has_assumption)
}

/// Whether a note or a job may hold an assumption. Their parsers are too large for the hook.
fn mentions_assumption(json: &[u8]) -> bool {
    const KEY: &[u8] = b"\"dependencies\"";
    let has_text = |at: usize| {
        let rest = json.get(at + KEY.len()..).unwrap_or_default();
        rest.iter().find(|byte| !b": \t\r\n".contains(byte)) == Some(&b'"')
    };
    json.contains_str("\"nature\"") || json.find_iter(KEY).any(has_text)
}

/// Whether a commit message may record an assumption. The message's parser has the last word.
pub fn has_assumes_line(message: &str) -> bool {
    const WORD: &str = "assumes";
    // Some tools write a backslash and an `n` where they mean a new line.
    let mut lines = message.lines().flat_map(|line| line.split("\\n"));
    lines.any(|line| {
        let start = line.trim_start_matches(|c: char| !c.is_alphabetic());
        (start.get(..WORD.len())).is_some_and(|word| word.eq_ignore_ascii_case(WORD))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_path_survives_being_stored() {
        let list = WatchList {
            commit: CommitId::parse(&"a".repeat(40)),
            notes: None,
            files: ["-a\nb", "é/+"].map(String::from).into(),
            earlier_files: ["+c"].map(String::from).into(),
            is_partial: true,
        };
        assert_eq!(WatchList::parse(&list.to_text()), Some(list));
    }

    #[test]
    fn only_text_that_may_hold_an_assumption_is_taken_for_one() {
        assert!(mentions_assumption(br#"{"dependencies":"Assumes x"}"#));
        assert!(!mentions_assumption(
            br#"{"dependencies": null, "semantic_dependencies": []}"#
        ));
        assert!(has_assumes_line("Pool\n\n- **ASSUMES:** x"));
        assert!(!has_assumes_line("Pool\n\nIt assumes nothing."));
    }
}

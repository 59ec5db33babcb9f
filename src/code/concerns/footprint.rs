//! What recent commits say about a file, from the paths that they changed and nothing else.
//!
//! A commit's *footprint* is the files and folders that it changed. Footprints are cheap to read
//! and to cache, where the diffs of a thousand commits would not be. `FileHistory` sums them up for
//! one file, so that `signals` can ask how often two files, or their folders, changed together.

use std::borrow::Borrow;

use super::role::{Role, pieces};
use super::set::hash;

/// How many commits are remembered.
pub const HISTORY_DEPTH: usize = 1000;
/// A commit that changes more files is a sweep, which says nothing about what belongs together.
pub const SWEEP: usize = 30;
/// A file's recency has fallen to a half after this many commits.
const HALF_RECENCY_COMMITS: f64 = 20.0;

#[derive(Default)]
pub struct Footprint {
    /// The hashed paths of all the files.
    pub files: Vec<u32>,
    /// The hashed folders of those that are not companions, such as docs.
    pub folders: Vec<u32>,
    pub has_test: bool,
}

impl Footprint {
    /// Returns the footprint of a commit that changed `paths`. That of a sweep is empty.
    pub fn of(paths: &mut dyn Iterator<Item = &[u8]>) -> Self {
        let paths: Vec<&[u8]> = paths.take(SWEEP + 1).collect();
        let mut footprint = Self::default();
        if paths.len() > SWEEP {
            return footprint;
        }
        for path in paths {
            let path = String::from_utf8_lossy(path);
            let (role, folder) = (Role::of(&path), hash_folder(&path));
            footprint.files.push(hash(path.as_bytes()));
            footprint.has_test |= role == Role::Test;
            if role != Role::Companion && !footprint.folders.contains(&folder) {
                footprint.folders.push(folder);
            }
        }
        footprint
    }
}

fn hash_folder(path: &str) -> u32 {
    hash(pieces(path).0.as_bytes())
}

/// Some of the remembered commits, with one bit for each, newest first. A busy folder is in most of
/// them, and bits keep the comparison of every pair of files quick.
#[derive(Default)]
pub struct CommitSet([u64; HISTORY_DEPTH.div_ceil(64)]);

impl CommitSet {
    fn insert(&mut self, index: usize) {
        if let Some(bits) = self.0.get_mut(index / 64) {
            *bits |= 1 << (index % 64);
        }
    }

    pub fn size(&self) -> f64 {
        self.shared(self)
    }

    pub fn shared(&self, other: &Self) -> f64 {
        let pairs = self.0.iter().zip(&other.0);
        f64::from(pairs.map(|(a, b)| (a & b).count_ones()).sum::<u32>())
    }
}

/// The recent history of one file, and of the project around it.
#[derive(Default)]
pub struct FileHistory {
    /// The commits that changed the file.
    pub commits: CommitSet,
    /// The commits that changed more than companions in its folder.
    pub folder_commits: CommitSet,
    /// This is 1 if the newest commit changed the file, and falls towards 0 with each one since.
    pub recency: f64,
    /// How many of the project's commits changed more than companions.
    pub project_commits: f64,
    /// How many of those changed a test.
    pub project_test_commits: f64,
}

impl FileHistory {
    /// Looks `path` up in the footprints of recent commits, newest first.
    pub fn of(path: &str, footprints: &[impl Borrow<Footprint>]) -> Self {
        let (file, folder) = (hash(path.as_bytes()), hash_folder(path));
        let mut history = Self::default();
        for (age, footprint) in footprints.iter().map(Borrow::borrow).enumerate() {
            if footprint.files.contains(&file) {
                history.commits.insert(age);
                let recency = HALF_RECENCY_COMMITS / (HALF_RECENCY_COMMITS + age as f64);
                history.recency = history.recency.max(recency);
            }
            if footprint.folders.contains(&folder) {
                history.folder_commits.insert(age);
            }
            history.project_commits += f64::from(u8::from(!footprint.folders.is_empty()));
            history.project_test_commits += f64::from(u8::from(footprint.has_test));
        }
        history
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn footprint(paths: &[&str]) -> Footprint {
        Footprint::of(&mut paths.iter().map(|path| path.as_bytes()))
    }

    #[test]
    fn a_new_file_has_the_history_of_its_folder() {
        let footprints = [
            footprint(&["src/tax.rs", "src/invoice.rs", "tests/tax.rs"]),
            footprint(&["src/README.md"]),
            footprint(&["src/tax.rs"]),
        ];
        let new = FileHistory::of("src/refund.rs", &footprints);
        assert_eq!((new.commits.size(), new.recency), (0.0, 0.0));
        assert_eq!(new.folder_commits.size(), 2.0);
        assert_eq!((new.project_commits, new.project_test_commits), (2.0, 1.0));
        let test = FileHistory::of("tests/refund.rs", &footprints);
        assert_eq!(new.folder_commits.shared(&test.folder_commits), 1.0);
    }

    #[test]
    fn recency_follows_the_newest_commit_and_the_oldest_still_counts() {
        let mut footprints: Vec<_> = (0..HISTORY_DEPTH).map(|_| footprint(&["a.rs"])).collect();
        footprints[20] = footprint(&["b.rs"]);
        footprints[HISTORY_DEPTH - 1] = footprint(&["a.rs", "b.rs"]);
        let [a, b] = ["a.rs", "b.rs"].map(|path| FileHistory::of(path, &footprints));
        assert_eq!((a.recency, b.recency), (1.0, 0.5));
        assert_eq!(a.commits.shared(&b.commits), 1.0);
    }

    #[test]
    fn a_sweep_leaves_no_footprint() {
        let paths: Vec<String> = (0..=SWEEP).map(|at| format!("tests/{at}.rs")).collect();
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        let history = FileHistory::of("tests/1.rs", &[footprint(&paths), footprint(&paths[1..])]);
        assert_eq!(history.commits.size(), 1.0);
        assert_eq!(history.project_test_commits, 1.0);
    }
}

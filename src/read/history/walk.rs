//! Follows lines back through history, as `git blame` does, but past the commit that last
//! changed each.
//!
//! Commits wait in a queue, newest first, each with the tracks that have reached it. Where a
//! parent has the same file, all tracks pass to that parent for the cost of a tree lookup.
//! Otherwise the two versions are compared and the commit's touches are recorded. The walk ends
//! when every line has come to the commit that added it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Instant;

use bstr::ByteSlice;

use super::moves::Added;
use super::tokens::{Lexer, has_words};
use super::touches::{LineHistory, Role, Touch};
use super::track::{self, Age, Track};
use crate::error::Result;
use crate::git::{CommitId, Hunk, MAX_FILE_BYTES, Mainline, ObjectId, PathVersion, Repo};
use crate::note::message::merged_pull_request;
use crate::sys::files::MIB;

/// Older versions of a file that are larger than this end its history.
const MAX_VERSION_BYTES: u64 = 16 * MIB;
/// How many of a commit's other files are searched for lines that moved.
const MAX_FILES_SEARCHED: usize = 100;
/// Work is counted in commits visited. Comparing two versions of a file costs about this many.
const WORK_PER_DIFF: usize = 8;
/// Looking into other files costs as much again for each, so in a whole file it gets only a
/// share of the work done so far, and at least enough for a young repository.
const SHARE_FOR_MOVES: usize = 8;
const MIN_WORK_FOR_MOVES: usize = 150;
/// Some lines that the user picked are followed through this much, whatever the cost.
const MAX_WORK_FOR_MOVES: usize = 200_000;
/// This much is done however late it is. It takes milliseconds, and finishes a cached walk.
const WORK_DESPITE_DEADLINE: usize = 300;

pub struct Request<'a> {
    pub tip: CommitId,
    pub path: &'a std::path::Path,
    /// The file's text in `tip`.
    pub text: &'a [u8],
    /// The lines to follow, counted from 1; `None` is all of them.
    pub lines: Option<&'a BTreeSet<u32>>,
    /// Commits that count as having changed nothing.
    pub ignored: &'a BTreeSet<CommitId>,
    /// The result of an earlier walk, which ends this one early if it is met.
    pub earlier: Option<&'a LineHistory>,
    /// When to stop with the commits that have been found so far.
    pub deadline: Option<Instant>,
    /// A shortcut past the commits that leave the file as it is.
    pub mainline: Option<&'a Mainline>,
}

/// A version of a file, with the tracks that have reached it.
struct Visit {
    version: PathVersion,
    tracks: Vec<Track>,
    /// The version's text, if the commit after it has loaded that already.
    text: Option<Rc<[u8]>>,
    merge: Option<CommitId>,
}

struct Walk<'a> {
    repo: &'a Repo,
    request: &'a Request<'a>,
    /// The request's shortcut, until the walk turns to lines that moved.
    mainline: Option<&'a Mainline>,
    queue: BTreeMap<(i64, CommitId, PathBuf), Visit>,
    /// Tracks that came to the commit that added their lines to the file.
    additions: Vec<Visit>,
    work: usize,
    history: LineHistory,
}

pub fn walk(repo: &Repo, request: &Request<'_>) -> Result<LineHistory> {
    let start = repo.path_version(request.tip, request.path)?;
    let is_wanted = |line: &u32| request.lines.is_none_or(|lines| lines.contains(line));
    let followed: Vec<u32> = ((1..).zip(request.text.lines()))
        .filter(|(line, text)| is_wanted(line) && has_words(text))
        .map(|(line, _)| line)
        .collect();
    let tracks = followed.iter().map(|&line| Track {
        at: line as usize - 1,
        line,
        age: Age::Untouched,
    });
    let visit = Visit {
        tracks: tracks.collect(),
        text: Some(request.text.into()),
        merge: None,
        version: start.clone(),
    };
    let mut walk = Walk {
        repo,
        request,
        mainline: request.mainline,
        queue: BTreeMap::new(),
        additions: Vec::new(),
        work: 0,
        history: LineHistory {
            path: request.path.to_string_lossy().into_owned(),
            blob: start.require_blob()?,
            valid_at: BTreeSet::from([request.tip]),
            followed,
            commits: BTreeMap::new(),
            is_cut_short: false,
        },
    };
    walk.enqueue(visit);
    walk.run(usize::MAX)?;
    let allowance = match request.lines {
        Some(_) => MAX_WORK_FOR_MOVES,
        None => (walk.work / SHARE_FOR_MOVES).max(MIN_WORK_FOR_MOVES),
    };
    // One long skip could use up the allowance that several files' lines have to share.
    walk.mainline = None;
    walk.follow_moves(walk.work + allowance)?;
    for touches in walk.history.commits.values_mut() {
        touches
            .lines
            .sort_unstable_by_key(|&Touch(line, _, role)| (line, role));
        touches.lines.dedup_by_key(|touch| touch.0);
    }
    Ok(walk.history)
}

impl Walk<'_> {
    fn run(&mut self, work_limit: usize) -> Result<()> {
        while !self.queue.is_empty()
            && self.may_work(work_limit)
            && let Some((_, visit)) = self.queue.pop_last()
        {
            self.work += 1;
            if !self.take_from_earlier_walk(&visit) {
                self.visit(visit)?;
            }
        }
        Ok(())
    }

    fn may_work(&mut self, work_limit: usize) -> bool {
        let is_late = |deadline| self.work > WORK_DESPITE_DEADLINE && Instant::now() > deadline;
        self.history.is_cut_short = self.request.deadline.is_some_and(is_late);
        self.work < work_limit && !self.history.is_cut_short
    }

    fn enqueue(&mut self, visit: Visit) {
        if visit.tracks.is_empty() {
            return;
        }
        let version = &visit.version;
        let key = (version.time, version.commit, version.path.to_path_buf());
        match self.queue.get_mut(&key) {
            Some(waiting) => {
                waiting.tracks.extend(visit.tracks);
                // Two ways that meet have come to where a branch forked off.
                waiting.merge = waiting.merge.filter(|_| visit.merge.is_some());
            }
            None => _ = self.queue.insert(key, visit),
        }
    }

    fn visit(&mut self, mut visit: Visit) -> Result<()> {
        let skip = |line: &Mainline| line.skip_unchanged(visit.version.commit, &visit.version.path);
        if let Some((commit, steps)) = self.mainline.and_then(skip) {
            // Each step counts as work, since the allowance for moves is a share of that.
            self.work += steps - 1;
            visit.version = self.repo.path_version(commit, &visit.version.path)?;
            self.enqueue(visit);
            return Ok(());
        }
        let parents = self.repo.parent_versions(&visit.version)?;
        if let Some(index) = (parents.iter()).position(|it| it.blob == visit.version.blob) {
            visit.merge = self.merge_towards(&visit, index)?;
            visit.version = parents[index].clone();
            self.enqueue(visit);
            return Ok(());
        }

        let commit = visit.version.commit;
        if self.history.commits.is_empty() && visit.version.blob == Some(self.history.blob) {
            self.history.valid_at.insert(commit);
        }
        let text = self.text_of(&mut visit)?;
        let mut tracks = std::mem::take(&mut visit.tracks);
        // Of several tracks that have come to one line, the least aged says the most.
        tracks.sort_unstable();
        tracks.dedup_by_key(|track| (track.at, track.line));
        let mut compared = Vec::new();
        for (index, version) in parents.into_iter().enumerate() {
            if let Some(old) = self.load(version.blob, MAX_VERSION_BYTES)? {
                self.work += WORK_PER_DIFF;
                let hunks = Hunk::between(&old, &text);
                let older = Visit {
                    version,
                    tracks: Vec::new(),
                    text: Some(old),
                    merge: self.merge_towards(&visit, index)?,
                };
                compared.push((older, hunks));
            }
        }

        // A merge wrote only the lines that none of its parents has.
        if compared.len() > 1 {
            for (older, hunks) in &mut compared {
                (older.tracks, tracks) = track::pass_unchanged(tracks, hunks);
            }
        }
        if let Some((older, hunks)) = compared.first_mut() {
            let lexer = Lexer::for_file(&visit.version.path.to_string_lossy());
            let old = older.text.as_deref().unwrap_or_default();
            let mut step = track::step(&lexer, tracks, old, &text, hunks);
            if self.request.ignored.contains(&commit) {
                step.older
                    .iter_mut()
                    .for_each(|it| it.age = it.age.min(Age::Restyled));
            }
            older.tracks.extend(step.older);
            self.record(&visit, step.touches);
            tracks = step.added;
        }
        for (older, _) in compared {
            self.enqueue(older);
        }
        if !tracks.is_empty() {
            self.record(&visit, []);
            self.additions.push(Visit {
                tracks,
                text: None,
                ..visit
            });
        }
        Ok(())
    }

    /// The pull request's merge that lies behind the way to a commit's parent of this index.
    fn merge_towards(&self, visit: &Visit, parent: usize) -> Result<Option<CommitId>> {
        let commit = visit.version.commit;
        let merges_request =
            parent > 0 && merged_pull_request(&self.repo.commit(commit)?.message).is_some();
        Ok(merges_request.then_some(commit).or(visit.merge))
    }

    fn record(&mut self, visit: &Visit, lines: impl IntoIterator<Item = Touch>) {
        let commit = visit.version.commit;
        if !self.request.ignored.contains(&commit) {
            let touches = self.history.commits.entry(commit).or_default();
            touches.lines.extend(lines);
            touches
                .paths
                .insert(visit.version.path.to_string_lossy().into_owned());
            touches.merge = touches.merge.or(visit.merge);
        }
    }

    /// Finishes the visit from an earlier walk that started here, and says whether it could.
    fn take_from_earlier_walk(&mut self, visit: &Visit) -> bool {
        let Some(earlier) = self.request.earlier.filter(|earlier| {
            Some(earlier.blob) == visit.version.blob
                && earlier.valid_at.contains(&visit.version.commit)
                && visit.version.path.as_os_str() == earlier.path.as_str()
                && (visit.tracks.iter())
                    .all(|it| earlier.followed.binary_search(&(it.at as u32 + 1)).is_ok())
        }) else {
            return false;
        };
        if self.history.commits.is_empty() {
            self.history.valid_at.insert(visit.version.commit);
        }
        let mut tracks = visit.tracks.clone();
        tracks.sort_unstable();
        for (commit, known) in &earlier.commits {
            let touches = self.history.commits.entry(*commit).or_default();
            touches.paths.extend(known.paths.iter().cloned());
            touches.merge = known.merge.or(visit.merge);
            for &Touch(line, then, role) in &known.lines {
                let first = tracks.partition_point(|it| it.at as u32 + 1 < line);
                let here = tracks[first..]
                    .iter()
                    .take_while(|it| it.at as u32 + 1 == line);
                let seen_from_today = here.filter_map(|track| track.touch(role));
                touches
                    .lines
                    .extend(seen_from_today.map(|it| Touch(it.0, then, it.2)));
            }
        }
        true
    }

    /// Credits each added line to its commit, unless that only brought it from another file. The
    /// largest additions are looked into first, until the work reaches its limit.
    fn follow_moves(&mut self, work_limit: usize) -> Result<()> {
        while let Some(largest) =
            (0..self.additions.len()).max_by_key(|index| self.additions[*index].tracks.len())
        {
            let mut visit = self.additions.swap_remove(largest);
            if self.may_work(work_limit) {
                self.search_other_files(&mut visit, work_limit)?;
                self.run(work_limit)?;
            }
            let written = visit.tracks.iter().filter_map(|it| it.touch(Role::Wrote));
            self.record(&visit, written);
        }
        Ok(())
    }

    fn search_other_files(&mut self, visit: &mut Visit, work_limit: usize) -> Result<()> {
        let (repo, version) = (self.repo, visit.version.clone());
        let &[parent] = &version.parents[..] else {
            return Ok(());
        };
        let mut others = repo.changed_files(version.commit, usize::MAX)?;
        let extension = |path: &std::path::Path| path.extension().map(ToOwned::to_owned);
        others.retain(|other| {
            other.old.is_some()
                && *other.path != *version.path
                && extension(&other.path) == extension(&version.path)
        });
        if others.is_empty() {
            return Ok(());
        }
        others.sort_by_key(|other| other.new.is_some());
        let (text, tracks) = (self.text_of(visit)?, std::mem::take(&mut visit.tracks));
        let mut added = Added::new(&version.path.to_string_lossy(), &text, tracks);
        for other in others.into_iter().take(MAX_FILES_SEARCHED) {
            if added.tracks.is_empty() || self.work >= work_limit {
                break;
            }
            self.work += 2 * WORK_PER_DIFF;
            let old = self.load(other.old, MAX_FILE_BYTES)?;
            let Some(old) = old.filter(|old| added.may_come_from(old)) else {
                continue;
            };
            let new = self.load(other.new, MAX_FILE_BYTES)?.unwrap_or_default();
            let (moved, tracks): (Vec<Track>, _) = (added
                .take_moved(&old, &Hunk::between(&old, &new))
                .into_iter())
            .unzip();
            if !moved.is_empty() {
                self.record(visit, moved.iter().filter_map(|it| it.touch(Role::Moved)));
                self.enqueue(Visit {
                    version: repo.path_version(parent, &other.path)?,
                    tracks,
                    text: Some(old),
                    merge: visit.merge,
                });
            }
        }
        visit.tracks = added.tracks;
        Ok(())
    }

    fn text_of(&self, visit: &mut Visit) -> Result<Rc<[u8]>> {
        match visit.text.take() {
            Some(text) => Ok(text),
            None => Ok((self.load(visit.version.blob, MAX_VERSION_BYTES)?).unwrap_or_default()),
        }
    }

    fn load(&self, blob: Option<ObjectId>, limit: u64) -> Result<Option<Rc<[u8]>>> {
        let text = blob.map(|blob| self.repo.fetched_blob(blob, limit));
        Ok(text.transpose()?.flatten().map(Rc::from))
    }
}

//! Which commits are behind a committed file's lines. This depends only on history, and is cached.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::ops::Deref;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{LazyLock, OnceLock};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::reader::Reader;
use super::trace::{Trace, Tracer};
use crate::code::outline::Outline;
use crate::error::{Error, Result};
use crate::git::{BlameRun, CommitId, ObjectId, Repo};
use crate::note::{Region, short_hash};
use crate::store::index::Key;
use crate::sys::files::{self, MIB};

/// The most commits of one file, and of one name in other files, that are traced.
const PER_FILE: usize = 2000;
const PER_NAME: usize = 20;
/// How many commits back a cached blame is looked for.
const REUSE: usize = 200;

#[derive(Serialize, Deserialize)]
pub struct History {
    tip: CommitId,
    /// Everything else that the blame depends on.
    conditions: String,
    pub blame: Vec<BlameRun>,
    /// By commit, and the file's name there.
    pub traces: BTreeMap<CommitId, BTreeMap<String, Trace>>,
}

/// The commits that blame looks past, and a hash of all that a blame depends on besides its tip.
pub struct Conditions {
    ignored: Vec<CommitId>,
    pub hash: String,
}

impl Conditions {
    pub fn new(repo: &Repo, tip: CommitId, path: &Path) -> Self {
        const FILE: &str = ".git-blame-ignore-revs";
        let on_disk = |name: &Path| {
            Some(repo.work_tree()?.join(name))
                .filter(|file| file.is_file())
                .and_then(|file| files::read_text(&file, MIB).ok()?)
        };
        let committed = || {
            Some(
                repo.blob(repo.entry(repo.commit(tip).ok()?.tree, FILE)?, MIB)
                    .ok()??
                    .to_str_lossy()
                    .into_owned(),
            )
        };
        let configured = repo
            .config_path("blame.ignoreRevsFile")
            .and_then(|file| on_disk(&file));
        let text = [on_disk(FILE.as_ref()).or_else(committed), configured]
            .map(Option::unwrap_or_default)
            .join("\n");
        let ignored: Vec<CommitId> = text
            .lines()
            .filter_map(|line| CommitId::parse(line.split('#').next()?.trim()))
            .collect();
        Self {
            hash: short_hash(&format!("{path:?} {} {ignored:?}", repo.history_version())),
            ignored,
        }
    }

    fn blame(&self, repo: &Repo, tip: CommitId, path: &Path) -> Result<Vec<BlameRun>> {
        // Git gets a clean list: it stops at a byte order mark or a stray line.
        let write = || {
            let mut file = tempfile::NamedTempFile::new()?;
            self.ignored
                .iter()
                .try_for_each(|id| writeln!(file, "{id}"))
                .map(|()| file)
        };
        let list = (!self.ignored.is_empty())
            .then(write)
            .transpose()
            .map_err(|cause| Error::io("write to", &std::env::temp_dir(), &cause))?;
        repo.blame(
            tip,
            path.as_os_str(),
            &["-w"],
            list.as_ref().map(|file| file.path()),
        )
    }
}

impl History {
    pub fn paths(&self) -> BTreeSet<String> {
        let traced = self
            .traces
            .values()
            .flatten()
            .filter(|(_, trace)| !trace.is_empty());
        self.blame
            .iter()
            .map(|run| &run.path)
            .chain(traced.map(|(path, _)| path))
            .cloned()
            .collect()
    }
}

impl Reader<'_> {
    /// `outline` parses the committed file, which can wait until blame is running.
    pub(super) fn history<'o>(
        &self,
        (path, blob): (&Path, ObjectId),
        outline: impl Fn() -> &'o Outline + Sync,
        conditions: &Conditions,
        cached: Option<History>,
    ) -> Result<History> {
        let tracer = LazyLock::new(|| Tracer::new(outline()));
        let mut history = match cached.filter(|cached| {
            cached.conditions == conditions.hash && self.is_untouched_since(cached.tip, path, blob)
        }) {
            Some(cached) => History {
                tip: self.tip,
                ..cached
            },
            None => self.fresh_history(path, &tracer, conditions)?,
        };
        let outline = outline();
        for path in history
            .blame
            .iter()
            .map(|run| run.path.clone())
            .chain([outline.path.clone()])
            .collect::<BTreeSet<_>>()
        {
            for (commit, regions) in self.untraced(&path, &history) {
                self.trace(&tracer, commit, &regions, false, &mut history);
            }
        }
        self.trace_moves(&tracer, outline, &mut history);
        for commit in &conditions.ignored {
            let traces = history.traces.get_mut(commit).into_iter().flatten();
            traces.for_each(|(_, trace)| *trace = Trace::default());
        }
        Ok(history)
    }

    /// Blames on one thread and traces on another. The first joins in the tracing when it is done.
    fn fresh_history<'o>(
        &self,
        path: &Path,
        tracer: &(impl Deref<Target = Tracer<'o>> + Sync),
        conditions: &Conditions,
    ) -> Result<History> {
        let name = &*path.to_string_lossy();
        let (location, tip) = (self.repo.location(), self.tip);
        let mut history = History {
            tip,
            conditions: conditions.hash.clone(),
            blame: Vec::new(),
            traces: BTreeMap::new(),
        };
        let (candidates, next) = (
            OnceLock::<Vec<(CommitId, Vec<Region>)>>::new(),
            AtomicUsize::new(0),
        );
        let trace_some = |repo: &Repo| {
            let taken =
                std::iter::from_fn(|| candidates.wait().get(next.fetch_add(1, Ordering::Relaxed)));
            taken
                .filter_map(|(commit, regions)| {
                    Some((*commit, tracer.trace_commit(repo, *commit, regions, false)?))
                })
                .collect::<Vec<_>>()
        };
        let (ours, theirs) = std::thread::scope(|scope| {
            let blame = scope.spawn(|| {
                let repo = location.open()?;
                Ok::<_, Error>((conditions.blame(&repo, tip, path)?, trace_some(&repo)))
            });
            candidates.get_or_init(|| self.untraced(name, &history));
            (trace_some(self.repo), blame.join())
        });
        let (blame, theirs) = theirs.map_err(|_| Error::new("git blame was cut short"))??;
        history.blame = blame;
        history.traces.extend(
            ours.into_iter()
                .chain(theirs)
                .map(|(commit, trace)| (commit, BTreeMap::from([(name.to_owned(), trace)]))),
        );
        Ok(history)
    }

    /// Whether only plain commits that leave the file alone lead from `old` to the tip.
    fn is_untouched_since(&self, old: CommitId, path: &Path, blob: ObjectId) -> bool {
        let step = |id: &CommitId| {
            let commit = self
                .repo
                .commit(*id)
                .ok()
                .filter(|commit| commit.parents.len() == 1)?;
            commit.parents.first().copied().filter(|parent| {
                self.repo
                    .commit(*parent)
                    .is_ok_and(|parent| self.repo.entry(parent.tree, path) == Some(blob))
            })
        };
        std::iter::successors(Some(self.tip), step)
            .take(REUSE)
            .any(|id| id == old)
    }

    /// The commits with something to say about this file that are not traced yet, and their regions in it.
    fn untraced(&self, path: &str, history: &History) -> Vec<(CommitId, Vec<Region>)> {
        let is_new = |commit: &CommitId| {
            !history
                .traces
                .get(commit)
                .is_some_and(|traces| traces.contains_key(path))
        };
        let notes = self
            .index
            .find(Key::File(path), PER_FILE)
            .into_iter()
            .filter(is_new)
            .filter_map(|commit| Some((commit, self.note_in_history(commit)?)));
        notes
            .map(|(commit, note)| {
                (
                    commit,
                    note.regions
                        .into_iter()
                        .filter(|region| region.file == path)
                        .collect(),
                )
            })
            .collect()
    }

    /// Definitions that came here from other files.
    fn trace_moves(&self, tracer: &Tracer<'_>, outline: &Outline, history: &mut History) {
        let names: BTreeSet<&str> = outline
            .definitions
            .iter()
            .filter(|found| !super::reading::is_member(found))
            .map(|found| found.name.as_str())
            .collect();
        let commits: BTreeSet<CommitId> = names
            .iter()
            .flat_map(|name| self.index.find(Key::Definition(name), PER_NAME))
            .collect();
        let Ok(tree) = self.repo.commit(self.tip).map(|tip| tip.tree) else {
            return;
        };
        let mut homes: BTreeMap<String, Option<Outline>> = BTreeMap::new();
        for commit in commits
            .into_iter()
            .filter(|commit| !history.traces.contains_key(commit))
            .collect::<Vec<_>>()
        {
            let Some(note) = self.note_in_history(commit) else {
                continue;
            };
            let mut has_left = |region: &&Region| {
                let home = homes
                    .entry(region.file.clone())
                    .or_insert_with(|| Outline::in_tree(self.repo, tree, &region.file));
                home.as_ref()
                    .is_none_or(|home| home.named(&region.ast_anchor.name).is_empty())
            };
            let regions: Vec<Region> = note
                .regions
                .iter()
                .filter(|region| {
                    names.contains(region.ast_anchor.name.as_str()) && has_left(region)
                })
                .cloned()
                .collect();
            regions
                .chunk_by(|a, b| a.file == b.file)
                .for_each(|regions| self.trace(tracer, commit, regions, true, history));
        }
    }

    fn trace(
        &self,
        tracer: &Tracer<'_>,
        commit: CommitId,
        regions: &[Region],
        is_other_file: bool,
        history: &mut History,
    ) {
        // A failure is not remembered: a partial clone may get the blobs later.
        if let Some((region, trace)) =
            regions
                .first()
                .zip(tracer.trace_commit(self.repo, commit, regions, is_other_file))
        {
            history
                .traces
                .entry(commit)
                .or_default()
                .insert(region.file.clone(), trace);
        }
    }
}

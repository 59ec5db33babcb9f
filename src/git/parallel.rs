//! Shares work on a repository among the processor's cores.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use super::Repo;
use crate::error::{Error, Result};

/// Each thread holds its own objects in memory.
const MAX_THREADS: usize = 4;

impl Repo {
    /// Returns what `work` makes of each item, in the items' order. One more thread is started for
    /// each `per_thread` items, since it has to open the repository for itself.
    pub fn map_in_threads<'a, T: Sync, R: Send>(
        &self,
        (items, per_thread): (&'a [T], usize),
        work: impl Fn(&Repo, &'a T) -> R + Sync,
    ) -> Result<Vec<R>> {
        let next = AtomicUsize::new(0);
        let take_items = |repo: &Repo| {
            let indexes = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            Vec::from_iter(indexes.map_while(|at| Some((at, work(repo, items.get(at)?)))))
        };
        // Counting the cores reads several files, and most calls have too few items to share.
        let threads = match (items.len() / per_thread).min(MAX_THREADS) {
            0 | 1 => 1,
            wanted => wanted.min(thread::available_parallelism().map_or(1, usize::from)),
        };
        let location = self.location();
        let mut results = thread::scope(|scope| {
            // If a thread cannot be started or cannot open the repository, the others do its share.
            let help = || location.open().map(|repo| take_items(&repo));
            let start = |_| thread::Builder::new().spawn_scoped(scope, help).ok();
            let helpers = Vec::from_iter((1..threads).filter_map(start));
            let mut results = take_items(self);
            for helper in helpers {
                let failed = |_| Error::new("a thread that reads the repository has failed");
                results.extend(helper.join().map_err(failed)?.unwrap_or_default());
            }
            Ok::<_, Error>(results)
        })?;
        results.sort_by_key(|(at, _)| *at);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}

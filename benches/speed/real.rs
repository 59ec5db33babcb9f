//! Real histories: a small one from `BENCH_REPO`, and a large one from `BENCH_LARGE`.

use std::collections::BTreeMap;
use std::{env, fs};

use crate::Result;
use crate::sandbox::{Repo, Sandbox};

/// How many commits of a real history are given a reason.
pub const REASONS: usize = 200;
const SOURCE_ENDINGS: [&str; 7] = [".c", ".go", ".java", ".js", ".py", ".rs", ".ts"];

/// Returns a clone of `BENCH_LARGE`. Without that setting, the small history stands in.
pub fn large(sandbox: &Sandbox) -> Result<Repo<'_>> {
    let Some(source) = env::var_os("BENCH_LARGE").filter(|path| !path.is_empty()) else {
        return sandbox.real_history();
    };
    let source = std::path::absolute(source)?;
    (sandbox.home()).git(&["clone", "-q", &source.to_string_lossy(), "large"])?;
    Ok(sandbox.folder("large"))
}

/// Gives a reason to each of the last `count` commits that are no merges.
pub fn add_reasons(repo: &Repo, count: usize) -> Result<()> {
    let commits = repo.git(&["rev-list", "--no-merges", &format!("-{count}"), "HEAD"])?;
    for commit in commits.lines() {
        let reason = format!("The reason for {commit}.");
        repo.ultragit(&["annotate", "--commit", commit, "--reasoning", &reason])?;
    }
    Ok(())
}

/// Returns the source files, apart from tests, that the last 1,000 commits changed most often.
pub fn busiest_files(repo: &Repo, count: usize) -> Result<Vec<String>> {
    let mut changes: BTreeMap<&str, usize> = BTreeMap::new();
    let log = repo.git(&["log", "-1000", "--no-merges", "--name-only", "--format="])?;
    let is_source = |path: &&str| SOURCE_ENDINGS.iter().any(|end| path.ends_with(end));
    for path in log.lines().filter(is_source) {
        *changes.entry(path).or_default() += 1;
    }
    let mut paths = Vec::from_iter(changes);
    paths.retain(|(path, _)| repo.path.join(path).is_file() && !path.contains("test"));
    paths.sort_by_key(|(_, changes)| std::cmp::Reverse(*changes));
    let paths = paths.into_iter().map(|(path, _)| path.to_owned());
    Ok(paths.take(count).collect())
}

/// Leaves the repository as if no verb had ever read it. The index of the notes stays, since `sync`
/// builds that when the notes arrive in a clone.
pub fn forget_caches(repo: &Repo) -> Result<()> {
    let folder = repo.path.join(".git/ultragit/cache");
    if folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

/// Names the history in a row's description.
pub fn size(repo: &Repo) -> Result<String> {
    let commits = repo.git(&["rev-list", "--count", "HEAD"])?;
    Ok(format!("a history of {} commits", commits.trim()))
}

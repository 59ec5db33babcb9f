//! Following a hook from git to our block, through whichever manager lies between.

use std::path::{Path, PathBuf};

use super::install;
use crate::git::Repo;
use crate::setup::record::Record;
use crate::setup::shims::managers::{self, Tool};
use crate::setup::shims::{CAPTURE, Hook, POST_COMMIT, config_hooks, lefthook, script};
use crate::setup::{Level, Line, status};
use crate::sys::env::Env;
use crate::sys::files;

/// Our lines in what a manager's file goes on to run.
pub fn behind(tool: Tool, top: &Path, stub: &Path, hook: &Hook) -> Option<Vec<u8>> {
    let path = match tool {
        Tool::Husky => stub.parent()?.parent()?.join(hook.name),
        Tool::Lefthook => lefthook::local_config(top),
        Tool::PreCommit | Tool::Prek => {
            Some(stub.with_added_extension("legacy")).filter(|path| files::is_executable(path))?
        }
    };
    let text = files::read(&path, 16 * files::MIB).ok()??;
    let without = match tool {
        Tool::Lefthook => lefthook::retain(&text, |name| name != hook.name),
        _ => script::strip(&text),
    };
    (without.ok()? != text).then_some(text)
}

/// Why a hook that init installed no longer calls us. While all is well, this only reads
/// a few small files, or asks git once about config hooks.
pub fn displaced(repo: &Repo, env: &Env) -> Option<Line> {
    let top = repo.work_tree()?;
    let folder: PathBuf = match repo.config_path("core.hooksPath") {
        Some(path) => top.join(path),
        None => repo.common_dir().join("hooks"),
    };
    let has_config_hooks = config_hooks::in_force(repo, &POST_COMMIT).is_some();
    let arrives = |hook: &Hook| {
        let path = folder.join(hook.name);
        has_config_hooks && config_hooks::is_set(repo, hook)
            || install::is_wired_by_hand(&path)
            || managers::owner(&path).is_some_and(|tool| behind(tool, top, &path, hook).is_some())
    };
    if Record::load(repo).ok()??.no_hooks || CAPTURE.iter().all(arrives) {
        return None;
    }
    let lines = status::of_hooks(repo, env, CAPTURE).lines;
    lines.into_iter().find(|line| line.level == Level::Fault)
}

//! Plans adding our entries to Lefthook's local config, and removing them.

use std::path::{Path, PathBuf};

use super::install;
use crate::error::Result;
use crate::setup::content::Content;
use crate::setup::plan::Plan;
use crate::setup::record::Record;
use crate::setup::shims::{Hook, lefthook};
use crate::setup::{Line, exclude};
use crate::sys::files;

pub fn add(
    plan: &mut Plan,
    record: &mut Record,
    top: &Path,
    hooks: &[Hook],
    program: &Path,
) -> Result<()> {
    if hooks.is_empty() {
        return Ok(());
    }
    let path = lefthook::local_config(top);
    let old = plan.read(&path)?;
    let mut text = old.bytes().to_vec();
    for hook in hooks {
        let entry = lefthook::entry(hook, program);
        if bstr::ByteSlice::contains_str(text.as_slice(), &entry) {
            let message = format!("The {} hook is already installed", hook.name);
            plan.say(Line::ok(hook.name, message));
            continue;
        }
        text = [entry, lefthook::retain(&text, |name| name != hook.name)?].concat();
        let what = format!("the {} hook in {}", hook.name, plan.name(&path));
        plan.announce(hook.name, install::INSTALL, &what);
    }
    record.lefthook_files.add(plan.repo, &path);
    let is_new = old == Content::Absent;
    let new = old.with(text);
    plan.replace(&path, old, new);
    let listed = path.strip_prefix(top).ok().filter(|_| is_new);
    exclude::add(plan, record, listed.map(Path::to_owned).as_slice())
}

/// Takes out the entries of the hooks that `chosen` accepts.
pub fn remove(
    plan: &mut Plan,
    record: &Record,
    path: &Path,
    chosen: impl Fn(&str) -> bool,
) -> Result<()> {
    if files::read(path, files::MIB).is_err() {
        return Ok(());
    }
    let old = plan.read(path)?;
    let shown = plan.name(path);
    let rest = lefthook::retain(old.bytes(), |name| !chosen(name));
    let rest = rest.map_err(|error| error.during(&shown))?;
    if rest == old.bytes() {
        return Ok(());
    }
    let what = format!("our entries from {shown}");
    plan.announce("hooks", ("remove", "Removed"), &what);
    if rest.is_empty() {
        plan.replace(path, old, Content::Absent);
        return exclude::unlist(plan, record, path.file_name().map(PathBuf::from).as_slice());
    }
    let new = old.with(rest);
    plan.replace(path, old, new);
    Ok(())
}

/// Takes those entries out in every worktree.
pub fn remove_everywhere(
    plan: &mut Plan,
    record: &Record,
    chosen: impl Fn(&str) -> bool,
) -> Result<()> {
    let own = plan.repo.work_tree().map(lefthook::local_config);
    let mut paths = record.lefthook_files.paths(plan.repo);
    paths.extend(own.filter(|own| !paths.contains(own)));
    (paths.iter()).try_for_each(|path| remove(plan, record, path, &chosen))
}

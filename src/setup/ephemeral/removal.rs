//! Taking the private hooks folder away again.

use super::detect::{folder, has_traces, holds_stub};
use super::install::{load_or_warn, rehome};
use super::setting::{HOOKS_PATH, INCLUDE, INCLUDED, adopt_settings, displaced};
use crate::error::Result;
use crate::setup::Line;
use crate::setup::content::{Content, entries};
use crate::setup::git_config::Edit;
use crate::setup::parts::{self, Manifest};
use crate::setup::plan::Plan;
use crate::setup::record::Record;

/// Plans to remove the folder but for the user's parts. The record is left able to restore `core.hooksPath`.
pub fn remove(plan: &mut Plan, record: &mut Record) -> Result<()> {
    let repo = plan.repo;
    if !has_traces(repo) {
        return Ok(());
    }
    let manifest = load_or_warn(plan).unwrap_or_default();
    adopt_settings(repo, record, &manifest)?;
    let (home, displaced) = (parts::home(repo), displaced(repo, record)?);
    for path in entries(&folder(repo)) {
        if holds_stub(&path) || rehome(plan, &path, &displaced) {
            plan.put(&path, Content::Absent)?;
        } else {
            let name = plan.name(&path);
            let text = format!("{name} is not ours, and git will no longer run it");
            plan.say(Line::warning("hooks", text).hint("install it again, or move it"));
        }
    }
    for path in [Manifest::path(repo), home.join(INCLUDED)] {
        plan.put(&path, Content::Absent)?;
    }
    plan.announce(
        "hooks",
        ("remove", "Removed"),
        &format!("the hooks in {}", plan.name(&folder(repo))),
    );
    let own_root = parts::own_root(repo);
    if entries(&own_root)
        .iter()
        .any(|hook| !entries(hook).is_empty())
    {
        plan.say(Line::info(
            "parts",
            format!(
                "Your parts stay in {}, but no longer run",
                plan.name(&own_root)
            ),
        ));
    }
    entries(&own_root)
        .iter()
        .chain([&own_root, &folder(repo), &home])
        .for_each(|folder| {
            plan.sweep(folder);
            plan.prune(folder)
        });
    Ok(())
}

/// Leaves the mode, for plain hooks to be installed next.
pub fn leave(plan: &mut Plan, record: &mut Record) -> Result<()> {
    // Git must stop looking in the folder before its hooks go.
    remove(plan, record)?;
    plan.first(|plan| {
        let edit = Edit::begin(plan, record)?;
        [HOOKS_PATH, INCLUDE]
            .into_iter()
            .try_for_each(|key| edit.release(record, key))?;
        edit.finish(plan, record)
    })
}

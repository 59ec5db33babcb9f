//! Choosing how each hook reaches us, so that whoever else owns the hooks keeps working.
//!
//! A [`Survey`] gathers who owns the hooks of a working tree, and picks a [`Route`] for each hook.
//! A plain hook file is preferred. Where a manager or an obstacle is in the way, git's config hooks
//! come next, and then whatever place that manager leaves alone.

use std::path::{Path, PathBuf};

use super::install::{self, Site};
use crate::error::Result;
use crate::setup::Line;
use crate::setup::content::Content;
use crate::setup::plan::Plan;
use crate::setup::record::Record;
use crate::setup::shims::managers::{self, Manager, Tool};
use crate::setup::shims::{ALL, Folder, Hook, Obstacle, config_hooks, lefthook, script};
use crate::sys::files;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Route {
    /// The user has added our snippet to this manager's config.
    Snippet(Tool),
    Config,
    /// The file that git runs, which no manager owns.
    File,
    /// `NAME.legacy`, which pre-commit and prek run.
    Legacy(Tool),
    /// An untracked script beside Husky's tracked ones.
    HuskyScript,
    LefthookLocal,
    /// The manager's own file, until it writes that again.
    Stub(Tool),
}

impl Route {
    /// Returns the route's file in the folder that git uses.
    pub fn site(self, hook: &Hook) -> Option<Site> {
        match self {
            Self::File | Self::Stub(_) => Some(Site::of(hook)),
            Self::Legacy(_) => Some(Site::legacy(hook)),
            _ => None,
        }
    }
}

/// What is known of a working tree's hooks.
pub(super) struct Survey<'a> {
    pub top: &'a Path,
    pub folder: Folder,
    pub managers: Vec<Manager>,
    /// The folder of Husky's scripts, unless git runs them directly.
    pub husky: Option<Folder>,
    has_config_hooks: bool,
    prefers_config_hooks: bool,
}

impl<'a> Survey<'a> {
    pub fn take(plan: &mut Plan<'a>, record: &mut Record, hooks: &[Hook]) -> Result<Self> {
        let repo = plan.repo;
        let top = repo.require_work_tree("init")?;
        let folder = Folder::active(repo)?;
        let managers = managers::detect(top, &folder);
        let husky = managers.iter().find(|manager| manager.tool == Tool::Husky);
        let husky = husky.map(|husky| Folder::at(repo, &husky.config));
        let is_supported = repo.supports_config_hooks();
        if !is_supported && hooks.iter().any(|hook| config_hooks::is_set(repo, hook)) {
            record.has_older_git = true;
            let message = "This git ignores config hooks, so from now on they are not used here";
            plan.say(Line::info("route", message));
        }
        Ok(Self {
            top,
            husky: husky.transpose()?.filter(|own| own.path != folder.path),
            folder,
            managers,
            has_config_hooks: is_supported && !record.has_older_git,
            prefers_config_hooks: record.prefers_config_hooks,
        })
    }

    /// Chooses a hook's routes. A second one waits for a manager that has yet to install, and only
    /// one is ever live.
    pub fn choose(&self, plan: &Plan, hook: &Hook) -> Result<Vec<Route>> {
        let path = self.folder.path.join(hook.name);
        let owner = managers::owner(&path);
        let obstacle = self.folder.obstacle_at(&path);
        if let Some(tool) = owner
            && self.managers.iter().any(|manager| manager.calls_us(hook))
        {
            return Ok(vec![Route::Snippet(tool)]);
        }
        let is_contested = match obstacle {
            // The user has turned hooks off, or has called us from the hook that we may not write.
            Some((_, Obstacle::NotAFolder)) => false,
            Some(_) => !install::is_wired_by_hand(&path),
            None if owner.is_some() || !self.managers.is_empty() => true,
            None => {
                self.prefers_config_hooks
                    && (self.has_block(hook) || !install::is_wired_by_hand(&path))
            }
        };
        if self.has_config_hooks && (is_contested || config_hooks::is_set(plan.repo, hook)) {
            return Ok(vec![Route::Config]);
        }
        let in_husky = self.husky.as_ref().is_some_and(|folder| {
            let script = folder.path.join(hook.name);
            let is_free =
                |old: Content| old == Content::Absent || script::is_made_by_us(old.bytes());
            folder.obstacle_at(&script).is_none() && plan.read(&script).is_ok_and(is_free)
        });
        let in_lefthook = (owner == Some(Tool::Lefthook) || lefthook::serves(self.top, hook))
            && self.has_room_in_lefthook(plan, hook)?;
        Ok(match owner {
            Some(Tool::Husky) if in_husky => vec![Route::HuskyScript],
            Some(Tool::Lefthook) if in_lefthook => vec![Route::LefthookLocal],
            Some(tool @ (Tool::PreCommit | Tool::Prek)) => vec![Route::Legacy(tool)],
            Some(tool) => vec![Route::Stub(tool)],
            None => [Route::File]
                .into_iter()
                .chain(in_husky.then_some(Route::HuskyScript))
                .chain(in_lefthook.then_some(Route::LefthookLocal))
                .collect(),
        })
    }

    /// Returns the obstacle that leaves no route but a hooks path of our own, if that route is
    /// open.
    pub fn needs_private_path(&self, routes: &[(Hook, Route)]) -> Option<(PathBuf, Obstacle)> {
        // Whoever calls us by hand has chosen a route, and would have us called twice.
        let is_wired = |hook: &Hook| {
            !self.has_block(hook) && install::is_wired_by_hand(&self.folder.path.join(hook.name))
        };
        let is_refused = self
            .managers
            .iter()
            .any(|each| each.tool.refuses_hooks_path());
        if is_refused || ALL.iter().any(is_wired) {
            return None;
        }
        (routes.iter().filter_map(|(hook, route)| route.site(hook)))
            .filter_map(|site| self.folder.obstacle_at(&self.folder.path.join(site.file)))
            .find(|(_, obstacle)| *obstacle != Obstacle::NotAFolder)
    }

    pub fn has_block(&self, hook: &Hook) -> bool {
        let text = files::read(&self.folder.path.join(hook.name), files::MIB);
        matches!(text, Ok(Some(text)) if matches!(script::split(&text), Ok(Some(_))))
    }

    fn has_room_in_lefthook(&self, plan: &Plan, hook: &Hook) -> Result<bool> {
        let path = lefthook::local_config(self.top);
        Ok(!plan.repo.tracks_file(&path)?
            && !path.is_symlink()
            && lefthook::has_room(&path, plan.read(&path)?.bytes(), hook))
    }
}

//! Choosing how each hook reaches us, so that whoever else owns the hooks keeps working.

use std::path::{Path, PathBuf};

use super::install::{self, Site};
use super::{lefthook_local, remove};
use crate::error::Result;
use crate::setup::git_config::Edit;
use crate::setup::plan::{Content, Plan};
use crate::setup::record::Record;
use crate::setup::shims::managers::{self, Manager, Tool};
use crate::setup::shims::{ALL, Folder, Hook, Obstacle, config_hooks, lefthook, script};
use crate::setup::{Line, ephemeral, exclude, uninstall};
use crate::sys::files;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Route {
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

/// What is known of a working tree's hooks.
struct Scene<'a> {
    top: &'a Path,
    folder: Folder,
    managers: Vec<Manager>,
    /// The folder of Husky's scripts, unless git runs them directly.
    husky: Option<Folder>,
    has_config_hooks: bool,
}

/// Plans these hooks, and returns the names of those that will not call us.
pub fn install(
    plan: &mut Plan,
    record: &mut Record,
    hooks: &[Hook],
    program: &Path,
) -> Result<Vec<&'static str>> {
    let scene = Scene::survey(plan, record, hooks)?;
    let private = ephemeral::Options::default();
    if ephemeral::is_active(plan.repo, &scene.folder) {
        return ephemeral::install(plan, record, hooks, program, &private).map(|()| Vec::new());
    }
    let mut routes = Vec::new();
    for hook in hooks {
        let chosen = scene.choose(plan, hook)?;
        routes.extend(chosen.into_iter().map(|route| (*hook, route)));
    }
    if let Some((place, obstacle)) = scene.needs_private_path(&routes) {
        let place = plan.name(&place);
        let message = format!("setting core.hooksPath, as a last resort: {place} {obstacle}");
        let hint = "to manage the hooks yourself, use: git ultragit init --mode direct --no-hooks";
        plan.say(Line::warning("route", message).hint(hint));
        let served = ALL
            .iter()
            .filter(|hook| hooks.contains(hook) || scene.has_block(hook));
        let served: Vec<Hook> = served.copied().collect();
        ephemeral::install(plan, record, &served, program, &private)?;
        uninstall::remove_plain_hooks(plan, record)?;
        return leave_config(plan, record, |_| true).map(|()| Vec::new());
    }
    let taking = |wanted: Route| -> Vec<Hook> {
        let routes = routes.iter().filter(|(_, route)| *route == wanted);
        routes.map(|(hook, _)| *hook).collect()
    };
    scene.explain(plan, &routes);
    scene.leave_other_routes(plan, record, &routes)?;

    let sites: Vec<Site> = (routes.iter())
        .filter_map(|(hook, route)| route.site(hook))
        .collect();
    let left_out = install::install(plan, record, &scene.folder, &sites, program)?;
    if let Some(folder) = &scene.husky {
        let sites: Vec<Site> = taking(Route::HuskyScript).iter().map(Site::of).collect();
        install::install(plan, record, folder, &sites, program)?;
    }
    lefthook_local::add(
        plan,
        record,
        scene.top,
        &taking(Route::LefthookLocal),
        program,
    )?;
    let edit = Edit::begin(plan, record)?;
    for hook in hooks {
        let is_taken = (routes.iter()).any(|(each, route)| each == hook && *route == Route::Config);
        let command = is_taken.then(|| script::command(hook, program));
        edit.set_hook(plan, hook.name, command)?;
    }
    edit.finish(plan, record)?;
    Ok(left_out)
}

/// Plans to remove the config hooks whose names `chosen` accepts.
pub fn leave_config(
    plan: &mut Plan,
    record: &mut Record,
    chosen: impl Fn(&str) -> bool,
) -> Result<()> {
    let edit = Edit::begin(plan, record)?;
    for hook in ALL.iter().filter(|hook| chosen(hook.name)) {
        edit.set_hook(plan, hook.name, None)?;
    }
    edit.finish(plan, record)
}

impl Route {
    /// Its file in the folder that git uses.
    fn site(self, hook: &Hook) -> Option<Site> {
        match self {
            Self::File | Self::Stub(_) => Some(Site::of(hook)),
            Self::Legacy(_) => Some(Site::legacy(hook)),
            _ => None,
        }
    }
}

impl<'a> Scene<'a> {
    fn survey(plan: &mut Plan<'a>, record: &mut Record, hooks: &[Hook]) -> Result<Self> {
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
        })
    }

    /// A second route waits for a manager that has yet to install. Only one is ever live.
    fn choose(&self, plan: &Plan, hook: &Hook) -> Result<Vec<Route>> {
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
            None => owner.is_some() || !self.managers.is_empty(),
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

    /// What leaves no route but a hooks path of our own, if that route is open.
    fn needs_private_path(&self, routes: &[(Hook, Route)]) -> Option<(PathBuf, Obstacle)> {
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

    fn has_block(&self, hook: &Hook) -> bool {
        let text = files::read(&self.folder.path.join(hook.name), files::MIB);
        matches!(text, Ok(Some(text)) if matches!(script::split(&text), Ok(Some(_))))
    }

    fn has_room_in_lefthook(&self, plan: &Plan, hook: &Hook) -> Result<bool> {
        let path = lefthook::local_config(self.top);
        Ok(!plan.repo.tracks_file(&path)?
            && !path.is_symlink()
            && lefthook::has_room(&path, plan.read(&path)?.bytes(), hook))
    }

    fn explain(&self, plan: &mut Plan, routes: &[(Hook, Route)]) {
        let manager = self.managers.first().map(Manager::name);
        for (hook, route) in routes {
            let path = self.folder.path.join(hook.name);
            let owner = managers::owner(&path).map(Tool::name).or(manager);
            let message = match (route, owner, self.folder.obstacle_at(&path)) {
                (Route::Config, None, Some((place, obstacle))) => format!(
                    "Using git's config hooks, because {} {obstacle}; --no-hooks leaves hooks to you",
                    plan.name(&place)
                ),
                (Route::Config, Some(name), _) => {
                    format!("Using git's config hooks, which run beside {name}'s")
                }
                (Route::Snippet(tool), ..) => format!("{} already calls Ultragit", tool.name()),
                (Route::HuskyScript, ..) => {
                    "Using untracked scripts beside Husky's, which outlast its reinstall".to_owned()
                }
                (Route::LefthookLocal, ..) => {
                    "Using Lefthook's untracked local config for the hooks that it serves"
                        .to_owned()
                }
                (Route::Legacy(tool), ..) => {
                    format!("Using .legacy hooks, which {} runs and keeps", tool.name())
                }
                (Route::File, _, None) => match self.managers.first().map(|first| first.tool) {
                    None | Some(Tool::Husky) => continue,
                    Some(tool) => {
                        format!("Using plain hooks where {} has installed none", tool.name())
                    }
                },
                (Route::Stub(tool), ..) => {
                    plan.say(fragile(*tool, hook));
                    continue;
                }
                (Route::Config | Route::File, ..) => continue,
            };
            plan.say(Line::info("route", message));
        }
    }

    /// An earlier route that is still live would have each event handled twice.
    fn leave_other_routes(
        &self,
        plan: &mut Plan,
        record: &Record,
        routes: &[(Hook, Route)],
    ) -> Result<()> {
        let takes = |name: &str, test: &dyn Fn(Route) -> bool| {
            (routes.iter()).any(|(hook, route)| hook.name == name && test(*route))
        };
        let local = lefthook::local_config(self.top);
        lefthook_local::remove(plan, record, &local, |name| {
            takes(name, &|_| true) && !takes(name, &|route| route == Route::LefthookLocal)
        })?;
        // Config hooks reach into every worktree. The other routes must leave those alone.
        let is_config = |name: &str| takes(name, &|route| route == Route::Config);
        lefthook_local::remove_everywhere(plan, record, is_config)?;

        let mut kept: Vec<PathBuf> = Vec::new();
        for (hook, route) in routes {
            kept.extend(
                route
                    .site(hook)
                    .map(|site| self.folder.path.join(site.file)),
            );
            let husky = self.husky.iter().filter(|_| *route == Route::HuskyScript);
            kept.extend(husky.map(|folder| folder.path.join(hook.name)));
        }
        let mut unlisted = Vec::new();
        for folder in uninstall::hook_folders(plan.repo, record)? {
            let mut live = self.husky.iter().chain([&self.folder]);
            let is_live = live.any(|own| own.path == folder.path);
            let chosen = |name: &str| is_config(name) || is_live && takes(name, &|_| true);
            remove::remove(plan, &folder, chosen, &kept)?;
            let gone = (routes.iter().map(|(hook, _)| hook.name))
                .filter(|name| chosen(name) && !kept.contains(&folder.path.join(name)));
            unlisted.extend(gone.filter_map(|name| Some(folder.in_tree.as_ref()?.join(name))));
        }
        exclude::unlist(plan, record, &unlisted)
    }
}

/// What is said of our block in a manager's own file.
pub fn fragile(tool: Tool, hook: &Hook) -> Line {
    let (tool, name) = (tool.name(), hook.name);
    let message = format!("the {name} hook reaches Ultragit only until {tool} reinstalls");
    Line::warning(name, message).hint("after that, run: git ultragit init")
}

//! Plans each hook along the route that `survey` chose, and removes the routes that it took before.

use std::path::{Path, PathBuf};

use super::install::{self, Site};
use super::survey::{Route, Survey};
use super::{explain, lefthook_local, remove};
use crate::error::Result;
use crate::setup::git_config::Edit;
use crate::setup::plan::Plan;
use crate::setup::record::Record;
use crate::setup::shims::{ALL, Hook, lefthook, script};
use crate::setup::{Line, ephemeral, exclude};

/// Plans these hooks, and returns the names of those that will not call us.
pub fn install(
    plan: &mut Plan,
    record: &mut Record,
    hooks: &[Hook],
    program: &Path,
) -> Result<Vec<&'static str>> {
    let survey = Survey::take(plan, record, hooks)?;
    let private = ephemeral::Options::default();
    if ephemeral::is_active(plan.repo, &survey.folder) {
        return ephemeral::install(plan, record, hooks, program, &private).map(|()| Vec::new());
    }
    let mut routes = Vec::new();
    for hook in hooks {
        let chosen = survey.choose(plan, hook)?;
        routes.extend(chosen.into_iter().map(|route| (*hook, route)));
    }
    if let Some((place, obstacle)) = survey.needs_private_path(&routes) {
        let place = plan.name(&place);
        let message = format!("setting core.hooksPath, as a last resort: {place} {obstacle}");
        let hint = "to manage the hooks yourself, use: git ultragit init --mode direct --no-hooks";
        plan.say(Line::warning("route", message).hint(hint));
        let served = ALL
            .iter()
            .filter(|hook| hooks.contains(hook) || survey.has_block(hook));
        let served: Vec<Hook> = served.copied().collect();
        ephemeral::install(plan, record, &served, program, &private)?;
        remove::remove_everywhere(plan, record)?;
        return leave_config(plan, record, |_| true).map(|()| Vec::new());
    }
    let taking = |wanted: Route| -> Vec<Hook> {
        let routes = routes.iter().filter(|(_, route)| *route == wanted);
        routes.map(|(hook, _)| *hook).collect()
    };
    explain::routes(&survey, plan, &routes);
    leave_other_routes(&survey, plan, record, &routes)?;

    let sites: Vec<Site> = (routes.iter())
        .filter_map(|(hook, route)| route.site(hook))
        .collect();
    let left_out = install::install(plan, record, &survey.folder, &sites, program)?;
    if let Some(folder) = &survey.husky {
        let sites: Vec<Site> = taking(Route::HuskyScript).iter().map(Site::of).collect();
        install::install(plan, record, folder, &sites, program)?;
    }
    lefthook_local::add(
        plan,
        record,
        survey.top,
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

/// Removes a hook's earlier routes, since one that is still live would have each event handled
/// twice.
fn leave_other_routes(
    survey: &Survey,
    plan: &mut Plan,
    record: &Record,
    routes: &[(Hook, Route)],
) -> Result<()> {
    let takes = |name: &str, test: &dyn Fn(Route) -> bool| {
        (routes.iter()).any(|(hook, route)| hook.name == name && test(*route))
    };
    let local = lefthook::local_config(survey.top);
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
                .map(|site| survey.folder.path.join(site.file)),
        );
        let husky = survey.husky.iter().filter(|_| *route == Route::HuskyScript);
        kept.extend(husky.map(|folder| folder.path.join(hook.name)));
    }
    let mut unlisted = Vec::new();
    for folder in remove::hook_folders(plan.repo, record)? {
        let mut live = survey.husky.iter().chain([&survey.folder]);
        let is_live = live.any(|own| own.path == folder.path);
        let chosen = |name: &str| is_config(name) || is_live && takes(name, &|_| true);
        remove::remove(plan, &folder, chosen, &kept)?;
        let gone = (routes.iter().map(|(hook, _)| hook.name))
            .filter(|name| chosen(name) && !kept.contains(&folder.path.join(name)));
        unlisted.extend(gone.filter_map(|name| Some(folder.in_tree.as_ref()?.join(name))));
    }
    exclude::unlist(plan, record, &unlisted)
}

//! Telling the user which route each hook takes, and why.

use super::survey::{Route, Survey};
use crate::setup::Line;
use crate::setup::plan::Plan;
use crate::setup::shims::Hook;
use crate::setup::shims::managers::{self, Manager, Tool};

/// Builds the line that warns about our block in a manager's own file.
pub fn fragile(tool: Tool, hook: &Hook) -> Line {
    let (tool, name) = (tool.name(), hook.name);
    let message = format!("the {name} hook reaches Ultragit only until {tool} reinstalls");
    Line::warning(name, message).hint("after that, run: git ultragit init")
}

/// Says which routes were taken. A plain hook that nobody contests needs no explanation.
pub(super) fn routes(survey: &Survey, plan: &mut Plan, routes: &[(Hook, Route)]) {
    let manager = survey.managers.first().map(Manager::name);
    for (hook, route) in routes {
        let path = survey.folder.path.join(hook.name);
        let owner = managers::owner(&path).map(Tool::name).or(manager);
        let message = match (route, owner, survey.folder.obstacle_at(&path)) {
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
                "Using Lefthook's untracked local config for the hooks that it serves".to_owned()
            }
            (Route::Legacy(tool), ..) => {
                format!("Using .legacy hooks, which {} runs and keeps", tool.name())
            }
            (Route::File, _, None) => match survey.managers.first().map(|first| first.tool) {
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

//! The checks of the hooks: whether each one reaches us, and if not, what is in its way.

use std::path::Path;

use super::checkup::{Checkup, RUN_INIT};
use crate::error::Result;
use crate::setup::hooks::{explain, install, verify};
use crate::setup::record::Record;
use crate::setup::shims::managers::{self, Manager};
use crate::setup::shims::{Folder, Hook, Obstacle, config_hooks, script};
use crate::setup::{Level, Line, sync};
use crate::sys::{files, process};

pub(super) fn sharing(checkup: &Checkup) -> Result<Vec<Line>> {
    let (repo, config) = (checkup.repo, &checkup.loaded.config);
    let mut lines = match sync::needed_hooks(repo, config) {
        [] => Vec::new(),
        // A corrupt record is the fault of another check.
        hooks => hook_lines(checkup, hooks, Record::load(repo).ok().flatten().as_ref())?,
    };
    lines.extend(sync::status(repo, config)?);
    Ok(lines)
}

pub(super) fn installation(checkup: &Checkup) -> Result<Vec<Line>> {
    let repo = checkup.repo;
    let record = Record::load(repo).map_err(|error| error.hint(RUN_INIT))?;
    let lines = hook_lines(checkup, checkup.hooks, record.as_ref())?;
    if record.is_none() && lines.iter().all(|line| line.level == Level::Fault) {
        let line = Line::fault("hooks", "Ultragit is not set up in this repository");
        return Ok(vec![line.hint(RUN_INIT)]);
    }
    Ok(lines)
}

fn hook_lines(checkup: &Checkup, hooks: &[Hook], record: Option<&Record>) -> Result<Vec<Line>> {
    let folder = Folder::active(checkup.repo)?;
    let managers = managers::detect(checkup.repo.require_work_tree("status")?, &folder);
    let lines = hooks
        .iter()
        .map(|each| hook(checkup, &folder, &managers, each));
    let mut lines: Vec<Line> = lines.collect::<Result<_>>()?;
    if record.is_some_and(|record| record.no_hooks) {
        for line in lines.iter_mut().filter(|line| line.level == Level::Fault) {
            line.level = Level::Info;
            line.hints = vec!["init was run with --no-hooks".to_owned()];
        }
    }
    Ok(lines)
}

fn hook(checkup: &Checkup, folder: &Folder, managers: &[Manager], hook: &Hook) -> Result<Line> {
    let name = hook.name;
    let path = folder.path.join(name);
    let shown = |path: &Path| checkup.repo.relative(path).display().to_string();
    let fault = |cause: String, remedy: &str| {
        Ok(Line::fault(
            name,
            format!("The {name} hook will not reach Ultragit: {cause}"),
        )
        .hint(remedy))
    };
    let through = |caller: &str, text: &[u8]| {
        let is_there = process::find_in(checkup.env.search_path(), "git-ultragit-hook").is_some()
            || script::recorded_program(text).is_some_and(|program| files::is_executable(&program));
        if !is_there {
            let cause = "git-ultragit-hook is neither on PATH nor where init found it";
            return fault(cause.to_owned(), RUN_INIT);
        }
        Ok(Line::ok(
            name,
            format!("The {name} hook is installed{caller}"),
        ))
    };
    if let Some(command) = config_hooks::in_force(checkup.repo, hook) {
        return through(" in git config", &command);
    }
    let owner = managers::owner(&path);
    if let (Some(tool), Some(top)) = (owner, checkup.repo.work_tree())
        && let Some(text) = verify::behind(tool, top, &path, hook)
    {
        return through(&format!(", and {} runs it", tool.name()), &text);
    }
    let text = files::read(&path, 16 * files::MIB).ok().flatten();
    let text = text.unwrap_or_default();
    let block = script::split(&text).map_err(|error| error.during(shown(&path)))?;
    let is_executable = files::is_executable(&path);
    if block.is_none() {
        let manager = managers.iter().find(|manager| manager.calls_us(hook));
        let caller = match manager.filter(|_| is_executable) {
            Some(manager) => Some(manager.name()),
            None => install::is_wired_by_hand(&path).then_some("your own line"),
        };
        return match (caller, folder.obstacle_at(&path)) {
            (Some(caller), _) => Ok(Line::ok(
                name,
                format!("The {name} hook reaches Ultragit through {caller}"),
            )),
            (None, _) if config_hooks::is_set(checkup.repo, hook) => fault(
                "it is a config hook, which this git ignores or is told to skip".to_owned(),
                RUN_INIT,
            ),
            (None, Some((place, obstacle))) => {
                let remedy = install::remedy(hook, &obstacle);
                let remedy = match obstacle {
                    Obstacle::NotAFolder => remedy,
                    _ => format!("{RUN_INIT}; if that finds no route, {remedy}"),
                };
                fault(format!("{} {obstacle}", shown(&place)), &remedy)
            }
            (None, None) if let Some(tool) = owner => {
                fault(format!("{} has displaced it", tool.name()), RUN_INIT)
            }
            (None, None) if path.exists() => {
                fault(format!("{} lacks our block", shown(&path)), RUN_INIT)
            }
            (None, None) => fault(format!("{} is missing", shown(&path)), RUN_INIT),
        };
    }
    if !is_executable {
        fault(format!("{} is not executable", shown(&path)), RUN_INIT)
    } else if let Some(flaw) = files::script_flaw(&text) {
        fault(format!("{} {flaw}", shown(&path)), RUN_INIT)
    } else {
        through("", &text).map(|line| match owner {
            Some(tool) if line.level == Level::Ok => explain::fragile(tool, hook),
            _ => line,
        })
    }
}

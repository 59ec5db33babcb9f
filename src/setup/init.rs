//! Plans and applies `init`: the settings, the hooks, the agent clients and sync.

use std::collections::BTreeMap;

use serde::Serialize;

use super::hooks::{install, remove, route};
use super::plan::Plan;
use super::record::{Record, Sharing};
use super::shims::{self, Folder, Hook, managers};
use super::step::Step;
use super::{
    Line, clients, consent, ephemeral, git_config, hook_program, mcp, model, on_demand, sync,
};
use crate::error::Result;
use crate::git::Repo;
use crate::record::provider::{self, Purpose};
use crate::store::config::{Config, Key, Loaded, canonical, shared};
use crate::store::notes::Store;
use crate::sys::env::Env;
use crate::workflow::clients::Client;

pub enum Mode {
    /// Our hooks go where git looks for them now.
    Direct,
    Ephemeral(ephemeral::Options),
}

pub struct Options {
    /// What the flags ask to have in git config.
    pub settings: Vec<(Key, String)>,
    /// The hooks to install. The list is empty for `--no-hooks`.
    pub hooks: Vec<Hook>,
    pub mode: Option<Mode>,
    pub agents: Vec<Client>,
    /// Whether those agents also get the MCP server.
    pub mcp: bool,
    pub no_publish: bool,
    pub dry_run: bool,
}

#[derive(Serialize)]
pub struct Outcome {
    pub dry_run: bool,
    /// Whether a plain `git commit` is going to be annotated.
    pub ready: bool,
    pub enabled: bool,
    pub lines: Vec<Line>,
    /// The note that `--test` made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<serde_json::Value>,
}

pub fn run(repo: &Repo, env: &Env, loaded: &Loaded, options: &Options) -> Result<Outcome> {
    let mut plan = Plan::new(repo, options.dry_run);
    let mut record = Record::load_for(&mut plan).unwrap_or_default();
    if options.no_publish {
        record.sharing = Some(Sharing::Fetch);
    }
    let mut agents = clients::wired_here(repo);
    agents.extend(&options.agents);
    record.prefers_config_hooks |= agents.iter().any(|agent| !agent.runs_git_hooks());
    let (mut plan, mut lines) = leave_mode(plan, &mut record, options)?;
    let is_hooked = plan_mode(&mut plan, &mut record, env, options)?;
    let (config, chosen) = choose_settings(&mut plan, &mut record, env, loaded, options)?;
    let enabled = plan_settings(&mut plan, &mut record, loaded, chosen)? && !env.disabled();
    clients::install(&mut plan, &mut record, &config, &options.agents)?;
    let served: &[Client] = if options.mcp { &options.agents } else { &[] };
    mcp::install(&mut plan, &mut record, served)?;
    plan_notes_ref(&mut plan, loaded.config.notes_ref())?;
    record.save(&mut plan)?;
    lines.extend(plan.apply()?);
    // Read the settings again, since what was just applied may have turned a check on.
    let mut needed = on_demand::needed(&Config::load_quickly(repo, env).config);
    needed.retain(|hook| !on_demand::needed(&config).contains(hook));
    for hook in on_demand::needed(&config).into_iter().chain(needed) {
        lines.extend(on_demand::install(repo, env, hook, options.dry_run)?);
        if !options.dry_run {
            record = Record::load(repo)?.unwrap_or(record);
        }
    }
    lines.extend(sync::at_init(
        repo,
        env,
        &config,
        record,
        options.dry_run,
        options.no_publish,
    ));
    lines.extend(model::announce(repo, env, &config, options.dry_run));
    Ok(Outcome {
        dry_run: options.dry_run,
        ready: is_hooked && enabled,
        enabled,
        lines,
        test: None,
    })
}

/// Leaves ephemeral mode. Where plain hooks go depends on `core.hooksPath`, so that is restored
/// before they are planned.
fn leave_mode<'a>(
    mut plan: Plan<'a>,
    record: &mut Record,
    options: &Options,
) -> Result<(Plan<'a>, Vec<Line>)> {
    let repo = plan.repo;
    if !matches!(options.mode, Some(Mode::Direct)) || !ephemeral::has_traces(repo) {
        return Ok((plan, Vec::new()));
    }
    ephemeral::leave(&mut plan, record)?;
    record.save(&mut plan)?;
    Ok((Plan::new(repo, options.dry_run), plan.apply()?))
}

/// Plans the chosen mode, or else the one in use. Tells whether `post-commit` is going to call us.
fn plan_mode(plan: &mut Plan, record: &mut Record, env: &Env, options: &Options) -> Result<bool> {
    let repo = plan.repo;
    let kept = ephemeral::Options::default();
    let private = match &options.mode {
        Some(Mode::Ephemeral(private)) => private,
        None if ephemeral::is_chosen(repo) && !options.hooks.is_empty() => &kept,
        Some(Mode::Direct) if options.dry_run && ephemeral::is_installed(repo) => {
            plan.announce(
                "hooks",
                ("install", "Installed"),
                "the hooks where git then looks for them",
            );
            return Ok(true);
        }
        _ => return plan_hooks(plan, record, env, &options.hooks),
    };
    record.no_hooks = false;
    // Somebody else's repository gets nothing from us unless the user says so.
    record.sharing.get_or_insert(Sharing::Fetch);
    let (program, has_program) = hook_program::find(plan, env);
    ephemeral::install(plan, record, &options.hooks, &program, private)?;
    remove::remove_everywhere(plan, record)?;
    route::leave_config(plan, record, |_| true)?;
    let found = managers::detect(repo.require_work_tree("init")?, &Folder::active(repo)?);
    for manager in found
        .iter()
        .filter(|manager| manager.tool.refuses_hooks_path())
    {
        let line = Line::warning(
            "manager",
            format!(
                "{}'s hooks keep running, but it cannot install while core.hooksPath is set",
                manager.name()
            ),
        );
        plan.say(line.hint("before you reinstall it, run: git ultragit init --mode direct"));
    }
    Ok(has_program)
}

/// Plans plain hooks, and tells whether `post-commit` is going to call us.
fn plan_hooks(plan: &mut Plan, record: &mut Record, env: &Env, hooks: &[Hook]) -> Result<bool> {
    let repo = plan.repo;
    let folder = Folder::active(repo)?;
    let managers = managers::detect(repo.require_work_tree("init")?, &folder);
    let is_managed = |hook: &Hook| managers.iter().any(|manager| manager.calls_us(hook));
    record.no_hooks = hooks.is_empty();
    for manager in &managers {
        if manager.calls_us(&shims::POST_COMMIT) {
            continue;
        }
        let (name, config) = (manager.name(), plan.name(&manager.config));
        plan.say(if record.no_hooks {
            let snippet = manager.snippet(shims::CAPTURE);
            Line::info("manager", format!("{name} manages hooks here"))
                .hint(format!("add this to {config}:\n{snippet}"))
        } else {
            let advice =
                "to call Ultragit from its config instead, run: git ultragit init --no-hooks";
            Line::info("manager", format!("{name} manages hooks here; {advice}"))
        });
    }
    if record.no_hooks {
        plan.say(Line::info("hooks", "The hooks are left as they are"));
        let path = folder.path.join(shims::POST_COMMIT.name);
        return Ok(is_managed(&shims::POST_COMMIT) || install::is_wired_by_hand(&path));
    }
    let (program, has_program) = hook_program::find(plan, env);
    let left_out = route::install(plan, record, hooks, &program)?;
    Ok(has_program && !left_out.contains(&shims::POST_COMMIT.name))
}

/// Returns the settings after init, and those of them to write: the flags, the TOML's values that
/// need consent, and the provider whose key is at hand.
fn choose_settings(
    plan: &mut Plan,
    record: &mut Record,
    env: &Env,
    loaded: &Loaded,
    options: &Options,
) -> Result<(Config, BTreeMap<String, String>)> {
    let mut config = loaded.config.clone();
    let mut chosen = BTreeMap::new();
    for (key, value) in &options.settings {
        config.set(*key, value)?;
        chosen.insert(key.git_name(), canonical(*key, value)?);
        record.adopted.remove(&key.git_name());
    }
    let is_fetch_only = record.sharing == Some(Sharing::Fetch);
    for difference in consent::differences(loaded, record) {
        let (key, value) = (difference.key, difference.shared);
        let asked = format!("{} asks for {} = {value}", shared::FILE, key.name());
        if difference.is_overridden
            || is_fetch_only && key == Key::AutoSync
            || chosen.contains_key(&key.git_name())
        {
            plan.say(Line::info(
                "config",
                format!("{asked}, but your own setting stays"),
            ));
        } else {
            plan.say(Line::info("config", asked));
            config.set(key, value)?;
            chosen.insert(key.git_name(), value.to_owned());
            record.adopted.insert(key.git_name());
        }
    }
    if !config.has_pinned_provider()
        && let Some(found) = provider::choose(&config, env, Purpose::ByHand)?
    {
        let key = Key::Provider;
        config.set(key, found.provider())?;
        chosen.insert(key.git_name(), found.provider().to_owned());
        record.adopted.insert(key.git_name());
    }
    Ok((config, chosen))
}

/// Plans the settings, and tells whether they leave Ultragit enabled.
fn plan_settings(
    plan: &mut Plan,
    record: &mut Record,
    loaded: &Loaded,
    chosen: BTreeMap<String, String>,
) -> Result<bool> {
    let mut wanted = Vec::new();
    let toml_decides = loaded.shared.iter().any(|(key, _)| *key == Key::Enabled);
    if !toml_decides {
        wanted.push(("ultragit.enabled".to_owned(), "true".to_owned()));
    }
    wanted.extend(chosen);
    if !loaded.shared.is_empty() {
        let message = format!("Read the shared settings in {}", shared::FILE);
        plan.say(Line::ok("config", message));
    }
    git_config::set(plan, record, &wanted)?;
    Ok(!toml_decides || loaded.config.enabled())
}

fn plan_notes_ref(plan: &mut Plan, name: &str) -> Result<()> {
    if !plan.is_dry_run() {
        Store::new(plan.repo, name).unlock()?;
    }
    if plan.repo.read_ref(name)?.is_some() {
        plan.say(Line::ok("notes", format!("Notes are kept in {name}")));
    } else {
        plan.announce("notes", ("create", "Created"), name);
        plan.push(Step::CreateNotesRef(name.to_owned()));
    }
    Ok(())
}

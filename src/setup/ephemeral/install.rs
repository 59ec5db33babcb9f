//! Writing the private hooks folder, and pointing `core.hooksPath` at it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::detect::{folder, is_installed};
use super::setting::{
    HOOKS_PATH, INCLUDE, INCLUDED, adopt_settings, displaced, displaced_folder, hooks_path,
};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::setup::content::Content;
use crate::setup::git_config::Edit;
use crate::setup::parts::{self, Kind, Manifest, Overlay};
use crate::setup::plan::{NOTHING_CHANGED, Plan};
use crate::setup::record::Record;
use crate::setup::shims::private::{Displaced, Stub, is_stub};
use crate::setup::shims::{self, Hook, script};
use crate::setup::step::Step;
use crate::setup::{Level, Line, hook_program};
use crate::store::config::Config;
use crate::sys::env::Env;
use crate::sys::files;

#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Whether the user asked for this mode.
    pub is_chosen: bool,
    pub overlay: Option<Overlay>,
    /// More hooks to serve.
    pub hooks: Vec<&'static str>,
}

/// Installs or refreshes the folder. `hooks` get our block, as do those that have it already.
pub fn install(
    plan: &mut Plan,
    record: &mut Record,
    hooks: &[Hook],
    program: &Path,
    options: &Options,
) -> Result<()> {
    let repo = plan.repo;
    let (home, folder) = (parts::home(repo), folder(repo));
    if let Some(blocked) = [&home, &folder]
        .into_iter()
        .find(|path| path.symlink_metadata().is_ok_and(|found| !found.is_dir()))
    {
        let error = Error::new(format!(
            "cannot make the folder {}: something else is there",
            plan.name(blocked)
        ));
        return Err(error
            .hint("move that away, then try again")
            .hint(NOTHING_CHANGED));
    }
    let mut manifest = load_or_warn(plan).unwrap_or_default();
    manifest.is_chosen |= options.is_chosen;
    manifest.overlay = options.overlay.or(manifest.overlay);
    manifest.hooks = manifest
        .hooks
        .iter()
        .map(String::as_str)
        .chain(options.hooks.iter().copied())
        .collect::<BTreeSet<_>>()
        .into_iter()
        .map(str::to_owned)
        .collect();
    adopt_settings(repo, record, &manifest)?;

    let config = Config::load(repo, &Env::capture()).config;
    let roots = parts::roots(repo, &config, manifest.overlay);
    let roots = roots
        .into_iter()
        .filter(|root| root.kind != Kind::Versioned || manifest.overlay.is_some());
    let (own_root, other_roots): (Vec<_>, Vec<_>) =
        roots.partition(|root| root.kind == Kind::Ephemeral);
    manifest.roots = own_root
        .iter()
        .chain(&other_roots)
        .map(|root| plan.name(&root.path))
        .collect();
    let other_roots: Vec<PathBuf> = other_roots.into_iter().map(|root| root.path).collect();

    let steps = plan.step_count();
    plan.make_folder(&folder);
    plan.make_folder(&parts::own_root(repo));
    let displaced = displaced(repo, record)?;
    for name in parts::HOOKS {
        let found = parts::list(repo, &config, manifest.overlay, name);
        say_about_parts(plan, name, &found, manifest.overlay);
        let old = plan.read(&folder.join(name))?;
        let had_block =
            is_stub(old.bytes()) && script::split(old.bytes()).is_ok_and(|block| block.is_some());
        let own = hooks
            .iter()
            .chain(shims::ALL.iter().filter(|_| had_block))
            .find(|hook| hook.name == name);
        let is_needed = own.is_some()
            || manifest.hooks.iter().any(|hook| hook == name)
            || found.iter().any(|part| part.is_trusted)
            || files::is_executable(&displaced_folder(repo, &displaced).join(name));
        if is_needed || is_stub(old.bytes()) {
            let stub = Stub {
                name,
                takes_stdin: parts::takes_stdin(name),
                own,
                displaced: &displaced,
                roots: &other_roots,
                has_parts: !found.is_empty(),
                program,
            };
            put_stub(plan, &folder.join(name), old, stub.to_bytes(), &displaced)?;
        }
    }
    let absolute = folder
        .to_string_lossy()
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('\n', r"\n");
    plan.write(
        &home.join(INCLUDED),
        format!("[core]\n\thooksPath = \"{absolute}\"\n").into_bytes(),
    )?;
    let what = format!(
        "the hooks in {}; those in {} still run",
        plan.name(&folder),
        plan.name(&displaced_folder(repo, &displaced))
    );
    match (plan.step_count() > steps, is_installed(repo)) {
        (true, false) => plan.announce("hooks", ("install", "Installed"), &what),
        (true, true) => plan.announce("hooks", ("refresh", "Refreshed"), &what),
        (false, _) => plan.say(Line::ok(
            "hooks",
            format!("The hooks in {} are already installed", plan.name(&folder)),
        )),
    }

    let edit = Edit::begin(plan, record)?;
    edit.set(plan, record, HOOKS_PATH, &hooks_path(repo))?;
    edit.set(plan, record, INCLUDE, &format!(".githooks/{INCLUDED}"))?;
    manifest.previous_hooks_path = record
        .settings
        .get(HOOKS_PATH)
        .and_then(|setting| setting.previous.last().cloned());
    plan.write(&Manifest::path(repo), manifest.to_bytes())?;
    edit.finish(plan, record)
}

pub(super) fn load_or_warn(plan: &mut Plan) -> Option<Manifest> {
    Manifest::load(plan.repo).unwrap_or_else(|error| {
        plan.say(
            Line::warning("manifest", error.message)
                .hint("its --overlay and --hooks are forgotten"),
        );
        None
    })
}

fn put_stub(
    plan: &mut Plan,
    path: &Path,
    old: Content,
    stub: Vec<u8>,
    displaced: &Displaced,
) -> Result<()> {
    let is_foreign = old != Content::Absent && !is_stub(old.bytes());
    if is_foreign && !rehome(plan, path, displaced) {
        let error = Error::new(format!(
            "another tool has put its own hook at {}",
            plan.name(path)
        ));
        return Err(error.hint(
            "make it a part with 'git ultragit parts add', delete it there, then try again",
        ));
    }
    let is_fit = !is_foreign && files::is_executable(path);
    let new = if is_fit {
        old.with(stub)
    } else {
        Content::executable(stub)
    };
    plan.put(path, new)
}

/// Moves a hook that another tool installed into our folder to where it would have gone without us.
/// A file is only copied, so that it runs until the caller replaces it.
pub(super) fn rehome(plan: &mut Plan, path: &Path, displaced: &Displaced) -> bool {
    let folder = displaced_folder(plan.repo, displaced);
    let to = folder.join(path.file_name().unwrap_or_default());
    match (Content::of(path), Content::of(&to)) {
        (own, Ok(Content::Absent)) if *displaced == Displaced::Default => {
            plan.make_folder(&folder);
            let what = format!("{} to {}", plan.name(path), plan.name(&to));
            plan.announce("hooks", ("move", "Moved"), &what);
            let from = path.to_owned();
            match own {
                Ok(file @ Content::File(..)) => plan.replace(&to, Content::Absent, file),
                _ => plan.push(Step::Move { from, to }),
            }
            true
        }
        (Ok(own), Ok(theirs)) => own == theirs,
        _ => false,
    }
}

fn say_about_parts(
    plan: &mut Plan,
    hook: &'static str,
    found: &[parts::Part],
    overlay: Option<Overlay>,
) {
    for warning in parts::clashes(plan.repo, found, overlay) {
        plan.say(Line::from_error(Level::Warning, "parts", warning));
    }
    if found.iter().any(|part| !part.is_trusted) {
        let line = Line::info(
            "parts",
            format!("The repository has versioned parts for {hook}, which do not run"),
        );
        plan.say(line.hint("read them, and to trust them run: git ultragit init --mode ephemeral --overlay ephemeral-first"));
    }
}

/// Has the folder serve a hook that has just gained a part. Says whether this mode is in use.
pub fn serve(repo: &Repo, env: &Env, hook: &'static str, is_first: bool) -> Result<bool> {
    if is_installed(repo) && (is_first || !folder(repo).join(hook).exists()) {
        let mut plan = Plan::new(repo, false);
        let mut record = Record::load_for(&mut plan).unwrap_or_default();
        let (program, _) = hook_program::find(&mut plan, env);
        install(&mut plan, &mut record, &[], &program, &Options::default())?;
        record.save(&mut plan)?;
        plan.apply()?;
    }
    Ok(is_installed(repo))
}

//! Adds our hooks to the settings of coding agents, so that they call `workflow`, and removes them
//! again.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::content::{Content, entries};
use super::plan::Plan;
use super::record::{Record, StoredPaths};
use super::shims::{Folder, Obstacle};
use super::{Level, Line, exclude, git_config};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::store::config::{Config, Key};
use crate::sys::files;
use crate::workflow::clients::{Client, OPENCODE_PLUGIN, RECORD, settings};
use crate::workflow::pull_request;

const TOPIC: &str = "agent";

/// One client's file in one worktree.
#[derive(Serialize, Deserialize)]
struct Adapter {
    client: Client,
    file: StoredPaths,
    is_new: bool,
    /// The text that we put in. The user's own settings may hold secrets, and are not copied.
    pieces: Vec<String>,
}

impl Adapter {
    fn at(repo: &Repo, client: Client, path: &Path) -> Self {
        let mut file = StoredPaths::default();
        file.add(repo, path);
        Self {
            client,
            file,
            is_new: false,
            pieces: Vec::new(),
        }
    }
}

pub fn install(
    plan: &mut Plan,
    record: &mut Record,
    config: &Config,
    clients: &[Client],
) -> Result<()> {
    let repo = plan.repo;
    let mut adapters = recorded(repo);
    let mut places = Vec::new();
    for &client in clients {
        places.extend(client.files(repo)?.into_iter().map(|path| (client, path)));
    }
    // Hooks of an earlier release are upgraded, whether or not their client is named.
    for client in wired_here(repo)
        .into_iter()
        .filter(|it| !clients.contains(it))
    {
        let paths = client.files(repo)?.into_iter();
        let outdated = paths.filter(|path| wiring(client, path) == Wiring::Outdated);
        places.extend(outdated.map(|path| (client, path)));
    }
    let is_idle = places.is_empty();
    for (client, path) in places {
        let fresh = Adapter::at(repo, client, &path);
        let earlier = adapters.iter().position(|known| known.file == fresh.file);
        let mut adapter = earlier.map_or(fresh, |index| adapters.remove(index));
        wire(plan, record, &mut adapter, &path)?;
        adapters.insert(earlier.unwrap_or(adapters.len()), adapter);
    }
    // Files of an earlier run are listed again, since a change of mode empties the list.
    let new = adapters.iter().filter(|adapter| adapter.is_new);
    let new: Vec<PathBuf> = new.map(|adapter| adapter.client.file().into()).collect();
    exclude::add(plan, record, &new)?;
    if is_idle {
        return Ok(());
    }
    if !clients.is_empty() && !config.is_set(Key::Atomic) {
        git_config::set(
            plan,
            record,
            &[("ultragit.atomic".to_owned(), "warn".to_owned())],
        )?;
    }
    // Save the record first, or a run that is killed would forget what it has inserted.
    let path = repo.shared_state(RECORD);
    plan.first(|plan| plan.write(&path, files::to_json(&path, &adapters)?))
}

pub fn remove(plan: &mut Plan) -> Result<()> {
    let repo = plan.repo;
    for adapter in recorded(repo) {
        for path in adapter.file.paths(repo) {
            plan.sweep(path.parent().unwrap_or(&path));
            if let Err(error) = unwire(plan, &adapter, &path) {
                let error = error.during(format_args!("{} is left alone", plan.name(&path)));
                let line = Line::from_error(Level::Warning, TOPIC, error);
                plan.say(line.hint("take out what calls 'git ultragit workflow' yourself"));
            }
        }
    }
    let common = repo.common_dir();
    let linked = entries(&common.join("worktrees"));
    for git_dir in linked.iter().map(PathBuf::as_path).chain([common]) {
        plan.sweep(git_dir);
        plan.put(&pull_request::subscription_file(git_dir), Content::Absent)?;
    }
    Ok(())
}

/// Tells whether each client that was wired in this worktree still is. `git clean -x` removes its
/// file.
pub fn status(repo: &Repo) -> Vec<Line> {
    let check = |client: Client, path: PathBuf| {
        let (title, shown) = (client.title(), repo.relative(&path).display());
        let fault = match wiring(client, &path) {
            Wiring::Current => return Line::ok(TOPIC, format!("{title} is wired in {shown}")),
            Wiring::Outdated => format!("{title} is wired for only some events in {shown}"),
            Wiring::Missing => format!("{title} is not wired in {shown}"),
        };
        Line::warning(TOPIC, fault)
            .hint(format!("run: git ultragit init --agent {}", client.name()))
    };
    let mut lines = Vec::new();
    for client in wired_here(repo) {
        let paths = client.files(repo).unwrap_or_default();
        lines.extend(paths.into_iter().map(|path| check(client, path)));
    }
    lines
}

/// Returns the clients that `init --agent` has wired in this worktree.
pub fn wired_here(repo: &Repo) -> Vec<Client> {
    let is_here = |adapter: &Adapter| {
        let path = repo.work_tree().map(|top| top.join(adapter.client.file()));
        path.is_some_and(|path| adapter.file == Adapter::at(repo, adapter.client, &path).file)
    };
    let here = recorded(repo).into_iter().filter(is_here);
    here.map(|adapter| adapter.client).collect()
}

#[derive(PartialEq, Eq)]
enum Wiring {
    Current,
    /// The file calls us, but not for all that this release listens to.
    Outdated,
    Missing,
}

fn wiring(client: Client, path: &Path) -> Wiring {
    let Ok(Some(bytes)) = files::read(path, 16 * files::MIB) else {
        return Wiring::Missing;
    };
    let now = Content::File(bytes, None);
    let calls_us = is_our_plugin(&now) || now.bytes().contains_str(client.command());
    match with_adapter(&now, client) {
        Ok((text, _)) if text.as_bytes() == now.bytes() => Wiring::Current,
        Ok(_) if calls_us => Wiring::Outdated,
        _ => Wiring::Missing,
    }
}

/// Reads the recorded adapters. If the record is corrupt, it assumes that any client of this
/// worktree may be wired.
fn recorded(repo: &Repo) -> Vec<Adapter> {
    let guess = |client: Client| {
        let path = repo.work_tree()?.join(client.file());
        path.exists().then(|| Adapter::at(repo, client, &path))
    };
    files::read_json(&repo.shared_state(RECORD))
        .map(Option::unwrap_or_default)
        .unwrap_or_else(|_| Client::ALL.into_iter().filter_map(guess).collect())
}

fn wire(plan: &mut Plan, record: &mut Record, adapter: &mut Adapter, path: &Path) -> Result<()> {
    let client = adapter.client;
    let (title, shown) = (client.title(), plan.name(path));
    let obstacle = obstacle(plan.repo, path)?;
    let old = plan.read(path)?;
    let wired = with_adapter(&old, client);
    if let Some(caveat) = client.caveat() {
        plan.say(Line::info(TOPIC, caveat));
    }
    if wired
        .as_ref()
        .is_ok_and(|(text, _)| text.as_bytes() == old.bytes())
    {
        plan.say(Line::ok(
            TOPIC,
            format!("{title} is already wired in {shown}"),
        ));
        return Ok(());
    }
    if let Some((place, obstacle)) = obstacle {
        let snippet = match client {
            Client::OpenCode => OPENCODE_PLUGIN.to_owned(),
            _ => settings::snippet(client),
        };
        let message = format!("{shown} is left alone: {} {obstacle}", plan.name(&place));
        let line = Line::warning(TOPIC, message);
        plan.say(line.hint(format!(
            "to wire {title}, add this to it yourself:\n{snippet}"
        )));
        return Ok(());
    }
    let (text, pieces) = wired.map_err(|error| {
        (error.during(format_args!("cannot wire {title} in {shown}")))
            .hint("correct that file or move it away, then run init again")
    })?;
    adapter.is_new |= old == Content::Absent;
    if !old.bytes().contains_str(client.command()) {
        adapter.pieces.clear();
    }
    adapter.pieces.extend(pieces);
    for created in plan.make_folder(path.parent().unwrap_or(path)) {
        record.created.add(plan.repo, &created);
    }
    let new = old.with(text.into_bytes());
    plan.replace(path, old, new);
    plan.announce(TOPIC, ("wire", "Wired"), &format!("{title} in {shown}"));
    Ok(())
}

fn with_adapter(old: &Content, client: Client) -> Result<(String, Vec<String>)> {
    match (client, old) {
        (Client::OpenCode, _) if *old == Content::Absent || is_our_plugin(old) => {
            Ok((OPENCODE_PLUGIN.to_owned(), Vec::new()))
        }
        (Client::OpenCode, _) => Err(Error::new("that is somebody else's plugin")),
        (_, Content::Absent) => settings::add(settings::EMPTY, client),
        _ => settings::add(text(old)?, client),
    }
}

fn unwire(plan: &mut Plan, adapter: &Adapter, path: &Path) -> Result<()> {
    let (client, old) = (adapter.client, plan.read(path)?);
    let is_untouched = !adapter.is_new && adapter.pieces.is_empty();
    let obstacle = obstacle(plan.repo, path)?;
    if old == Content::Absent || is_untouched && obstacle.is_some() {
        return Ok(());
    }
    let new = match client {
        Client::OpenCode if is_our_plugin(&old) => Content::Absent,
        Client::OpenCode => return Ok(()),
        _ => match settings::remove(text(&old)?, client, &adapter.pieces)? {
            rest if adapter.is_new && settings::is_empty(&rest) => Content::Absent,
            rest => old.with(rest.into_bytes()),
        },
    };
    if new == old {
        return Ok(());
    }
    if let Some((place, obstacle)) = obstacle {
        return Err(Error::new(format!("{} {obstacle}", plan.name(&place))));
    }
    let what = format!("{}'s adapter from {}", client.title(), plan.name(path));
    plan.announce(TOPIC, ("remove", "Removed"), &what);
    plan.replace(path, old, new);
    Ok(())
}

/// Returns what keeps us from writing the file, and the path that it concerns.
fn obstacle(repo: &Repo, path: &Path) -> Result<Option<(PathBuf, Obstacle)>> {
    let folder = Folder::at(repo, path.parent().unwrap_or(path))?;
    if folder.obstacle == Some(Obstacle::NotAFolder) {
        let shown = repo.relative(&folder.path).display();
        return Err(Error::new(format!("{shown} is not a folder")).hint("move it away"));
    }
    Ok(folder.obstacle_at(&folder.path.join(path.file_name().unwrap_or_default())))
}

fn is_our_plugin(content: &Content) -> bool {
    text(content).is_ok_and(|text| text.lines().next() == OPENCODE_PLUGIN.lines().next())
}

fn text(content: &Content) -> Result<&str> {
    match content {
        Content::File(bytes, _) => {
            std::str::from_utf8(bytes).map_err(|_| Error::new("it is not UTF-8 text"))
        }
        _ => Err(Error::new("it is not a regular file")),
    }
}

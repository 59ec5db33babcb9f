//! Plans the registration of the server with a client, reverses it, and reports on it.
//!
//! Registering only inserts text. If the file is still as we left it, uninstall cuts that text out
//! and every byte is restored. If it has been edited, uninstall removes our entry by its name.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::project_file::ProjectFile;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::setup::content::Content;
use crate::setup::plan::Plan;
use crate::setup::record::{Record, StoredPaths};
use crate::setup::shims::{Folder, Obstacle};
use crate::setup::{Level, Line, exclude};
use crate::sys::files;
use crate::workflow::clients::Client;

const TOPIC: &str = "mcp";
/// This file in the shared state folder lists the registrations.
const RECORD: &str = "mcp.json";

/// One project file in one worktree.
#[derive(Serialize, Deserialize)]
struct Registration {
    file: StoredPaths,
    /// Those that were asked for. Two clients may read the same file.
    clients: Vec<Client>,
    is_new: bool,
    /// `None` if the entry is the user's own, or is left for them to add.
    inserted: Option<Inserted>,
}

/// The user's settings may hold secrets, so no text of the file is recorded.
#[derive(Serialize, Deserialize)]
struct Inserted {
    bytes: Range<usize>,
    /// That of the whole file afterwards.
    digest: String,
}

pub fn install(plan: &mut Plan, record: &mut Record, clients: &[Client]) -> Result<()> {
    let repo = plan.repo;
    let top = repo.require_work_tree("init")?;
    let mut registrations = recorded(plan);
    for &client in clients {
        let project_file = ProjectFile::of(client);
        let path = top.join(project_file.path);
        let file = stored(repo, &path);
        let earlier = registrations.iter().position(|known| known.file == file);
        let mut registration = match earlier {
            Some(index) => registrations.remove(index),
            None => Registration {
                file,
                clients: Vec::new(),
                is_new: false,
                inserted: None,
            },
        };
        if !registration.clients.contains(&client) {
            registration.clients.push(client);
        }
        register(plan, record, &mut registration, client, &path).map_err(|error| {
            let what = format!("cannot register the MCP server in {}", project_file.path);
            (error.during(what)).hint("correct that file or move it away, then run init again")
        })?;
        registrations.insert(earlier.unwrap_or(registrations.len()), registration);
    }
    // Files of an earlier run are listed again, since a change of mode empties the list.
    let new = registrations.iter().filter(|it| it.is_new);
    let new = new.filter_map(|it| it.clients.first().copied().map(ProjectFile::of));
    let new = BTreeSet::from_iter(new.map(|file| PathBuf::from(file.path)));
    exclude::add(plan, record, &Vec::from_iter(new))?;
    if clients.is_empty() {
        return Ok(());
    }
    // Save the record first, or a run that is killed would forget what it has inserted.
    let path = repo.shared_state(RECORD);
    plan.first(|plan| plan.write(&path, files::to_json(&path, &registrations)?))
}

pub fn remove(plan: &mut Plan) {
    for registration in recorded(plan) {
        for path in registration.file.paths(plan.repo) {
            plan.sweep(path.parent().unwrap_or(&path));
            if let Err(error) = unregister(plan, &registration, &path) {
                let error = error.during(format_args!("{} is left alone", plan.name(&path)));
                let line = Line::from_error(Level::Warning, TOPIC, error);
                plan.say(line.hint("take out the server 'ultragit' yourself"));
            }
        }
    }
}

/// Tells whether each registration in this worktree still stands. `git clean -x` removes its file.
pub fn status(repo: &Repo) -> Result<Vec<Line>> {
    let top = repo.require_work_tree("status")?;
    let mut lines = Vec::new();
    for registration in load(repo)? {
        for &client in &registration.clients {
            let project_file = ProjectFile::of(client);
            let path = top.join(project_file.path);
            if registration.file != stored(repo, &path) {
                continue;
            }
            let bytes = files::read(&path, 16 * files::MIB).ok().flatten();
            let text = String::from_utf8(bytes.unwrap_or_default()).unwrap_or_default();
            let place = format!("for {} in {}", client.title(), project_file.path);
            let remedy = format!("run: git ultragit init --agent {} --mcp", client.name());
            lines.push(match project_file.insertion(&text) {
                Ok(None) => Line::ok(TOPIC, format!("The MCP server is registered {place}")),
                _ => Line::warning(TOPIC, format!("The MCP server is not registered {place}"))
                    .hint(remedy),
            });
        }
    }
    Ok(lines)
}

fn register(
    plan: &mut Plan,
    record: &mut Record,
    registration: &mut Registration,
    client: Client,
    path: &Path,
) -> Result<()> {
    let project_file = ProjectFile::of(client);
    let place = format!("for {} in {}", client.title(), project_file.path);
    let old = plan.read(path)?;
    let insertion = text(&old).and_then(|text| project_file.insertion(text));
    if matches!(insertion, Ok(None)) {
        let message = format!("The MCP server is already registered {place}");
        plan.say(Line::ok(TOPIC, message));
        return Ok(());
    }
    if let Some(obstacle) = obstacle(plan, path)? {
        let message = format!("{} is left alone: {obstacle}", project_file.path);
        plan.say(Line::warning(TOPIC, message).hint(format!(
            "to register the MCP server, add this to it yourself:\n{}",
            project_file.snippet()
        )));
        return Ok(());
    }
    let (at, entry) = insertion?.unwrap_or_default();
    let mut new = text(&old)?.to_owned();
    new.insert_str(at, &entry);
    registration.is_new |= old == Content::Absent;
    registration.inserted = Some(Inserted {
        bytes: at..at + entry.len(),
        digest: digest(&new),
    });
    for created in plan.make_folder(path.parent().unwrap_or(path)) {
        record.created.add(plan.repo, &created);
    }
    let new = old.with(new.into_bytes());
    plan.replace(path, old, new);
    let what = format!("the MCP server {place}");
    plan.announce(TOPIC, ("register", "Registered"), &what);
    Ok(())
}

fn unregister(plan: &mut Plan, registration: &Registration, path: &Path) -> Result<()> {
    let (Some(inserted), Some(&client)) = (&registration.inserted, registration.clients.first())
    else {
        return Ok(());
    };
    let (project_file, old) = (ProjectFile::of(client), plan.read(path)?);
    let now = text(&old)?;
    if project_file.insertion(now)?.is_some() {
        return Ok(());
    }
    if let Some(obstacle) = obstacle(plan, path)? {
        return Err(Error::new(obstacle));
    }
    let rest = match (
        now.get(..inserted.bytes.start),
        now.get(inserted.bytes.end..),
    ) {
        (Some(before), Some(after)) if digest(now) == inserted.digest => [before, after].concat(),
        _ => project_file.without_entry(now)?,
    };
    let is_empty = matches!(
        String::from_iter(rest.split_whitespace()).as_str(),
        "" | "{}"
    );
    let new = match registration.is_new && is_empty {
        true => Content::Absent,
        false => old.with(rest.into_bytes()),
    };
    let what = format!("the MCP server from {}", plan.name(path));
    plan.announce(TOPIC, ("remove", "Removed"), &what);
    plan.replace(path, old, new);
    Ok(())
}

/// Says what keeps us from writing the file, if anything does.
fn obstacle(plan: &Plan, path: &Path) -> Result<Option<String>> {
    let folder = Folder::at(plan.repo, path.parent().unwrap_or(path))?;
    let found = folder.obstacle_at(&folder.path.join(path.file_name().unwrap_or_default()));
    Ok(found.map(|(place, obstacle)| match obstacle {
        Obstacle::NotAFolder => format!("{} is not a folder", plan.name(&place)),
        _ => format!("{} {obstacle}", plan.name(&place)),
    }))
}

fn load(repo: &Repo) -> Result<Vec<Registration>> {
    Ok(files::read_json(&repo.shared_state(RECORD))?.unwrap_or_default())
}

/// Works like [`load`], but a corrupt record only causes a warning.
fn recorded(plan: &mut Plan) -> Vec<Registration> {
    load(plan.repo).unwrap_or_else(|error| {
        let line = Line::from_error(Level::Warning, TOPIC, error);
        plan.say(line.hint("uninstall cannot tell where the MCP server was registered before"));
        Vec::new()
    })
}

fn stored(repo: &Repo, path: &Path) -> StoredPaths {
    let mut file = StoredPaths::default();
    file.add(repo, path);
    file
}

fn digest(text: &str) -> String {
    sha1_smol::Sha1::from(text).digest().to_string()
}

fn text(content: &Content) -> Result<&str> {
    match content {
        Content::Absent | Content::File(..) => {
            std::str::from_utf8(content.bytes()).map_err(|_| Error::new("it is not UTF-8 text"))
        }
        _ => Err(Error::new("it is not a regular file")),
    }
}

//! Parts: the user's own scripts for a hook, in `<root>/<hook>.d/`.

mod manifest;
mod run;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::error::{Error, Result, similar_names};
use crate::git::Repo;
use crate::store::config::Config;
use crate::sys::files;
pub use manifest::{Manifest, Overlay};
pub use run::run;

/// The hooks that git runs on the committer's side, and that can be served without changing what git does.
pub const HOOKS: [&str; 21] = [
    "applypatch-msg",
    "pre-applypatch",
    "post-applypatch",
    "pre-commit",
    "pre-merge-commit",
    "prepare-commit-msg",
    "commit-msg",
    "post-commit",
    "pre-rebase",
    "post-checkout",
    "post-merge",
    "pre-push",
    "post-rewrite",
    "pre-auto-gc",
    "reference-transaction",
    "post-index-change",
    "sendemail-validate",
    "p4-changelist",
    "p4-prepare-changelist",
    "p4-post-changelist",
    "p4-pre-submit",
];
const VERSIONED_ROOTS: [&str; 2] = [".githooks/parts", ".githooks"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// In the git folder, and so this clone's own.
    Ephemeral,
    /// Tracked, and so a stranger's code.
    Versioned,
    /// Named by `ultragit.root`.
    User,
}

#[derive(Debug, Clone)]
pub struct Root {
    pub kind: Kind,
    /// A relative one starts at the top of the working tree.
    pub path: PathBuf,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub name: String,
    pub path: PathBuf,
    pub kind: Kind,
    /// False for a versioned part until the user has passed `--overlay`.
    pub is_trusted: bool,
}

/// Everything of ephemeral mode lives here.
pub fn home(repo: &Repo) -> PathBuf {
    repo.common_dir().join(".githooks")
}

pub fn own_root(repo: &Repo) -> PathBuf {
    home(repo).join("parts")
}

pub fn check_hook(name: &str) -> Result<&'static str> {
    HOOKS.into_iter().find(|hook| *hook == name).ok_or_else(|| {
        Error::usage(format!("'{name}' is not a client-side hook")).hint(
            match similar_names(name, HOOKS).first() {
                Some(near) => format!("did you mean '{near}'?"),
                None => "see: git help hooks".to_owned(),
            },
        )
    })
}

pub fn takes_stdin(hook: &str) -> bool {
    matches!(hook, "pre-push" | "post-rewrite" | "reference-transaction")
}

/// Every root, in the order of the overlay.
pub fn roots(repo: &Repo, config: &Config, overlay: Option<Overlay>) -> Vec<Root> {
    let users =
        config.roots().iter().map(
            |path| match path.strip_prefix("~/").zip(std::env::home_dir()) {
                Some((rest, home)) => home.join(rest),
                None => PathBuf::from(path),
            },
        );
    let mut roots = vec![Root {
        kind: Kind::Ephemeral,
        path: own_root(repo),
    }];
    roots.extend(VERSIONED_ROOTS.map(|path| Root {
        kind: Kind::Versioned,
        path: path.into(),
    }));
    roots.extend(users.map(|path| Root {
        kind: Kind::User,
        path,
    }));
    if overlay == Some(Overlay::VersionedFirst) {
        roots.sort_by_key(|root| root.kind != Kind::Versioned);
    }
    roots
}

/// A hook's parts, in the order that they run.
pub fn list(repo: &Repo, config: &Config, overlay: Option<Overlay>, hook: &str) -> Vec<Part> {
    let mut parts: Vec<Part> = Vec::new();
    for root in roots(repo, config, overlay) {
        let folder = repo
            .work_tree()
            .unwrap_or(repo.git_dir())
            .join(&root.path)
            .join(format!("{hook}.d"));
        let mut paths: Vec<PathBuf> = std::fs::read_dir(folder)
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path())
            .collect();
        paths.sort();
        for path in paths.into_iter().filter(|path| !path.is_dir()) {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            let is_trusted = root.kind != Kind::Versioned || overlay.is_some();
            // Naming a versioned root as one's own trusts it, and must not run it twice.
            match parts.iter_mut().find(|part| part.path == path) {
                Some(part) => part.is_trusted |= is_trusted,
                None if name.starts_with('.') || name.ends_with('~') => {}
                None => parts.push(Part {
                    name,
                    path,
                    kind: root.kind,
                    is_trusted,
                }),
            }
        }
    }
    if overlay == Some(Overlay::Merge) {
        parts.sort_by(|a, b| a.path.file_name().cmp(&b.path.file_name()));
    }
    parts
}

/// A warning for each name that two roots hold, where no overlay says which goes first.
pub fn clashes(repo: &Repo, parts: &[Part], overlay: Option<Overlay>) -> Vec<Error> {
    let mut by_name: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    for part in parts.iter().filter(|_| overlay.is_none()) {
        by_name
            .entry(&part.name)
            .or_default()
            .push(repo.relative(&part.path).display().to_string());
    }
    let warning = |paths: Vec<String>| {
        Error::new(format!(
            "two roots hold the same part name: {}; using ephemeral-first",
            paths.join(" and ")
        ))
        .hint("choose an order with: git ultragit init --mode ephemeral --overlay ORDER")
    };
    by_name
        .into_values()
        .filter(|paths| paths.len() > 1)
        .map(warning)
        .collect()
}

/// Copies a script into this clone's own root.
pub fn add(repo: &Repo, hook: &str, file: &Path) -> Result<PathBuf> {
    let unfit = |cause: &str| Error::new(format!("cannot add {}: {cause}", file.display()));
    let name = file
        .file_name()
        .filter(|_| file.is_file())
        .ok_or_else(|| unfit("there is no such file").hint("name a script"))?;
    if name.as_encoded_bytes().starts_with(b".") || name.as_encoded_bytes().ends_with(b"~") {
        return Err(unfit("names that start with . or end with ~ are never run").hint("rename it"));
    }
    let bytes = files::read(file, 256 * files::MIB)?.unwrap_or_default();
    if let Some(flaw) = files::script_flaw(&bytes) {
        return Err(unfit(&format!("it {flaw}")).hint(run::RESAVE));
    }
    let path = own_root(repo).join(format!("{hook}.d")).join(name);
    if files::read(&path, 256 * files::MIB)?.is_some_and(|old| old != bytes) {
        return Err(unfit("another part has that name").hint(format!(
            "remove it first: git ultragit parts remove {hook} {}",
            name.display()
        )));
    }
    files::replace(&path, &bytes, files::executable_permissions()).map(|()| path)
}

/// Deletes a part from this clone's own root. Other roots are not ours to edit.
pub fn remove(repo: &Repo, parts: &[Part], name: &str) -> Result<PathBuf> {
    let named = parts
        .iter()
        .filter(|part| part.name == name)
        .min_by_key(|part| part.kind);
    let part = named.ok_or_else(|| {
        Error::new(format!("that hook has no part named '{name}'"))
            .hint("see them with: git ultragit parts list")
    })?;
    if part.kind != Kind::Ephemeral {
        return Err(Error::new(format!(
            "{} was not added by this command",
            repo.relative(&part.path).display()
        ))
        .hint("delete the file yourself"));
    }
    files::remove(&part.path)?;
    // Hooks test for the folder, so an empty one would cost a call.
    let _ = part.path.parent().map(std::fs::remove_dir);
    Ok(part.path.clone())
}

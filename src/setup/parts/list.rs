//! Finding a hook's parts in all roots, and deciding which of them may run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Overlay;
use super::roots::{Kind, roots};
use crate::error::Error;
use crate::git::Repo;
use crate::store::config::Config;

#[derive(Debug, Clone)]
pub struct Part {
    pub name: String,
    pub path: PathBuf,
    pub kind: Kind,
    /// False for a versioned part until the user has passed `--overlay`.
    pub is_trusted: bool,
}

/// Returns a hook's parts, in the order that they run.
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

/// Returns a warning for each name that two roots hold, where no overlay says which goes first.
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

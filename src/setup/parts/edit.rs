//! Adding parts to this clone's own root, and removing them.

use std::path::{Path, PathBuf};

use super::run::RESAVE;
use super::{Kind, Part, own_root};
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::sys::files;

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
        return Err(unfit(&format!("it {flaw}")).hint(RESAVE));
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

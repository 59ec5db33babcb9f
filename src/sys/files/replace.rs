//! Replaces a file atomically, by writing a temporary file and renaming it. It also removes the
//! temporary files of writers that were killed.

use std::fs::{self, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{in_folder, share, walk};
use crate::error::{Error, Result};

const TEMPORARY: &str = ".ultragit-tmp";
/// No live writer holds a temporary file for this long.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// Replaces one of our state files, making its folder if need be. A power cut may leave it cut off.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    swap_in(path, None, |file| file.write_all(bytes))
}

/// Works like [`write`] for a file that the user or git relies on, which stays whole even after a
/// power cut. If no permissions are given, the file keeps its own.
pub fn replace(path: &Path, bytes: &[u8], permissions: Option<Permissions>) -> Result<()> {
    if let Some(folder) = path.parent() {
        sweep(folder);
    }
    swap_in(path, permissions, |file| write_through(file, bytes))
}

/// Returns once the bytes are on the disk, where the file system can say so.
pub fn write_through(file: &mut fs::File, bytes: &[u8]) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, Unsupported};
    file.write_all(bytes)?;
    match file.sync_data() {
        Err(cause) if matches!(cause.kind(), InvalidInput | Unsupported) => Ok(()),
        outcome => outcome,
    }
}

fn swap_in(
    path: &Path,
    permissions: Option<Permissions>,
    fill: impl Fn(&mut fs::File) -> io::Result<()>,
) -> Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    let current = fs::metadata(path).ok().map(|file| file.permissions());
    // A caller who asks for the mode that the file has is editing a file of the user's.
    let keeps_mode = permissions.is_some() && permissions == current;
    let permissions = permissions.or(current);
    // The second attempt also serves a writer whose file another has just swept away.
    let attempt = || -> io::Result<()> {
        // We open the file ourselves, because tempfile would not apply the user's umask.
        let open = |name: &Path| fs::File::create_new(name);
        let (mut file, mut name) = tempfile::Builder::new()
            .prefix(TEMPORARY)
            .make_in(folder, open)?
            .into_parts();
        if let Some(permissions) = &permissions {
            file.set_permissions(permissions.clone())?;
        }
        if !keeps_mode {
            share(&name);
        }
        fill(&mut file)?;
        fs::rename(&name, path).inspect(|()| name.disable_cleanup(true))
    };
    in_folder(folder, attempt).map_err(|cause| Error::io("write to", path, &cause))
}

/// Tests that a file can be written in the folder.
pub fn probe(folder: &Path) -> io::Result<()> {
    // Keep only the cause, since tempfile's text adds a path that means nothing to the user.
    let plain = |cause: io::Error| match cause.kind() {
        io::ErrorKind::StorageFull => io::Error::new(cause.kind(), "no space left on device"),
        kind => kind.into(),
    };
    (tempfile::tempfile_in(folder).and_then(|mut file| file.write_all(b"\n"))).map_err(plain)
}

pub fn is_temporary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(TEMPORARY.as_bytes())
}

pub fn temporaries(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .map(|entry| entry.path())
        .filter(|path| is_temporary(path))
}

/// Removes our temporary files from a folder in which we seldom write.
pub fn sweep(folder: &Path) {
    for path in temporaries(folder) {
        let _ = fs::remove_file(path);
    }
}

/// Removes old temporary files at any depth of a folder in which other processes may be writing.
pub fn sweep_abandoned(folder: &Path) {
    let age = |path: &Path| path.metadata().ok()?.modified().ok()?.elapsed().ok();
    for path in walk(folder) {
        if is_temporary(&path) && age(&path) > Some(ABANDONED_AFTER) {
            let _ = fs::remove_file(path);
        }
    }
}

//! Whole-file reads with a limit, and writes that never leave half a file.

mod json;
pub mod jsonc;
mod lock;
mod lock_marker;
mod loose_object;
mod permissions;
mod replace;
mod text;

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
pub use json::{check_json_size, parse_json};
pub use lock::Lock;
pub use lock_marker::{LockMarker, remove_stale_lock};
pub use loose_object::write_loose_object;
pub use permissions::{
    SharedMode, create_folder, register_shared_folder, share, share_recursively,
};
pub use replace::{
    is_temporary, probe, replace, sweep, sweep_abandoned, temporaries, write, write_through,
};
pub use text::{BOM, decode, script_flaw, split_bom, with_lf, without_bom};

pub const MIB: u64 = 1024 * 1024;

/// Builds the error for input that is past a limit.
pub fn too_large(what: impl std::fmt::Display, limit: u64) -> Error {
    Error::new(format!(
        "{what} is larger than the limit of {} MiB",
        limit / MIB
    ))
}

/// Returns the file's bytes, or `None` when there is no such file.
pub fn read(path: &Path, limit: u64) -> Result<Option<Vec<u8>>> {
    // Check the file's type first, since opening a pipe waits for a writer.
    let found = fs::metadata(path).and_then(|metadata| {
        if !metadata.is_file() && !metadata.is_dir() {
            return Err(io::Error::other("not a regular file"));
        }
        (metadata.len() <= limit)
            .then(|| fs::File::open(path))
            .transpose()
    });
    match found {
        Ok(Some(file)) => read_from(file, path, limit).map(Some),
        Ok(None) => Err(too_large(path.display(), limit)),
        Err(cause) if is_absent(&cause) => Ok(None),
        Err(cause) => Err(Error::io("read", path, &cause)),
    }
}

pub fn read_from(source: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .map_err(|cause| Error::io("read", name, &cause))?;
    if bytes.len() as u64 > limit {
        return Err(too_large(name.display(), limit));
    }
    Ok(bytes)
}

/// Reads a file that a person saved, as text without its byte order mark.
pub fn read_text(path: &Path, limit: u64) -> Result<Option<String>> {
    read(path, limit)?
        .map(|bytes| decode(&bytes).map_err(|error| error.during(path.display())))
        .transpose()
}

/// Reads one of our own state files.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let parse = |bytes: Vec<u8>| {
        serde_json::from_slice(&bytes)
            .map_err(|cause| Error::new(format!("{} is corrupt ({cause})", path.display())))
    };
    read(path, 64 * MIB)?.map(parse).transpose()
}

/// Reads state that we can do without: a missing or damaged file gives the default.
pub fn read_json_or_default<T: DeserializeOwned + Default>(path: &Path) -> T {
    read_json(path).ok().flatten().unwrap_or_default()
}

pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(path, &to_json(path, value)?)
}

pub fn to_json(path: &Path, value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = serde_json::to_vec_pretty(value)
        .map_err(|cause| Error::io("encode", path, &cause.into()))?;
    bytes.push(b'\n');
    Ok(bytes)
}

/// Writes JSON without whitespace, for caches that no person reads.
pub fn write_compact_json(path: &Path, value: &impl Serialize) -> Result<()> {
    write(
        path,
        &serde_json::to_vec(value).map_err(|cause| Error::io("encode", path, &cause.into()))?,
    )
}

pub fn append(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || {
        let mut file = fs::File::options().create(true).append(true).open(path)?;
        share(path);
        file.write_all(bytes)
    };
    in_folder(path.parent().unwrap_or(Path::new(".")), attempt)
        .map_err(|cause| Error::io("write to", path, &cause))
}

/// Appends to a log of lines, first dropping its older half if it would pass `limit`.
pub fn append_bounded(path: &Path, bytes: &[u8], limit: u64) -> Result<()> {
    if path
        .metadata()
        .is_ok_and(|file| file.len() + bytes.len() as u64 > limit)
    {
        let old = read(path, 64 * limit).ok().flatten().unwrap_or_default();
        let tail = old
            .iter()
            .skip(old.len().saturating_sub(limit as usize / 2))
            .skip_while(|&&byte| byte != b'\n')
            .skip(1);
        write(path, &tail.copied().collect::<Vec<u8>>())?;
    }
    append(path, bytes)
}

/// Runs `attempt`, and again after making `folder` if that was missing.
fn in_folder<T>(folder: &Path, attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    match attempt() {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
            create_folder(folder)?;
            attempt()
        }
        outcome => outcome,
    }
}

/// Removes the file, and says whether it was there.
pub fn remove(path: &Path) -> Result<bool> {
    match fs::remove_file(path) {
        Ok(()) => Ok(true),
        Err(cause) if is_absent(&cause) => Ok(false),
        Err(cause) => Err(Error::io("remove", path, &cause)),
    }
}

/// Returns the folder's `*.json` files in order of name. A missing folder has none.
pub fn list_json(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut paths: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "json")
        })
        .collect();
    paths.sort();
    paths
}

/// Returns the files below the folder, at any depth.
pub fn walk(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = |entry: fs::DirEntry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => walk(&entry.path()),
        _ => vec![entry.path()],
    };
    entries.flat_map(files).collect()
}

pub fn executable_permissions() -> Option<fs::Permissions> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::PermissionsExt::from_mode(0o755));
    #[cfg(not(unix))]
    return None;
}

pub fn is_executable(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|metadata| {
        #[cfg(unix)]
        return metadata.is_file()
            && std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o111 != 0;
        #[cfg(not(unix))]
        return metadata.is_file();
    })
}

/// Converts a path that git printed, which need not be UTF-8.
pub fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    bstr::ByteSlice::to_path_lossy(bytes).into_owned()
}

fn is_absent(cause: &io::Error) -> bool {
    matches!(
        cause.kind(),
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory
    )
}

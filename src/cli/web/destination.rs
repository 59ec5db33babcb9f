//! The folder that the site is written to.
//!
//! A marker file shows that a folder is a site of ours. Only then is anything in it deleted, and
//! only the names that a site has. Those go whole, so no page of an earlier run is left to show
//! words that have since been retracted.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::address::{FOLDERS, TOP_PAGES};
use crate::error::{Error, Result};

const MARKER: &str = ".ultragit-site";
const MARKER_TEXT: &str =
    "git ultragit web wrote this folder, and replaces its pages on each run.\n";

pub struct Destination {
    folder: PathBuf,
}

impl Destination {
    /// Makes the folder, or clears an earlier site from it.
    pub fn prepare(folder: &Path) -> Result<Self> {
        let destination = Self {
            folder: folder.to_owned(),
        };
        fs::create_dir_all(folder).map_err(|cause| Error::io("create", folder, &cause))?;
        let marker = folder.join(MARKER).symlink_metadata();
        if !marker.is_ok_and(|marker| marker.is_file()) {
            let entries = fs::read_dir(folder);
            let mut entries = entries.map_err(|cause| Error::io("read", folder, &cause))?;
            if entries.next().is_some() {
                let message = format!("{} is not empty, and is not a site", folder.display());
                return Err(Error::new(message).hint("give --out a new or an empty folder"));
            }
            destination.write(MARKER, MARKER_TEXT)?;
        }
        for name in TOP_PAGES.into_iter().chain(FOLDERS) {
            let path = folder.join(name);
            remove(&path).map_err(|cause| Error::io("remove", &path, &cause))?;
        }
        for name in FOLDERS {
            let path = folder.join(name);
            fs::create_dir(&path).map_err(|cause| Error::io("create", &path, &cause))?;
        }
        Ok(destination)
    }

    pub fn write(&self, address: &str, text: &str) -> Result<()> {
        fs::write(self.folder.join(address), text).map_err(|cause| self.failure(address, &cause))
    }

    /// Opens a file that is too long to hold in memory.
    pub fn create(&self, address: &str) -> Result<File> {
        File::create(self.folder.join(address)).map_err(|cause| self.failure(address, &cause))
    }

    pub fn failure(&self, address: &str, cause: &io::Error) -> Error {
        Error::io("write to", &self.folder.join(address), cause)
    }
}

/// A symbolic link is removed itself, and never followed.
fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(found) if found.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(()),
        Err(cause) => Err(cause),
    }
}

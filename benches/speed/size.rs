//! What an installation weighs.

use std::path::Path;

use crate::Result;
use crate::report::Outcome;
use crate::sandbox::Sandbox;

pub fn hook(sandbox: &Sandbox) -> Result<Outcome> {
    bytes(&sandbox.prefix.join("bin/git-ultragit-hook")).map(Outcome::Bytes)
}

pub fn installed(sandbox: &Sandbox) -> Result<Outcome> {
    bytes(&sandbox.prefix).map(Outcome::Bytes)
}

fn bytes(path: &Path) -> Result<u64> {
    let metadata = path.symlink_metadata()?;
    if !metadata.is_dir() {
        return Ok(metadata.len());
    }
    path.read_dir()?.map(|entry| bytes(&entry?.path())).sum()
}

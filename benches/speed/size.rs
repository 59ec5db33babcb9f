//! What an installation weighs.

use std::path::Path;

use crate::Result;
use crate::report::Outcome;
use crate::sandbox::Sandbox;

pub fn hook(sandbox: &Sandbox) -> Result<Outcome> {
    let size = bytes(&sandbox.prefix.join("bin/git-ultragit-hook"))?;
    Ok(Outcome::Bytes(size, "git-ultragit-hook".to_owned()))
}

pub fn installed(sandbox: &Sandbox) -> Result<Outcome> {
    let size = bytes(&sandbox.prefix)?;
    Ok(Outcome::Bytes(
        size,
        "all that make install writes".to_owned(),
    ))
}

fn bytes(path: &Path) -> Result<u64> {
    let metadata = path.symlink_metadata()?;
    if !metadata.is_dir() {
        return Ok(metadata.len());
    }
    path.read_dir()?.map(|entry| bytes(&entry?.path())).sum()
}

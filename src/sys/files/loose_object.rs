//! Writes the file of a loose object by git's rules.

#![allow(
    unsafe_code,
    reason = "the standard library drops the result of `close`"
)]

use std::io;
use std::path::Path;

/// Creates the file whole and read-only, or not at all.
#[cfg(unix)]
pub fn write_loose_object(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use std::fs::{self, File};
    use std::io::Write;
    use std::os::fd::IntoRawFd;
    use std::os::unix::fs::OpenOptionsExt;

    let folder = path.parent().unwrap_or(Path::new("."));
    let mut options = File::options();
    options.write(true).create_new(true).mode(0o444);
    // If we are killed, `git fsck` ignores a file with this prefix, and `git gc` removes it.
    let create = || {
        tempfile::Builder::new()
            .prefix("tmp_obj_")
            .make_in(folder, |name| options.open(name))
    };
    let (mut file, mut name) = super::in_folder(folder, create)?.into_parts();
    super::share(&name);
    file.write_all(bytes)?;
    // A network file system may report a full disk only when the file is closed.
    // SAFETY: the descriptor is open, and the file has given it up.
    if unsafe { libc::close(file.into_raw_fd()) } != 0 {
        return Err(io::Error::last_os_error());
    }
    fs::rename(&name, path).inspect(|()| name.disable_cleanup(true))
}

#[cfg(not(unix))]
pub fn write_loose_object(_: &Path, _: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

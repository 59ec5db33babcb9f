//! Converts between paths and the `file:` URIs by which an editor names its documents.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::sys::files;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// Returns `None` for anything but a file on this machine.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file://")?;
    let path = rest.strip_prefix("localhost").unwrap_or(rest);
    let inside_root = path.strip_prefix('/')?;
    // On Windows the drive's letter follows that slash.
    let path = if cfg!(windows) { inside_root } else { path };
    let bytes = Vec::from_iter(percent_decode_str(path));
    Some(files::path_from_bytes(&bytes))
}

pub fn from_path(path: &Path) -> String {
    let mut bytes = path.as_os_str().as_encoded_bytes().to_vec();
    if cfg!(windows) {
        bytes = bstr::concat([b"/".to_vec(), bstr::ByteSlice::replace(&*bytes, "\\", "/")]);
    }
    format!("file://{}", percent_encode(&bytes, ESCAPED))
}

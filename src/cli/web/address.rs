//! Where each page is, from the top of the site.
//!
//! A path in git may hold any byte, differ from another only in letter case, or be too long for
//! the disk. So a file's page is named by a hash of its path, after a few plain letters that help a
//! person to recognise it: `src/Pool.rs` is at `files/src-pool-rs-<hash>.html`. Such an address
//! needs no escaping in a URL, and stays the same from one run to the next.

use std::path::Path;

use crate::git::CommitId;

pub const OVERVIEW: &str = "index.html";
pub const ASSUMPTIONS: &str = "assumptions.html";
pub const SEARCH: &str = "search.html";
pub const TOP_PAGES: [&str; 3] = [OVERVIEW, ASSUMPTIONS, SEARCH];
pub const FOLDERS: [&str; 4] = ["assets", "commits", "files", "folders"];

/// The way to the top of the site from a page that is there, and from one in a folder.
pub const HERE: &str = "";
pub const UP: &str = "../";

const MAX_SLUG_BYTES: usize = 60;
const HASH_DIGITS: usize = 16;

pub fn file(path: &Path) -> String {
    format!("files/{}.html", name(path))
}

pub fn folder(path: &Path) -> String {
    format!("folders/{}.html", name(path))
}

pub fn commit(id: CommitId) -> String {
    format!("commits/{id}.html")
}

/// The assumption at this place in the site's list.
pub fn assumption(index: usize) -> String {
    format!("{ASSUMPTIONS}#a{index}")
}

fn name(path: &Path) -> String {
    let bytes = path.as_os_str().as_encoded_bytes();
    let tail = bytes
        .iter()
        .skip(bytes.len().saturating_sub(MAX_SLUG_BYTES));
    let slug = tail.map(|byte| match byte.is_ascii_alphanumeric() {
        true => char::from(byte.to_ascii_lowercase()),
        false => '-',
    });
    let hash = sha1_smol::Sha1::from(bytes).hexdigest();
    let name = format!("{}-{hash:.HASH_DIGITS$}", String::from_iter(slug));
    name.trim_start_matches('-').to_owned()
}

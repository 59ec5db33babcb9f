//! Writes the static site of `git ultragit web`.
//!
//! [`Site`] holds what every page needs: the revision, its files and its assumptions. [`generate`]
//! then writes a page for each file on several threads, one for each commit with a reason, and last
//! the pages that sum those up. Only the sums stay in memory.
//!
//! All markup comes from `maud`, which escapes whatever is spliced in, and nothing here turns that
//! off. No name from the repository becomes a path on the disk: see `address`.

mod address;
mod assumption;
mod assumptions_page;
mod cards;
mod code;
mod commit_page;
mod coverage;
mod destination;
mod file_page;
mod folder_page;
mod generate;
mod layout;
mod overview;
mod passages;
mod picture;
mod search;
mod site;
mod timeline;

pub use destination::Destination;
pub use generate::generate;
pub use site::Site;

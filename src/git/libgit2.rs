//! Sets libgit2's options, which hold for the whole process.

#![allow(unsafe_code, reason = "libgit2's options are global")]

use std::sync::Once;

use crate::error::Result;

/// Accepts the repository extensions that we can handle, and bounds libgit2's memory.
pub(super) fn configure() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        git2::opts::strict_hash_verification(false);
        git2::opts::strict_object_creation(false);
        // SAFETY: this runs once, before any repository is open. A refusal leaves the default.
        unsafe {
            let _ = git2::opts::set_extensions(&[
                "refstorage",
                "partialclone",
                "relativeworktrees",
                "preciousobjects",
                "submodulepathconfig",
                "noop-v1",
            ]);
            // The defaults let mapped packs and cached objects grow to gigabytes.
            let _ = git2::opts::set_mwindow_size(16 << 20);
            let _ = git2::opts::set_mwindow_mapped_limit(48 << 20);
            let _ = git2::opts::set_cache_max_size(16 << 20);
            let _ = git2::opts::set_cache_object_limit(git2::ObjectType::Tree, 1 << 20);
        }
    });
}

/// Turns off libgit2's check of who owns a repository. Call it only once git has accepted one.
pub(super) fn trust_any_owner() -> Result<()> {
    // SAFETY: no other thread uses libgit2 before a repository is open.
    Ok(unsafe { git2::opts::set_verify_owner_validation(false) }?)
}

/// Keeps further commits out of libgit2's cache. Call it only when each will be read once from now
/// on: a long history would fill the cache, and every read would then pay for an eviction.
pub fn stop_caching_commits() {
    // SAFETY: `log` calls this, and uses libgit2 on no other thread by then. A refusal leaves the
    // default.
    let _ = unsafe { git2::opts::set_cache_object_limit(git2::ObjectType::Commit, 0) };
}

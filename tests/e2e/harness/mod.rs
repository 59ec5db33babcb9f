//! Builds the repositories that the tests work in, and runs programs there.
//!
//! ```ignore
//! let repo = Repo::ready();
//! repo.stage("pool.rs", "fn acquire() {}\n");
//! repo.ultragit(&["commit", "-m", "Pool", "--reasoning", "Bounded"]).ok();
//! assert_eq!(repo.reasons("HEAD"), ["Bounded"]);
//! ```
//!
//! `ULTRAGIT_TEST_GIT` names the git under test; the default is the one on `PATH`.

mod call;
mod lock;
mod repo;
mod sandbox;

pub use call::{Call, Outcome};
pub use lock::{Held, holder};
pub use repo::{NOTES_REF, Repo};
pub use sandbox::{Sandbox, git_at_least, has_reftable};

use std::time::{Duration, Instant};

/// Only a hang reaches this, however loaded the machine is.
pub const TIMEOUT: Duration = Duration::from_secs(120);

/// Polls until `done` holds, and fails the test if it never does.
#[track_caller]
pub fn wait_until(what: &str, done: impl FnMut() -> bool) {
    assert!(poll(TIMEOUT, done), "gave up waiting until {what}");
}

fn poll(timeout: Duration, mut done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !done() {
        if start.elapsed() > timeout {
            return false;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    true
}

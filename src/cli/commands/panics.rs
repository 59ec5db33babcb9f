//! What happens when a bug of ours panics.
//!
//! The worker and a background sync have no stderr, and a release build aborts without
//! unwinding. So the panic hook itself writes the cause to `failed.log`, for `status` to show.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use crate::error::Error;
use crate::git::Repo;
use crate::store::queue::failures;
use crate::sys::env::Env;

const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// Git may be waiting, so logging gets about two seconds.
const MAX_POLLS: usize = 200;

static WARN_AND_SUCCEED: OnceLock<fn(&Error)> = OnceLock::new();

/// Makes any later panic in this verb get logged before the program ends.
pub fn log_from(verb: &'static str) {
    let standard_hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let cause = panic.to_string().replace('\n', " ");
        let error =
            Error::new(format!("internal error in {verb}: {cause}")).hint("please report it");
        log_once(&error);
        match WARN_AND_SUCCEED.get() {
            Some(warn) => {
                warn(&error);
                std::process::exit(super::SUCCESS.into());
            }
            None => standard_hook(panic),
        }
    }));
}

/// Makes a panic only warn, for callers that take a failure as an order to stop.
pub fn only_warn(warn: fn(&Error)) {
    WARN_AND_SUCCEED.get_or_init(|| warn);
}

/// Lets tests see a panic. A release build has no such switch.
pub fn provoke_if_asked(verb: &str, env: &Env) {
    if cfg!(debug_assertions) && env.get("ULTRAGIT_TEST_PANIC").as_deref() == Some(verb) {
        panic!("a test asked for it");
    }
}

/// Logs on another thread. The bug may lie in opening the repository, and a second panic on
/// this thread would abort the program, which in a hook fails git's operation.
fn log_once(error: &Error) {
    static HAS_STARTED: AtomicBool = AtomicBool::new(false);
    if HAS_STARTED.swap(true, Ordering::Relaxed) {
        return;
    }
    let copy = error.clone();
    let Ok(logger) = thread::Builder::new().spawn(move || log(&copy)) else {
        // The panic may be that no thread can be started.
        return log(error);
    };
    for _ in 0..MAX_POLLS {
        if logger.is_finished() {
            break;
        }
        thread::sleep(POLL_INTERVAL);
    }
}

fn log(error: &Error) {
    if let Ok(repo) = Repo::discover(&Env::capture()) {
        failures::record(&repo, error);
    }
}

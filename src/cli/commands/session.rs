//! How the verbs use a reading session.

use std::path::Path;

use crate::cli::output;
use crate::error::Result;
use crate::read::{Answer, Session, View};
use crate::sys::env::Env;

pub const GET_NOTES: &str = "get the team's notes with: git ultragit sync --fetch-only";

/// Opens a session on the current folder, which waits for queued notes.
pub fn open(env: &Env) -> Result<Session> {
    Ok(open_in(Path::new("."), env)?.waiting_for_notes())
}

/// Opens a session that answers at once. Its clock stands at the start of this program.
pub fn open_in(folder: &Path, env: &Env) -> Result<Session> {
    let now = env.now;
    Session::open(folder, env, move || now)
}

/// Asks the question, and prints the warnings of its answer.
pub fn ask<T>(session: &Session, question: impl FnOnce(&View<'_>) -> Result<T>) -> Result<T> {
    with_warnings_printed(session.ask(question))
}

pub fn with_warnings_printed<T>(Answer { result, warnings }: Answer<T>) -> Result<T> {
    warnings.iter().for_each(output::warn);
    result
}

pub fn suggest_notes() {
    output::remark(format_args!(
        "\nThis clone has no notes.\n  {GET_NOTES}\n  or write one with: git ultragit reason add PATH --reasoning TEXT"
    ));
}

/// Brings the hooks' list of watched files up to date, in the worktree or git folder `folder`.
/// It only saves the next commit some time, so a fault is not reported.
pub fn refresh_watch_list(folder: &Path, env: &Env) {
    let session = open_in(folder, env).map(Session::without_catching_up);
    if let Err(error) = session.and_then(|it| it.ask(|view| view.refresh_watch_list()).result) {
        log::debug!("the watch list stays as it is: {error}");
    }
}

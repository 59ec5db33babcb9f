//! `git ultragit workflow --client`: one call of an agent's hook.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::session;
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::read::Session;
use crate::record::capture::Capture;
use crate::sys::env::Env;
use crate::sys::files;
use crate::workflow::clients::{self, Act, Client, Payload};
use crate::workflow::session_memory::SessionMemory;
use crate::workflow::{self, Moment, Request};

/// Past this many bytes no further event is told, so that one more stays under the 10,000 that
/// clients pass on.
const ENOUGH_BYTES: usize = 1900;
const MAX_ACTS: usize = 20;

/// Answers one hook call. A client may take a failure as an order to block the tool, so faults only
/// go to stderr.
pub fn answer(client: &str, env: &Env) {
    super::panics::only_warn(output::warn);
    let outcome = Client::parse(client).and_then(|client| reply(client, env));
    outcome.unwrap_or_else(|error| output::warn(&error));
}

fn reply(client: Client, env: &Env) -> Result<()> {
    let input = files::read_from(
        std::io::stdin(),
        "the hook's input".as_ref(),
        64 * files::MIB,
    )?;

    if env.disabled() {
        return Ok(());
    }
    let home = Repo::discover(env).ok();
    let payload = match Payload::parse(&input) {
        Ok(payload) => payload,
        Err(_) if home.is_none() => return Ok(()),
        Err(cause) => {
            let fault = Error::new(format!(
                "the hook's input is not JSON, or too much ({cause})"
            ));
            return Err(fault.hint("--client is for an agent's hooks; by hand, use --event NAME"));
        }
    };
    let (mut texts, mut seen) = (Vec::new(), HashSet::new());
    for act in payload.acts().into_iter().take(MAX_ACTS) {
        let (event, folder, file) = meaning(&act);
        let session = session::open_in(&Path::new(".").join(folder), env).ok();
        let Some(session) = session.filter(|session| session.repo().work_tree().is_some()) else {
            continue;
        };
        let repo = session.repo();
        // A clone that the agent only visits does not get to instruct it.
        let is_home = (home.as_ref()).is_some_and(|home| home.common_dir() == repo.common_dir());
        let is_due = !matches!(act, Act::Ran(_)) || repo.stopped_operation().is_some();
        if !is_due || !is_home && !clients::are_wired(repo) {
            continue;
        }
        let mut capture = Capture::new(repo, env);
        if !capture.is_enabled() || !seen.insert((repo.git_dir().to_owned(), event, file.clone())) {
            continue;
        }
        if matches!(act, Act::Pushed(_)) && !client.runs_git_hooks() {
            capture
                .post_push()
                .unwrap_or_else(|error| output::warn(&error));
        }
        let request = Request {
            event: event.to_owned(),
            file,
            session: Some(payload.session().unwrap_or_default()),
        };
        match speak(&session, &request) {
            Ok(text) => texts.extend((!text.is_empty()).then_some(text)),
            Err(error) => output::warn(&error),
        }
        if texts.iter().map(String::len).sum::<usize>() > ENOUGH_BYTES {
            break;
        }
    }
    match texts.is_empty() {
        true => Ok(()),
        false => output::line(payload.reply(&texts.join("\n\n"))),
    }
}

/// Returns the event, the folder that it happened in, and the name there of the file to tell about.
fn meaning(act: &Act) -> (&'static str, &Path, Option<PathBuf>) {
    let name = |file: &Path| file.file_name().map(PathBuf::from);
    match act {
        Act::Started(folder) => ("session.created", folder, None),
        Act::Pushed(folder) => ("post-push", folder, None),
        Act::Ran(folder) => ("file.edited", folder, None),
        Act::Read(file) => ("file.read", file.parent().unwrap_or(file), name(file)),
        Act::WillEdit(file) => (
            "tool.execute.before",
            file.parent().unwrap_or(file),
            name(file),
        ),
        // A patch may have taken the folder away with its last file.
        Act::Edited(file) => {
            let folder = file.ancestors().find(|folder| folder.is_dir());
            ("file.edited", folder.unwrap_or(Path::new(".")), None)
        }
    }
}

/// Returns the text for an event. It is empty when the listener was just told all of it.
pub fn speak(session: &Session, request: &Request) -> Result<String> {
    session::ask(session, |view| {
        let report = workflow::report(view, request)?;
        let is_start = report.moment == Moment::Start;
        let mut memory = (request.session.as_ref())
            .map(|listener| SessionMemory::load(view.repo, &view.env, listener, is_start));
        let text = output::workflow::text(&report, memory.as_mut());
        if let Some(memory) = memory {
            memory.save();
        }
        Ok(text)
    })
}

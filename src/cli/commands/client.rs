//! `git ultragit workflow --client`: one call of an agent's hook.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::workflow::speak;
use crate::cli::output;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::record::capture::Capture;
use crate::sys::env::Env;
use crate::sys::files;
use crate::workflow::Request;
use crate::workflow::clients::{self, Act, Client, Payload};

/// Past this many bytes no further event is told, so that one more stays under the 10,000 that clients pass on.
const ENOUGH: usize = 1900;
const MAX_ACTS: usize = 20;

/// A client may take a failure as an order to block the tool, so faults only go to stderr.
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

    let (Ok(start), false) = (std::env::current_dir(), env.disabled()) else {
        return Ok(());
    };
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
        let Some(repo) = enter(&start.join(folder), env) else {
            continue;
        };
        // A clone that the agent only visits does not get to instruct it.
        let is_home = (home.as_ref()).is_some_and(|home| home.common_dir() == repo.common_dir());
        let is_due = !matches!(act, Act::Ran(_)) || repo.stopped_operation().is_some();
        if !is_due || !is_home && !clients::are_wired(&repo) {
            continue;
        }
        let mut capture = Capture::new(&repo, env);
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
        match speak(env, &request) {
            Ok(text) => texts.extend((!text.is_empty()).then_some(text)),
            Err(error) => output::warn(&error),
        }
        if texts.iter().map(String::len).sum::<usize>() > ENOUGH {
            break;
        }
    }
    match texts.is_empty() {
        true => Ok(()),
        false => output::line(payload.reply(&texts.join("\n\n"))),
    }
}

/// The event, the folder that it happened in, and the name there of the file to tell about.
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

fn enter(folder: &Path, env: &Env) -> Option<Repo> {
    std::env::set_current_dir(folder).ok()?;
    (Repo::discover(env).ok()).filter(|repo| repo.work_tree().is_some())
}

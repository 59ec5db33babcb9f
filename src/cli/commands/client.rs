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
use crate::workflow::turns::Boundary;
use crate::workflow::{self, Moment, Request};

/// Past this many bytes no further event is told, so that one more stays under the 10,000 that
/// clients pass on.
const ENOUGH_BYTES: usize = 1900;
/// After a compaction, the opening text waits for an event that is no longer than this.
const MAX_BYTES_BESIDE_OPENING: usize = 5000;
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
    // Cursor and Copilot also run Claude Code's hooks. Where they have their own, those answer.
    let sender = payload.sender(client);
    let top = home.as_ref().and_then(Repo::work_tree);
    let is_echo = sender != client && top.is_some_and(|top| sender.is_wired_in(top));
    let mut call = Call {
        client: sender,
        env,
        home,
        listener: payload.listener(),
        seen: HashSet::new(),
    };
    let mut texts = Vec::new();
    let acts = if is_echo { Vec::new() } else { payload.acts() };
    for act in acts.iter().take(MAX_ACTS) {
        match call.answer(act) {
            Ok(text) => texts.extend((!text.is_empty()).then_some(text)),
            Err(error) => output::warn(&error),
        }
        if texts.iter().map(String::len).sum::<usize>() > ENOUGH_BYTES {
            break;
        }
    }
    match payload.reply(sender, &texts.join("\n\n")) {
        Some(reply) => output::line(reply),
        None => Ok(()),
    }
}

/// One call of a hook, which may bring several acts.
struct Call<'a> {
    client: Client,
    env: &'a Env,
    /// The repository that the client was started in.
    home: Option<Repo>,
    listener: String,
    /// What this call has dealt with: a git folder, a subject, and perhaps a file.
    seen: HashSet<(PathBuf, &'static str, Option<PathBuf>)>,
}

impl Call<'_> {
    /// Does what the act calls for, and returns what there is to say.
    fn answer(&mut self, act: &Act) -> Result<String> {
        let (folder, file) = act.place();
        let Some(session) = self.open(folder) else {
            return Ok(String::new());
        };
        let (repo, env) = (session.repo(), self.env);
        if matches!(act, Act::Ran(_)) && repo.stopped_operation().is_none() {
            return Ok(String::new());
        }
        let mut capture = Capture::new(repo, env);
        if !capture.is_enabled() {
            return Ok(String::new());
        }
        let event = match act {
            Act::Prompted(_) => {
                return Boundary::mark(repo, &self.listener).map(|()| String::new());
            }
            Act::Compacted(_) => {
                SessionMemory::update(repo, env, &self.listener, SessionMemory::compact);
                return Ok(String::new());
            }
            Act::Delegated(_) => {
                SessionMemory::update(repo, env, &self.listener, SessionMemory::forget);
                return Ok(String::new());
            }
            Act::Committed(_) => return self.ask_for_reasons(&session),
            Act::Started(_) => "session.created",
            Act::Pushed(_) => "post-push",
            Act::Read(_) => "file.read",
            Act::WillEdit(_) => "tool.execute.before",
            Act::Ran(_) => "file.edited",
            // A patch's work is reviewed once. Its other files only need their reasons.
            Act::Edited(_) if self.is_first(repo, "review", None) => "file.edited",
            Act::Edited(_) => "file.read",
        };
        let whole_path = file.map(|file| folder.join(file));
        if !self.is_first(repo, event, whole_path) {
            return Ok(String::new());
        }
        if matches!(act, Act::Pushed(_)) && !self.client.runs_git_hooks() {
            capture
                .post_push()
                .unwrap_or_else(|error| output::warn(&error));
        }
        let request = Request {
            event: event.to_owned(),
            file: file.map(Path::to_owned),
            session: Some(self.listener.clone()),
            is_from_client: true,
            is_after_edit: matches!(act, Act::Edited(_)),
            knows_recovery: !self.is_first(repo, "recovery", None),
        };
        speak(&session, &request)
    }

    /// Opens the folder's repository. A clone that the agent only visits does not get to instruct
    /// it, unless `init --agent` has run there.
    fn open(&self, folder: &Path) -> Option<Session> {
        let session = session::open_in(&Path::new(".").join(folder), self.env).ok()?;
        let repo = session.repo();
        let is_home = (self.home.as_ref()).is_some_and(|it| it.common_dir() == repo.common_dir());
        let may_speak = repo.work_tree().is_some() && (is_home || clients::are_wired(repo));
        may_speak.then_some(session)
    }

    fn is_first(&mut self, repo: &Repo, subject: &'static str, file: Option<PathBuf>) -> bool {
        self.seen.insert((repo.git_dir().to_owned(), subject, file))
    }

    fn ask_for_reasons(&self, session: &Session) -> Result<String> {
        let commits = session::ask(session, workflow::take_unexplained)?;
        let home = self.home.as_ref().and_then(Repo::work_tree);
        let elsewhere = session.repo().work_tree().filter(|top| Some(*top) != home);
        Ok(output::asking::for_reasons(&commits, elsewhere))
    }
}

/// Returns the text for an event. It is empty when the listener was just told all of it.
pub fn speak(session: &Session, request: &Request) -> Result<String> {
    session::ask(session, |view| {
        let report = workflow::report(view, request)?;
        let Some(listener) = &request.session else {
            return Ok(output::workflow::text(&report, request, None));
        };
        let (text, lacks_opening) = SessionMemory::update(view.repo, &view.env, listener, |it| {
            if report.moment == Moment::Start {
                it.forget();
            }
            let text = output::workflow::text(&report, request, Some(&mut *it));
            let lacks_opening = text.len() <= MAX_BYTES_BESIDE_OPENING && it.take_compacted();
            (text, lacks_opening)
        });
        if !lacks_opening {
            return Ok(text);
        }
        let opening = output::workflow::guidance(&workflow::opening(view)?);
        Ok(format!("{opening}\n\n{text}").trim().to_owned())
    })
}

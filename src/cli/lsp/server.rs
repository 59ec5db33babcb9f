//! The main loop: the protocol's life cycle, the open documents, and who answers which request.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::Sender;

use lsp_server::{ErrorCode, Message, Notification, Request, RequestId, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::actions::{self, ACKNOWLEDGE, SHOW_DEPENDENT};
use super::checker::{self, Task};
use super::document::{Document, Location};
use super::hover::Hovers;
use super::position::Position;
use super::transport;
use super::worktrees::Worktrees;
use crate::error::{Error, Kind, Result};
use crate::sys::env::Env;

/// The protocol's `TextDocumentSyncKind` for sending the whole text with each edit.
const FULL_SYNC: u8 = 1;
const URI: &str = "/textDocument/uri";

struct Server {
    env: Env,
    /// `None` before `initialize` and after `shutdown`.
    checker: Option<Sender<Task>>,
    is_shut_down: bool,
    /// The open documents that are in a worktree, and readable.
    documents: BTreeMap<String, Arc<Document>>,
    /// Where each open file is. Looking again at each keystroke would be a waste.
    locations: BTreeMap<String, Option<Location>>,
    last_serial: u64,
    worktrees: Worktrees,
    hovers: Hovers,
}

/// Serves until the editor says `exit` or closes stdin. It is an error to exit with no `shutdown`.
pub fn serve(env: &Env) -> Result<()> {
    let incoming = transport::listen()?;
    let mut server = Server {
        env: env.clone(),
        checker: None,
        is_shut_down: false,
        documents: BTreeMap::new(),
        locations: BTreeMap::new(),
        last_serial: 0,
        worktrees: Worktrees::new(env.clone()),
        hovers: Hovers::default(),
    };
    let mut queue = VecDeque::new();
    while let Some(message) = queue.pop_front().or_else(|| incoming.recv().ok()) {
        match message {
            Message::Request(request) => {
                // Hovers pile up behind a slow one, and the editor has given most of them up.
                queue.extend(incoming.try_iter());
                if queue.iter().any(|later| cancels(later, &request.id)) {
                    refuse(request.id, ErrorCode::RequestCanceled, "cancelled");
                } else {
                    server.answer(request);
                }
            }
            Message::Notification(it) if it.method == "exit" => {
                return match server.is_shut_down {
                    true => Ok(()),
                    false => Err(Error::new("the editor sent exit before shutdown")),
                };
            }
            Message::Notification(notification) => {
                if let Err(error) = server.take(&notification) {
                    transport::log(&format!("{}: {}", notification.method, error.line()));
                }
            }
            Message::Response(_) => {}
        }
    }
    Ok(())
}

fn cancels(message: &Message, id: &RequestId) -> bool {
    matches!(message, Message::Notification(it) if it.method == "$/cancelRequest"
        && field::<RequestId>(&it.params, "/id").is_ok_and(|cancelled| cancelled == *id))
}

fn refuse(id: RequestId, code: ErrorCode, why: &str) {
    transport::send(Response::new_err(id, code as i32, why.to_owned()));
}

/// The part of a message's parameters that a JSON pointer names.
fn field<'a, T: Deserialize<'a>>(params: &'a Value, pointer: &str) -> Result<T> {
    let found = params
        .pointer(pointer)
        .and_then(|it| T::deserialize(it).ok());
    found.ok_or_else(|| Error::usage(format!("the parameter {pointer} is missing or malformed")))
}

impl Server {
    fn answer(&mut self, Request { id, method, params }: Request) {
        let result = match (method.as_str(), &self.checker) {
            _ if self.is_shut_down => return refuse(id, ErrorCode::InvalidRequest, "shut down"),
            ("initialize", None) => self.initialize(&params),
            (_, None) => return refuse(id, ErrorCode::ServerNotInitialized, "not initialized"),
            ("shutdown", _) => {
                (self.is_shut_down, self.checker) = (true, None);
                Ok(Value::Null)
            }
            ("textDocument/hover", _) => self.hover(&params),
            ("textDocument/codeAction", _) => code_actions(&params),
            ("workspace/executeCommand", _) => self.execute(&params).map(|()| Value::Null),
            ("textDocument/codeLens", Some(checker)) => match ask_for_lenses(checker, &id, &params)
            {
                Ok(()) => return,
                Err(error) => Err(error),
            },
            _ => return refuse(id, ErrorCode::MethodNotFound, "no such method"),
        };
        match result {
            Ok(value) => transport::send(Response::new_ok(id, value)),
            Err(it) if it.kind == Kind::Usage => refuse(id, ErrorCode::InvalidParams, &it.line()),
            Err(it) => refuse(id, ErrorCode::RequestFailed, &it.line()),
        }
    }

    fn initialize(&mut self, params: &Value) -> Result<Value> {
        let can_refresh = field(params, "/capabilities/workspace/codeLens/refreshSupport");
        let checker = checker::start(self.env.clone(), can_refresh.unwrap_or(false))?;
        self.checker = Some(checker);
        Ok(json!({
            "serverInfo": {"name": "ultragit", "version": env!("CARGO_PKG_VERSION")},
            "capabilities": {
                "textDocumentSync": {"openClose": true, "change": FULL_SYNC, "save": true},
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": ["quickfix"]},
                "codeLensProvider": {"resolveProvider": false},
                "executeCommandProvider": {"commands": [ACKNOWLEDGE, SHOW_DEPENDENT]},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
        }))
    }

    fn hover(&mut self, params: &Value) -> Result<Value> {
        let (uri, position): (&str, Position) = (field(params, URI)?, field(params, "/position")?);
        let Some(document) = self.documents.get(uri) else {
            return Ok(Value::Null);
        };
        let line = position.line.saturating_add(1);
        Ok(match self.hovers.at(&mut self.worktrees, document, line) {
            Ok(Some(text)) => json!({"contents": {"kind": "markdown", "value": text}}),
            Ok(None) => Value::Null,
            Err(error) => {
                // An untracked file is the usual cause. The check reports a repository's faults.
                log::debug!("no hover for {uri}: {error}");
                Value::Null
            }
        })
    }

    fn execute(&mut self, params: &Value) -> Result<()> {
        let uri: &str = field(params, "/arguments/0")?;
        match field::<&str>(params, "/command")? {
            ACKNOWLEDGE => {
                let location = Location::find(uri, &self.env)
                    .ok_or_else(|| Error::usage("that file is in no repository"))?;
                let session = self.worktrees.session(&location.top)?;
                actions::acknowledge(session, field(params, "/arguments/1")?)?;
                self.wake_checker();
                Ok(())
            }
            SHOW_DEPENDENT => actions::show_dependent(uri, field(params, "/arguments/1")?),
            _ => Err(Error::usage("no such command")),
        }
    }

    fn take(&mut self, Notification { method, params }: &Notification) -> Result<()> {
        let version = field(params, "/textDocument/version").unwrap_or(0);
        match method.as_str() {
            "textDocument/didOpen" => {
                let (uri, text) = (field(params, URI)?, field(params, "/textDocument/text")?);
                self.locate(uri);
                self.set_text(uri, text, version);
            }
            "textDocument/didChange" => {
                let changes = params.get("contentChanges").and_then(Value::as_array);
                let last = changes.and_then(|it| it.last()).unwrap_or(&Value::Null);
                if last.get("range").is_some_and(|range| !range.is_null()) {
                    return Err(Error::usage("this server takes whole texts, not ranges"));
                }
                self.set_text(field(params, URI)?, field(last, "/text")?, version);
            }
            "textDocument/didSave" => {
                // The file, or its repository, may not have existed until now.
                let uri = field(params, URI)?;
                self.locate(uri);
                if let Some(saved) = self.documents.get(uri).cloned() {
                    self.set_text(uri, &saved.text, saved.version);
                }
            }
            "textDocument/didClose" => {
                let uri: &str = field(params, URI)?;
                self.locations.remove(uri);
                self.documents.remove(uri);
                let open = &self.documents;
                (self.worktrees).retain(|top| open.values().any(|it| it.location.top == top));
            }
            _ => return Ok(()),
        }
        self.wake_checker();
        Ok(())
    }

    fn locate(&mut self, uri: &str) {
        let location = Location::find(uri, &self.env);
        self.locations.insert(uri.to_owned(), location);
    }

    fn set_text(&mut self, uri: &str, text: &str, version: i64) {
        let location = self.locations.get(uri).cloned().flatten();
        let Some(location) = location.filter(|_| Document::is_readable(text)) else {
            self.documents.remove(uri);
            return;
        };
        self.last_serial += 1;
        let document = Document {
            uri: uri.to_owned(),
            location,
            text: text.to_owned(),
            version,
            serial: self.last_serial,
        };
        self.documents.insert(uri.to_owned(), Arc::new(document));
    }

    fn wake_checker(&self) {
        let task = Task::Check(self.documents.values().cloned().collect());
        if let Some(Err(_)) = self.checker.as_ref().map(|checker| checker.send(task)) {
            log::debug!("the checker has stopped");
        }
    }
}

fn code_actions(params: &Value) -> Result<Value> {
    let diagnostics: Vec<Value> = field(params, "/context/diagnostics")?;
    Ok(actions::code_actions(field(params, URI)?, &diagnostics).into())
}

/// The checker sends the answer, once it has seen the edits that came before.
fn ask_for_lenses(checker: &Sender<Task>, id: &RequestId, params: &Value) -> Result<()> {
    let task = Task::Lenses(id.clone(), field(params, URI)?);
    let stopped = |_| Error::new("the checker has stopped").hint("restart the language server");
    checker.send(task).map_err(stopped)
}

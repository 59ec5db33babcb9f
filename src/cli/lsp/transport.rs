//! Messages on stdin and stdout.
//!
//! `lsp_server` parses and writes them. Its own reader ends at the first malformed message and
//! allocates whatever length a header claims, so the frames are cut here.

use std::io::{self, BufRead, Read};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc::{self, Receiver};

use bstr::ByteSlice;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::sys::files::MIB;

const LENGTH_HEADER: &str = "content-length:";
/// A larger message is skipped. No file that we read is nearly as large.
const MAX_MESSAGE_BYTES: u64 = 32 * MIB;
/// The reader waits once this many messages are unhandled, which bounds their memory.
const MAX_QUEUED_MESSAGES: usize = 64;

/// Starts a thread that reads stdin. The channel closes when stdin does.
pub fn listen() -> Result<Receiver<Message>> {
    let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_MESSAGES);
    let read = move || {
        let mut input = io::stdin().lock();
        while let Ok(Some(body)) = next_body(&mut input) {
            match serde_json::from_slice(&body) {
                Ok(message) => _ = sender.send(message),
                Err(cause) => log(&format!("skipped a malformed message: {cause}")),
            }
        }
    };
    match std::thread::Builder::new().spawn(read) {
        Ok(_) => Ok(receiver),
        Err(cause) => Err(Error::new(format!("cannot start a thread: {cause}"))),
    }
}

/// The next message's bytes, or `None` at the end of the input. One that is too large is empty.
fn next_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    let length = loop {
        let mut line = Vec::new();
        if input.by_ref().take(MIB).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        line.make_ascii_lowercase();
        // After a broken frame, the next header follows the old body on the same line.
        if let Some((_, digits)) = line.rsplit_once_str(LENGTH_HEADER) {
            length = digits.to_str_lossy().trim().parse::<u64>().ok();
        } else if let Some(length) = length.filter(|_| line.trim_ascii().is_empty()) {
            break length;
        }
    };
    let (mut frame, mut body) = (input.by_ref().take(length), Vec::new());
    if length > MAX_MESSAGE_BYTES {
        io::copy(&mut frame, &mut io::sink())?;
    } else {
        frame.read_to_end(&mut body)?;
    }
    Ok(Some(body))
}

/// A failure means that the editor has gone, which the reader finds out too.
pub fn send(message: impl Into<Message>) {
    if let Err(cause) = message.into().write(&mut io::stdout().lock()) {
        log::debug!("cannot write to the editor: {cause}");
    }
}

pub fn notify(method: &str, params: Value) {
    let method = method.to_owned();
    send(Notification { method, params });
}

/// Sends a request whose answer we have no use for.
pub fn request(method: &str, params: Value) {
    static NEXT_ID: AtomicI32 = AtomicI32::new(1);
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed).into();
    let method = method.to_owned();
    send(Request { id, method, params });
}

/// The protocol's `MessageType` and `DiagnosticSeverity` both give a warning this number.
pub const WARNING: u8 = 2;

/// Writes to the editor's log, which the user sees only on request.
pub fn log(message: &str) {
    notify(
        "window/logMessage",
        json!({"type": WARNING, "message": message}),
    );
}

pub fn show_warning(message: &str) {
    notify(
        "window/showMessage",
        json!({"type": WARNING, "message": message}),
    );
}

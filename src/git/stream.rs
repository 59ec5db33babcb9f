//! Reads git's output while git is still writing it.

use std::io::{BufRead, BufReader, Read, Split};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::thread::JoinHandle;

use super::failure;
use crate::error::{Error, Result};
use crate::sys::process;

const BUFFER_BYTES: usize = 64 << 10;

/// The pieces of git's output between NUL bytes. If git fails, the last item is its complaint.
pub struct Stream {
    child: Child,
    stdout: Option<Split<BufReader<ChildStdout>>>,
    /// Read by a thread, since git would stop if that pipe filled up.
    stderr: Option<JoinHandle<Vec<u8>>>,
}

impl Stream {
    pub(super) fn start(command: &mut Command) -> Result<Self> {
        // Git would otherwise make a write for each commit.
        command.env("GIT_FLUSH", "0").stdin(Stdio::null());
        let started = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = started.map_err(|cause| process::cannot_run(command, &cause))?;
        let stdout = child.stdout.take();
        let stdout = stdout.map(|pipe| BufReader::with_capacity(BUFFER_BYTES, pipe).split(0));
        let stderr = child.stderr.take().map(|mut pipe| {
            std::thread::spawn(move || {
                let mut bytes = Vec::new();
                let _ = pipe.read_to_end(&mut bytes);
                bytes
            })
        });
        Ok(Self {
            child,
            stdout,
            stderr,
        })
    }
}

impl Iterator for Stream {
    type Item = Result<Vec<u8>>;

    fn next(&mut self) -> Option<Self::Item> {
        let cannot_read = |cause| Error::io("read from", Path::new("git"), &cause);
        if let Some(record) = self.stdout.as_mut()?.next() {
            return Some(record.map_err(cannot_read));
        }
        self.stdout = None;
        let stderr = self.stderr.take().and_then(|thread| thread.join().ok());
        match self.child.wait() {
            Ok(status) if status.success() => None,
            Ok(status) => Some(Err(failure::from_output(&Output {
                status,
                stdout: Vec::new(),
                stderr: stderr.unwrap_or_default(),
            }))),
            Err(cause) => Some(Err(cannot_read(cause))),
        }
    }
}

impl Drop for Stream {
    /// Ends a git whose output is no longer wanted.
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

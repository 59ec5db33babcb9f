//! One run of a program, and what came of it.

#![allow(unsafe_code, reason = "it sets up and signals process groups")]

use std::ffi::OsStr;
use std::fmt;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Once, mpsc};
use std::thread;

use serde_json::Value;

use super::TIMEOUT;

/// A program that is about to run. Finish with `ok`, `fails`, `run` or `spawn`.
#[must_use = "nothing runs until ok(), fails(), run() or spawn()"]
pub struct Call {
    command: Command,
    stdin: Option<Vec<u8>>,
}

impl Call {
    pub(super) fn new(mut command: Command) -> Self {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        // The program gets its own group, so that a signal reaches it as Ctrl-C would, and reaches
        // nothing else.
        command.process_group(0);
        restore_ignored_signals();
        Self {
            command,
            stdin: None,
        }
    }

    pub fn arg(mut self, arg: impl AsRef<OsStr>) -> Self {
        self.command.arg(arg);
        self
    }

    pub fn args(mut self, args: &[&str]) -> Self {
        self.command.args(args);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn cwd(mut self, dir: impl AsRef<Path>) -> Self {
        self.command.current_dir(dir);
        self
    }

    pub fn stdin(mut self, bytes: impl Into<Vec<u8>>) -> Self {
        self.stdin = Some(bytes.into());
        self
    }

    pub fn stdout(mut self, to: impl Into<Stdio>) -> Self {
        self.command.stdout(to);
        self
    }

    /// Starts a program that the test talks to through its stdin and stdout.
    pub fn converse(mut self) -> Child {
        let command = self.command.stdin(Stdio::piped()).stderr(Stdio::inherit());
        command.spawn().unwrap()
    }

    #[track_caller]
    pub fn spawn(mut self) -> Running {
        let words = std::iter::once(self.command.get_program()).chain(self.command.get_args());
        let line = words
            .map(OsStr::to_string_lossy)
            .collect::<Vec<_>>()
            .join(" ");
        self.command.stdin(if self.stdin.is_some() {
            Stdio::piped()
        } else {
            Stdio::null()
        });
        let mut child = match self.command.spawn() {
            Ok(child) => child,
            Err(error) => panic!("cannot start `{line}`: {error}"),
        };
        if let (Some(bytes), Some(mut pipe)) = (self.stdin, child.stdin.take()) {
            // The program is free to stop reading.
            thread::spawn(move || pipe.write_all(&bytes));
        }
        Running { child, line }
    }

    /// Starts a server. It ends when the caller drops its stdin, which is a pipe.
    pub fn serve(mut self) -> Child {
        self.command.stdin(Stdio::piped()).stderr(Stdio::inherit());
        self.command.spawn().unwrap()
    }

    /// Runs it, whatever the exit code.
    #[track_caller]
    pub fn run(self) -> Outcome {
        self.spawn().wait()
    }

    /// Runs it and requires success.
    #[track_caller]
    pub fn ok(self) -> Outcome {
        self.run().exits(0)
    }

    /// Runs it and requires this exit code.
    #[track_caller]
    pub fn fails(self, code: i32) -> Outcome {
        self.run().exits(code)
    }
}

pub struct Running {
    child: Child,
    line: String,
}

impl Running {
    /// Signals the program and its children, as a terminal does.
    pub fn signal(&self, signal: i32) {
        signal_group(self.child.id(), signal);
    }

    /// Waits for the exit, and for the end of both output streams.
    #[track_caller]
    pub fn wait(self) -> Outcome {
        let Self { child, line } = self;
        let group = child.id();
        let (send, receive) = mpsc::channel();
        thread::spawn(move || send.send(child.wait_with_output()));
        let Ok(output) = receive.recv_timeout(TIMEOUT) else {
            signal_group(group, libc::SIGKILL);
            panic!("`{line}` hangs, or left a process that holds its output open");
        };
        let output = output.unwrap();
        Outcome {
            line,
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }
}

/// A background job or `nohup` starts the tests with signals ignored, which children would inherit.
/// A handler that does nothing ignores them here, and gives each child the default again.
fn restore_ignored_signals() {
    extern "C" fn ignore(_: libc::c_int) {}
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        for signal in [libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGHUP] {
            let handler = ignore as extern "C" fn(libc::c_int) as libc::sighandler_t;
            // SAFETY: the handler does nothing.
            unsafe {
                let before = libc::signal(signal, handler);
                if before != libc::SIG_IGN {
                    libc::signal(signal, before);
                }
            }
        }
    });
}

fn signal_group(leader: u32, signal: i32) {
    // SAFETY: takes no pointers. The group is that of a child which we started.
    unsafe { libc::killpg(leader as libc::pid_t, signal) };
}

/// A finished run. Its checks chain, and print the whole run when they fail.
pub struct Outcome {
    line: String,
    /// The exit code, or `None` if a signal ended the program.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert!(self.code == Some(code), "expected exit code {code}\n{self}");
        self
    }

    #[track_caller]
    pub fn stdout_has(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text),
            "expected {text:?} on stdout\n{self}"
        );
        self
    }

    #[track_caller]
    pub fn stderr_has(self, text: &str) -> Self {
        assert!(
            self.stderr.contains(text),
            "expected {text:?} on stderr\n{self}"
        );
        self
    }

    /// Requires the text on either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.mentions(text), "expected {text:?}\n{self}");
        self
    }

    /// Requires that neither stream has the text.
    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.mentions(text), "did not expect {text:?}\n{self}");
        self
    }

    /// Requires exactly this many warnings from hooks.
    #[track_caller]
    pub fn warns(self, times: usize) -> Self {
        let lines = self.stderr.lines();
        let found = lines
            .filter(|line| line.starts_with("[ultragit] warning:"))
            .count();
        assert!(found == times, "expected {times} warning(s)\n{self}");
        self
    }

    /// Returns stdout without the whitespace around it.
    pub fn text(&self) -> String {
        self.stdout.trim().to_owned()
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        match serde_json::from_str(&self.stdout) {
            Ok(value) => value,
            Err(error) => panic!("stdout is not JSON: {error}\n{self}"),
        }
    }

    fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            line,
            code,
            stdout,
            stderr,
        } = self;
        write!(f, "$ {line:.500}\nexit code: {code:?}\n")?;
        write!(f, "--- stdout\n{stdout:.4000}--- stderr\n{stderr:.4000}")
    }
}

//! Finds and starts other programs: detached, with their output captured, or in place of this one.

mod detached;
#[cfg(target_os = "linux")]
mod lazy;
mod session;
mod supervise;
pub mod tree;
mod waiting;
#[cfg(windows)]
mod windows;

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use super::env::Env;
use super::files;
use crate::error::{Error, Result};
pub use detached::Detached;
pub use session::new_session;
pub use supervise::supervise;
pub use waiting::wait;

/// Git exports these variables to hooks. They describe one operation, which our children outlive.
const OPERATION_VARIABLES: [&str; 11] = [
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_COMMON_DIR",
    "GIT_INDEX_FILE",
    "GIT_PREFIX",
    "GIT_REFLOG_ACTION",
    "GIT_AUTHOR_NAME",
    "GIT_AUTHOR_EMAIL",
    "GIT_AUTHOR_DATE",
    "GIT_COMMITTER_DATE",
    "GIT_QUARANTINE_PATH",
];

/// Returns the folder of the running program.
pub fn own_folder() -> Option<PathBuf> {
    Some(std::env::current_exe().ok()?.parent()?.to_owned())
}

/// Finds a verb's program beside this one, or else on `PATH`.
pub fn find_verb(verb: &str, env: &Env) -> Option<PathBuf> {
    find_in(
        own_folder().into_iter().chain(env.search_path()),
        &format!("git-ultragit-{verb}"),
    )
}

pub fn find_in(folders: impl IntoIterator<Item = PathBuf>, program: &str) -> Option<PathBuf> {
    let name = format!("{program}{}", std::env::consts::EXE_SUFFIX);
    folders
        .into_iter()
        .map(|folder| folder.join(&name))
        .find(|path| files::is_executable(path))
}

/// Prepares a command for one of our programs, found beside this one or else on `PATH`.
pub fn own_program(name: &str, env: &Env) -> Result<Command> {
    let found = find_in(own_folder().into_iter().chain(env.search_path()), name);
    found.map(Command::new).ok_or_else(|| {
        Error::new(format!("cannot find the program {name}")).hint("install Ultragit again")
    })
}

/// Prepares a command for one of our verbs. It runs in `folder`, without the variables of the
/// current git operation.
pub fn verb(name: &str, folder: &Path, env: &Env) -> Result<Command> {
    let mut command = own_program(&format!("git-ultragit-{name}"), env)?;
    command.current_dir(folder).stdin(Stdio::null());
    for variable in OPERATION_VARIABLES {
        command.env_remove(variable);
    }
    Ok(command)
}

/// Starts a process that outlives us and holds none of our streams, so that
/// a caller who captures git's output does not wait for it.
pub fn detach(command: &mut Command) -> Result<Detached> {
    Detached::start(command).map_err(|cause| cannot_run(command, &cause))
}

/// Works like [`detach`], for a caller that the user waits for. It does not learn whether the
/// program starts, and may never collect it, so a server must not call this.
pub fn detach_lazily(command: &mut Command) -> Result<()> {
    #[cfg(target_os = "linux")]
    if lazy::start(command).is_some() {
        return Ok(());
    }
    detach(command).map(drop)
}

/// Becomes the program, or where that is impossible runs it and returns its code.
pub fn exec(command: &mut Command) -> Result<u8> {
    #[cfg(unix)]
    let outcome: io::Result<ExitStatus> = Err(std::os::unix::process::CommandExt::exec(command));
    #[cfg(not(unix))]
    let outcome = command.status();
    outcome
        .map(exit_code)
        .map_err(|cause| cannot_run(command, &cause))
}

/// Runs the command on `input` and collects what it prints. With a `timeout`,
/// it gets its own session, and is killed with its children when time is up.
pub fn capture(command: &mut Command, input: &[u8], timeout: Option<Duration>) -> Result<Output> {
    capture_while(command, input, timeout, &|| ())
}

/// Works like [`capture`], and calls `meanwhile` once the command has started.
pub fn capture_while(
    command: &mut Command,
    input: &[u8],
    timeout: Option<Duration>,
    meanwhile: &dyn Fn(),
) -> Result<Output> {
    let stdin = if input.is_empty() {
        Stdio::null()
    } else {
        Stdio::piped()
    };
    command
        .stdin(stdin)
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    if timeout.is_some() {
        new_session(command);
    }
    let mut child = command
        .spawn()
        .map_err(|cause| cannot_run(command, &cause))?;
    meanwhile();
    let stdin = child.stdin.take();
    let outcome = std::thread::scope(|scope| {
        if let Some(mut stdin) = stdin {
            // A child may stop reading early; its status tells whether that was a fault.
            scope.spawn(move || stdin.write_all(input).is_ok());
        }
        match timeout {
            None => child.wait_with_output(),
            Some(timeout) => output_within(child, timeout),
        }
    });
    outcome.map_err(|cause| cannot_run(command, &cause))
}

fn output_within(mut child: Child, timeout: Duration) -> io::Result<Output> {
    fn collect(stream: Option<impl Read + Send + 'static>) -> io::Result<Receiver<Vec<u8>>> {
        let (sender, receiver) = mpsc::channel();
        waiting::in_background(Box::new(move || {
            let mut bytes = Vec::new();
            let _ = stream.map(|mut stream| stream.read_to_end(&mut bytes));
            let _ = sender.send(bytes);
        }))?;
        Ok(receiver)
    }
    let streams = [collect(child.stdout.take())?, collect(child.stderr.take())?];
    let Some(status) = wait(&mut child, timeout)? else {
        #[cfg(unix)]
        session::terminate(&child);
        if wait(&mut child, Duration::from_secs(1))?.is_none() {
            child.kill()?;
            child.wait()?;
        }
        return Err(io::Error::new(
            io::ErrorKind::TimedOut,
            format!("timed out after {} s", timeout.as_secs()),
        ));
    };
    // A grandchild, such as a shared SSH connection, may keep a stream open for good.
    let [stdout, stderr] = streams.map(|stream| {
        stream
            .recv_timeout(Duration::from_secs(5))
            .unwrap_or_default()
    });
    Ok(Output {
        status,
        stdout,
        stderr,
    })
}

/// Returns the code that a shell would report.
pub fn exit_code(status: ExitStatus) -> u8 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128u8.wrapping_add(signal as u8);
    }
    status.code().map_or(1, |code| code as u8)
}

pub fn cannot_run(command: &Command, cause: &io::Error) -> Error {
    Error::io("run", Path::new(command.get_program()), cause)
}

/// Quotes a text as one word for a POSIX shell.
pub fn shell_quote(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./:@+,".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

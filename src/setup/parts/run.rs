//! Runs a hook's parts in order, each with the hook's arguments and input.

use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use bstr::ByteSlice;

use super::Part;
use crate::error::{Error, describe};
use crate::git::Repo;
use crate::sys::{files, process};

pub const RESAVE: &str = "save it as plain UTF-8 with LF line ends";
const CANNOT_RUN: u8 = 126;
const NOT_FOUND: u8 = 127;

/// Runs the trusted parts until one fails, and returns its code. Each gets all of `input`.
pub fn run(
    repo: &Repo,
    parts: &[Part],
    args: &[OsString],
    input: Option<&[u8]>,
    warn: impl Fn(&Error),
) -> u8 {
    for part in parts.iter().filter(|part| part.is_trusted) {
        let shown = repo.relative(&part.path).display();
        if !files::is_executable(&part.path) {
            let quoted = process::shell_quote(&shown.to_string());
            warn(
                &Error::new(format!(
                    "the part {shown} is not executable, so it was skipped"
                ))
                .hint(format!("run: chmod +x {quoted}")),
            );
            continue;
        }
        let (code, error) = match run_one(repo, &part.path, args, input) {
            Ok(0) => continue,
            Ok(code) => (
                code,
                Error::new(format!("the part {shown} failed with exit code {code}")),
            ),
            Err(cause) => (
                if cause.kind() == io::ErrorKind::NotFound {
                    NOT_FOUND
                } else {
                    CANNOT_RUN
                },
                Error::new(format!(
                    "cannot run the part {shown} ({})",
                    describe(&cause)
                )),
            ),
        };
        warn(&explain(error, &part.path, code));
        return code;
    }
    0
}

fn run_one(repo: &Repo, path: &Path, args: &[OsString], input: Option<&[u8]>) -> io::Result<u8> {
    let start = |command: &mut Command| {
        let stdin = if input.is_some() {
            Stdio::piped()
        } else {
            Stdio::inherit()
        };
        command
            .args(args)
            .current_dir(repo.work_tree().unwrap_or(repo.git_dir()))
            .stdin(stdin)
            .spawn()
    };
    const NOT_A_PROGRAM: i32 = 8;
    let mut child = match start(&mut Command::new(path)) {
        // Run it with the shell, as git does for a hook with no `#!` line.
        Err(cause) if cause.raw_os_error() == Some(NOT_A_PROGRAM) && flaw(path).is_none() => {
            start(Command::new("sh").arg(path))?
        }
        started => started?,
    };
    // A part need not read its input.
    let _ = child
        .stdin
        .take()
        .zip(input)
        .map(|(mut stdin, input)| stdin.write_all(input));
    child.wait().map(process::exit_code)
}

/// Adds the causes that the system's own message hides.
fn explain(error: Error, path: &Path, code: u8) -> Error {
    let first = first_line(path);
    let interpreter = first
        .strip_prefix(b"#!")
        .map(|line| line.trim_ascii().to_str_lossy());
    match (flaw(path), interpreter) {
        (Some(flaw), _) => error.hint(format!("it {flaw}; {RESAVE}")),
        (None, Some(interpreter)) if code == NOT_FOUND => error.hint(format!(
            "its interpreter ({interpreter}) or a command in it is missing"
        )),
        _ => error,
    }
}

fn flaw(path: &Path) -> Option<&'static str> {
    files::script_flaw(&first_line(path))
}

fn first_line(path: &Path) -> Vec<u8> {
    let mut line = Vec::new();
    let _ = std::fs::File::open(path).and_then(|file| {
        io::BufRead::read_until(
            &mut io::BufReader::new(io::Read::take(file, 256)),
            b'\n',
            &mut line,
        )
    });
    line
}

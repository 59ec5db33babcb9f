//! Writes to stdout and stderr, and asks the terminal for its size.

use std::fmt::Display;
use std::io::{self, Write};

use serde::Serialize;

use super::{GREEN, RED, YELLOW, paint, plain, text};
use crate::error::{Error, Result, describe};
use crate::sys::env::Env;

/// Prints text that is already safe: our own, or from [`paint`] or [`plain`].
pub fn print(text: &str) -> Result<()> {
    write(anstream::stdout().lock(), text)
}

/// JSON holds no colours, so it skips the filter that takes them out.
fn print_json(text: &str) -> Result<()> {
    write(io::stdout().lock(), text)
}

fn write(mut stdout: impl Write, text: &str) -> Result<()> {
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::new(format!(
            "cannot write the output ({})",
            describe(&cause)
        ))),
        _ => Ok(()),
    }
}

/// Prints one line of any text.
pub fn line(text: impl Display) -> Result<()> {
    print(&format!("{}\n", plain(&text.to_string())))
}

/// Prints a line that starts with ✓ or ✗.
pub fn check(ok: bool, text: impl Display) -> Result<()> {
    let mark = if ok {
        paint(GREEN, '✓')
    } else {
        paint(RED, '✗')
    };
    print(&format!("{mark} {}\n", plain(&text.to_string())))
}

pub fn json(value: &impl Serialize) -> Result<()> {
    print_json(&(to_json(value)? + "\n"))
}

/// Prints what [`json`] would for the whole list, without holding it.
pub fn json_list(items: impl Iterator<Item = impl Serialize>) -> Result<()> {
    let (mut text, mut is_empty) = (String::from("["), true);
    for item in items {
        if !std::mem::take(&mut is_empty) {
            text.push(',');
        }
        text.extend(to_json(&item)?.split('\n').flat_map(|line| ["\n  ", line]));
        if text.len() > 1 << 16 {
            print_json(&std::mem::take(&mut text))?;
        }
    }
    print_json(&(text + if is_empty { "]\n" } else { "\n]\n" }))
}

fn to_json(value: &impl Serialize) -> Result<String> {
    let text = serde_json::to_string_pretty(value)
        .map_err(|cause| Error::new(format!("cannot encode the output ({cause})")))?;
    Ok(text::escape_in_json(&text))
}

/// Prints a line on stderr. A failure is ignored, since nobody could be told.
fn to_stderr(label: &str, text: &str) {
    print_remarks(&text::inert_in_logs(&format!("{label}{}\n", plain(text))));
}

/// As [`print`], on stderr.
pub fn print_remarks(text: &str) {
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub fn remark(text: impl Display) {
    to_stderr("", &text.to_string());
}

pub fn warn(warning: &Error) {
    report(&paint(YELLOW, "warning: "), warning);
}

pub fn error(error: &Error) {
    report(&paint(RED, "error: "), error);
}

/// Prints a warning as one line that names Ultragit, for use among git's own output.
pub fn hook_warning(warning: &Error) {
    to_stderr("[ultragit] warning: ", &warning.line());
}

fn report(label: &str, error: &Error) {
    to_stderr(label, &error.message);
    for hint in &error.hints {
        to_stderr(&paint(YELLOW, "hint: "), hint);
    }
}

/// Returns how wide prose is wrapped: to the terminal, but no wider than reads well.
pub fn width(env: &Env) -> usize {
    let terminal = || {
        console::Term::stdout()
            .size_checked()
            .map(|(_, columns)| usize::from(columns))
    };
    env.get("COLUMNS")
        .and_then(|columns| columns.parse().ok())
        .or_else(terminal)
        .unwrap_or(100)
        .clamp(40, 100)
}

/// Makes a progress bar on stderr, which is drawn only on a terminal.
pub fn progress(what: &'static str, total: usize) -> indicatif::ProgressBar {
    let style = indicatif::ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len}, {eta} left");
    let bar = indicatif::ProgressBar::new(total as u64)
        .with_message(what)
        .with_finish(indicatif::ProgressFinish::AndClear);
    bar.with_style(style.unwrap_or_else(|_| indicatif::ProgressStyle::default_bar()))
}

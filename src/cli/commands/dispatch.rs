//! `git ultragit`: runs the verb's own program.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use super::{SUCCESS, USAGE};
use crate::cli::args::{Args, completions, help, man, verbs};
use crate::cli::output;
use crate::error::{Error, Result, similar_names};
use crate::sys::env::Env;
use crate::sys::{files, process};

pub fn main() -> ExitCode {
    super::finish(dispatch(std::env::args_os().skip(1), &Env::capture()))
}

fn dispatch(mut words: impl Iterator<Item = OsString>, env: &Env) -> Result<u8> {
    match words
        .next()
        .as_ref()
        .map(|word| word.to_string_lossy())
        .as_deref()
    {
        None => output::print(&help::overview()).map(|()| USAGE),
        Some("-h" | "--help") => output::print(&help::overview()).map(|()| SUCCESS),
        Some("-V" | "--version" | "version") => {
            output::line(concat!("ultragit ", env!("CARGO_PKG_VERSION"))).map(|()| SUCCESS)
        }
        Some("help") => describe(&Args::parse(&verbs::HELP, words)?, env),
        Some(verb) => process::exec(program(verb, env)?.args(words)),
    }
}

fn program(verb: &str, env: &Env) -> Result<Command> {
    let found = process::find_verb(verb, env).filter(|_| !verb.contains(['/', '\\']));
    found.map(Command::new).ok_or_else(|| {
        match similar_names(verb, verbs::ALL.iter().map(|verb| verb.name)).first() {
            Some(near) if *near == verb => {
                Error::new(format!("cannot find the program git-ultragit-{verb}"))
                    .hint("install Ultragit again")
            }
            Some(near) => Error::usage(format!("'{verb}' is not an ultragit verb"))
                .hint(format!("did you mean '{near}'?")),
            None => Error::usage(format!("'{verb}' is not an ultragit verb"))
                .hint("see: git ultragit -h"),
        }
    })
}

fn describe(args: &Args, env: &Env) -> Result<u8> {
    let name = if args.help {
        Some("help".to_owned())
    } else {
        args.text_operands().pop()
    };
    match name {
        _ if args.has("install") && !args.help => {
            install(args.operands.first().map(PathBuf::from))?
        }
        None => output::print(&help::overview())?,
        Some(name) => match verbs::ALL.iter().find(|verb| verb.name == name) {
            Some(verb) => output::print(&help::for_verb(verb))?,
            None => return process::exec(program(&name, env)?.arg("-h")),
        },
    }
    Ok(SUCCESS)
}

fn install(prefix: Option<PathBuf>) -> Result<()> {
    let prefix = prefix.or_else(|| process::own_folder()?.parent().map(Path::to_owned));
    let share = prefix
        .ok_or_else(|| {
            Error::new("cannot tell where Ultragit is installed").hint("name the PREFIX")
        })?
        .join("share");
    for (name, page) in man::pages() {
        files::replace(&share.join("man/man1").join(name), page.as_bytes(), None)?;
    }
    for (path, script) in completions::files() {
        files::replace(&share.join(path), script.as_bytes(), None)?;
    }
    output::line(format_args!(
        "Installed the man pages and completions in {}",
        share.display()
    ))
}

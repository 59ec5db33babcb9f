//! `git ultragit`: runs one of our verbs, or a third party's `git-ultragit-VERB` from `PATH`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use super::args::{Args, completions, help, man, verbs};
use super::commands::{self, SUCCESS, USAGE};
use super::output;
use crate::cli::args::verbs::help as flags;
use crate::error::{Error, Result, similar_names};
use crate::sys::env::Env;
use crate::sys::{files, process};

type Main = fn(Vec<OsString>) -> ExitCode;

/// Each of our verbs, with the function that takes its arguments.
const VERBS: &[(&str, Main)] = &[
    ("absorb", commands::absorb::main),
    ("annotate", commands::annotate::main),
    ("auth", commands::auth::main),
    ("check", commands::check::main),
    ("commit", commands::commit::main),
    ("config", commands::config::main),
    ("context", commands::context::main),
    ("hook", commands::hook::main),
    ("init", commands::init::main),
    ("log", commands::log::main),
    ("lsp", commands::lsp::main),
    ("mcp", super::mcp::main),
    ("parts", commands::parts::main),
    ("read", commands::read::main),
    ("reason", commands::reason::main),
    ("search", commands::search::main),
    ("show", commands::show::main),
    ("status", commands::status::main),
    ("sync", commands::sync::main),
    ("uninstall", commands::uninstall::main),
    ("web", commands::web::main),
    ("workflow", commands::workflow::main),
];

pub fn main() -> ExitCode {
    let mut arguments = std::env::args_os().skip(1).peekable();
    let first = arguments.peek();
    match VERBS
        .iter()
        .find(|(name, _)| first.is_some_and(|first| first == name))
    {
        Some((_, main)) => main(arguments.skip(1).collect()),
        None => commands::finish(dispatch(arguments, &Env::capture())),
    }
}

fn dispatch(mut arguments: impl Iterator<Item = OsString>, env: &Env) -> Result<u8> {
    match arguments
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
        Some("help") => describe(&Args::parse(&verbs::HELP, arguments)?, env),
        Some(verb) => process::exec(program(verb, env)?.args(arguments)),
    }
}

fn program(verb: &str, env: &Env) -> Result<Command> {
    let found = process::find_verb(verb, env).filter(|_| !verb.contains(['/', '\\']));
    found.map(Command::new).ok_or_else(|| {
        match similar_names(verb, verbs::ALL.iter().map(|verb| verb.name)).first() {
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
        _ if args.has(flags::INSTALL) && !args.help => {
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

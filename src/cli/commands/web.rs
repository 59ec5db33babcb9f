//! `git ultragit web`

use std::ffi::OsString;
use std::process::ExitCode;

use super::{SUCCESS, session};
use crate::cli::args::verbs::web as flags;
use crate::cli::args::{Args, verbs};
use crate::cli::output::{self, text::count};
use crate::cli::web::{Destination, Site, generate};
use crate::error::{Error, Result};
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::WEB, arguments, web)
}

fn web(args: &Args, env: &Env) -> Result<u8> {
    let folder = args.path(flags::OUT);
    let Some(folder) = folder.filter(|folder| !folder.as_os_str().is_empty()) else {
        return Err(Error::usage("web needs a folder to write")
            .hint("for example: git ultragit web --out ../site"));
    };
    let rev = args.text(flags::REV).unwrap_or_else(|| "HEAD".to_owned());
    // The revision is read first, so that a mistyped one leaves an earlier site as it is.
    let answer = session::open(env)?.ask(|view| Site::of(view, &rev));
    let mut warnings = answer.warnings;
    let written = answer.result.and_then(|site| {
        let destination = Destination::prepare(&folder)?;
        generate(&site, &destination, env, &mut warnings)
    });
    // Each thread, and each file, may have met the same fault.
    warnings.sort_by_cached_key(Error::line);
    warnings.dedup_by_key(|warning| warning.line());
    warnings.iter().for_each(output::warn);
    let written = written?;
    output::line(format_args!(
        "Wrote {}, {} with a reason and {}.\nOpen {}",
        count(written.files, "file"),
        count(written.explained_commits, "commit"),
        count(written.assumptions, "assumption"),
        folder.join("index.html").display()
    ))?;
    Ok(SUCCESS)
}

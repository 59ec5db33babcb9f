//! `git ultragit lsp`

use std::ffi::OsString;
use std::process::ExitCode;

use super::SUCCESS;
use crate::cli::args::{Args, verbs};
use crate::cli::lsp;
use crate::error::Result;
use crate::sys::env::Env;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    super::run(&verbs::LSP, arguments, serve)
}

fn serve(_: &Args, env: &Env) -> Result<u8> {
    // An editor that git has started may inherit GIT_DIR, which on its own would make each
    // file's folder the top of that repository.
    let keeps_git_dir = env.is_set("GIT_WORK_TREE");
    let variables = std::env::vars_os().filter(|(name, _)| keeps_git_dir || name != "GIT_DIR");
    lsp::serve(&Env::new(variables)).map(|()| SUCCESS)
}

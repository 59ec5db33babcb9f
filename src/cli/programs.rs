//! The entry point of each program in `bin/`.
//!
//! `git-ultragit` holds every verb, so the grammars and TLS are linked once. Each
//! `git-ultragit-VERB` is a small launcher that replaces itself with `git-ultragit VERB`. The
//! exception is `git-ultragit-hook`: git waits for it, so it holds only the hook's own code.

use std::process::ExitCode;

use crate::sys::env::Env;
use crate::sys::process;

/// `git-ultragit`.
pub mod dispatch {
    pub use crate::cli::dispatch::main;
}

/// `git-ultragit-hook`.
pub mod hook {
    pub fn main() -> std::process::ExitCode {
        crate::cli::commands::hook::main(std::env::args_os().skip(1).collect())
    }
}

/// `ultragit`, another name for `git-ultragit`.
pub mod alias {
    pub fn main() -> std::process::ExitCode {
        super::launch(None)
    }
}

macro_rules! launchers {
    ($($verb:ident),*) => {$(
        pub mod $verb {
            pub fn main() -> std::process::ExitCode {
                super::launch(Some(stringify!($verb)))
            }
        }
    )*};
}

launchers!(
    absorb, annotate, auth, check, commit, config, context, init, log, lsp, mcp, parts, read,
    reason, search, show, status, sync, uninstall, web, workflow
);

fn launch(verb: Option<&str>) -> ExitCode {
    let outcome = process::own_program("git-ultragit", &Env::capture()).and_then(|mut command| {
        process::exec(command.args(verb).args(std::env::args_os().skip(1)))
    });
    super::commands::finish(outcome)
}

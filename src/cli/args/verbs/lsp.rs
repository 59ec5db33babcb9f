//! The table of `git ultragit lsp`.

use crate::cli::args::{Flag, Rest, Switch, Verb};

const STDIO: Flag<Switch> = Flag::switch("stdio", "does nothing; some editors always pass it");

pub const LSP: Verb = Verb {
    name: "lsp",
    summary: "show reasons and findings in an editor",
    usage: &["[--stdio]"],
    description: &[
        "Runs a language server on stdin and stdout, for an editor to start. It needs no init, and works beside the server of the file's own language.",
        "A hover gives the reasons and dependents of a definition or a line. A code lens marks what other code relies on. A change to such a target is a warning as you type, and its quick fix acknowledges it in the pending context.",
        "Each file is read in its own repository. The server says nothing about files that are outside one, untracked, binary or larger than 2 MiB.",
    ],
    actions: &[],
    flags: &[STDIO.spec],
    examples: &[(
        "See that it starts; it ends when its input does",
        "git ultragit lsp --stdio </dev/null",
    )],
    rest: Rest::Operands(0),
};

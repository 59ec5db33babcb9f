//! The table of `git ultragit help`.

use crate::cli::args::{Flag, Rest, Switch, Verb};

pub const INSTALL: Flag<Switch> = Flag::switch(
    "install",
    "write the man pages and the bash, zsh and fish completions",
);

pub const HELP: Verb = Verb {
    name: "help",
    summary: "describe a verb, or install the man pages",
    usage: &["[VERB]", "--install [PREFIX]"],
    description: &[
        "Prints the options of a verb, or the list of verbs. The man pages and shell completions are built into the program; --install writes them under PREFIX/share. The default PREFIX is the folder above the program's own, where man looks by itself.",
    ],
    actions: &[],
    flags: &[INSTALL.spec],
    examples: &[(
        "Get the manual after cargo install",
        "git ultragit help --install",
    )],
    rest: Rest::Operands(1),
};

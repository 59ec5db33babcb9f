//! The verbs' tables.

mod agents;
mod annotate;
mod capture;
mod parts;
mod reading;
mod settings;
mod setup;
mod sync;

use super::{Flag, Rest, Verb};
pub use agents::{ABSORB, WORKFLOW};
pub use annotate::ANNOTATE;
pub use capture::{COMMIT, CONTEXT, HOOK};
pub use parts::PARTS;
pub use reading::{LOG, READ, SHOW};
pub use settings::{AUTH, CONFIG};
pub use setup::{INIT, STATUS, UNINSTALL};

pub use sync::SYNC;

pub const ALL: &[&Verb] = &[
    &INIT, &COMMIT, &CONTEXT, &READ, &SHOW, &LOG, &ANNOTATE, &SYNC, &WORKFLOW, &ABSORB, &STATUS,
    &CONFIG, &AUTH, &PARTS, &UNINSTALL, &HOOK, &HELP,
];

pub const TAGLINE: &str = "keep the why of a change next to the commit";

pub const INTRODUCTION: &[&str] = &[
    "Ultragit stores the task, the reasoning and the assumptions behind a commit in a git note, and hands them back to whoever next touches the code.",
    "Each verb can also be run as git-ultragit-VERB. Any other program of that form, beside this one or on PATH, becomes a verb, so you can add your own. 'ultragit' is another name for 'git ultragit'.",
];

pub const ENVIRONMENT: &[(&str, &str)] = &[
    (
        "ULTRAGIT_TASK, ULTRAGIT_REASONING, ULTRAGIT_DEPENDENCIES, ULTRAGIT_TAGS",
        "context for a commit, used when no context is pending",
    ),
    (
        "ULTRAGIT_SQUASH_SOURCES",
        "commits or a range whose notes go to the commit being made",
    ),
    ("ULTRAGIT_DISABLED", "1 or true turns the hooks off"),
    ("ULTRAGIT_LOG", "debug explains decisions on stderr"),
    ("NO_COLOR", "turns colour off"),
];

pub const FIRST_STEPS: &[(&str, &str)] = &[
    ("Set up a repository", "git ultragit init"),
    (
        "Commit with a reason",
        "git ultragit commit -am \"Pool connections\" --reasoning \"We ran out of sockets\"",
    ),
    ("See it again", "git ultragit show"),
];

const JSON: Flag = Flag::switch("json", "print JSON");

pub const HELP: Verb = Verb {
    name: "help",
    summary: "describe a verb, or install the man pages",
    usage: &["[VERB]", "--install [PREFIX]"],
    description: &[
        "Prints the options of a verb, or the list of verbs. The man pages and shell completions are built into the program; --install writes them under PREFIX/share. The default PREFIX is the folder above the program's own, where man looks by itself.",
    ],
    actions: &[],
    flags: &[Flag::switch(
        "install",
        "write the man pages and the bash, zsh and fish completions",
    )],
    examples: &[(
        "Get the manual after cargo install",
        "git ultragit help --install",
    )],
    rest: Rest::Operands(1),
};

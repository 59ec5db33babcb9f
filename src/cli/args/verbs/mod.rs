//! One table for each verb, and the text of the manual's front page.
//!
//! A verb's file names each of its flags as a typed constant, and lists them in its [`Verb`].

pub mod absorb;
pub mod annotate;
pub mod auth;
pub mod check;
pub mod commit;
pub mod config;
pub mod context;
pub mod help;
pub mod hook;
pub mod init;
pub mod log;
pub mod lsp;
pub mod mcp;
pub mod parts;
pub mod read;
pub mod reason;
pub mod search;
pub mod shared;
pub mod show;
pub mod status;
pub mod sync;
pub mod uninstall;
pub mod web;
pub mod workflow;

use super::Verb;
pub use absorb::ABSORB;
pub use annotate::ANNOTATE;
pub use auth::AUTH;
pub use check::CHECK;
pub use commit::COMMIT;
pub use config::CONFIG;
pub use context::CONTEXT;
pub use help::HELP;
pub use hook::HOOK;
pub use init::INIT;
pub use log::LOG;
pub use lsp::LSP;
pub use mcp::MCP;
pub use parts::PARTS;
pub use read::READ;
pub use reason::REASON;
pub use search::SEARCH;
pub use show::SHOW;
pub use status::STATUS;
pub use sync::SYNC;
pub use uninstall::UNINSTALL;
pub use web::WEB;
pub use workflow::WORKFLOW;

/// Every verb, in the order that the help lists them.
pub const ALL: &[&Verb] = &[
    &INIT, &COMMIT, &CONTEXT, &REASON, &READ, &SEARCH, &CHECK, &SHOW, &LOG, &WEB, &ANNOTATE, &SYNC,
    &WORKFLOW, &MCP, &LSP, &ABSORB, &STATUS, &CONFIG, &AUTH, &PARTS, &UNINSTALL, &HOOK, &HELP,
];

pub const TAGLINE: &str = "keep the why of a change next to the commit";

pub const INTRODUCTION: &[&str] = &[
    "Ultragit stores the task, the reasoning and the assumptions behind a commit in a git note, and hands them back to whoever next touches the code.",
    "Each verb can also be run as git-ultragit-VERB. Any other program of that form, beside this one or on PATH, becomes a verb, so you can add your own. 'ultragit' is another name for 'git ultragit'.",
];

pub const ENVIRONMENT: &[(&str, &str)] = &[
    (
        "ULTRAGIT_TASK, ULTRAGIT_REASONING, ULTRAGIT_DEPENDENCIES, ULTRAGIT_REJECTED, ULTRAGIT_TAGS",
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

//! The table of `git ultragit sync`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, Number, Rest, Switch, Text, Verb};

pub const REMOTE: Flag<Text> = Flag::text("remote", "R", "use only this remote, by name or URL");
pub const FETCH_ONLY: Flag<Switch> =
    Flag::switch("fetch-only", "publish nothing; needs no right to push");
pub const BACKGROUND: Flag<Switch> = Flag::switch(
    "background",
    "never prompt, and give up after ultragit.timeout; the hooks use this",
);
pub const AFTER: Flag<Number> = Flag::number(
    "after",
    "PID",
    "first wait for this process, a git push, to end",
);

pub const SYNC: Verb = Verb {
    name: "sync",
    summary: "share notes through a remote",
    usage: &[
        "[--remote R] [--fetch-only] [--json]",
        "(enable | disable | status) [--json]",
    ],
    description: &[
        "Fetches the notes of every remote, merges them into yours note by note, and pushes to ultragit.remote, by default where git push goes. It never forces, and tries again when it loses a race. It needs no init.",
        "Only the notes of commits that the remote has are published; neither the pushed tree nor its history holds any other. Tracked branches are fetched without being moved, so that reasons reach a forge's squash.",
        "sync enable adds a fetch refspec to each remote, and pre-push and post-merge hooks. Notes then follow each push and pull in the background, and those that git fetch brings are merged before any read. Git's own exit status is never affected. Beware that git push --mirror publishes every note, private ones too.",
    ],
    actions: &[
        (
            "enable",
            "publish after each push, and fetch with each fetch and pull",
        ),
        ("disable", "take that out again; a later init leaves it off"),
        (
            "status",
            "say what is unpublished, and why the last sync failed; needs no network",
        ),
    ],
    flags: &[
        REMOTE.spec,
        FETCH_ONLY.spec,
        BACKGROUND.spec,
        AFTER.spec,
        JSON.spec,
    ],
    examples: &[
        ("Share your notes and get the team's", "git ultragit sync"),
        (
            "Take in the notes of a fork",
            "git ultragit sync --fetch-only --remote https://example.com/fork.git",
        ),
    ],
    rest: Rest::Operands(1),
};

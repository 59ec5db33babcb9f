//! The table of `git ultragit annotate`.

pub use super::shared::JSON;
use super::shared::{ACK, DEPENDENCIES, REASONING, REASONING_FILE, REJECTED, TAGS, TASK};
use crate::cli::args::{Flag, Rest, Switch, Text, Verb};

pub const COMMIT: Flag<Text> = Flag::text("commit", "REV", "annotate this commit");
pub const ASYNC: Flag<Switch> =
    Flag::switch("async", "act as the post-commit hook, and return at once");
pub const SYNC: Flag<Switch> =
    Flag::switch("sync", "act as the post-commit hook, and wait for the note");
pub const DETACHED: Flag<Switch> = Flag::switch("detached", "the same as --async");
pub const DRAIN: Flag<Switch> = Flag::switch(
    "drain",
    "finish all queued work, waiting for a running worker",
);
pub const WORKER: Flag<Switch> = Flag::switch(
    "worker",
    "work on the queue unless a worker is running; the hooks start this",
);
pub const RECOVER: Flag<Switch> = Flag::switch(
    "recover",
    "finish queued local work and catch up on rewrites; the reading verbs run this",
);
pub const SQUASH_SOURCES: Flag<Text> = Flag::text(
    "squash-sources",
    "A,B|RANGE",
    "with --commit: carry the notes of these commits, which were squashed into it",
);
pub const RETRACT: Flag<Text> = Flag::text(
    "retract",
    "ID",
    "remove a context, and what was derived from it, from every note",
);
pub const LOCAL: Flag<Switch> = Flag::switch("local", "call no model");
pub const NO_STORE: Flag<Switch> = Flag::switch(
    "no-store",
    "with --commit: print the note, and store nothing",
);
pub const DRY_RUN: Flag<Switch> = Flag::switch(
    "dry-run",
    "with a RANGE: count commits, estimate tokens, and send and store nothing",
);
pub const SHARD: Flag<Text> = Flag::text(
    "shard",
    "K/N",
    "take the Kth of N disjoint shares of the range",
);

pub const ANNOTATE: Verb = Verb {
    name: "annotate",
    summary: "turn commits into notes: one, the queue, or a whole history",
    usage: &[
        "--commit REV [CONTEXT OPTIONS]",
        "--commit REV (--async | --sync)",
        "--commit REV --squash-sources A,B|RANGE",
        "--retract ID",
        "--drain",
        "RANGE... [--local] [--dry-run] [--shard K/N]",
    ],
    description: &[
        "With --commit, annotates one commit now, whatever the filter says, and adds any words given. With --async or --sync it acts as the post-commit hook, for use in a hook manager, and takes the pending context only when REV is HEAD.",
        "With a RANGE, as git log takes it, annotates the commits that have no note. If a provider is pinned or has a key in the environment, ultragit.backfillModel then enriches every note that is only local, four requests at a time. An interrupted run goes on where it stopped. A large diff is sent in at most eight parts.",
        "--drain and a RANGE also catch up on rewrites that no hook saw, such as git am or a forge's squash merge, by comparing content. The source commits must still be in the repository.",
        "--retract leaves the context's id in each note, so that no later merge or rewrite brings it back. show prints the ids.",
        "Without context, these get no note: merges, empty commits, commits of only lockfiles or excluded files, and those whose message starts with Merge branch, Merge pull request, fixup!, squash!, amend! or WIP.",
    ],
    actions: &[],
    flags: &[
        COMMIT.spec,
        TASK.spec,
        REASONING.spec,
        REASONING_FILE.spec,
        DEPENDENCIES.spec,
        REJECTED.spec,
        TAGS.spec,
        ACK.spec,
        ASYNC.spec,
        SYNC.spec,
        DETACHED.spec,
        DRAIN.spec,
        WORKER.spec,
        RECOVER.spec,
        SQUASH_SOURCES.spec,
        RETRACT.spec,
        LOCAL.spec,
        NO_STORE.spec,
        DRY_RUN.spec,
        SHARD.spec,
        JSON.spec,
    ],
    examples: &[
        (
            "Add a reason to the last commit",
            "git ultragit annotate --commit HEAD --reasoning \"The cache hid a race\"",
        ),
        (
            "Carry a branch's notes to its squash",
            "git ultragit annotate --commit main --squash-sources main~1..topic",
        ),
        (
            "Annotate the whole history",
            "git ultragit annotate --local HEAD",
        ),
    ],
    rest: Rest::Operands(usize::MAX),
};

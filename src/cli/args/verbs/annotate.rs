//! The verb that writes notes.

use super::capture::{ACK, DEPENDENCIES, REASONING, REASONING_FILE, TAGS, TASK};
use super::{Flag, JSON, Rest, Verb};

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
        Flag::value("commit", "REV", "annotate this commit"),
        TASK,
        REASONING,
        REASONING_FILE,
        DEPENDENCIES,
        TAGS,
        ACK,
        Flag::switch("async", "act as the post-commit hook, and return at once"),
        Flag::switch("sync", "act as the post-commit hook, and wait for the note"),
        Flag::switch("detached", "the same as --async"),
        Flag::switch(
            "drain",
            "finish all queued work, waiting for a running worker",
        ),
        Flag::switch(
            "worker",
            "work on the queue unless a worker is running; the hooks start this",
        ),
        Flag::switch(
            "recover",
            "finish queued local work and catch up on rewrites; the reading verbs run this",
        ),
        Flag::value(
            "squash-sources",
            "A,B|RANGE",
            "with --commit: carry the notes of these commits, which were squashed into it",
        ),
        Flag::value(
            "retract",
            "ID",
            "remove a context, and what was derived from it, from every note",
        ),
        Flag::switch("local", "call no model"),
        Flag::switch(
            "no-store",
            "with --commit: print the note, and store nothing",
        ),
        Flag::switch(
            "dry-run",
            "with a RANGE: count commits, estimate tokens, and send and store nothing",
        ),
        Flag::value(
            "shard",
            "K/N",
            "take the Kth of N disjoint shares of the range",
        ),
        JSON,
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

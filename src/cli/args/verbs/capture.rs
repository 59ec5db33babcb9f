//! The verbs that take the author's words.

use super::{Flag, JSON, Rest, Verb};

pub(super) const TASK: Flag =
    Flag::value("task", "TEXT", "the task or ticket that the change serves");
pub(super) const REASONING: Flag = Flag::value(
    "reasoning",
    "TEXT",
    "why it is done this way, and what was rejected",
);
pub(super) const REASONING_FILE: Flag = Flag::value(
    "reasoning-file",
    "FILE",
    "take the reasoning from a file, or from stdin for -",
);
pub(super) const DEPENDENCIES: Flag = Flag::value(
    "dependencies",
    "TEXT",
    "what the change assumes about other code",
);
pub(super) const TAGS: Flag = Flag::value("tags", "A,B", "labels, separated by commas");

pub(super) const ACK: Flag = Flag::value(
    "ack",
    "ID",
    "record that the change reviewed this assumption; read prints the ids",
);

pub const COMMIT: Verb = Verb {
    name: "commit",
    summary: "run git commit and record why",
    usage: &["[GIT COMMIT'S ARGUMENTS] [OPTIONS]"],
    description: &[
        "Runs git commit with every argument but the options below, and stores their words in the note of exactly that commit. It needs no hooks and no init, and returns git's exit status. Without init, git push does not send the note; the first commit with a reason says so. The value of a git option, and anything after --, always goes to git.",
        "The options merge over any pending context, field by field; two different reasonings are both kept. Calls in one worktree take turns. After a failure, an interrupt or --dry-run, nothing is recorded and the earlier pending context is still there.",
        "Words are stored verbatim, up to 1 MiB, except that recognisable credentials become [REDACTED].",
    ],
    actions: &[],
    flags: &[TASK, REASONING, REASONING_FILE, DEPENDENCIES, TAGS, ACK],
    examples: &[
        (
            "Commit with a reason and an assumption",
            "git ultragit commit -am \"Pool connections\" --task PROJ-442 \\\n    --reasoning \"An unbounded pool ran out of sockets\" \\\n    --dependencies \"Assumes max_sessions in TlsSessionCache is 4\"",
        ),
        (
            "Take a long explanation from a file",
            "git ultragit commit -m \"Replace the parser\" --reasoning-file why.txt",
        ),
    ],
    rest: Rest::GitCommit,
};

pub const CONTEXT: Verb = Verb {
    name: "context",
    summary: "save reasons for the next commit",
    usage: &[
        "set [OPTIONS]",
        "set --clear",
        "show [--json]",
        "attach ID [REV]",
        "drop ID",
    ],
    description: &[
        "Keeps words in .git/ultragit/pending-context.json until the next commit in this worktree, however that is made: by git commit, git revert or an editor. Commits replayed by rebase, cherry-pick or am leave them waiting. Other programs may write the file too.",
        "Words wait for their own work. They follow it onto a new branch, and through a pull, rebase or reset. While that work is in a stash, or you commit something else on another branch, they are held with a warning, and they return when the work or the branch does.",
        "A commit that runs no hook, such as a clean git merge or jj commit, gets its words at the next commit, read or sync. Where it may not be the commit that was meant, they are held.",
        "Context older than 10 minutes is still used, with a warning.",
    ],
    actions: &[
        (
            "set",
            "merge the options into the pending context, field by field",
        ),
        (
            "show",
            "print the pending context, and any that is held, with its id",
        ),
        ("attach", "give a held context to a commit, by default HEAD"),
        ("drop", "discard a held context"),
    ],
    flags: &[
        TASK,
        REASONING,
        REASONING_FILE,
        DEPENDENCIES,
        TAGS,
        ACK,
        Flag::switch("clear", "delete the pending context first"),
        JSON,
    ],
    examples: &[(
        "Record the reason now and commit later",
        "git ultragit context set --reasoning \"Polling, since inotify misses NFS\"\ngit commit -am \"Watch the spool folder\"",
    )],
    rest: Rest::Operands(3),
};

pub const HOOK: Verb = Verb {
    name: "hook",
    summary: "what git's hooks call",
    usage: &["[--parts] NAME [ARGS...]"],
    description: &[
        "Takes the arguments and stdin that git gave the hook NAME. It writes the commit and its context to one job file, starts a detached worker unless one is running, and returns.",
        "A fault of Ultragit's own gives one warning, an entry in .git/ultragit/failed.log and exit status 0, so git goes on.",
        "With atomic = warn or block, pre-commit says when the staged change mixes concerns. Only its block exits with 1.",
    ],
    actions: &[],
    flags: &[Flag::switch(
        "parts",
        "run the hook's parts instead, and exit with the code of the first that fails",
    )],
    examples: &[(
        "Call it from your own post-commit hook",
        "git ultragit hook post-commit \"$@\"",
    )],
    rest: Rest::Verbatim,
};

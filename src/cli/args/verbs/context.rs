//! The table of `git ultragit context`.

pub use super::shared::JSON;
use super::shared::{ACK, DEPENDENCIES, REASONING, REASONING_FILE, REJECTED, TAGS, TASK};
use crate::cli::args::{Flag, Rest, Switch, Verb};

pub const CLEAR: Flag<Switch> = Flag::switch("clear", "delete the pending context first");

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
        TASK.spec,
        REASONING.spec,
        REASONING_FILE.spec,
        DEPENDENCIES.spec,
        REJECTED.spec,
        TAGS.spec,
        ACK.spec,
        CLEAR.spec,
        JSON.spec,
    ],
    examples: &[(
        "Record the reason now and commit later",
        "git ultragit context set --reasoning \"Polling, since inotify misses NFS\"\ngit commit -am \"Watch the spool folder\"",
    )],
    rest: Rest::Operands(3),
};

//! The table of `git ultragit commit`.

use super::shared::{ACK, DEPENDENCIES, REASONING, REASONING_FILE, REJECTED, TAGS, TASK};
use crate::cli::args::{Rest, Verb};

pub const COMMIT: Verb = Verb {
    name: "commit",
    summary: "run git commit and record why",
    usage: &["[GIT COMMIT'S ARGUMENTS] [OPTIONS]"],
    description: &[
        "Runs git commit with every argument but the options below, and stores their words in the note of exactly that commit. It needs no hooks and no init, and returns git's exit status. Without init, git push does not send the note; the first commit with a reason says so. The value of a git option, and anything after --, always goes to git.",
        "The options merge over any pending context, field by field; two different reasonings are both kept. Calls in one worktree take turns. After a failure, an interrupt or --dry-run, nothing is recorded and the earlier pending context is still there.",
        "With ultragit.trailers = true, the words also go into the message, as Why:, Rejected:, Assumes: and Task: trailers.",
        "Words are stored verbatim, up to 1 MiB, except that recognisable credentials become [REDACTED].",
    ],
    actions: &[],
    flags: &[
        TASK.spec,
        REASONING.spec,
        REASONING_FILE.spec,
        DEPENDENCIES.spec,
        REJECTED.spec,
        TAGS.spec,
        ACK.spec,
    ],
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

//! The flags that several verbs take.

use crate::cli::args::{Flag, FlagSpec, List, Path, Switch};

pub const JSON: Flag<Switch> = Flag::switch("json", "print JSON");

pub const TASK: Flag<List> =
    Flag::list("task", "TEXT", "the task or ticket that the change serves");
pub const REASONING: Flag<List> = Flag::list("reasoning", "TEXT", "why it is done this way");
pub const REASONING_FILE: Flag<Path> = Flag::path(
    "reasoning-file",
    "FILE",
    "take the reasoning from a file, or from stdin for -",
);
pub const DEPENDENCIES: Flag<List> = Flag::list(
    "dependencies",
    "TEXT",
    "what the change assumes about other code",
);
pub const REJECTED: Flag<List> = Flag::list(
    "rejected",
    "TEXT",
    "an option that was turned down, as \"option | because\"; repeatable",
);
pub const TAGS: Flag<List> = Flag::list("tags", "A,B", "labels, separated by commas");
pub const ACK: Flag<List> = Flag::list(
    "ack",
    "ID",
    "record that the change reviewed this assumption; read prints the ids",
);

/// The context flags, with which an author gives a reason.
pub const CONTEXT_FLAGS: [FlagSpec; 7] = [
    ACK.spec,
    TASK.spec,
    REASONING.spec,
    REASONING_FILE.spec,
    DEPENDENCIES.spec,
    REJECTED.spec,
    TAGS.spec,
];

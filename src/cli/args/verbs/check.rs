//! The table of `git ultragit check`.

pub use super::shared::JSON;
use crate::cli::args::{Flag, Rest, Switch, Text, Verb};

pub const STAGED: Flag<Switch> = Flag::switch("staged", "check only what is staged");
pub const ALL: Flag<Switch> = Flag::switch("all", "list every assumption in force, with its state");
pub const FORMAT: Flag<Text> = Flag::text(
    "format",
    "FORMAT",
    "text, json, github, gitlab, sarif or markdown",
);

pub const HOOK: Flag<Text> = Flag::text(
    "hook",
    "NAME",
    "what the hooks run: post-commit with a commit, or commit-msg with the message's file",
);

pub const CHECK: Verb = Verb {
    name: "check",
    summary: "find the recorded assumptions that a change may break",
    usage: &[
        "[RANGE | --staged] [--format FORMAT | --json]",
        "--all [REV] [--format FORMAT | --json]",
    ],
    description: &[
        "Checks the branch since its base, with uncommitted work. With A..B it checks the commits since their merge base, and with one commit that commit. Assumptions come from notes and from 'Assumes:' lines in commit messages, so it needs no init. With no notes ref it checks the messages alone, and says so.",
        "A finding is a change to what an assumption watches that nobody has acknowledged. It gives the value before and after, the code that relies on it, and the command that acknowledges it: --ack ID on commit, context set or annotate --commit, or an 'Ultragit-Ack: ID' trailer in a commit message. A further change is a finding again.",
        "It exits with 0 when there is no finding, with 3 when there is one, and with 1 when it could not look: an unreadable note, a failed git command or a shallow history.",
        "--all lists every assumption as unchanged, changed or watching nothing, in the working tree or at REV. A changed one is a finding.",
        "The formats github (workflow commands), gitlab (a code quality report), sarif (2.1.0) and markdown are for CI. Their next step needs nothing but git.",
        "The setting ultragit.check is warn, off or block. With warn, the default, each git commit prints its own findings. With block, a commit that has findings is refused.",
    ],
    actions: &[],
    flags: &[STAGED.spec, ALL.spec, FORMAT.spec, JSON.spec, HOOK.spec],
    examples: &[
        ("Check this branch", "git ultragit check"),
        ("See what is watched", "git ultragit check --all"),
        (
            "Annotate a pull request in GitHub Actions",
            "git ultragit check origin/main..HEAD --format github",
        ),
    ],
    rest: Rest::Operands(1),
};

//! The table of `git ultragit reason`.

pub use super::shared::JSON;
use super::shared::{ACK, DEPENDENCIES, REASONING, REASONING_FILE, REJECTED, TAGS, TASK};
use crate::cli::args::{Flag, List, Rest, Text, Verb};

pub const LINES: Flag<List> =
    Flag::list("lines", "A,B", "add the reason to these lines").short('L');
pub const BECAUSE: Flag<Text> = Flag::text("because", "TEXT", "why it no longer holds");

pub const REASON: Verb = Verb {
    name: "reason",
    summary: "add a reason to old code, correct one, or retire one",
    usage: &[
        "add PATH [NAME] [-L A,B] [OPTIONS]",
        "edit ID [OPTIONS]",
        "retire ID --because TEXT",
    ],
    description: &[
        "Changes what is said about code that is already committed. No commit is made or rewritten, and sync shares the result.",
        "An added reason shows on its file, definition or lines alone, and follows them. Its assumptions are resolved in the tree of HEAD.",
        "An edit replaces the fields that are given, and an empty value removes a field. An assumption on the same target keeps its acknowledgements. If two clones edit one reason at once, both edits show.",
        "A retired reason leaves read, the agent events and the check, in every history that has today's HEAD. show, log, search and read --all keep it, with who retired it and why. To erase words, or to undo a retirement, use annotate --retract.",
        "show prints the ids, and any unique prefix of one will do. After an error, the words that were given are printed back.",
    ],
    actions: &[
        ("add", "give a reason to code as it stands"),
        ("edit", "correct a reason"),
        (
            "retire",
            "say that a reason, an assumption or a commit's message no longer holds",
        ),
    ],
    flags: &[
        TASK.spec,
        REASONING.spec,
        REASONING_FILE.spec,
        DEPENDENCIES.spec,
        REJECTED.spec,
        TAGS.spec,
        ACK.spec,
        LINES.spec,
        BECAUSE.spec,
        JSON.spec,
    ],
    examples: &[(
        "Write down what you found out about old code",
        "git ultragit reason add src/tls.rs max_sessions --reasoning \"The broker allows four\" \\\n    --rejected \"no limit | the broker drops the oldest session\"",
    )],
    rest: Rest::Operands(3),
};

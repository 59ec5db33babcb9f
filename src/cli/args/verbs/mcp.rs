//! The table of `git ultragit mcp`.

use crate::cli::args::{Rest, Verb};

pub const MCP: Verb = Verb {
    name: "mcp",
    summary: "serve read, search, check and record to an agent over MCP",
    usage: &[""],
    description: &[
        "Runs a Model Context Protocol server on stdin and stdout, for the repository of the current folder, until stdin ends. An agent's client starts it; 'git ultragit init --agent NAME --mcp' tells the client how. It speaks the protocol versions 2026-07-28 and 2025-11-25.",
        "The tools read, search and check answer like the verbs of those names. The tool record gives a reason to the next commit, to an existing commit, or to code as it stands, and says what each assumption watches.",
        "A request may have 1 MiB, and a result has at most 8,000 bytes. A path starts at the top of the working tree, and may not lead out of it. After an error the server goes on.",
    ],
    actions: &[],
    flags: &[],
    examples: &[
        (
            "Register it with Claude Code",
            "git ultragit init --agent claude --mcp",
        ),
        (
            "See that it answers",
            r#"echo '{"jsonrpc":"2.0","id":1,"method":"ping"}' | git ultragit mcp"#,
        ),
    ],
    rest: Rest::Operands(0),
};

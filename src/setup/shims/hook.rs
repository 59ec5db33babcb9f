//! The git hooks that we serve, and how each one must be called.

/// A git hook that we serve.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hook {
    pub name: &'static str,
    /// This is set if git feeds the hook lines, which the rest of the file must get too.
    pub(super) reads_stdin: bool,
    /// This is set if our exit status counts, so that we can stop git.
    pub(super) decides: bool,
    /// File tests that spare a call with nothing to do.
    pub(super) idle: &'static [&'static str],
}

const MID_PICK: &str = include_str!("../../../hooks-templates/idle-mid-pick.sh");
const PLAIN_COMMIT: &str = include_str!("../../../hooks-templates/idle-plain-commit.sh");

pub const POST_COMMIT: Hook = Hook {
    name: "post-commit",
    reads_stdin: false,
    decides: false,
    idle: &[MID_PICK],
};

pub const PREPARE_COMMIT_MSG: Hook = Hook {
    name: "prepare-commit-msg",
    reads_stdin: false,
    decides: false,
    idle: &[MID_PICK, PLAIN_COMMIT],
};

pub const POST_REWRITE: Hook = Hook {
    name: "post-rewrite",
    reads_stdin: true,
    decides: false,
    idle: &[],
};

pub const PRE_PUSH: Hook = Hook {
    name: "pre-push",
    reads_stdin: true,
    decides: false,
    idle: &[],
};

pub const POST_MERGE: Hook = Hook {
    name: "post-merge",
    reads_stdin: false,
    decides: false,
    idle: &[],
};

pub const PRE_COMMIT: Hook = Hook {
    name: "pre-commit",
    reads_stdin: false,
    decides: true,
    idle: &[],
};

/// Unlike pre-commit, it sees the message, and so an acknowledgement in it.
pub const COMMIT_MSG: Hook = Hook {
    name: "commit-msg",
    reads_stdin: false,
    decides: true,
    idle: &[MID_PICK],
};

/// The hooks that every installation has.
pub const CAPTURE: &[Hook] = &[POST_COMMIT, PREPARE_COMMIT_MSG, POST_REWRITE];

pub const ALL: &[Hook] = &[
    POST_COMMIT,
    PREPARE_COMMIT_MSG,
    POST_REWRITE,
    PRE_PUSH,
    POST_MERGE,
    PRE_COMMIT,
    COMMIT_MSG,
];

impl Hook {
    /// Returns the line with which somebody else's script can call us.
    pub fn call(&self) -> String {
        self.call_with("\"$@\"")
    }

    pub(super) fn call_with(&self, arguments: &str) -> String {
        // Git exits with 1 for an unknown verb, which would read as our refusal.
        let guard = if self.decides {
            "! command -v git-ultragit-hook >/dev/null || "
        } else {
            ""
        };
        format!(
            "{guard}git ultragit hook {} {arguments} || {}",
            self.name,
            self.on_failure()
        )
    }

    /// Returns the shell that handles our failure. Only status 1 is a refusal; any other is a crash
    /// of ours.
    pub(super) fn on_failure(&self) -> &'static str {
        if self.decides {
            "[ $? -ne 1 ] || exit 1"
        } else {
            "true"
        }
    }
}

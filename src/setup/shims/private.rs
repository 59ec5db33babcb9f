//! The scripts in the private hooks folder: our block, the hook that it displaced, and the parts.

use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Hook, script};

const HEAD: &str = include_str!("../../../hooks-templates/private.sh");
const INPUT: &str = include_str!("../../../hooks-templates/private-input.sh");
const IN_PLACE: &str = include_str!("../../../hooks-templates/private-in-place.sh");
const DISPLACED: &str = include_str!("../../../hooks-templates/private-displaced.sh");
const PLAIN_PARTS: &str = include_str!("../../../hooks-templates/private-plain-parts.sh");
const PARTS: &str = include_str!("../../../hooks-templates/private-parts.sh");
const LFS: &str = include_str!("../../../hooks-templates/private-lfs.sh");

/// Where git would look for hooks without us.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Displaced {
    /// `hooks` in the git folder, wherever that moves.
    Default,
    /// This folder. A relative path starts at the top of the working tree, as it does for git.
    At(PathBuf),
}

pub struct Stub<'a> {
    pub name: &'a str,
    pub takes_stdin: bool,
    /// Set where Ultragit itself has work in this hook.
    pub own: Option<&'a Hook>,
    pub displaced: &'a Displaced,
    /// The roots of parts, besides the one in the git folder.
    pub roots: &'a [PathBuf],
    /// Without parts the stub is shorter and so quicker. Parts that are added later still run.
    pub has_parts: bool,
    pub program: &'a Path,
}

impl Stub<'_> {
    pub fn to_bytes(&self) -> Vec<u8> {
        let (input, run, last) = if self.takes_stdin {
            (INPUT, "ultragit_run", "ultragit_run")
        } else {
            ("", "", "exec")
        };
        let fill = |template: &str| {
            template
                .replace("@HOOK@", self.name)
                .replace("@RUN@", run)
                .replace("@LAST@", last)
                .into_bytes()
        };
        let displaced = match self.displaced {
            Displaced::Default => b"\"$ultragit_git\"/hooks".to_vec(),
            Displaced::At(path) => quote(path),
        };
        let own_root = b"\"$ultragit_git/.githooks/parts\"".to_vec();
        let roots = self
            .roots
            .iter()
            .fold(own_root, |roots, root| [roots, quote(root)].join(&b' '));
        // Git ignores the exit status of post-commit, so no shell has to stay and hide a crash.
        let may_replace_shell = self.name == super::POST_COMMIT.name && self.roots.is_empty();
        let block = |hook| match may_replace_shell {
            true => {
                let first = fill(IN_PLACE).replace("@DISPLACED@", &displaced);
                script::block_with(&first, hook, self.program)
            }
            false => script::block(hook, self.program),
        };
        [
            fill(HEAD),
            self.own.map(block).unwrap_or_default(),
            fill(input),
            fill(DISPLACED).replace("@DISPLACED@", &displaced),
            fill(if self.name == super::PRE_PUSH.name {
                LFS
            } else {
                ""
            }),
            fill(if self.has_parts && self.roots.is_empty() {
                PLAIN_PARTS
            } else {
                ""
            }),
            // Fill the later marker first, so that a marker inside a path is not replaced.
            fill(PARTS)
                .replacen("@PROGRAM@", quote(self.program), 1)
                .replacen("@ROOTS@", roots, 1),
        ]
        .concat()
    }
}

/// Tells whether we wrote this script.
pub fn is_stub(script: &[u8]) -> bool {
    HEAD.lines()
        .nth(1)
        .is_some_and(|note| script.contains_str(note))
}

fn quote(path: &Path) -> Vec<u8> {
    [
        b"'",
        path.as_os_str()
            .as_encoded_bytes()
            .replace("'", r"'\''")
            .as_slice(),
        b"'",
    ]
    .concat()
}

//! Puts our block into a hook script and takes it out again. The block is the marked lines of shell
//! that call us. These functions work on bytes and touch no file.

use std::ops::Range;
use std::path::{Path, PathBuf};

use bstr::ByteSlice;

use super::{Hook, PRE_PUSH};
use crate::error::{Error, Result};
use crate::sys::files;

/// The folder, among the hooks, that holds the ones we moved aside under their own names.
pub const CHAINED: &str = "ultragit-chained";

pub const BEGIN: &str = "# --- ultragit hook (added by ultragit init) ---";
pub const END: &str = "# --- end ultragit hook ---";

/// What surrounds the block where there was no hook. The block is the same as in a
/// foreign hook, with no `exec`, because people and tools append to hook files.
pub const NEW_HOOK: &str = include_str!("../../../hooks-templates/new-hook.sh");
const WRAPPER: &str = include_str!("../../../hooks-templates/wrapper.sh");
const BLOCK: &str = include_str!("../../../hooks-templates/block.sh");
const CALL: &str = include_str!("../../../hooks-templates/call.sh");
const CALL_WITH_STDIN: &str = include_str!("../../../hooks-templates/call-with-stdin.sh");
const LFS: &str = include_str!("../../../hooks-templates/lfs.sh");

const SHELLS: [&str; 7] = ["sh", "bash", "dash", "ash", "ksh", "mksh", "zsh"];

/// Returns our block for a hook, which falls back on `program` when `PATH` lacks us.
pub fn block(hook: &Hook, program: &Path) -> Vec<u8> {
    block_with(b"", hook, program)
}

/// Returns our block with these lines directly before the call.
pub fn block_with(lines: &[u8], hook: &Hook, program: &Path) -> Vec<u8> {
    const MARK: &str = "@BEFORE_CALL@";
    let call = if hook.reads_stdin {
        CALL_WITH_STDIN
    } else {
        CALL
    };
    block_around(&format!("{MARK}{call}"), hook, program).replacen(MARK, lines, 1)
}

/// Returns the block as a command that git or Lefthook appends arguments to. It has its own stdin.
pub fn command(hook: &Hook, program: &Path) -> String {
    let block = block_around(CALL, hook, program);
    let lines = block.lines().filter(|line| !line.starts_with(b"#"));
    let body = bstr::join("\n", lines.map(<[u8]>::trim_ascii_start));
    format!("ultragit() {{\n{}\n}}; ultragit", body.to_str_lossy())
}

fn block_around(call: &str, hook: &Hook, program: &Path) -> Vec<u8> {
    let path = program.as_os_str().as_encoded_bytes().replace("'", r"'\''");
    BLOCK
        .replace("@IDLE@\n", &hook.idle.concat())
        .replace("@CALL@\n", call)
        .replace("@HOOK@", hook.name)
        .replace("@FAILED@", hook.on_failure())
        .as_bytes()
        .replace("@PROGRAM@", [b"'", path.as_slice(), b"'"].concat())
}

/// Returns the block for a file that we made. In `pre-push` it stands in for the hook of Git LFS.
pub fn own_block(hook: &Hook, program: &Path) -> Vec<u8> {
    let block = block(hook, program);
    match hook.name == PRE_PUSH.name {
        true => splice(&block, LFS.as_bytes()),
        false => block,
    }
}

/// Tells whether the script began as [`NEW_HOOK`], whatever was added since.
pub fn is_made_by_us(script: &[u8]) -> bool {
    (NEW_HOOK.lines().last()).is_some_and(|note| script.contains_str(note))
}

/// Tells whether Git LFS depends on this script's block for its uploads.
pub fn uploads_for_lfs(script: &[u8]) -> bool {
    script.contains_str(LFS)
}

/// Returns the path that the script's block falls back on.
pub fn recorded_program(script: &[u8]) -> Option<PathBuf> {
    let quoted = script.lines().find_map(|line| {
        line.trim_ascii()
            .strip_prefix(b"ultragit_bin='")?
            .strip_suffix(b"'")
    })?;
    Some(files::path_from_bytes(&quoted.replace(r"'\''", "'")))
}

/// Returns what surrounds the block where the hook of this name was moved aside.
pub fn wrapper(name: &str) -> String {
    WRAPPER
        .replace("@CHAINED@", CHAINED)
        .replace("@HOOK@", name)
}

/// Tells whether the script still runs the moved hook of this name.
pub fn runs_chained(script: &[u8], name: &str) -> bool {
    script.contains_str(format!("/{CHAINED}/{name}\""))
}

/// Tells whether the user's own lines call us.
pub fn calls_us(text: &[u8]) -> bool {
    let calls = ["ultragit hook", "ultragit-hook", "ultragit annotate"];
    text.lines()
        .filter(|line| !line.trim_ascii_start().starts_with(b"#"))
        .any(|line| calls.iter().any(|call| line.contains_str(call)))
}

/// Returns the script with `block` after its first line.
pub fn splice(script: &[u8], block: &[u8]) -> Vec<u8> {
    let mut lines = script.lines_with_terminator();
    let shebang = lines.next().unwrap_or_default();
    [shebang, block, lines.as_bytes()].concat()
}

/// Returns the text before our block and after it, if it has one.
pub fn split(text: &[u8]) -> Result<Option<(&[u8], &[u8])>> {
    let around = |block: Range<usize>| Some((text.get(..block.start)?, text.get(block.end..)?));
    let (mut start, mut offset) = (None, 0);
    for line in text.lines_with_terminator() {
        match start {
            None if line.trim_ascii() == BEGIN.as_bytes() => start = Some(offset),
            Some(_) if line.trim_ascii() == BEGIN.as_bytes() => break,
            Some(start) if line.trim_ascii() == END.as_bytes() => {
                return Ok(around(start..offset + line.len()));
            }
            _ => {}
        }
        offset += line.len();
    }
    match start {
        Some(_) => Err(Error::new("the ultragit block has lost its end marker")
            .hint(format!("put this line back after the block: {END}"))),
        None => Ok(None),
    }
}

/// Returns the text without any block of ours.
pub fn strip(text: &[u8]) -> Result<Vec<u8>> {
    let (mut kept, mut rest) = (Vec::new(), text);
    while let Some((before, after)) = split(rest)? {
        kept.extend(before);
        rest = after;
    }
    kept.extend(rest);
    Ok(kept)
}

/// Tells whether a POSIX shell reads this script, and nothing else does.
pub fn takes_block(script: &[u8]) -> bool {
    let first = script.lines_with_terminator().next().unwrap_or_default();
    let Some(shebang) = first
        .strip_prefix(b"#!")
        .and_then(|line| line.strip_suffix(b"\n"))
    else {
        return false;
    };
    let shebang = shebang.to_str_lossy();
    let interpreter = shebang
        .split_whitespace()
        .filter_map(|word| word.rsplit('/').next())
        .find(|word| *word != "env" && !word.starts_with('-'));
    interpreter.is_some_and(|name| SHELLS.contains(&name))
        && files::script_flaw(script).is_none()
        && !script.lines().any(hands_itself_over)
}

/// Tells whether a line, such as `exec python "$0"`, has another language read this very file.
fn hands_itself_over(line: &[u8]) -> bool {
    let line = line.to_str_lossy();
    line.contains("exec")
        && !line.contains("dirname")
        && !line.contains("basename")
        && line
            .split_whitespace()
            .any(|word| word.trim_matches(['"', '\'']) == "$0")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::setup::shims::CAPTURE;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn stripping_undoes_splicing(body: Vec<u8>, program in "/[ -~é]{0,20}") {
            let script = [b"#!/bin/sh\n", body.as_slice()].concat();
            for hook in CAPTURE {
                let spliced = splice(&script, &block(hook, Path::new(&program)));
                prop_assert_eq!(recorded_program(&spliced), Some(PathBuf::from(&program)));
                prop_assert_eq!(&strip(&spliced).unwrap(), &script);
            }
        }
    }
}

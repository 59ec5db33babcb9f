//! What the verbs that capture a commit have to say among git's own output.

use crate::cli::output;
use crate::git::Repo;
use crate::record::capture::Capture;
use crate::record::capture::atomic::Tangle;
use crate::record::refresh;
use crate::sys::env::Env;

/// Prints the findings of a commit that the capture saw being made, and then its warnings.
pub fn report(capture: &mut Capture<'_>) {
    if let Some(remarks) = capture.check_new_commit() {
        output::print_remarks(&remarks.text);
    }
    if capture.waited_for_ci {
        output::remark("[ultragit] CI environment detected. Running annotation synchronously.");
    }
    capture.warnings.iter().for_each(output::hook_warning);
}

/// Delivers the reasons of earlier commits that still wait, and prints any warning.
pub fn finish_earlier_commits(repo: &Repo, env: &Env) {
    let warnings = refresh::finish_earlier_commits(repo, env);
    warnings.iter().for_each(output::warn);
}

/// Tells of a commit that mixes concerns, and returns whether that stops it.
pub fn refuses(tangle: &Tangle) -> bool {
    let count = tangle.concerns.len();
    output::remark(if tangle.blocks {
        format!("[ultragit] Not committed: this change looks like {count} separate concerns.")
    } else {
        format!("[ultragit] This commit looks like {count} separate concerns.")
    });
    for (number, concern) in (1..).zip(&tangle.concerns) {
        output::remark(format_args!("  {number}. {}", concern.files.join(", ")));
    }
    output::remark(match (tangle.commands.is_empty(), tangle.blocks) {
        (true, _) => "Commit each on its own.",
        (false, true) => "To split it, run from the top of the tree, with your own messages:",
        (false, false) => "To split it, run next from the top of the tree, with your own messages:",
    });
    for command in &tangle.commands {
        output::remark(format_args!("    {command}"));
    }
    output::remark(if tangle.blocks {
        "If it is one concern, run the same commit with ULTRAGIT_ATOMIC=off in front."
    } else {
        "If it is one concern, do nothing. ULTRAGIT_ATOMIC=off skips this check."
    });
    tangle.blocks
}

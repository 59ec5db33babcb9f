//! Finding the hook program, whose path every installed hook falls back on when `PATH` lacks it.

use std::path::PathBuf;

use super::Line;
use super::plan::Plan;
use crate::sys::env::Env;
use crate::sys::process;

/// Returns the program that our blocks fall back on, and whether it exists.
pub fn find(plan: &mut Plan, env: &Env) -> (PathBuf, bool) {
    let found = process::find_verb("hook", env);
    let has_program = found.is_some();
    if !has_program {
        let line = Line::warning(
            "hooks",
            "git-ultragit-hook is not beside this program or on PATH",
        );
        plan.say(line.hint("install Ultragit again, with all its programs"));
    }
    let beside = || {
        process::own_folder()
            .unwrap_or_default()
            .join("git-ultragit-hook")
    };
    let program = found.unwrap_or_else(beside);
    let program = std::path::absolute(&program).unwrap_or(program);
    (program, has_program)
}

//! Following a hook from git to our block, through whichever manager lies between.

use std::path::Path;

use crate::setup::shims::managers::Tool;
use crate::setup::shims::{Hook, lefthook, script};
use crate::sys::files;

/// Returns our lines in what a manager's file goes on to run.
pub fn behind(tool: Tool, top: &Path, stub: &Path, hook: &Hook) -> Option<Vec<u8>> {
    let path = match tool {
        Tool::Husky => stub.parent()?.parent()?.join(hook.name),
        Tool::Lefthook => lefthook::local_config(top),
        Tool::PreCommit | Tool::Prek => {
            Some(stub.with_added_extension("legacy")).filter(|path| files::is_executable(path))?
        }
    };
    let text = files::read(&path, 16 * files::MIB).ok()??;
    let without = match tool {
        Tool::Lefthook => lefthook::retain(&text, |name| name != hook.name),
        _ => script::strip(&text),
    };
    (without.ok()? != text).then_some(text)
}

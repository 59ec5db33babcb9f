//! Long output, paged as git pages it.

use std::io::{IsTerminal, Write};
use std::process::{Command, Stdio};

use crate::error::Result;
use crate::git::Repo;
use crate::sys::env::Env;

pub fn page(repo: &Repo, env: &Env, text: &str) -> Result<()> {
    let pager = std::io::stdout()
        .is_terminal()
        .then(|| repo.pager())
        .flatten();
    let Some(pager) = pager.filter(|pager| !pager.is_empty() && pager != "cat") else {
        return super::print(text);
    };
    let mut command = Command::new("sh");
    command.args(["-c", &pager]).stdin(Stdio::piped());
    command.envs(
        [("LESS", "FRX"), ("LV", "-c")]
            .into_iter()
            .filter(|(name, _)| !env.is_set(name)),
    );
    let Ok(mut child) = command.spawn() else {
        return super::print(text);
    };
    let is_plain = anstream::AutoStream::choice(&std::io::stdout()) == anstream::ColorChoice::Never;
    let shown = if is_plain {
        anstream::adapter::strip_str(text).to_string()
    } else {
        text.to_owned()
    };
    // Quitting the pager early closes the pipe, which is no fault.
    let _ = child
        .stdin
        .take()
        .map(|mut stdin| stdin.write_all(shown.as_bytes()));
    const NOT_FOUND: i32 = 127;
    if child
        .wait()
        .is_ok_and(|status| status.code() == Some(NOT_FOUND))
    {
        super::print(text)
    } else {
        Ok(())
    }
}

//! Reads the flags that give a reason, which `commit`, `context`, `reason` and `annotate` share.

use std::path::Path;

use super::session;
use crate::cli::args::Args;
use crate::cli::args::verbs::shared as flags;
use crate::error::{Error, Result};
use crate::note::{MAX_REASON_BYTES, ReasonInput};
use crate::store::config::split_list;
use crate::sys::env::Env;
use crate::sys::files;
use crate::sys::process::shell_quote;
use crate::sys::redact::redact;

/// Builds the reason from the flags. A flag that is given twice keeps both texts.
pub fn from_flags(args: &Args, env: &Env) -> Result<ReasonInput> {
    let joined = |texts: Vec<String>, gap: &str| (!texts.is_empty()).then(|| texts.join(gap));
    let mut reasoning = args.list(flags::REASONING);
    reasoning.extend(
        args.path(flags::REASONING_FILE)
            .map(|path| read_reasoning(&path))
            .transpose()?,
    );
    let reason = ReasonInput {
        task: joined(args.list(flags::TASK), ", "),
        reasoning: joined(reasoning, "\n\n"),
        dependencies: joined(args.list(flags::DEPENDENCIES), "\n"),
        tags: split_list(&args.list(flags::TAGS).join(",")),
        rejected: args.list(flags::REJECTED),
        timestamp: Some(env.now),
        ..ReasonInput::default()
    };
    let mut reason = reason.checked()?;
    reason.acknowledged =
        acknowledged(args, env).map_err(|error| with_words(error, &reason, None))?;
    Ok(reason)
}

/// Adds the words to an error that kept them from being recorded. They may have come from a pipe,
/// or from a program that has no history of commands.
pub fn with_words(error: Error, reason: &ReasonInput, because: Option<&str>) -> Error {
    let tags = Some(reason.tags.join(",")).filter(|tags| !tags.is_empty());
    let because = because.map(|text| redact(text).into_owned());
    let fields = [
        ("task", &reason.task),
        ("reasoning", &reason.reasoning),
        ("dependencies", &reason.dependencies),
        ("tags", &tags),
        ("because", &because),
    ];
    let given = fields
        .into_iter()
        .filter_map(|(flag, text)| Some((flag, text.as_ref()?)));
    let given = given.chain(reason.rejected.iter().map(|text| ("rejected", text)));
    let given = given.filter(|(_, text)| !text.is_empty());
    let flags = Vec::from_iter(given.map(|(flag, text)| format!("--{flag} {}", shell_quote(text))));
    match flags.is_empty() {
        true => error,
        false => error.hint(format!(
            "nothing was recorded; your words were: {}",
            flags.join(" ")
        )),
    }
}

/// Returns the whole ids of those given to `--ack`. A mistyped one would leave its warning in place,
/// so it is refused.
fn acknowledged(args: &Args, env: &Env) -> Result<Vec<String>> {
    let typed = split_list(&args.list(flags::ACK).join(",").to_lowercase());
    if typed.is_empty() {
        return Ok(typed);
    }
    session::ask(&session::open(env)?, |view| {
        typed.iter().map(|id| view.assumption_id(id)).collect()
    })
}

fn read_reasoning(path: &Path) -> Result<String> {
    let bytes = match path.to_str() {
        Some("-") => files::read_from(
            std::io::stdin(),
            Path::new("the context on stdin"),
            MAX_REASON_BYTES,
        )?,
        // It may be a pipe, as with `<(command)`.
        _ => match std::fs::File::open(path) {
            Ok(file) => files::read_from(file, path, MAX_REASON_BYTES)?,
            Err(cause) => {
                let error = Error::io("read", path, &cause);
                return Err(error.hint("check the path given to --reasoning-file"));
            }
        },
    };
    let text = files::decode(&bytes).map_err(|error| error.during(path.display()))?;
    Ok(files::with_lf(&text)
        .trim_start_matches('\n')
        .trim_end()
        .to_owned())
}

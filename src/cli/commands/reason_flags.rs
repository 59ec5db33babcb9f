//! Reads the flags that give a reason, which `commit`, `context` and `annotate` share.

use std::path::Path;

use super::session;
use crate::cli::args::Args;
use crate::cli::args::verbs::shared as flags;
use crate::error::{Error, Result};
use crate::note::{MAX_REASON_BYTES, ReasonInput};
use crate::store::config::split_list;
use crate::sys::env::Env;
use crate::sys::files;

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
        acknowledged: acknowledged(args, env)?,
        timestamp: Some(env.now),
    };
    reason.checked()
}

/// Returns the ids given to `--ack`. A mistyped one would leave its warning in place, so it is
/// refused.
fn acknowledged(args: &Args, env: &Env) -> Result<Vec<String>> {
    let ids = split_list(&args.list(flags::ACK).join(",").to_lowercase());
    if ids.is_empty() {
        return Ok(ids);
    }
    session::ask(&session::open(env)?, |view| {
        ids.iter().map(|id| view.assumption_id(id)).collect()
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

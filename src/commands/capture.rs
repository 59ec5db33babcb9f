//! What the verbs that take an author's words share.

use std::path::Path;

use crate::capture::Capture;
use crate::capture::atomic::Tangle;
use crate::cli::Args;
use crate::config::split_list;
use crate::env::Env;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::index::{Index, Key};
use crate::note::{CONTEXT_LIMIT, Words};
use crate::notes::Store;
use crate::{files, ui};

pub const WORD_FLAGS: [&str; 6] = [
    "ack",
    "task",
    "reasoning",
    "reasoning-file",
    "dependencies",
    "tags",
];

/// The words in the context flags. A flag given twice keeps both texts.
pub fn words(args: &Args, env: &Env) -> Result<Words> {
    let joined = |texts: Vec<String>, gap: &str| (!texts.is_empty()).then(|| texts.join(gap));
    let mut reasoning = args.values("reasoning");
    reasoning.extend(
        args.path("reasoning-file")
            .map(|path| read_reasoning(&path))
            .transpose()?,
    );
    let words = Words {
        task: joined(args.values("task"), ", "),
        reasoning: joined(reasoning, "\n\n"),
        dependencies: joined(args.values("dependencies"), "\n"),
        tags: split_list(&args.values("tags").join(",")),
        acknowledged: acknowledged(args, env)?,
        timestamp: Some(env.now),
    };
    words.checked()
}

/// The ids given to `--ack`. A mistyped one would leave its warning in place, so it is refused.
fn acknowledged(args: &Args, env: &Env) -> Result<Vec<String>> {
    let ids = split_list(&args.values("ack").join(",").to_lowercase());
    if !ids.is_empty() {
        let (repo, config) = super::open_to_read(env)?;
        let store = Store::new(&repo, config.notes_ref());
        let index = Index::open(&repo, store, &store.snapshot()?)?;
        if let Some(unknown) = ids
            .iter()
            .find(|id| index.find(Key::Dependency(id), 1).is_empty())
        {
            return Err(
                Error::new(format!("no recorded assumption has the id '{unknown}'"))
                    .hint("git ultragit read --changes prints the ids"),
            );
        }
    }
    Ok(ids)
}

fn read_reasoning(path: &Path) -> Result<String> {
    let bytes = match path.to_str() {
        Some("-") => files::read_from(
            std::io::stdin(),
            Path::new("the context on stdin"),
            CONTEXT_LIMIT,
        )?,
        _ => files::read(path, CONTEXT_LIMIT)?.ok_or_else(|| {
            Error::new(format!("cannot read {} (no such file)", path.display()))
                .hint("check the path given to --reasoning-file")
        })?,
    };
    let text = files::decode(&bytes).map_err(|error| error.during(path.display()))?;
    Ok(text
        .replace("\r\n", "\n")
        .trim_start_matches('\n')
        .trim_end()
        .to_owned())
}

/// Prints what a capture has to say, among git's own output.
pub fn report(capture: &Capture<'_>) {
    if capture.waited_for_ci {
        ui::remark("[ultragit] CI environment detected. Running annotation synchronously.");
    }
    capture.warnings.iter().for_each(ui::hook_warning);
}

/// Delivers the words of an `ultragit commit` that was killed, or puts back what it had taken.
pub fn finish_killed_commits(repo: &Repo, env: &Env) {
    if Capture::has_flights(repo) {
        Capture::new(repo, env).land_abandoned_flights();
    }
}

/// Tells of a commit that mixes concerns, and returns whether that stops it.
pub fn refuses(tangle: &Tangle) -> bool {
    let count = tangle.concerns.len();
    ui::remark(if tangle.blocks {
        format!("[ultragit] Not committed: this change looks like {count} separate concerns.")
    } else {
        format!("[ultragit] This commit looks like {count} separate concerns.")
    });
    for (number, concern) in (1..).zip(&tangle.concerns) {
        ui::remark(format_args!("  {number}. {}", concern.files.join(", ")));
    }
    ui::remark(match (tangle.commands.is_empty(), tangle.blocks) {
        (true, _) => "Commit each on its own.",
        (false, true) => "To split it, run from the top of the tree, with your own messages:",
        (false, false) => "To split it, run next from the top of the tree, with your own messages:",
    });
    for command in &tangle.commands {
        ui::remark(format_args!("    {command}"));
    }
    ui::remark(if tangle.blocks {
        "If it is one concern, run the same commit with ULTRAGIT_ATOMIC=off in front."
    } else {
        "If it is one concern, do nothing. ULTRAGIT_ATOMIC=off skips this check."
    });
    tangle.blocks
}

//! Other tools that own a repository's hooks.

use std::path::{Path, PathBuf};

use super::{Folder, Hook, script};
use crate::files;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Tool {
    Husky,
    Lefthook,
    PreCommit,
    Prek,
}

pub struct Manager {
    tool: Tool,
    /// Its config file; for Husky, the folder of the user's scripts.
    pub config: PathBuf,
}

/// The managers that this working tree is set up for.
pub fn detect(top: &Path, hooks: &Folder) -> Vec<Manager> {
    let husky = hooks
        .path
        .parent()
        .filter(|_| hooks.path.ends_with("_"))
        .map(Path::to_owned);
    let lefthook = ["", "-local"].into_iter().flat_map(|local| {
        ["lefthook", ".lefthook", ".config/lefthook"]
            .into_iter()
            .flat_map(move |stem| {
                ["yml", "yaml", "toml", "json", "jsonc"]
                    .map(|extension| top.join(format!("{stem}{local}.{extension}")))
            })
    });
    let pre_commit = [".pre-commit-config.yaml", ".pre-commit-config.yml"];
    let candidates: [(Tool, Vec<PathBuf>); 4] = [
        (
            Tool::Husky,
            husky.into_iter().chain([top.join(".husky")]).collect(),
        ),
        (Tool::Lefthook, lefthook.collect()),
        (
            Tool::PreCommit,
            pre_commit.map(|name| top.join(name)).into(),
        ),
        (Tool::Prek, vec![top.join("prek.toml")]),
    ];
    candidates
        .into_iter()
        .filter_map(|(tool, paths)| {
            let config = paths.into_iter().find(|path| path.exists())?;
            Some(Manager { tool, config })
        })
        .collect()
}

impl Manager {
    pub fn name(&self) -> &'static str {
        match self.tool {
            Tool::Husky => "Husky",
            Tool::Lefthook => "Lefthook",
            Tool::PreCommit => "pre-commit (or prek)",
            Tool::Prek => "prek",
        }
    }

    /// Whether its config already calls us from this hook.
    pub fn calls_us(&self, hook: &Hook) -> bool {
        let (file, needs_name) = match self.tool {
            Tool::Husky => (self.config.join(hook.name), false),
            _ => (self.config.clone(), true),
        };
        let text = files::read(&file, files::MIB).ok().flatten();
        text.is_some_and(|text| {
            script::calls_us(&text)
                && (!needs_name || bstr::ByteSlice::contains_str(text.as_slice(), hook.name))
        })
    }

    /// What to add to its config so that it calls us.
    pub fn snippet(&self, hooks: &[Hook]) -> String {
        let each = |entry: &dyn Fn(&Hook) -> String| hooks.iter().map(entry).collect();
        let is = |extension: &str| self.config.extension().is_some_and(|own| own == extension);
        let run = |hook: &Hook| format!("git ultragit hook {} {{0}} || true", hook.name);
        match self.tool {
            Tool::Husky => each(&|hook| format!("# in the file {}\n{}\n", hook.name, hook.call())),
            Tool::Lefthook if is("toml") => each(&|hook| {
                format!(
                    "[{}.commands.ultragit]\nrun = \"{}\"\nuse_stdin = {}\n",
                    hook.name,
                    run(hook),
                    hook.reads_stdin
                )
            }),
            Tool::Lefthook if is("json") || is("jsonc") => each(&|hook| {
                let command = serde_json::json!({"run": run(hook), "use_stdin": hook.reads_stdin});
                format!(
                    "\"{}\": {{\"commands\": {{\"ultragit\": {command}}}}},\n",
                    hook.name
                )
            }),
            Tool::Lefthook => each(&|hook| {
                format!(
                    "{}:\n  commands:\n    ultragit:\n      run: {}\n      use_stdin: {}\n",
                    hook.name,
                    run(hook),
                    hook.reads_stdin
                )
            }),
            // These two pass on neither git's arguments nor its input, so only post-commit fits.
            Tool::PreCommit => include_str!("../../hooks-templates/pre-commit.yaml").to_owned(),
            Tool::Prek => include_str!("../../hooks-templates/prek.toml").to_owned(),
        }
    }
}

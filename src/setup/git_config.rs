//! Setting keys in the repository's config so that they can be taken out without a trace.
//!
//! Git edits a scratch copy, and the plan swaps the result in as one step.

use std::path::Path;

use bstr::ByteSlice;

use super::Line;
use super::config_draft::{Draft, OUR_REFSPEC};
use super::config_undo::{Setting, Undo};
use super::plan::Plan;
use super::record::Record;
use super::shims::config_hooks;
use super::step::Step;
use crate::error::Result;
use crate::git::Repo;
use crate::sys::env::parse_bool;
use crate::sys::files;

/// Changes to the config that become one step of a plan.
pub struct Edit {
    old: Vec<u8>,
    earlier: Record,
    draft: Draft,
}

/// Plans to give each key its value, and notes in the record how to take that back.
pub fn set(plan: &mut Plan, record: &mut Record, wanted: &[(String, String)]) -> Result<()> {
    let edit = Edit::begin(plan, record)?;
    for (key, value) in wanted {
        edit.set(plan, record, key, value)?;
    }
    edit.finish(plan, record)
}

impl Edit {
    pub fn begin(plan: &Plan, record: &Record) -> Result<Self> {
        let old = read(plan)?;
        Ok(Self {
            draft: Draft::new(plan.repo, &old)?,
            earlier: record.clone(),
            old,
        })
    }

    pub fn set(&self, plan: &mut Plan, record: &mut Record, key: &str, value: &str) -> Result<()> {
        let current = self.draft.editor.values(key)?;
        if current == [value] {
            let message = format!("{key} is already {value}");
            plan.say(Line::ok("config", message));
            return Ok(());
        }
        let previous = match record.settings.remove(key) {
            Some(ours) if current == [ours.value.as_str()] => ours.previous,
            _ => current,
        };
        let value = value.to_owned();
        self.draft
            .editor
            .set_values(key, std::slice::from_ref(&value))?;
        plan.announce("config", ("set", "Set"), &format!("{key} to {value}"));
        let setting = Setting { value, previous };
        record.settings.insert(key.to_owned(), setting);
        Ok(())
    }

    /// Gives our config hook of this name its command, or removes it.
    pub fn set_hook(
        &self,
        plan: &mut Plan,
        name: &'static str,
        command: Option<String>,
    ) -> Result<()> {
        if command.is_none() && !has_marks(&self.old) {
            return Ok(());
        }
        let section = config_hooks::section(name);
        let [command_key, event_key] = ["command", "event"].map(|key| format!("{section}.{key}"));
        let current = [
            self.draft.editor.values(&command_key)?,
            self.draft.editor.values(&event_key)?,
        ]
        .concat();
        let what = format!("the {name} hook in git config");
        match command {
            None if current.is_empty() => {}
            None => {
                self.draft.editor.remove_section(&section)?;
                plan.announce(name, ("remove", "Removed"), &what);
            }
            Some(command) if current == [command.as_str(), name] => {
                let message = format!("The {name} hook is already installed");
                plan.say(Line::ok(name, message));
            }
            Some(command) => {
                self.draft.editor.set_values(&command_key, &[command])?;
                self.draft
                    .editor
                    .set_values(&event_key, &[name.to_owned()])?;
                plan.announce(name, ("install", "Installed"), &what);
            }
        }
        Ok(())
    }

    /// Gives the key back what it had before we set it.
    pub fn release(&self, record: &mut Record, key: &str) -> Result<()> {
        let setting = record.settings.remove(key);
        setting.map_or(Ok(()), |setting| self.draft.take_back(key, &setting))
    }

    /// Tells whether the draft, or else any other config file, turns the key on.
    pub fn is_on(&self, repo: &Repo, key: &str) -> Result<bool> {
        let own = repo.common_dir().join("config").canonicalize().ok();
        let elsewhere = (repo.stored_config_entries()?.into_iter())
            .rfind(|entry| {
                entry.key.eq_ignore_ascii_case(key)
                    && Path::new(&entry.origin).canonicalize().ok() != own
            })
            .map(|entry| entry.value.unwrap_or_default());
        let value = self.draft.editor.values(key)?.pop().or(elsewhere);
        // A key with no value is on.
        Ok(value.is_some_and(|value| value.is_empty() || parse_bool(&value) == Some(true)))
    }

    /// Gives each remote that fetches anything our refspec, or none, in place of any earlier one.
    /// Returns the remotes that changed.
    pub fn set_refspecs(&self, refspec: impl Fn(&str) -> Option<String>) -> Result<Vec<String>> {
        self.draft.set_refspecs(refspec)
    }

    pub fn finish(self, plan: &mut Plan, record: &mut Record) -> Result<()> {
        let Self {
            old,
            earlier,
            draft,
        } = self;
        let mut new = draft.bytes()?;
        if new != old {
            let original = without_ours(plan.repo, &earlier, &old)?;
            if record.settings.is_empty() && !has_marks(&new) {
                new.clone_from(&original);
            }
            record.config_undo = Some(Undo::between(&original, &new));
            plan.push(Step::Config { old, new });
        }
        Ok(())
    }
}

/// Plans to take back every key that still has the value we gave it.
pub fn restore(plan: &mut Plan, record: &Record) -> Result<()> {
    let old = read(plan)?;
    let new = without_ours(plan.repo, record, &old)?;
    let left = Draft::new(plan.repo, &new)?
        .editor
        .keys_matching(r"^ultragit\.")?;
    if new != old {
        let what = "git config, apart from your own changes";
        plan.announce("config", ("restore", "Restored"), what);
        plan.push(Step::Config { old, new });
    }
    if !left.is_empty() {
        let keys = left.join(", ");
        let line = Line::info("config", format!("Your own settings stay: {keys}"));
        plan.say(line.hint("to drop them: git config --remove-section ultragit"));
    }
    Ok(())
}

fn without_ours(repo: &Repo, record: &Record, text: &[u8]) -> Result<Vec<u8>> {
    if let Some(original) = record
        .config_undo
        .as_ref()
        .and_then(|undo| undo.apply(text))
    {
        return Ok(original);
    }
    if record.settings.is_empty() && !has_marks(text) {
        return Ok(text.to_vec());
    }
    let draft = Draft::new(repo, text)?;
    for (key, setting) in &record.settings {
        draft.take_back(key, setting)?;
    }
    draft.set_refspecs(|_| None)?;
    draft.remove_hooks()?;
    // Git leaves an emptied section's header when a comment is near it.
    let text = draft.bytes()?;
    let mut lines = text.lines_with_terminator().peekable();
    let mut kept = Vec::new();
    while let Some(line) = lines.next() {
        if line != b"[ultragit]\n" || lines.peek().is_some_and(|next| !next.starts_with(b"[")) {
            kept.extend(line);
        }
    }
    Ok(kept)
}

/// Tells whether the text has lines of ours that are known by their form, with no record.
fn has_marks(text: &[u8]) -> bool {
    text.contains_str(OUR_REFSPEC) || text.contains_str("[hook \"ultragit-")
}

fn read(plan: &Plan) -> Result<Vec<u8>> {
    if let Some(planned) = plan.planned_config() {
        return Ok(planned);
    }
    let path = plan.repo.common_dir().join("config");
    Ok(files::read(&path, 64 * files::MIB)?.unwrap_or_default())
}

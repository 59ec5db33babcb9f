//! Setting keys in the repository's config so that they can be taken out without a trace.
//!
//! Git edits a scratch copy, and the plan swaps the result in as one step.

use std::path::PathBuf;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use super::plan::{Plan, Step};
use super::record::Record;
use crate::error::{Error, Result};
use crate::files;
use crate::git::{Git, Repo};

/// A key that init set.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setting {
    pub value: String,
    /// What the file had for it; unset and empty differ.
    pub previous: Vec<String>,
}

/// The way back to the file's very bytes, which holds while nobody else has edited it.
/// It keeps only the stretch that differs, since a config can hold secrets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Undo {
    sha1: String,
    start: usize,
    end: usize,
    original: Vec<u8>,
}

impl Undo {
    fn between(before: &[u8], after: &[u8]) -> Self {
        let is_same = |(a, b): &(&u8, &u8)| a == b;
        let start = before.iter().zip(after).take_while(is_same).count();
        let ends = before.iter().skip(start).rev();
        let ends = ends.zip(after.iter().skip(start).rev());
        let tail = ends.take_while(is_same).count();
        let original = before.get(start..before.len() - tail);
        Self {
            sha1: sha1(after),
            start,
            end: after.len() - tail,
            original: original.unwrap_or_default().to_vec(),
        }
    }

    fn apply(&self, text: &[u8]) -> Option<Vec<u8>> {
        let parts = [
            text.get(..self.start)?,
            &self.original,
            text.get(self.end..)?,
        ];
        (sha1(text) == self.sha1).then(|| parts.concat())
    }
}

fn sha1(bytes: &[u8]) -> String {
    sha1_smol::Sha1::from(bytes).digest().to_string()
}

/// Plans to give each key its value, and notes in the record how to take that back.
pub fn set(plan: &mut Plan, record: &mut Record, wanted: &[(String, String)]) -> Result<()> {
    let old = read(plan.repo)?;
    let draft = Draft::new(plan.repo, &old)?;
    let earlier = record.clone();
    for (key, value) in wanted {
        let current = draft.values(key)?;
        if current == [value.as_str()] {
            let message = format!("{key} is already {value}");
            plan.say(super::Line::ok("config", message));
            continue;
        }
        let previous = match record.settings.remove(key) {
            Some(ours) if current == [ours.value.as_str()] => ours.previous,
            _ => current,
        };
        let value = value.clone();
        draft.put(key, std::slice::from_ref(&value))?;
        plan.announce("config", ("set", "Set"), &format!("{key} to {value}"));
        let setting = Setting { value, previous };
        record.settings.insert(key.clone(), setting);
    }
    let new = draft.bytes()?;
    if new != old {
        let original = without_ours(plan.repo, &earlier, &old)?;
        record.config_undo = Some(Undo::between(&original, &new));
        plan.push(Step::Config { old, new });
    }
    Ok(())
}

/// Plans to take back every key that still has the value we gave it.
pub fn restore(plan: &mut Plan, record: &Record) -> Result<()> {
    let old = read(plan.repo)?;
    let new = without_ours(plan.repo, record, &old)?;
    let left = Draft::new(plan.repo, &new)?
        .git(["--name-only", "--get-regexp", r"^ultragit\."])
        .output()?;
    if new != old {
        let what = "git config, apart from your own changes";
        plan.announce("config", ("restore", "Restored"), what);
        plan.push(Step::Config { old, new });
    }
    if !left.stdout.is_empty() {
        let keys = left.stdout.trim_ascii().to_str_lossy().replace('\n', ", ");
        let line = super::Line::info("config", format!("Your own settings stay: {keys}"));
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
    if record.settings.is_empty() {
        return Ok(text.to_vec());
    }
    let draft = Draft::new(repo, text)?;
    for (key, setting) in &record.settings {
        if draft.values(key)? == [setting.value.as_str()] {
            draft.put(key, &setting.previous)?;
        }
    }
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

fn read(repo: &Repo) -> Result<Vec<u8>> {
    let path = repo.common_dir().join("config");
    Ok(files::read(&path, 64 * files::MIB)?.unwrap_or_default())
}

struct Draft {
    path: PathBuf,
    _folder: tempfile::TempDir,
}

impl Draft {
    fn new(repo: &Repo, text: &[u8]) -> Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder
            .tempdir()
            .or_else(|_| builder.tempdir_in(repo.common_dir()))
            .map_err(|cause| Error::io("write to", repo.common_dir(), &cause))?;
        let path = folder.path().join("config");
        files::write(&path, text)?;
        Ok(Self {
            path,
            _folder: folder,
        })
    }

    fn git<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Git {
        Git::anywhere(["config", "--file"])
            .arg(&self.path)
            .args(args)
    }

    fn values(&self, key: &str) -> Result<Vec<String>> {
        let output = self.git(["--null", "--get-all", "--", key]).output()?;
        let text = output.stdout.to_str_lossy();
        Ok(text.split_terminator('\0').map(str::to_owned).collect())
    }

    fn put(&self, key: &str, values: &[String]) -> Result<()> {
        let Some((first, others)) = values.split_first() else {
            return self.git(["--unset-all", "--", key]).run().map(drop);
        };
        self.git(["--replace-all", "--", key, first]).run()?;
        for value in others {
            self.git(["--add", "--", key, value]).run()?;
        }
        Ok(())
    }

    fn bytes(&self) -> Result<Vec<u8>> {
        Ok(files::read(&self.path, 64 * files::MIB)?.unwrap_or_default())
    }
}

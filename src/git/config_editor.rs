//! Reading and editing one config file through `git config --file`.
//!
//! Git does the editing, so the file keeps its comments and layout, and includes are not followed.

use std::path::PathBuf;

use bstr::ByteSlice;

use super::program::Git;

use crate::error::Result;

pub struct ConfigEditor {
    path: PathBuf,
}

impl ConfigEditor {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    /// Returns every value of the key, in the file's order.
    pub fn values(&self, key: &str) -> Result<Vec<String>> {
        let output = self.git(["--null", "--get-all", "--", key]).output()?;
        Ok(split(&output.stdout))
    }

    /// Returns the key of every entry. This fails if git cannot parse the file.
    pub fn keys(&self) -> Result<Vec<String>> {
        Ok(split(&self.git(["--null", "--name-only", "--list"]).run()?))
    }

    /// Returns the key of every entry whose key matches a regular expression.
    pub fn keys_matching(&self, pattern: &str) -> Result<Vec<String>> {
        let query = ["--null", "--name-only", "--get-regexp", pattern];
        Ok(split(&self.git(query).output()?.stdout))
    }

    /// Gives the key exactly these values. An empty list unsets it.
    pub fn set_values(&self, key: &str, values: &[String]) -> Result<()> {
        let Some((first, others)) = values.split_first() else {
            return self.edit(["--unset-all", "--", key]);
        };
        self.edit(["--replace-all", "--", key, first])?;
        others.iter().try_for_each(|value| self.add(key, value))
    }

    pub fn add(&self, key: &str, value: &str) -> Result<()> {
        self.edit(["--add", "--", key, value])
    }

    /// Removes those of the key's values that match a regular expression.
    pub fn unset_matching(&self, key: &str, pattern: &str) -> Result<()> {
        self.edit(["--unset-all", "--", key, pattern])
    }

    pub fn remove_section(&self, section: &str) -> Result<()> {
        self.edit(["--remove-section", section])
    }

    fn edit<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Result<()> {
        self.git(args).run().map(drop)
    }

    fn git<'a>(&self, args: impl IntoIterator<Item = &'a str>) -> Git {
        Git::anywhere(["config", "--file"])
            .arg(&self.path)
            .args(args)
    }
}

fn split(output: &[u8]) -> Vec<String> {
    let text = output.to_str_lossy();
    text.split_terminator('\0').map(str::to_owned).collect()
}

//! `.git/.githooks/manifest.toml`: how ephemeral mode was set up.

use std::path::PathBuf;

use toml_edit::{Array, DocumentMut, Item, value};

use super::Overlay;
use crate::error::{Error, Result};
use crate::git::Repo;
use crate::sys::files::{self, MIB};

const VERSION: i64 = 1;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Manifest {
    /// What the repository's own config had; unset and empty differ.
    pub previous_hooks_path: Option<String>,
    /// `None` until the user chooses one, which also lets versioned parts run.
    pub overlay: Option<Overlay>,
    /// The roots, for a person who reads the file. The runner uses the current value of
    /// `ultragit.root`.
    pub roots: Vec<String>,
    /// The extra hooks that the user asked to have served.
    pub hooks: Vec<String>,
    /// This is false if plain `init` chose this mode because no other route was open.
    pub is_chosen: bool,
}

impl Manifest {
    pub fn path(repo: &Repo) -> PathBuf {
        super::home(repo).join("manifest.toml")
    }

    /// Reads the manifest. Returns `None` outside ephemeral mode.
    pub fn load(repo: &Repo) -> Result<Option<Self>> {
        let path = Self::path(repo);
        let corrupt = |error: Error| {
            Error::new(format!(
                "{} is corrupt ({})",
                repo.relative(&path).display(),
                error.message
            ))
            .hint("write it anew with: git ultragit init --mode ephemeral")
        };
        files::read_text(&path, MIB)
            .and_then(|text| text.map(|text| Self::parse(&text)).transpose())
            .map_err(corrupt)
    }

    fn parse(text: &str) -> Result<Self> {
        let document: DocumentMut = text.parse().map_err(|cause: toml_edit::TomlError| {
            Error::new(cause.message().trim().replace('\n', "; "))
        })?;
        match document.get("version").and_then(Item::as_integer) {
            Some(VERSION) => {}
            Some(other) => {
                return Err(Error::new(format!(
                    "its version is {other}, and this Ultragit knows {VERSION}"
                )));
            }
            None => return Err(Error::new("it has no version")),
        }
        let text = |key: &str| document.get(key).and_then(Item::as_str);
        let flag = |key: &str| document.get(key).and_then(Item::as_bool).unwrap_or(false);
        let list = |key: &str| {
            document
                .get(key)
                .and_then(Item::as_array)
                .into_iter()
                .flatten()
                .filter_map(|item| Some(item.as_str()?.to_owned()))
                .collect()
        };
        let precedence = Overlay::parse(text("precedence").unwrap_or_default())?;
        Ok(Self {
            previous_hooks_path: text("previous_hooks_path").map(str::to_owned),
            overlay: flag("run_versioned").then_some(precedence),
            roots: list("roots"),
            hooks: list("hooks"),
            is_chosen: flag("chosen"),
        })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut document = DocumentMut::new();
        let entries = [
            ("version", Some(value(VERSION))),
            (
                "previous_hooks_path",
                self.previous_hooks_path.as_ref().map(value),
            ),
            (
                "precedence",
                Some(value(
                    self.overlay.unwrap_or(Overlay::EphemeralFirst).name(),
                )),
            ),
            ("run_versioned", Some(value(self.overlay.is_some()))),
            ("roots", Some(value(self.roots.iter().collect::<Array>()))),
            ("hooks", Some(value(self.hooks.iter().collect::<Array>()))),
            ("chosen", Some(value(self.is_chosen))),
        ];
        document.extend(
            entries
                .into_iter()
                .filter_map(|(key, item)| Some((key, item?))),
        );
        format!("# Written by git ultragit init. With no previous_hooks_path, core.hooksPath was unset.\n{document}").into_bytes()
    }
}

//! A snapshot of the environment and the clock.
//!
//! Each program reads them once at its start and passes the [`Env`] down, so tests and long-lived
//! callers can supply their own.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::PathBuf;

use jiff::Timestamp;

const CI_VARIABLES: [&str; 6] = [
    "CI",
    "GITHUB_ACTIONS",
    "GITLAB_CI",
    "JENKINS_URL",
    "CIRCLECI",
    "BUILDKITE",
];

#[derive(Clone, Default)]
pub struct Env {
    variables: HashMap<OsString, OsString>,
    /// When this process started.
    pub now: Timestamp,
}

impl Env {
    pub fn capture() -> Self {
        Self::new(std::env::vars_os())
    }

    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        Self {
            variables: variables.into_iter().collect(),
            now: Timestamp::now(),
        }
    }

    /// Returns a variable's value. An empty one counts as unset.
    pub fn get(&self, name: &str) -> Option<String> {
        self.raw(name)
            .map(|value| value.to_string_lossy().into_owned())
    }

    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.raw(name).map(PathBuf::from)
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.raw(name).is_some()
    }

    /// Tells whether the variable is set to anything but a spelling of false.
    pub fn is_on(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|value| parse_bool(&value) != Some(false))
    }

    pub fn in_ci(&self) -> bool {
        CI_VARIABLES.iter().any(|name| self.is_on(name))
    }

    pub fn disabled(&self) -> bool {
        self.get("ULTRAGIT_DISABLED")
            .is_some_and(|value| parse_bool(&value) == Some(true))
    }

    /// Returns a name that no other process has, and that sorts by starting time.
    pub fn unique_name(&self) -> String {
        format!("{:020}-{}", self.now.as_nanosecond(), std::process::id())
    }

    /// Returns the folders of `PATH`.
    pub fn search_path(&self) -> Vec<PathBuf> {
        self.raw("PATH")
            .map(|path| std::env::split_paths(path).collect())
            .unwrap_or_default()
    }

    fn raw(&self, name: &str) -> Option<&OsString> {
        self.variables
            .get(std::ffi::OsStr::new(name))
            .filter(|value| !value.is_empty())
    }
}

/// Parses a boolean in any of git's spellings.
pub fn parse_bool(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" | "" => Some(false),
        _ => None,
    }
}

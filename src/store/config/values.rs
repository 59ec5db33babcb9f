//! The typed values of the settings, and their defaults.
//!
//! Text becomes a value in one place, [`Config::set`], and turns back into text in
//! [`Config::text`]. Everything else reads typed fields.

use std::collections::BTreeSet;
use std::time::Duration;

use super::choices::{Enforcement, ProviderSetting};
use super::keys::Key;
use super::parse::{self, split_list};
use crate::error::{Error, Result};
use crate::sys::glob;

/// How much of a broken value an error quotes.
const MAX_QUOTED_CHARS: usize = 80;

/// The values in force. A job carries them, so that the worker sees what the commit saw.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Config {
    enabled: bool,
    is_async: bool,
    notes_ref: String,
    provider: ProviderSetting,
    model: Option<String>,
    backfill_model: Option<String>,
    base_url: Option<String>,
    timeout: Duration,
    scope: Scope,
    /// The scope of other settings, which applies as well. Patterns can negate earlier ones, so
    /// two lists cannot be joined into one.
    pub(super) second_scope: Scope,
    max_diff_lines: u32,
    skip_trivial: bool,
    trivial_threshold: u32,
    auto_sync: bool,
    trailers: bool,
    check: Enforcement,
    atomic: Enforcement,
    pub(super) base: Option<String>,
    remote: Option<String>,
    roots: Vec<String>,
    /// The keys whose values come from somewhere other than the defaults.
    explicit: BTreeSet<Key>,
}

/// The patterns that say which paths count. An empty `include` means all of them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct Scope {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

impl Scope {
    fn excludes(&self, path: &str) -> bool {
        !self.exclude.is_empty() && glob::excludes(&self.exclude.join(","), path)
            || !self.include.is_empty() && !glob::includes(&self.include.join(","), path)
    }
}

impl Default for Config {
    fn default() -> Self {
        Self {
            enabled: true,
            is_async: true,
            notes_ref: "refs/notes/ultragit".to_owned(),
            provider: ProviderSetting::Auto,
            model: None,
            backfill_model: None,
            base_url: None,
            timeout: Duration::from_secs(120),
            scope: Scope::default(),
            second_scope: Scope::default(),
            max_diff_lines: 2000,
            skip_trivial: true,
            trivial_threshold: 3,
            auto_sync: false,
            trailers: false,
            check: Enforcement::Warn,
            atomic: Enforcement::Off,
            base: None,
            remote: None,
            roots: Vec::new(),
            explicit: BTreeSet::new(),
        }
    }
}

/// Checks a value, and returns it in its one canonical spelling: `true` for `yes`, `1024` for `1k`.
pub fn canonical(key: Key, text: &str) -> Result<String> {
    let mut config = Config::default();
    config.set(key, text)?;
    Ok(config.text(key).unwrap_or_default())
}

impl Config {
    /// Gives the key the value that `text` spells. A broken value changes nothing.
    ///
    /// [`Key::Root`] may be given many times, so its value is added to the earlier ones.
    pub fn set(&mut self, key: Key, text: &str) -> Result<()> {
        let text = text.trim();
        self.parse_into(key, text).map_err(|expected| {
            let shown: String = text.chars().take(MAX_QUOTED_CHARS).collect();
            let name = key.git_name();
            Error::new(format!("{name} must be {expected}, not '{shown}'"))
        })?;
        self.explicit.insert(key);
        Ok(())
    }

    fn parse_into(&mut self, key: Key, text: &str) -> std::result::Result<(), String> {
        match key {
            Key::Enabled => self.enabled = parse::boolean(text)?,
            Key::Async => self.is_async = parse::boolean(text)?,
            Key::NotesRef => self.notes_ref = parse::notes_ref(text)?,
            Key::Provider => {
                self.provider = parse::choice(text, ProviderSetting::ALL, ProviderSetting::name)?
            }
            Key::Model => self.model = parse::line(text)?,
            Key::BackfillModel => self.backfill_model = parse::line(text)?,
            Key::BaseUrl => self.base_url = parse::line(text)?,
            Key::Timeout => self.timeout = Duration::from_secs(parse::number(text, 1)?.into()),
            Key::Include => self.scope.include = split_list(text),
            Key::Exclude => self.scope.exclude = split_list(text),
            Key::MaxDiffLines => self.max_diff_lines = parse::number(text, 1)?,
            Key::SkipTrivial => self.skip_trivial = parse::boolean(text)?,
            Key::TrivialThreshold => self.trivial_threshold = parse::number(text, 0)?,
            Key::Trailers => self.trailers = parse::boolean(text)?,
            Key::AutoSync => self.auto_sync = parse::boolean(text)?,
            Key::Check => self.check = parse::choice(text, Enforcement::ALL, Enforcement::name)?,
            Key::Atomic => self.atomic = parse::choice(text, Enforcement::ALL, Enforcement::name)?,
            Key::Base => self.base = parse::line(text)?,
            Key::Remote => self.remote = parse::line(text)?,
            Key::Root => self.roots.extend(parse::line(text)?),
        }
        Ok(())
    }

    /// Returns the key's value as git config would spell it, or `None` where it has none.
    pub fn text(&self, key: Key) -> Option<String> {
        let text = match key {
            Key::Enabled => self.enabled.to_string(),
            Key::Async => self.is_async.to_string(),
            Key::NotesRef => self.notes_ref.clone(),
            Key::Provider => self.provider.name().to_owned(),
            Key::Model => self.model.clone()?,
            Key::BackfillModel => self.backfill_model.clone()?,
            Key::BaseUrl => self.base_url.clone()?,
            Key::Timeout => self.timeout.as_secs().to_string(),
            Key::Include => self.scope.include.join(","),
            Key::Exclude => self.scope.exclude.join(","),
            Key::MaxDiffLines => self.max_diff_lines.to_string(),
            Key::SkipTrivial => self.skip_trivial.to_string(),
            Key::TrivialThreshold => self.trivial_threshold.to_string(),
            Key::Trailers => self.trailers.to_string(),
            Key::AutoSync => self.auto_sync.to_string(),
            Key::Check => self.check.name().to_owned(),
            Key::Atomic => self.atomic.name().to_owned(),
            Key::Base => self.base.clone()?,
            Key::Remote => self.remote.clone()?,
            Key::Root => self.roots.join("\n"),
        };
        (!text.is_empty()).then_some(text)
    }

    /// Tells whether anything but the default gives the key its value.
    pub fn is_set(&self, key: Key) -> bool {
        self.explicit.contains(&key)
    }

    pub fn enabled(&self) -> bool {
        self.enabled
    }

    pub fn is_async(&self) -> bool {
        self.is_async
    }

    pub fn notes_ref(&self) -> &str {
        &self.notes_ref
    }

    pub fn provider(&self) -> ProviderSetting {
        self.provider
    }

    /// Tells whether the hooks may call a model.
    pub fn has_pinned_provider(&self) -> bool {
        !matches!(self.provider, ProviderSetting::Auto | ProviderSetting::None)
    }

    pub fn model(&self) -> Option<&str> {
        self.model.as_deref()
    }

    pub fn backfill_model(&self) -> Option<&str> {
        self.backfill_model.as_deref()
    }

    pub fn base_url(&self) -> Option<&str> {
        self.base_url.as_deref()
    }

    /// Returns how long a provider may take over one request.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.scope.excludes(path) || self.second_scope.excludes(path)
    }

    pub fn max_diff_lines(&self) -> usize {
        self.max_diff_lines as usize
    }

    /// Returns how many lines of code a trivial change has at most, unless that rule is off.
    pub fn trivial_threshold(&self) -> Option<usize> {
        self.skip_trivial.then_some(self.trivial_threshold as usize)
    }

    pub fn auto_sync(&self) -> bool {
        self.auto_sync
    }

    pub fn check(&self) -> Enforcement {
        self.check
    }

    pub fn atomic(&self) -> Enforcement {
        self.atomic
    }

    /// Tells whether `git ultragit commit` also writes its reason into the message.
    pub fn trailers(&self) -> bool {
        self.trailers
    }

    pub fn checks_concerns(&self) -> bool {
        self.atomic != Enforcement::Off
    }

    /// Returns the remote that the user chose to sync with.
    pub fn remote(&self) -> Option<&str> {
        self.remote.as_deref()
    }

    /// Returns the user's own folders of hook parts, as they were typed.
    pub fn roots(&self) -> &[String] {
        &self.roots
    }

    /// Turns the provider off, so that no diff leaves the machine.
    pub fn keep_local(&mut self) {
        self.provider = ProviderSetting::None;
        self.explicit.insert(Key::Provider);
    }

    /// Returns these settings with the other's provider, model, endpoint and timeout.
    pub fn with_model_of(&self, other: &Self) -> Self {
        let mut config = Self {
            provider: other.provider,
            model: other.model.clone(),
            base_url: other.base_url.clone(),
            timeout: other.timeout,
            ..self.clone()
        };
        for key in [Key::Provider, Key::Model, Key::BaseUrl, Key::Timeout] {
            if other.is_set(key) {
                config.explicit.insert(key);
            } else {
                config.explicit.remove(&key);
            }
        }
        config
    }

    /// Returns these settings, changed to exclude also what the other excludes.
    pub fn narrowed_by(&self, other: &Self) -> Self {
        let mut config = self.clone();
        if !other.scope.include.is_empty() {
            config.second_scope.include = other.scope.include.clone();
        }
        if !other.scope.exclude.is_empty() {
            config.second_scope.exclude = other.scope.exclude.clone();
        }
        config
    }
}

//! The names of the settings, in git config and in the shared TOML.
//!
//! Code names a setting by its [`Key`]. Only a name that a user typed is looked up, by
//! [`Key::find`].

use crate::error::{Error, Result, similar_names};

/// How a value is written in the TOML.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bool,
    Number,
    Text,
    /// An array in the TOML, and comma-separated in git config.
    List,
}

/// Declares [`Key`] from rows of a variant, a git config name, a TOML path and a kind.
macro_rules! keys {
    ($($key:ident: $name:literal, $toml:expr, $kind:ident;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Key {
            $($key,)*
        }

        impl Key {
            /// Every key, in the order of `config list`.
            pub const ALL: &[Self] = &[$(Self::$key,)*];

            /// The name under `ultragit.` in git config.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$key => $name,)*
                }
            }

            /// The path under `ultragit.` in the TOML, or `None` if the repository's authors may
            /// not set this key.
            pub fn toml_path(self) -> Option<&'static str> {
                match self {
                    $(Self::$key => $toml,)*
                }
            }

            pub(super) fn kind(self) -> Kind {
                match self {
                    $(Self::$key => Kind::$kind,)*
                }
            }
        }
    };
}

keys! {
    Enabled: "enabled", Some("enabled"), Bool;
    Async: "async", Some("async"), Bool;
    NotesRef: "noteref", None, Text;
    Provider: "provider", Some("model.provider"), Text;
    Model: "model", Some("model.model"), Text;
    BackfillModel: "backfillModel", Some("model.backfill_model"), Text;
    BaseUrl: "baseUrl", None, Text;
    Timeout: "timeout", None, Number;
    Include: "include", Some("scope.include"), List;
    Exclude: "exclude", Some("scope.exclude"), List;
    MaxDiffLines: "maxDiffLines", Some("scope.max_diff_lines"), Number;
    SkipTrivial: "skipTrivial", Some("scope.skip_trivial"), Bool;
    TrivialThreshold: "trivialThreshold", Some("scope.trivial_threshold"), Number;
    AutoSync: "autoSync", Some("sync.auto_sync"), Bool;
    Check: "check", Some("check"), Text;
    Atomic: "atomic", Some("workflow.atomic"), Text;
    Trailers: "trailers", Some("workflow.trailers"), Bool;
    Base: "base", Some("workflow.base"), Text;
    Remote: "remote", None, Text;
    Root: "root", None, Text;
}

impl Key {
    /// The key of this git config name or TOML path, with or without `ultragit.`, in any case.
    pub fn find(name: &str) -> Result<Self> {
        let lower = name.to_lowercase();
        let bare = lower.strip_prefix("ultragit.").unwrap_or(&lower);
        let keys = || Self::ALL.iter().copied();
        let found = keys()
            .find(|key| key.name().eq_ignore_ascii_case(bare) || key.toml_path() == Some(bare));
        found.ok_or_else(|| {
            let names = keys().flat_map(|key| key.toml_path().into_iter().chain([key.name()]));
            Error::usage(format!("unknown key '{name}'")).hint(
                match similar_names(bare, names).first() {
                    Some(near) => format!("did you mean 'ultragit.{near}'?"),
                    None => "see the keys with: git ultragit config list".to_owned(),
                },
            )
        })
    }

    /// The full name in git config, such as `ultragit.autoSync`.
    pub fn git_name(self) -> String {
        format!("ultragit.{}", self.name())
    }

    /// Whether this canonical value, coming from the TOML, waits for `init` to copy it to git
    /// config. Cloning a repository must not send data anywhere or block a commit.
    pub fn needs_consent(self, value: &str) -> bool {
        matches!(
            (self, value),
            (Self::Provider, _) | (Self::AutoSync, "true") | (Self::Atomic | Self::Check, "block")
        )
    }
}

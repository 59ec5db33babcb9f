//! The shared TOML's values that take effect only once init has copied them to git config.

use super::record::{Record, Sharing};
use crate::store::config::{Key, Loaded};

/// A value in the TOML that is not in force.
pub struct Difference<'a> {
    pub key: Key,
    pub shared: &'a str,
    /// The user chose another value, which init leaves alone.
    pub is_overridden: bool,
}

pub fn differences<'a>(loaded: &'a Loaded, record: &Record) -> Vec<Difference<'a>> {
    let difference = |(key, shared): &'a (Key, String)| {
        let key = *key;
        let current = &loaded.config.text(key).unwrap_or_default();
        let is_adopted = record.is_adopted(&key.git_name(), current);
        // A provider that init found by its key is what auto asks for.
        let is_same = shared == current || shared == "auto" && current != "none";
        let is_declined =
            key == Key::AutoSync && matches!(record.sharing, Some(Sharing::Off | Sharing::Fetch));
        // An adopted value also follows the TOML back to one that needs no consent.
        (!is_same && (is_adopted || key.needs_consent(shared))).then(|| Difference {
            key,
            shared,
            is_overridden: is_declined
                || !is_adopted && current != "auto" && loaded.origins.contains_key(&key),
        })
    };
    loaded.shared.iter().filter_map(difference).collect()
}

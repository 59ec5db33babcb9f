//! The settings as job files and model tasks hold them: a map of strings, without the defaults.
//!
//! Releases read each other's files, so this form is fixed: `{"provider": "openai"}`.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::keys::Key;
use super::parse::split_list;
use super::values::Config;

/// The names under which the second scope is stored.
const SECOND_INCLUDE: &str = "include too";
const SECOND_EXCLUDE: &str = "exclude too";

impl Serialize for Config {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = BTreeMap::new();
        for &key in Key::ALL.iter().filter(|key| self.is_set(**key)) {
            let text = self.text(key).unwrap_or_default();
            map.insert(key.name().to_owned(), text);
        }
        for (name, patterns) in [
            (SECOND_INCLUDE, &self.second_scope.include),
            (SECOND_EXCLUDE, &self.second_scope.exclude),
        ] {
            if !patterns.is_empty() {
                map.insert(name.to_owned(), patterns.join(","));
            }
        }
        map.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Config {
    /// A key or value from a later release is passed over, since refusing the file would strand the
    /// reason in it.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let map = BTreeMap::<String, String>::deserialize(deserializer)?;
        let mut config = Self::default();
        for &key in Key::ALL {
            match map.get(key.name()) {
                Some(roots) if key == Key::Root => {
                    for root in roots.split('\n') {
                        let _ = config.set(key, root);
                    }
                }
                Some(text) => _ = config.set(key, text),
                None => {}
            }
        }
        let patterns = |name| split_list(map.get(name).map_or("", String::as_str));
        config.second_scope.include = patterns(SECOND_INCLUDE);
        config.second_scope.exclude = patterns(SECOND_EXCLUDE);
        Ok(config)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn the_released_form_opens_whole_and_is_written_back_the_same() {
        let stored = json!({
            "enabled": "false", "async": "false", "noteref": "refs/notes/why",
            "provider": "openrouter", "model": "m", "backfillModel": "", "baseUrl": "http://h",
            "timeout": "7", "include": "src,lib", "exclude": "*.[c,h]", "maxDiffLines": "9",
            "skipTrivial": "true", "trivialThreshold": "0", "autoSync": "true", "atomic": "block",
            "base": "dev", "remote": "fork", "root": "~/a\n/b",
            "include too": "src", "exclude too": "src/private",
        });
        let config: Config = from_value(stored.clone()).unwrap();
        assert_eq!(to_value(&config).unwrap(), stored);
        assert_eq!(config.roots(), ["~/a", "/b"]);
        let paths = ["src/a.rs", "src/a.c", "lib/a.rs", "src/private/a.rs"];
        assert_eq!(
            paths.map(|path| config.excludes(path)),
            [false, true, true, true]
        );
    }

    #[test]
    fn defaults_are_not_stored_and_stand_in_for_what_is_unknown() {
        assert_eq!(to_value(Config::default()).unwrap(), json!({}));
        let later = json!({"provider": "new", "newKey": "1"});
        assert_eq!(from_value::<Config>(later).unwrap(), Config::default());
    }
}

//! `core.sharedRepository`, which libgit2 ignores.
//!
//! Objects that libgit2 writes get their modes afterwards. Refs and packs are written by
//! the git program, which sets the modes itself.

use std::path::PathBuf;

use super::{Git, ObjectId, Repo};
use crate::sys::env::Env;
use crate::sys::files::{self, SharedMode};

const KEY: &str = "core.sharedrepository";

/// The setting as the repository's usual config files have it.
pub(super) fn mode_by_libgit2(config: &git2::Config) -> Option<SharedMode> {
    let entry = config.get_entry(KEY).ok()?;
    SharedMode::parse(match entry.has_value() {
        true => str::from_utf8(entry.value_bytes()).ok()?,
        false => "true",
    })
}

/// The setting as `git config` resolves it.
pub(super) fn mode_by_git(config: Git) -> Option<SharedMode> {
    let entry = config.args(["--get-regexp", KEY]).text().ok()?;
    let last = entry.lines().next_back()?;
    SharedMode::parse(last.split_once(' ').map_or("true", |(_, value)| value))
}

/// Whether the setting is given in a way that libgit2 does not see, such as `git -c`.
pub(super) fn is_overridden(env: &Env) -> bool {
    let names_it = |text: String| text.to_ascii_lowercase().contains("sharedrepository");
    let file_names_it = |variable| {
        let text = env.path(variable).map(std::fs::read_to_string);
        text.is_some_and(|text| text.is_ok_and(names_it))
    };
    env.get("GIT_CONFIG_PARAMETERS").is_some_and(names_it)
        || (0..)
            .map_while(|number: usize| env.get(&format!("GIT_CONFIG_KEY_{number}")))
            .any(names_it)
        || file_names_it("GIT_CONFIG_GLOBAL")
        || file_names_it("GIT_CONFIG_SYSTEM")
}

impl Repo {
    /// Where the object is when it is in no pack.
    pub(super) fn loose_path(&self, id: ObjectId) -> PathBuf {
        let mut name = id.to_string();
        name.insert(2, '/');
        self.common_dir().join("objects").join(name)
    }

    /// Shares an object that libgit2 has just written, with its folder.
    pub(super) fn share_object(&self, id: git2::Oid) -> ObjectId {
        if self.is_shared() {
            for path in self.loose_path(ObjectId(id)).ancestors().take(2) {
                files::share(path);
            }
        }
        ObjectId(id)
    }

    /// Shares every loose object, after a call of libgit2 that does not say which it wrote.
    pub(super) fn share_loose_objects(&self) {
        if self.is_shared() {
            for byte in 0..=u8::MAX {
                files::share_recursively(&self.common_dir().join(format!("objects/{byte:02x}")));
            }
        }
    }

    /// Shares what we wrote before the setting was made or honoured. The mode of our
    /// state folder shows whether there is any such thing.
    pub fn share_earlier_writes(&self) {
        if files::share(&self.shared_state("")) {
            self.share_loose_objects();
            files::share_recursively(&self.worktree_state(""));
            let folders = ["refs/notes", "refs/ultragit", "logs/refs/notes", "ultragit"];
            for folder in folders {
                files::share_recursively(&self.common_dir().join(folder));
            }
        }
    }
}

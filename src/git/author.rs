//! Makes trees and commits for the user, without touching the index or the working tree.

use super::program::Git;
use super::{CommitId, ObjectId, Repo};
use crate::error::{Error, Result};
use crate::sys::env::Env;
use crate::sys::files;

const UTF_8: &str = "UTF-8";

impl Repo {
    /// Returns the name that a commit made now would have as its author's.
    pub fn user_name(&self, env: &Env) -> Option<String> {
        env.get("GIT_AUTHOR_NAME").or_else(|| {
            let identity = self.git(["var", "GIT_AUTHOR_IDENT"]).text().ok();
            let name = identity.and_then(|it| Some(it.split_once(" <")?.0.to_owned()));
            // Git gives no identity without an address.
            name.or_else(|| self.git(["config", "user.name"]).text().ok())
        })
    }

    /// Returns the tree that `git commit` would record.
    pub fn staged_tree(&self) -> Result<ObjectId> {
        self.git(["write-tree"])
            .ids()?
            .pop()
            .ok_or_else(|| Error::new("git write-tree gave no tree"))
    }

    /// Writes a copy of the tree with new contents in these files, which keep their modes.
    pub fn tree_with(&self, tree: ObjectId, contents: &[(&str, Vec<u8>)]) -> Result<ObjectId> {
        let tree = self.raw.find_tree(tree.0)?;
        let mut update = git2::build::TreeUpdateBuilder::new();
        for (path, bytes) in contents {
            let mode = match tree.get_path(path.as_ref())?.filemode() {
                0o100755 => git2::FileMode::BlobExecutable,
                0o120000 => git2::FileMode::Link,
                _ => git2::FileMode::Blob,
            };
            update.upsert(*path, self.write_blob(bytes)?.0, mode);
        }
        let updated = update.create_updated(&self.raw, &tree);
        self.share_loose_objects();
        Ok(ObjectId(updated?))
    }

    /// Applies the change from `before` to `after` to the tree `onto`. Returns `None` on a
    /// conflict.
    pub fn apply_change(
        &self,
        before: ObjectId,
        after: ObjectId,
        onto: ObjectId,
    ) -> Result<Option<ObjectId>> {
        let tree = |id: ObjectId| self.raw.find_tree(id.0);
        if before == onto {
            return Ok(Some(after));
        }
        let mut merged = self
            .raw
            .merge_trees(&tree(before)?, &tree(onto)?, &tree(after)?, None)?;
        let written = (!merged.has_conflicts()).then(|| merged.write_tree_to(&self.raw));
        self.share_loose_objects();
        Ok(written.transpose()?.map(ObjectId))
    }

    pub fn new_commit(&self, tree: ObjectId, parent: CommitId, message: &str) -> Result<CommitId> {
        finish(
            self.commit_tree(tree, Some(parent), false, UTF_8)
                .input(message),
        )
    }

    /// Writes a commit with the author and message of `original`. It is signed if `original` was.
    pub fn copy_commit(
        &self,
        original: CommitId,
        tree: ObjectId,
        parent: Option<CommitId>,
    ) -> Result<CommitId> {
        let commit = self.raw.find_commit(original.0)?;
        let is_signed = ["gpgsig", "gpgsig-sha256"]
            .iter()
            .any(|field| commit.header_field_bytes(*field).is_ok());
        let (author, when) = (commit.author(), commit.author().when());
        let minutes = when.offset_minutes().abs();
        let encoding = commit.header_field_bytes("encoding").ok();
        let encoding = encoding.as_deref().map(String::from_utf8_lossy);
        let git = self
            .commit_tree(
                tree,
                parent,
                is_signed,
                encoding.as_deref().unwrap_or(UTF_8),
            )
            .input(commit.message_raw_bytes());
        let git = git
            .env(
                "GIT_AUTHOR_NAME",
                files::path_from_bytes(author.name_bytes()),
            )
            .env(
                "GIT_AUTHOR_EMAIL",
                files::path_from_bytes(author.email_bytes()),
            );
        finish(git.env(
            "GIT_AUTHOR_DATE",
            format!(
                "@{} {}{:02}{:02}",
                when.seconds(),
                when.sign(),
                minutes / 60,
                minutes % 60
            ),
        ))
    }

    /// Writes a commit through the git program, which knows the user's identity and signing key.
    /// `encoding` is that of the message.
    fn commit_tree(
        &self,
        tree: ObjectId,
        parent: Option<CommitId>,
        sign: bool,
        encoding: &str,
    ) -> Git {
        let sign = sign
            || self
                .git(["config", "--type=bool", "commit.gpgSign"])
                .text()
                .is_ok_and(|value| value == "true");
        let git = self
            .git(["-c", &format!("i18n.commitEncoding={encoding}")])
            .args(["commit-tree", &tree.to_string()])
            .args(sign.then_some("-S"));
        git.args(
            parent
                .iter()
                .flat_map(|parent| ["-p".to_owned(), parent.to_string()]),
        )
    }

    /// Moves the current branch, only if it still is at `old`.
    pub fn move_head(&self, old: CommitId, new: CommitId, why: &str) -> Result<()> {
        self.git([
            "update-ref",
            "-m",
            why,
            "HEAD",
            &new.to_string(),
            &old.to_string(),
        ])
        .run()
        .map(drop)
    }
}

fn finish(commit_tree: Git) -> Result<CommitId> {
    commit_tree
        .ids()?
        .pop()
        .ok_or_else(|| Error::new("git commit-tree gave no commit"))
}

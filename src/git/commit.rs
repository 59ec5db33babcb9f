//! Commits and blobs.

use bstr::ByteSlice;

use super::{CommitId, ObjectId, Repo};
use crate::error::{Error, Result};

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: CommitId,
    pub tree: ObjectId,
    /// As the commit records them: at a shallow boundary they are not in the repository.
    pub parents: Vec<CommitId>,
    pub message: String,
    pub author_name: String,
    pub author_email: String,
    /// Seconds since 1970.
    pub author_time: i64,
    pub commit_time: i64,
}

impl Commit {
    pub fn subject(&self) -> &str {
        self.message.lines().next().unwrap_or_default().trim()
    }
}

impl Repo {
    pub fn has_commit(&self, id: CommitId) -> bool {
        self.raw.find_commit(id.0).is_ok()
    }

    pub fn commit(&self, id: CommitId) -> Result<Commit> {
        let commit = self
            .raw
            .find_commit(id.0)
            .map_err(|_| Error::new(format!("commit {id} is not in this repository")))?;
        let mut parents: Vec<CommitId> = commit.parent_ids().map(ObjectId).collect();
        if parents.is_empty() {
            // libgit2 hides the parents at a shallow boundary, whose diff would then be the whole tree.
            let recorded = commit
                .raw_header_bytes()
                .lines()
                .filter_map(|line| line.strip_prefix(b"parent "));
            parents.extend(recorded.filter_map(|hex| CommitId::parse(&hex.to_str_lossy())));
        }
        let text = |bytes: &[u8]| bytes.to_str_lossy().into_owned();
        let author = commit.author();
        Ok(Commit {
            id,
            tree: ObjectId(commit.tree_id()),
            parents,
            message: text(commit.message_bytes()),
            author_name: text(author.name_bytes()),
            author_email: text(author.email_bytes()),
            author_time: author.when().seconds(),
            commit_time: commit.time().seconds(),
        })
    }

    /// A blob's size, or `None` when a partial clone lacks it.
    pub fn blob_size(&self, id: ObjectId) -> Option<u64> {
        Some(self.raw.odb().ok()?.read_header(id.0).ok()?.0 as u64)
    }

    /// A blob's bytes, or `None` when it is larger than `limit`.
    pub fn blob(&self, id: ObjectId, limit: u64) -> Result<Option<Vec<u8>>> {
        let odb = self.raw.odb()?;
        if odb.read_header(id.0)?.0 as u64 > limit {
            return Ok(None);
        }
        Ok(Some(odb.read(id.0)?.data().to_vec()))
    }

    pub fn write_blob(&self, bytes: &[u8]) -> Result<ObjectId> {
        Ok(ObjectId(self.raw.blob(bytes)?))
    }
}

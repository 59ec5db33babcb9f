//! Reads commits and blobs. Git steps in for other encodings and for objects that a partial clone
//! lacks.

use bstr::ByteSlice;

use super::{CommitId, ObjectId, Repo};
use crate::error::{Error, Result};

#[derive(Debug, Clone)]
pub struct Commit {
    pub id: CommitId,
    pub tree: ObjectId,
    /// The parents that the commit records. At a shallow boundary they are not in the repository.
    pub parents: Vec<CommitId>,
    pub message: String,
    pub author_name: String,
    pub author_email: String,
    pub committer_name: String,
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
        let author = commit.author();
        let texts = [
            author.name_bytes(),
            author.email_bytes(),
            commit.message_bytes(),
        ];
        // Plain ASCII reads the same in every encoding that git can use. ESC shifts out of it in some.
        let is_plain = |text: &&[u8]| text.is_ascii() && !text.contains(&0x1b);
        let [author_name, author_email, message] =
            if commit.header_field_bytes("encoding").is_ok() && !texts.iter().all(is_plain) {
                self.decoded_by_git(id)?
            } else {
                texts.map(|bytes| bytes.to_str_lossy().into_owned())
            };
        let committer_name = match commit.committer().name_bytes() {
            name if name == author.name_bytes() => author_name.clone(),
            name => name.to_str_lossy().into_owned(),
        };
        Ok(Commit {
            committer_name,
            id,
            tree: ObjectId(commit.tree_id()),
            parents,
            message,
            author_name,
            author_email,
            author_time: author.when().seconds(),
            commit_time: commit.time().seconds(),
        })
    }

    /// Returns the author's name, their address and the message of a commit that names its
    /// encoding.
    fn decoded_by_git(&self, id: CommitId) -> Result<[String; 3]> {
        let list = self.git(["--no-replace-objects", "rev-list", "--no-walk"]);
        let text = list
            .args(["--encoding=UTF-8", "--format=%x00%an%x00%ae%x00%B%x00"])
            .arg(id.to_string())
            .text()?;
        let mut fields = text.split('\0').skip(1);
        Ok(std::array::from_fn(|_| {
            fields.next().unwrap_or_default().to_owned()
        }))
    }

    /// Returns a blob's size, or `None` when a partial clone lacks it.
    pub fn blob_size(&self, id: ObjectId) -> Option<u64> {
        Some(self.raw.odb().ok()?.read_header(id.0).ok()?.0 as u64)
    }

    /// Returns a blob's bytes, or `None` when it is larger than `limit`.
    pub fn blob(&self, id: ObjectId, limit: u64) -> Result<Option<Vec<u8>>> {
        let odb = self.raw.odb()?;
        if odb.read_header(id.0)?.0 as u64 > limit {
            return Ok(None);
        }
        Ok(Some(odb.read(id.0)?.data().to_vec()))
    }

    /// Works like [`Self::blob`], but has git fetch a blob that a partial clone lacks.
    pub fn fetched_blob(&self, id: ObjectId, limit: u64) -> Result<Option<Vec<u8>>> {
        self.blob(id, limit).or_else(|_| {
            self.git(["cat-file", "-e", &id.to_string()]).run()?;
            self.blob(id, limit)
        })
    }

    pub fn write_blob(&self, bytes: &[u8]) -> Result<ObjectId> {
        Ok(self.share_object(self.raw.blob(bytes)?))
    }
}

//! A working file as git would store it: after clean filters, re-encoding and line-end conversion.
//!
//! Only the git program can run a user's filters. It is started only for a file that one of those
//! conversions may apply to, and writes nothing into the repository.

use std::path::Path;

use git2::{AttrCheckFlags, AttrValue, ObjectType, Oid};

use super::program::Git;
use super::{ObjectId, Repo};
use crate::error::{Error, Result};

const ENCODING: &str = "working-tree-encoding";
const CONVERTING_ATTRIBUTES: [&str; 3] = ["filter", "ident", ENCODING];

impl Repo {
    /// What git would store for these bytes of the working tree's file at `path`.
    pub fn stored_form(&self, path: &Path, bytes: Vec<u8>) -> Result<Vec<u8>> {
        // libgit2 looks for attributes in the working tree that it knows of.
        let may_convert = bytes.contains(&b'\r')
            || self.raw.workdir() != self.work_tree()
            || (CONVERTING_ATTRIBUTES.iter()).any(|name| self.has_attribute(path, name));
        if !may_convert {
            return Ok(bytes);
        }
        let objects = tempfile::tempdir()
            .map_err(|cause| Error::io("create a folder in", &std::env::temp_dir(), &cause))?;
        let aside = |git: Git| git.env("GIT_OBJECT_DIRECTORY", objects.path());
        let store = aside(self.hash_object()).args(["-w", "--stdin", "--path"]);
        let blob = (store.arg(path).input(bytes).text())
            .map_err(|error| error.during(format_args!("cannot convert {}", path.display())))?;
        aside(self.git(["cat-file", "blob", &blob])).run()
    }

    /// The same for an editor's text, which is not in the file's encoding any more.
    pub fn stored_form_of_unsaved(&self, path: &Path, text: Vec<u8>) -> Result<Vec<u8>> {
        match self.has_attribute(path, ENCODING) {
            true => Ok(text),
            false => self.stored_form(path, text),
        }
    }

    /// The id that git would store a working file under, however large it is.
    pub fn hash_working_file(&self, path: &Path) -> Result<ObjectId> {
        let id = self.hash_object().arg("--").arg(path).ids()?.pop();
        id.ok_or_else(|| Error::new(format!("git gave no id for {}", path.display())))
    }

    /// The id of a blob with these bytes. Nothing is stored.
    pub fn hash_blob(&self, bytes: &[u8]) -> Result<ObjectId> {
        let format = self.raw.object_format();
        Ok(ObjectId(Oid::hash_object_ext(
            ObjectType::Blob,
            bytes,
            format,
        )?))
    }

    fn hash_object(&self) -> Git {
        self.git(["-c", "core.safecrlf=false", "hash-object"])
    }

    fn has_attribute(&self, path: &Path, name: &str) -> bool {
        let value = (self.raw).get_attr_bytes(path, name, AttrCheckFlags::FILE_THEN_INDEX);
        !matches!(
            value.map(AttrValue::from_bytes),
            Ok(AttrValue::Unspecified | AttrValue::False)
        )
    }
}

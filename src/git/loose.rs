//! Stores the folders of the notes tree as loose objects, and leaves large ones uncompressed.
//!
//! A folder of notes is a list of hashes, so compressing it saves only a quarter. Yet that is the
//! slowest step of storing a large folder, and a sync inflates the same folder several times.
//! Git stores objects this way when `core.looseCompression` is 0, but libgit2 cannot. Packing
//! compresses them later.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use git2::{ObjectType, Oid};

use super::{ObjectId, Repo};
use crate::error::Result;
use crate::sys::files;

/// A smaller folder is quick to compress. Folders reach this size at about 30,000 notes.
const MIN_UNCOMPRESSED_BYTES: usize = 8 * 1024;

impl Repo {
    /// Returns where the object is when it is in no pack.
    pub(super) fn loose_path(&self, id: ObjectId) -> PathBuf {
        let mut name = id.to_string();
        name.insert(2, '/');
        self.common_dir().join("objects").join(name)
    }

    /// Stores a tree of notes, given as its bytes.
    pub(super) fn write_notes_folder(&self, bytes: &[u8]) -> Result<Oid> {
        if bytes.len() >= MIN_UNCOMPRESSED_BYTES && !self.flushes_objects()? {
            let id = Oid::hash_object_ext(ObjectType::Tree, bytes, self.raw.object_format())?;
            match self.write_uncompressed_tree(ObjectId(id), bytes) {
                Ok(()) => return Ok(id),
                // libgit2 may still succeed, as when the file exists and is another user's.
                Err(cause) => log::debug!("the folder {id} is left to libgit2: {cause}"),
            }
        }
        let id = self.raw.odb()?.write(ObjectType::Tree, bytes)?;
        Ok(self.share_object(id).0)
    }

    /// Tells whether the user has asked for each object to be flushed to disk, which libgit2 does.
    fn flushes_objects(&self) -> Result<bool> {
        Ok(self.raw.config()?.get_bool("core.fsyncObjectFiles") == Ok(true))
    }

    fn write_uncompressed_tree(&self, id: ObjectId, bytes: &[u8]) -> io::Result<()> {
        let path = self.loose_path(id);
        if path.try_exists()? {
            // A new date keeps `git gc` from pruning an object that is about to be used again.
            return File::open(path)?.set_modified(SystemTime::now());
        }
        let mut object = ZlibEncoder::new(Vec::new(), Compression::none());
        write!(object, "tree {}\0", bytes.len())?;
        object.write_all(bytes)?;
        files::write_loose_object(&path, &object.finish()?)
    }
}

//! One folder of a notes tree, opened for many look-ups.
//!
//! libgit2 follows two pointers at each step of its search for a name. Among 100,000 notes few of
//! them are in the processor's cache, so we search a compact list of the names' first bytes.

use git2::{ObjectType, Tree};

use super::ObjectId;

pub(super) struct NotesFolder<'r> {
    tree: Tree<'r>,
    /// The prefix of each entry's name and the entry's position in the tree, sorted.
    prefixes: Vec<(u32, u32)>,
}

impl<'r> NotesFolder<'r> {
    pub fn new(tree: Tree<'r>) -> Self {
        let mut prefixes: Vec<_> = (tree.iter())
            .map(|entry| prefix(entry.name_bytes()))
            .zip(0..)
            .collect();
        prefixes.sort_unstable();
        Self { tree, prefixes }
    }

    pub fn len(&self) -> usize {
        self.tree.len()
    }

    pub fn find(&self, name: &str, kind: ObjectType) -> Option<ObjectId> {
        let wanted = prefix(name.as_bytes());
        let first = self.prefixes.partition_point(|&(it, _)| it < wanted);
        self.prefixes[first..]
            .iter()
            .take_while(|&&(it, _)| it == wanted)
            .filter_map(|&(_, position)| self.tree.get(position as usize))
            .find(|entry| entry.name_bytes() == name.as_bytes() && entry.kind() == Some(kind))
            .map(|entry| ObjectId(entry.id()))
    }
}

/// Returns the first four bytes of a name as a number, padded with zeros.
fn prefix(name: &[u8]) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|at| name.get(at).copied().unwrap_or(0)))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::git::tree_edit::{BLOB, TREE};

    /// The names often share a prefix, and hold characters on both sides of the slash, by which git
    /// sorts folders.
    const NAME: &str = "a[-a]{0,5}";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_name_is_found_only_whole_and_as_its_own_kind(
            entries in prop::collection::btree_map(NAME, (any::<bool>(), 1..=u8::MAX), 0..30),
            others in prop::collection::vec(NAME, 10),
        ) {
            crate::git::libgit2::configure();
            let repo = git2::Repository::from_odb(git2::Odb::new().unwrap()).unwrap();
            repo.odb().unwrap().add_new_mempack_backend(1).unwrap();
            let id = |byte| git2::Oid::from_bytes(&[byte; 20]).unwrap();
            let mut builder = repo.treebuilder(None).unwrap();
            for (name, &(is_folder, byte)) in &entries {
                builder.insert(name, id(byte), if is_folder { TREE } else { BLOB }).unwrap();
            }
            let folder = NotesFolder::new(repo.find_tree(builder.write().unwrap()).unwrap());
            for name in entries.keys().chain(&others) {
                for (kind, is_folder) in [(ObjectType::Tree, true), (ObjectType::Blob, false)] {
                    let entry = entries.get(name).filter(|entry| entry.0 == is_folder);
                    prop_assert_eq!(folder.find(name, kind), entry.map(|entry| ObjectId(id(entry.1))));
                }
            }
        }
    }
}

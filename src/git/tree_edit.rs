//! Works out the stored bytes of a tree in which some entries have changed.
//!
//! libgit2's tree builder never hands out those bytes, and [`super::loose`] needs them.

use std::collections::BTreeMap;

use git2::{Oid, Tree};

use super::trees;

pub(super) const BLOB: i32 = 0o100644;
pub(super) const TREE: i32 = 0o040000;
const KIND_BITS: i32 = 0o170000;

/// The new mode and id for each name, or `None` to remove the entry if there is one.
pub(super) type Changes<'a> = BTreeMap<&'a [u8], Option<(i32, Oid)>>;

struct Entry<'a> {
    name: &'a [u8],
    mode: i32,
    id: Oid,
}

impl Entry<'_> {
    fn sort_key(&self) -> impl Iterator<Item = &u8> {
        trees::sort_key(self.name, self.mode & KIND_BITS == TREE)
    }
}

/// Returns the tree with the changes made. A missing tree counts as empty.
pub(super) fn edited(tree: Option<&Tree<'_>>, changes: &Changes<'_>) -> Vec<u8> {
    let old = Vec::from_iter(tree.into_iter().flatten());
    let kept = (old.iter())
        .filter(|entry| !changes.contains_key(entry.name_bytes()))
        .map(|entry| Entry {
            name: entry.name_bytes(),
            mode: entry.filemode_raw(),
            id: entry.id(),
        });
    let new =
        (changes.iter()).filter_map(|(name, new)| new.map(|(mode, id)| Entry { name, mode, id }));
    let mut entries = Vec::from_iter(kept.chain(new));
    entries.sort_by(|a, b| a.sort_key().cmp(b.sort_key()));

    // An entry is stored as its mode in octal, a space, its name, a NUL and its id.
    let mut bytes = Vec::new();
    for alike in entries.chunk_by(|a, b| a.mode == b.mode) {
        let mode = format!("{:o} ", alike[0].mode);
        for entry in alike {
            for part in [mode.as_bytes(), entry.name, b"\0", entry.id.as_bytes()] {
                bytes.extend_from_slice(part);
            }
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const MODES: [i32; 5] = [BLOB, TREE, 0o100755, 0o120000, 0o160000];

    /// The names are short and hold characters on both sides of the slash, so that they often
    /// collide and the order of folders matters.
    fn changes() -> impl Strategy<Value = BTreeMap<String, Option<(i32, u8)>>> {
        let entry = (prop::sample::select(&MODES), 1..=u8::MAX);
        prop::collection::btree_map("[ab][-.0a]{0,2}", prop::option::of(entry), 0..20)
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_bytes_are_those_that_libgit2_stores(rounds in [changes(), changes(), changes()]) {
            crate::git::libgit2::configure();
            let repo = git2::Repository::from_odb(git2::Odb::new().unwrap()).unwrap();
            let odb = repo.odb().unwrap();
            odb.add_new_mempack_backend(1).unwrap();
            let mut tree = None;
            for round in &rounds {
                let mut builder = repo.treebuilder(tree.as_ref()).unwrap();
                let mut changes = Changes::new();
                for (name, new) in round {
                    let new = new.map(|(mode, byte)| (mode, Oid::from_bytes(&[byte; 20]).unwrap()));
                    changes.insert(name.as_bytes(), new);
                    match new {
                        Some((mode, id)) => _ = builder.insert(name, id, mode).unwrap(),
                        None => builder.filter(|entry| entry.name_bytes() != name.as_bytes()).unwrap(),
                    }
                }
                let id = builder.write().unwrap();
                let stored = odb.read(id).unwrap();
                prop_assert_eq!(edited(tree.as_ref(), &changes), stored.data());
                tree = Some(repo.find_tree(id).unwrap());
            }
        }
    }
}

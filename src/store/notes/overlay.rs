//! A view of the stored notes together with new ones, which are later stored in one write.

use std::cell::RefCell;
use std::collections::BTreeMap;

use super::{Refused, Snapshot, Store};
use crate::error::{Error, Result};
use crate::git::CommitId;
use crate::note::{Note, Reason};

pub struct Overlay<'r> {
    store: Store<'r>,
    pub stored: Snapshot<'r>,
    pub new: BTreeMap<CommitId, Note>,
    unreadable: RefCell<BTreeMap<CommitId, Error>>,
    /// The stored note that was read last. Following one rewrite asks for its source's many times.
    last_read: RefCell<Option<(CommitId, Note)>>,
}

impl<'r> Overlay<'r> {
    pub fn new(store: Store<'r>) -> Result<Self> {
        // Git may copy notes at any moment, so a snapshot counts only if a repair after it finds nothing to do.
        let mut stored = store.snapshot()?;
        for _ in 0..3 {
            store.repair()?;
            if std::mem::replace(&mut stored, store.snapshot()?).tip() == stored.tip() {
                break;
            }
        }
        Ok(Self {
            store,
            stored,
            new: BTreeMap::new(),
            unreadable: RefCell::default(),
            last_read: RefCell::default(),
        })
    }

    /// Returns the commit's note. An unreadable one counts as none, and is reported by
    /// [`Self::store`].
    pub fn get(&self, id: CommitId) -> Option<Note> {
        let notes = self.stored_note(id).into_iter();
        notes.chain(self.new.get(&id).cloned()).reduce(Note::merge)
    }

    fn stored_note(&self, id: CommitId) -> Option<Note> {
        let last_read = &mut *self.last_read.borrow_mut();
        if last_read.as_ref().is_none_or(|(last, _)| *last != id) {
            let note = self.stored.get(id).unwrap_or_else(|error| {
                self.unreadable.borrow_mut().insert(id, error);
                None
            });
            *last_read = Some((id, note?));
        }
        last_read.as_ref().map(|(_, note)| note.clone())
    }

    pub fn reasons(&self, id: CommitId) -> Vec<Reason> {
        self.get(id).map(|note| note.contexts).unwrap_or_default()
    }

    pub fn put(&mut self, id: CommitId, note: Note) {
        let merged = self
            .new
            .remove(&id)
            .into_iter()
            .fold(note.normalized(), Note::merge);
        self.new.insert(id, merged);
    }

    /// Stores the new notes in one ref update. Also returns why other notes could not be read.
    pub fn store(self) -> Result<(Refused, Vec<Error>)> {
        let refused = self.store.merge_in(&self.new)?;
        let unreadable = self
            .unreadable
            .into_inner()
            .into_iter()
            .filter(|(id, _)| !refused.contains_key(id));
        let faults = unreadable.map(|(_, error)| error).collect();
        Ok((refused, faults))
    }
}

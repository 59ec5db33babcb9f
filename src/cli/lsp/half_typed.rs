//! Keeps half-typed code from the check.
//!
//! An open bracket can hide every definition below it, and each would be reported as deleted. So
//! while an unsaved text has a syntax error, the last one that had none stands in for it.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::document::Document;
use crate::code::outline::Outline;
use crate::git::MAX_FILE_BYTES;
use crate::sys::files;

/// For each open document, by its URI, the last state that had no syntax error.
#[derive(Default)]
pub struct StandIns(BTreeMap<String, Arc<Document>>);

impl StandIns {
    /// Returns the states to check in place of these, which are all that are open.
    pub fn apply(&mut self, documents: Vec<Arc<Document>>) -> Vec<Arc<Document>> {
        let mut earlier = std::mem::take(&mut self.0);
        let choose = |document: Arc<Document>| {
            let chosen = match earlier.remove(&document.uri) {
                Some(sound) if sound.serial == document.serial => sound,
                _ if !has_syntax_error(&document) => document,
                // What is saved counts as it is, also where the fault is our grammar's.
                Some(sound) if !is_saved(&document) => sound,
                _ => return document,
            };
            self.0.insert(chosen.uri.clone(), chosen.clone());
            chosen
        };
        documents.into_iter().map(choose).collect()
    }
}

fn has_syntax_error(document: &Document) -> bool {
    Outline::new(&document.location.path, document.text.clone().into()).has_syntax_error()
}

fn is_saved(document: &Document) -> bool {
    let file = document.location.top.join(&document.location.path);
    let saved = files::read_text(&file, MAX_FILE_BYTES).ok().flatten();
    saved.is_some_and(|saved| saved.lines().eq(document.text.lines()))
}

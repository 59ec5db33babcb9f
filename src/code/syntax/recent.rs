//! A cache of the trees of the files that were parsed last.
//!
//! Given the tree of another version of a file, tree-sitter parses only what differs. That saves
//! most of a backfill's time.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bstr::ByteSlice;
use tree_sitter::{InputEdit, Point, Tree};

use crate::git::Hunk;

/// Roughly what a visible node costs, with its hidden ones.
const NODE_BYTES: usize = 150;
const MAX_BYTES: usize = 40 << 20;
const MAX_FILES: usize = 256;

struct Parsed {
    path: String,
    source: Vec<u8>,
    tree: Tree,
    bytes: usize,
}

/// The cached files, newest first.
static RECENT: Mutex<VecDeque<Arc<Parsed>>> = Mutex::new(VecDeque::new());

fn recent() -> MutexGuard<'static, VecDeque<Arc<Parsed>>> {
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The last tree of this path, with the edits that lead to `source` marked in it.
pub fn edited(path: &str, source: &[u8]) -> Option<Tree> {
    let last = recent().iter().find(|file| file.path == path).cloned()?;
    let (old, new) = (Text::new(&last.source), Text::new(source));
    let mut tree = last.tree.clone();
    // Edits are applied from the end, so that the offsets of the earlier ones stay right.
    for hunk in Hunk::between(&last.source, source).iter().rev() {
        let (start_byte, removed) = old.lines(&hunk.old)?;
        let (_, added) = new.lines(&hunk.new)?;
        let start_position = Point::new(hunk.old.start, 0);
        tree.edit(&InputEdit {
            start_byte,
            old_end_byte: start_byte + removed.len(),
            new_end_byte: start_byte + added.len(),
            start_position,
            old_end_position: end_of(removed, start_position),
            new_end_position: end_of(added, start_position),
        });
    }
    Some(tree)
}

/// Puts this tree in place of the path's last one. A tree with errors is not kept, because a
/// parse that starts from one can give another result.
pub fn keep(path: &str, source: &[u8], tree: &Tree) {
    let bytes = source.len() + NODE_BYTES * tree.root_node().descendant_count();
    let mut recent = recent();
    let position = recent.iter().position(|file| file.path == path);
    let replaced = position.map(|at| recent.remove(at));
    if bytes <= MAX_BYTES / 2 && !tree.root_node().has_error() {
        recent.push_front(Arc::new(Parsed {
            path: path.to_owned(),
            source: source.to_vec(),
            tree: tree.clone(),
            bytes,
        }));
    }
    let mut total = 0;
    let fitting = recent.iter().take(MAX_FILES).take_while(|file| {
        total += file.bytes;
        total <= MAX_BYTES
    });
    let fitting = fitting.count();
    let evicted = recent.split_off(fitting);
    // Freeing a tree is slow, and other threads wait for the lock.
    drop(recent);
    drop((replaced, evicted));
}

/// Frees the tree of a file that will not be parsed again. That is quicker now than later, when
/// the processor's caches no longer hold it.
pub fn forget_tree(path: &str) {
    let mut recent = recent();
    let position = recent.iter().position(|file| file.path == path);
    let removed = position.map(|at| recent.remove(at));
    drop(recent);
    drop(removed);
}

/// Makes room for a large parse.
pub fn forget() {
    recent().clear();
}

/// A source text that can be sliced by line numbers.
struct Text<'a> {
    bytes: &'a [u8],
    /// Where each line starts, and then the end.
    starts: Vec<usize>,
}

impl<'a> Text<'a> {
    fn new(bytes: &'a [u8]) -> Self {
        let inner = bytes.find_iter("\n").map(|at| at + 1);
        let starts = [0].into_iter().chain(inner).chain([bytes.len()]).collect();
        Self { bytes, starts }
    }

    /// Where these lines start, and their text.
    fn lines(&self, lines: &Range<usize>) -> Option<(usize, &'a [u8])> {
        let (start, end) = (*self.starts.get(lines.start)?, *self.starts.get(lines.end)?);
        Some((start, self.bytes.get(start..end)?))
    }
}

fn end_of(text: &[u8], start: Point) -> Point {
    let last_line = text.rfind_byte(b'\n').map_or(0, |at| at + 1);
    Point::new(
        start.row + text.find_iter("\n").count(),
        text.len() - last_line,
    )
}

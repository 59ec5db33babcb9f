//! Runs tree-sitter within a budget of time and memory.
//!
//! Tree-sitter has no limit on memory, so it is given an allocator that counts. Its progress
//! callback reads the count and the clock, and stops a parse that is over either budget.

#![allow(unsafe_code, reason = "it replaces tree-sitter's allocator")]

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::ffi::c_void;
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use tree_sitter::{Allocator, Node, ParseOptions, ParseState, Parser, Tree};

use super::recent;

const TIMEOUT: Duration = Duration::from_secs(5);
/// A tree can be over a hundred times the size of its source, so the file's size is no bound.
const MAX_ALLOCATED_BYTES: usize = 112 << 20;
/// Parses that allocate more than this take turns, so threads do not multiply the peak.
const LARGE_PARSE_BYTES: usize = 16 << 20;

/// Allows one large parse at a time; held until its tree is dropped.
struct LargeParsePermit {
    _held: MutexGuard<'static, ()>,
}

impl LargeParsePermit {
    fn take() -> Self {
        static LARGE_PARSE: Mutex<()> = Mutex::new(());
        let _held = LARGE_PARSE.lock().unwrap_or_else(PoisonError::into_inner);
        release_freed_memory();
        Self { _held }
    }
}

impl Drop for LargeParsePermit {
    fn drop(&mut self) {
        release_freed_memory();
    }
}

/// Glibc keeps a freed tree's small blocks, and what comes next would be added to them.
fn release_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: it takes no pointer, and locks the heap itself.
    unsafe {
        libc::malloc_trim(0);
    }
}

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(new_parser());
    /// Bytes requested by the current parse. Frees are not subtracted, so this is an upper bound.
    static ALLOCATED: Cell<usize> = const { Cell::new(0) };
}

/// Calls `read` with the root of `source`'s tree, unless the budget runs out first.
/// With a `path`, it starts from the tree of that file's last version, and keeps this one.
pub fn with_tree<T>(
    grammar: &tree_sitter::Language,
    path: Option<&str>,
    source: &[u8],
    read: impl FnOnce(Node) -> T,
) -> Option<T> {
    let mut permit = None::<LargeParsePermit>;
    let source = &*as_grammar_takes_it(grammar, source);
    let earlier = path
        .and_then(|path| recent::edited(path, source))
        .filter(|tree| *tree.language() == *grammar);
    // Recovery from an error depends on the earlier tree, and every clone must get the same note.
    let tree = earlier
        .and_then(|earlier| parse(grammar, source, Some(&earlier), &mut permit))
        .filter(|tree| !tree.root_node().has_error())
        .or_else(|| parse(grammar, source, None, &mut permit))?;
    if let Some(path) = path {
        recent::keep(path, source, &tree);
    }
    Some(read(tree.root_node()))
}

/// Rust's grammar reserves `try`, so it would see an error at each `try!` of older code, and
/// recovering from those takes longer than the parse. Another name of that length keeps all offsets.
fn as_grammar_takes_it<'a>(grammar: &tree_sitter::Language, source: &'a [u8]) -> Cow<'a, [u8]> {
    match *grammar == tree_sitter_rust::LANGUAGE.into() && source.contains_str("try!") {
        true => source.replace("try!", "tri!").into(),
        false => source.into(),
    }
}

fn parse(
    grammar: &tree_sitter::Language,
    source: &[u8],
    earlier: Option<&Tree>,
    permit: &mut Option<LargeParsePermit>,
) -> Option<Tree> {
    let mut started = Instant::now();
    let mut progress = |_: &ParseState| {
        let allocated = ALLOCATED.get();
        if allocated > LARGE_PARSE_BYTES && permit.is_none() {
            *permit = Some(LargeParsePermit::take());
            started = Instant::now();
        }
        if allocated > MAX_ALLOCATED_BYTES / 2 {
            recent::forget();
        }
        if allocated > MAX_ALLOCATED_BYTES || started.elapsed() > TIMEOUT {
            log::debug!("gave up parsing {} bytes", source.len());
            return ControlFlow::Break(());
        }
        ControlFlow::Continue(())
    };
    PARSER.with_borrow_mut(|parser| {
        parser.set_language(grammar).ok()?;
        ALLOCATED.set(0);
        let tree = parser.parse_with_options(
            &mut |offset, _| source.get(offset..).unwrap_or_default(),
            earlier,
            Some(ParseOptions::new().progress_callback(&mut progress)),
        );
        if tree.is_none() {
            // Frees the partial tree, which the next parse would otherwise resume.
            parser.reset();
        }
        tree
    })
}

fn new_parser() -> Parser {
    static COUNTING: Once = Once::new();
    COUNTING.call_once(|| {
        let allocator = Allocator {
            malloc: counted_malloc,
            calloc: counted_calloc,
            realloc: counted_realloc,
            free,
        };
        // SAFETY: every parser is made here, so no thread is inside tree-sitter yet, and these
        // functions only forward to the C allocator that it uses by default.
        unsafe { tree_sitter::set_allocator(Some(allocator)) };
    });
    Parser::new()
}

unsafe extern "C" {
    fn malloc(size: usize) -> *mut c_void;
    fn calloc(count: usize, size: usize) -> *mut c_void;
    fn realloc(block: *mut c_void, size: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

fn counted(block: *mut c_void, size: usize) -> *mut c_void {
    // tree-sitter never checks for null: its own allocator aborts too.
    if block.is_null() && size > 0 {
        std::process::abort();
    }
    ALLOCATED.set(ALLOCATED.get().saturating_add(size));
    block
}

unsafe extern "C" fn counted_malloc(size: usize) -> *mut c_void {
    // SAFETY: the caller keeps malloc's contract.
    counted(unsafe { malloc(size) }, size)
}

unsafe extern "C" fn counted_calloc(count: usize, size: usize) -> *mut c_void {
    // SAFETY: the caller keeps calloc's contract.
    counted(unsafe { calloc(count, size) }, count.saturating_mul(size))
}

unsafe extern "C" fn counted_realloc(block: *mut c_void, size: usize) -> *mut c_void {
    // SAFETY: the caller keeps realloc's contract.
    counted(unsafe { realloc(block, size) }, size)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_try_macro_of_older_rust_is_no_syntax_error() {
        let (rust, source) = (tree_sitter_rust::LANGUAGE.into(), b"fn a() { try!(b()); }");
        let has_error = super::with_tree(&rust, None, source, |root| root.has_error());
        assert_eq!(has_error, Some(false));
    }
}

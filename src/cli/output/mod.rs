//! Everything that Ultragit prints. Results go to stdout, and remarks and errors to stderr.
//!
//! Notes hold other people's text, so text passes through [`plain`] or [`paint`] on its way out.
//! Both remove terminal escapes. Longer output is laid out on a [`Page`] first.

pub mod asking;
pub mod checklist;
mod commit;
mod dependents;
pub mod findings;
pub mod hover;
pub mod life;
pub mod markdown;
mod markup;
mod message;
mod note;
mod page;
pub mod pager;
mod reading;
mod search;
mod style;
mod terminal;
pub mod text;
pub mod watching;
pub mod workflow;

pub use message::reflowed;
pub use page::Page;
pub use style::{BOLD, CYAN, DIM, GREEN, RED, YELLOW, paint};
pub use terminal::{
    check, error, hook_warning, json, json_list, line, print, print_remarks, progress, remark,
    warn, width,
};
pub use text::plain;

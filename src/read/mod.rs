//! Hands the reasons back: why code is as it is, and what relies on it.
//!
//! Callers come in through a [`Session`], and put their questions to its [`View`].

mod ancestry;
mod assumptions;
pub mod budget;
mod entries;
mod file;
mod filter;
mod focus;
mod history;
mod log;
mod reader;
mod reading;
mod session;
mod source;
mod span;
mod trace;
mod view;
mod written;

pub use assumptions::Dependent;
pub use file::Query;
pub use filter::Filter;
pub use focus::Focus;
pub use log::LogQuery;
pub use reading::{Entry, Reading, Section};
pub use session::{Answer, Session};
pub use span::Span;
pub use view::View;

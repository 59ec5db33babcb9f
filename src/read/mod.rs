//! Hands the reasons back: why code is as it is, and what relies on it.
//!
//! Callers come in through a [`Session`], and put their questions to its [`View`].

mod added;
mod ancestry;
mod assembly;
mod assumptions;
mod background;
pub mod budget;
mod chosen_code;
mod commit_reasons;
mod commits;
mod early_scan;
mod ended;
mod entries;
mod file;
mod file_cache;
mod filter;
mod focus;
mod folder;
mod history;
mod ids;
mod log;
mod message_scan;
mod moved_notes;
mod pull_request;
mod query;
mod rank;
mod reader;
mod reading;
mod records;
mod reparse;
mod search;
mod session;
mod source;
mod span;
mod squashed;
mod survey;
mod view;
mod watch_list;
mod written;

pub use assumptions::{
    AssumptionState, ChangeKind, Changes, CheckReport, CheckRequest, Dependent, Unwatched, Waived,
};
pub use commit_reasons::CommitReasons;
pub use ended::{Ended, Ending};
pub use filter::Filter;
pub use focus::Focus;
pub use history::Role;
pub use ids::{IdKind, Named};
pub use log::LogQuery;
pub use pull_request::{Links, PullRequest};
pub use query::{Query, Subjects};
pub use rank::SWEEP_FILES;
pub use reading::{Entry, Reading, Scope};
pub use search::{Hit, SearchQuery};
pub use session::{Answer, Session};
pub use span::Span;
pub use survey::{Survey, SurveyedCommit};
pub use view::View;

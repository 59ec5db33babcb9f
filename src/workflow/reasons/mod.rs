//! A reason's life after its commit: [`add`], [`edit`], [`retire`] and [`retract`].
//!
//! Each works out one new context from what a [`View`](crate::read::View) shows, and stores it.
//! None prints, so the `reason` verb and the servers share them. They differ in which note they
//! write to:
//!
//! | Action | Goes to the note of | So that |
//! |---|---|---|
//! | add | The commit since which the code and its targets are as they are | It lasts as long as the code |
//! | edit, retract | Each commit that holds the reason | No copy keeps the old words |
//! | retire | `HEAD` | It counts only once the branch is merged |
//!
//! [`set_pending`] and [`attach`] give a reason to a commit as a whole.

mod add;
mod edit;
mod ending;
mod give;
mod retire;
mod retract;
mod storing;

pub use add::add;
pub use edit::{Field, edit};
pub use give::{attach, set_pending};
pub use retire::retire;
pub use retract::retract;
pub use storing::Recorded;

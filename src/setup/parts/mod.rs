//! Parts are the user's own scripts for a hook, kept in `<root>/<hook>.d/`.
//!
//! In ephemeral mode a hook runs its parts in order until one fails. A tracked part may be a
//! stranger's code, so it runs only once the user has chosen an overlay.

mod edit;
mod hook_names;
mod list;
mod manifest;
mod overlay;
mod roots;
mod run;

pub use edit::{add, remove};
pub use hook_names::{HOOKS, check_hook, takes_stdin};
pub use list::{Part, clashes, list};
pub use manifest::Manifest;
pub use overlay::Overlay;
pub use roots::{Kind, home, own_root, roots};
pub use run::run;

//! The settings. A value comes from the environment, else git config, else the shared TOML, else
//! its default.
//!
//! [`Config::load`] reads them all once into typed values. A broken value never stops the loading:
//! it is reported in [`Loaded::faults`], and the next source counts.
//!
//! To add a setting, give it a row in `keys.rs` and a field in `values.rs`.

mod base;
mod choices;
mod keys;
mod load;
mod parse;
pub mod shared;
pub mod shared_edit;
mod stored;
mod values;

pub use choices::{Enforcement, ProviderSetting};
pub use keys::Key;
pub use load::Loaded;
pub use parse::split_list;
pub use values::{Config, canonical};

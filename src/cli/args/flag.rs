//! Typed flags.
//!
//! A flag is a constant whose type says what it yields, so a misspelt flag, or one that is read as
//! the wrong kind, does not compile:
//!
//! ```text
//! pub const REV: Flag<Text> = Flag::text("rev", "REV", "read the file as this commit has it");
//!
//! flags: &[REV.spec]                          // in the verb's table
//! let rev: Option<String> = args.text(REV);   // in the verb's command
//! ```

use std::marker::PhantomData;

/// The kind of a flag that takes no value.
pub enum Switch {}
/// The kind of a flag whose last value counts, as text.
pub enum Text {}
/// The kind of a flag that may be repeated, and whose values all count.
pub enum List {}
/// The kind of a flag whose last value counts, as a whole number.
pub enum Number {}
/// The kind of a flag whose last value counts, as a path that need not be UTF-8.
pub enum Path {}

pub struct Flag<Kind> {
    pub spec: FlagSpec,
    kind: PhantomData<Kind>,
}

/// A flag without its kind, so that one table can list flags of every kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FlagSpec {
    pub long: &'static str,
    pub short: Option<char>,
    /// The name of its value, if it takes one. A name that ends in `...` takes several.
    pub value: Option<&'static str>,
    pub help: &'static str,
}

impl<Kind> Flag<Kind> {
    const fn new(long: &'static str, value: Option<&'static str>, help: &'static str) -> Self {
        Self {
            spec: FlagSpec {
                long,
                short: None,
                value,
                help,
            },
            kind: PhantomData,
        }
    }

    /// Gives the flag a one-letter form too.
    pub const fn short(mut self, letter: char) -> Self {
        self.spec.short = Some(letter);
        self
    }
}

impl Flag<Switch> {
    pub const fn switch(long: &'static str, help: &'static str) -> Self {
        Self::new(long, None, help)
    }
}

impl Flag<Text> {
    pub const fn text(long: &'static str, value: &'static str, help: &'static str) -> Self {
        Self::new(long, Some(value), help)
    }
}

impl Flag<List> {
    pub const fn list(long: &'static str, value: &'static str, help: &'static str) -> Self {
        Self::new(long, Some(value), help)
    }
}

impl Flag<Number> {
    pub const fn number(long: &'static str, value: &'static str, help: &'static str) -> Self {
        Self::new(long, Some(value), help)
    }
}

impl Flag<Path> {
    pub const fn path(long: &'static str, value: &'static str, help: &'static str) -> Self {
        Self::new(long, Some(value), help)
    }
}

impl FlagSpec {
    /// Returns the flag as the help shows it, such as `-L, --lines A,B`.
    pub(super) fn label(&self) -> String {
        let short = self
            .short
            .map(|short| format!("-{short}, "))
            .unwrap_or_default();
        let value = self
            .value
            .map(|value| format!(" {value}"))
            .unwrap_or_default();
        format!("{short}--{}{value}", self.long)
    }
}

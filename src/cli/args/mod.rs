//! One table per verb yields its parser, its `-h`, its man page and its completions.

pub mod completions;
pub mod help;
pub mod man;
mod parse;
pub mod verbs;

pub use parse::Args;

pub struct Verb {
    pub name: &'static str,
    /// One lowercase line.
    pub summary: &'static str,
    /// Each form, after `git ultragit NAME`.
    pub usage: &'static [&'static str],
    /// Paragraphs for the man page.
    pub description: &'static [&'static str],
    /// Words that may come first, each with its help.
    pub actions: &'static [(&'static str, &'static str)],
    pub flags: &'static [Flag],
    /// What it does, and the command.
    pub examples: &'static [(&'static str, &'static str)],
    pub rest: Rest,
}

/// What becomes of the arguments that are not in the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    /// Up to this many operands; an unknown flag is an error.
    Operands(usize),
    /// They go to `git commit`.
    GitCommit,
    /// Everything from the first operand on is taken as it is.
    Verbatim,
}

#[derive(Clone, Copy)]
pub struct Flag {
    pub long: &'static str,
    pub short: Option<char>,
    /// The name of its value, if it takes one. A name that ends in `...` takes several.
    pub value: Option<&'static str>,
    pub help: &'static str,
}

impl Flag {
    pub const fn switch(long: &'static str, help: &'static str) -> Self {
        Self {
            long,
            short: None,
            value: None,
            help,
        }
    }

    pub const fn value(long: &'static str, value: &'static str, help: &'static str) -> Self {
        Self {
            long,
            short: None,
            value: Some(value),
            help,
        }
    }

    /// `-L, --lines A,B`
    fn label(&self) -> String {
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

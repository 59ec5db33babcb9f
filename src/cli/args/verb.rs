//! The description of a verb, from which its parser, help, man page and completions are made.

use super::FlagSpec;

pub struct Verb {
    pub name: &'static str,
    /// What the verb does, in one lowercase line.
    pub summary: &'static str,
    /// Each form of the command line, without the leading `git ultragit NAME`.
    pub usage: &'static [&'static str],
    /// Paragraphs for the man page.
    pub description: &'static [&'static str],
    /// The subcommands that may be the first operand, each with its help.
    pub actions: &'static [(&'static str, &'static str)],
    pub flags: &'static [FlagSpec],
    /// Each example is a purpose and the command that serves it.
    pub examples: &'static [(&'static str, &'static str)],
    /// What becomes of the other arguments.
    pub rest: Rest,
}

/// What becomes of the arguments that are not in the table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Rest {
    /// The verb takes up to this many operands, and an unknown flag is an error.
    Operands(usize),
    /// They are all operands, also those that look like a flag.
    Words,
    /// They go to `git commit`.
    GitCommit,
    /// Everything from the first operand on is taken as it is.
    Verbatim,
}

//! What a comparison of targets answers.

/// A target in one version of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Watched {
    /// A hash of the tokens that count. Two versions differ exactly when their digests do.
    pub digest: String,
    /// The first and last line, counted from 1, without the comments above the target.
    pub lines: (u32, u32),
    /// One short line for people: `25` for `request_timeout: 25`, or the start of a function.
    pub value: String,
    /// The digest without the target's own name, which a rename leaves as it is.
    pub shape: String,
    /// The names that the value is computed from and that this file does not define, as written:
    /// `BASE_SIZE` or `limits.BASE_SIZE`.
    pub outside_names: Vec<String>,
}

/// The smallest stretch in which two versions of a target differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    /// One short line. It is empty when something was only added.
    pub before: String,
    /// One short line. It is empty when something was only removed.
    pub after: String,
    /// The line of the later version on which the difference starts.
    pub line: u32,
}

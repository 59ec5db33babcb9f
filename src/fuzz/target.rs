//! What a fuzz target is, and a check that several targets share.

pub struct Target {
    pub name: &'static str,
    pub check: fn(&[u8]),
    /// Good inputs to start from, and those that once failed.
    pub seeds: &'static [&'static str],
}

/// Tells whether `part` is `whole` with some items left out.
pub fn is_within<T: PartialEq>(
    part: impl IntoIterator<Item = T>,
    whole: impl IntoIterator<Item = T>,
) -> bool {
    let mut whole = whole.into_iter();
    part.into_iter().all(|item| whole.any(|next| next == item))
}

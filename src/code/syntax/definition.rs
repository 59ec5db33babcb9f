//! A named thing in a source file, and its qualified name.

/// A named thing in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// One of function, method, struct, union, class, enum, trait, interface, impl, module, type,
    /// const, field, variant, macro or variable. A target can also be a key of a configuration
    /// file, or an entry of a table in code.
    pub kind: &'static str,
    /// The name with its containers: `Pool::acquire` in Rust and C++, `Pool.acquire` elsewhere.
    pub name: String,
    /// One line of at most 200 characters, without body or value.
    pub signature: String,
    /// The first line, from 1, counting attached comments, attributes and decorators.
    pub start: u32,
    /// The last line, inclusive.
    pub end: u32,
}

/// The last segment of a qualified name.
pub fn short_name(name: &str) -> &str {
    let name = name.rsplit("::").next().unwrap_or(name);
    name.rsplit('.').next().unwrap_or(name)
}

/// Whether `name` is `anchor`, or ends with it after a `::` or `.`, however the anchor spells those.
pub fn is_named(name: &str, anchor: &str) -> bool {
    let mut own = segments(name).rev();
    segments(anchor).next().is_some()
        && segments(anchor)
            .rev()
            .all(|segment| own.next() == Some(segment))
}

/// The parts of a qualified name: `Pool` and `acquire` for `Pool::acquire` or `Pool#acquire`.
/// Quotes and brackets also divide them, so `routes['home']` is `routes.home`.
pub fn segments(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split([':', '.', '#', '"', '\'', '[', ']'])
        .filter(|segment| !segment.is_empty())
}

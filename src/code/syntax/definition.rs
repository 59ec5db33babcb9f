//! A named thing in a source file, and its qualified name.

/// A named thing in a source file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// One of function, method, struct, union, class, enum, trait, interface, impl, module, type,
    /// const, field, variant, macro or variable.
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

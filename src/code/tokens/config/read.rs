//! Chooses the reader for a format.

use super::{hcl, json, lines, toml, yaml};
use crate::code::syntax::Format;
use crate::code::tokens::node::Node;

/// The tree of a configuration file. `None` when it does not parse, as a template may not.
pub fn tree(format: Format, text: &[u8]) -> Option<Node> {
    match format {
        Format::Yaml => yaml::tree(text),
        Format::Toml => toml::tree(std::str::from_utf8(text).ok()?),
        Format::Json => json::tree(std::str::from_utf8(text).ok()?),
        Format::Hcl => hcl::tree(text),
        Format::Ini => Some(lines::ini(text)),
        Format::Env => Some(lines::env(text)),
        Format::Dockerfile => Some(lines::dockerfile(text)),
    }
}

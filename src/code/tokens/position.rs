//! Constants that take their value from their place: Go's `iota`, Python's `auto()`, and the members
//! of an enum in C, C++, C#, Rust and TypeScript.

use super::names;
use super::node::Node;
use super::targets::Location;
use crate::code::syntax::Language;

/// How a constant gets its value.
pub struct Counted<'a> {
    /// The last value that is written out before it, if it goes on from one.
    pub from: Option<&'a Node>,
    /// How many places on it stands. `None` for a Go constant that only repeats `from`.
    pub places: Option<usize>,
}

/// `None` when the place of the target at `location` means nothing.
pub fn of<'a>(language: Language, root: &'a Node, location: &Location) -> Option<Counted<'a>> {
    let own = location.nodes(root).last()?;
    let earlier = |kinds: &[&str]| -> Vec<&'a Node> {
        let siblings = location.earlier_siblings(root).iter();
        siblings.filter(|it| kinds.contains(&it.kind)).collect()
    };
    let has_data = |variant: &Node| variant.child("body").is_some();
    match own.kind {
        "const_spec" => {
            let earlier = earlier(&[own.kind]);
            let written = earlier.iter().rev().find_map(|it| it.child("value"));
            let from = written.filter(|_| own.child("value").is_none());
            let has_iota = from
                .unwrap_or(own)
                .descendants()
                .any(|it| it.kind == "iota");
            let places = has_iota.then_some(earlier.len());
            (has_iota || from.is_some()).then_some(Counted { from, places })
        }
        "expression_statement" if language == Language::Python => {
            let callee = names::path(own.unwrapped().child("right")?.child("function")?)?;
            (callee.last()? == "auto").then(|| Counted {
                from: None,
                places: Some(earlier(&[own.kind]).len()),
            })
        }
        _ if own.child("value").is_some() => None,
        // A Rust enum whose variants carry data cannot be cast to a number.
        "enum_variant" if location.siblings(root).iter().any(has_data) => None,
        "enumerator" | "enum_variant" | "enum_member_declaration" | "property_identifier" => {
            let earlier = earlier(&[own.kind, "enum_assignment"]);
            let written = earlier.iter().rposition(|it| it.child("value").is_some());
            Some(Counted {
                from: written.and_then(|at| earlier.get(at)?.child("value")),
                places: Some(earlier.len() - written.unwrap_or_default()),
            })
        }
        _ => None,
    }
}

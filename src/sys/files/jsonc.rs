//! Parses and edits the JSON settings of other programs, keeping their comments and layout.

use jsonc_parser::ast;
use jsonc_parser::cst::CstRootNode;
use jsonc_parser::{ParseOptions, parse_to_ast};

use crate::error::{Error, Result};

/// The indentation of the JSON that `serde_json` prints, and of a file that shows none.
const INDENT: &str = "  ";

/// Parses the settings into a tree that knows where each value is in the text.
pub fn root(text: &str) -> Result<ast::Object<'_>> {
    let parsed = parse_to_ast(text, &Default::default(), &syntax()).map_err(invalid)?;
    match parsed.value {
        Some(ast::Value::Object(root)) => Ok(root),
        _ => Err(Error::new("it is not a JSON object")),
    }
}

/// Parses the settings into a tree from which members can be removed.
pub fn tree(text: &str) -> Result<CstRootNode> {
    CstRootNode::parse(text, &syntax()).map_err(invalid)
}

/// Finds a member by name. If there are two, it takes the later, as clients do.
pub fn member<'a, 't>(object: &'a ast::Object<'t>, name: &str) -> Option<&'a ast::Value<'t>> {
    let found = (object.properties.iter()).rfind(|member| member.name.as_str() == name);
    found.map(|member| &member.value)
}

/// Lays out pretty-printed JSON as `text` is laid out, to follow an opening bracket whose items
/// are `depth` levels deep. It goes in first, so that none of the user's lines needs a new comma.
pub fn first_item(text: &str, item: &str, depth: usize, is_alone: bool) -> Result<String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let unit = tree(text)?.single_indent_text();
    let unit = unit.as_deref().unwrap_or(INDENT);
    let break_at = |depth: usize| format!("{newline}{}", unit.repeat(depth));
    let lines = item.lines().map(|line| {
        let bare = line.trim_start();
        break_at(depth + (line.len() - bare.len()) / INDENT.len()) + bare
    });
    let end = match is_alone {
        true => break_at(depth.saturating_sub(1)),
        false => ",".to_owned(),
    };
    Ok(lines.chain([end]).collect())
}

/// Accepts comments and trailing commas, and nothing else that JSON forbids.
fn syntax() -> ParseOptions {
    ParseOptions {
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        ..ParseOptions::default()
    }
}

fn invalid(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it is not valid JSON ({cause})"))
}

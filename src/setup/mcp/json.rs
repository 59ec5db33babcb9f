//! Adds a server to a client's JSON settings, and removes it. Comments and layout are kept.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstObject, CstObjectProp, CstRootNode};
use jsonc_parser::{ParseOptions, parse_to_ast};
use serde_json::{Value, json};

use crate::error::{Error, Result};

/// Returns where to insert what, so that `table` has the member `name`. Returns `None` if it has.
pub fn insertion(
    text: &str,
    table: &str,
    name: &str,
    entry: &Value,
) -> Result<Option<(usize, String)>> {
    if text.trim().is_empty() {
        return Ok(Some((0, format!("{:#}\n", json!({table: {name: entry}})))));
    }
    let parsed = parse_to_ast(text, &Default::default(), &syntax()).map_err(invalid)?;
    let Some(ast::Value::Object(root)) = &parsed.value else {
        return Err(Error::new("it is not a JSON object"));
    };
    let (object, depth, new) = match member(root, table) {
        None => (root, 1, format!("\"{table}\": {:#}", json!({name: entry}))),
        Some(ast::Value::Object(servers)) if member(servers, name).is_some() => return Ok(None),
        Some(ast::Value::Object(servers)) => (servers, 2, format!("\"{name}\": {entry:#}")),
        Some(_) => return Err(Error::new(format!("{table} is not a JSON object"))),
    };
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let unit = tree(text)?.single_indent_text();
    let break_at =
        |depth: usize| format!("{newline}{}", unit.as_deref().unwrap_or("  ").repeat(depth));
    let lines = new.lines().map(|line| {
        let bare = line.trim_start();
        break_at(depth + (line.len() - bare.len()) / 2) + bare
    });
    // It goes in as the first member, so that none of the user's lines needs a new comma.
    let end = match object.properties.is_empty() {
        true => break_at(depth - 1),
        false => ",".to_owned(),
    };
    Ok(Some((object.start() + 1, lines.chain([end]).collect())))
}

/// Removes the member `name` of `table`, and the table too if that was its last.
pub fn without(text: &str, table: &str, name: &str) -> Result<String> {
    let root = tree(text)?;
    let named = |object: Option<CstObject>, wanted: &str| -> Vec<CstObjectProp> {
        let mut members = object.map(|it| it.properties()).unwrap_or_default();
        members.retain(|member| {
            let name = member.name().and_then(|name| name.decoded_value().ok());
            name.is_some_and(|name| name == wanted)
        });
        members
    };
    for servers in named(root.object_value(), table) {
        let ours = named(servers.object_value(), name);
        let total = servers.object_value().map(|it| it.properties().len());
        if !ours.is_empty() && total == Some(ours.len()) {
            servers.remove();
        } else {
            ours.into_iter().for_each(CstObjectProp::remove);
        }
    }
    Ok(root.to_string())
}

/// Finds a member by name. If there are two, it takes the later, as clients do.
fn member<'a, 't>(object: &'a ast::Object<'t>, name: &str) -> Option<&'a ast::Value<'t>> {
    let found = (object.properties.iter()).rfind(|member| member.name.as_str() == name);
    found.map(|member| &member.value)
}

fn tree(text: &str) -> Result<CstRootNode> {
    CstRootNode::parse(text, &syntax()).map_err(invalid)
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

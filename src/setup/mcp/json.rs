//! Adds a server to a client's JSON settings, and removes it. Comments and layout are kept.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstObject, CstObjectProp};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::sys::files::jsonc::{self, member};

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
    let root = &jsonc::root(text)?;
    let (object, depth, new) = match member(root, table) {
        None => (root, 1, format!("\"{table}\": {:#}", json!({name: entry}))),
        Some(ast::Value::Object(servers)) if member(servers, name).is_some() => return Ok(None),
        Some(ast::Value::Object(servers)) => (servers, 2, format!("\"{name}\": {entry:#}")),
        Some(_) => return Err(Error::new(format!("{table} is not a JSON object"))),
    };
    let new = jsonc::first_item(text, &new, depth, object.properties.is_empty())?;
    Ok(Some((object.start() + 1, new)))
}

/// Removes the member `name` of `table`, and the table too if that was its last.
pub fn without(text: &str, table: &str, name: &str) -> Result<String> {
    let root = jsonc::tree(text)?;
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

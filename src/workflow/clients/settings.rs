//! Adds our hooks to a client's JSON settings, and removes them again.
//!
//! Adding only inserts text, so every other byte stays and removal can restore the file exactly.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::{CstNode, CstObject, CstObjectProp};
use serde_json::{Map, Value, json};

use super::Client;
use crate::error::{Error, Result};
use crate::sys::files::jsonc::{self, member, tree};
use crate::sys::files::split_bom;

/// A new settings file starts from this text.
pub const EMPTY: &str = "{}\n";

/// Returns our hooks as a whole file, for the user to merge by hand.
pub fn snippet(client: Client) -> String {
    let hooks = all_hooks(client);
    match client.has_flat_hooks() {
        true => format!("{:#}", json!({"version": 1, "hooks": hooks})),
        false => format!("{:#}", json!({"hooks": hooks})),
    }
}

/// Tells whether the text holds no setting.
pub fn is_empty(text: &str) -> bool {
    let bare: String = text.split_whitespace().collect();
    bare == "{}" || bare == r#"{"version":1}"#
}

/// Adds the hooks that the text lacks. Returns the new text and the inserted pieces.
pub fn add(text: &str, client: Client) -> Result<(String, Vec<String>)> {
    let (bom, body) = split_bom(text);
    let (mut body, mut pieces) = (body.to_owned(), Vec::new());
    if body.trim().is_empty() {
        body.insert_str(0, "{}");
        pieces.push("{}".to_owned());
    }
    for (event, entries) in client.entries() {
        while let Some((at, piece)) = insertion(&body, client, event, &entries)? {
            body.insert_str(at, &piece);
            pieces.push(piece);
        }
    }
    Ok((format!("{bom}{body}"), pieces))
}

/// Removes the inserted pieces. If they have been edited since, it removes the hooks that call us.
pub fn remove(text: &str, client: Client, pieces: &[String]) -> Result<String> {
    let (bom, body) = split_bom(text);
    // A piece for one of the user's lists may also occur in an event that we added ahead of them.
    let cut = |body: String, piece: &String| {
        let (before, after) = body.rsplit_once(piece.as_str())?;
        Some([before, after].concat())
    };
    let exact = pieces.iter().rev().try_fold(body.to_owned(), cut);
    let is_sound = |rest: &String| !rest.contains(&client.command()) && tree(rest).is_ok();
    let rest = exact
        .filter(is_sound)
        .map_or_else(|| prune(body, client), Ok)?;
    Ok(format!("{bom}{rest}"))
}

fn all_hooks(client: Client) -> Map<String, Value> {
    let entries = client.entries().into_iter();
    (entries.map(|(event, list)| (event.to_owned(), json!(list)))).collect()
}

/// Returns the next text that this event lacks and where it goes, or `None` if it lacks nothing.
fn insertion(
    text: &str,
    client: Client,
    event: &str,
    entries: &[Value],
) -> Result<Option<(usize, String)>> {
    let root = &jsonc::root(text)?;
    let misshapen = |what: &str, shape: &str| Error::new(format!("{what} is not a JSON {shape}"));
    let (at, depth, is_alone, member) = match member(root, "hooks") {
        _ if client.has_flat_hooks() && member(root, "version").is_none() => {
            let member = "\"version\": 1".to_owned();
            (root.start(), 1, root.properties.is_empty(), member)
        }
        None => {
            let member = format!("\"hooks\": {:#}", Value::from(all_hooks(client)));
            (root.start(), 1, root.properties.is_empty(), member)
        }
        Some(ast::Value::Object(hooks)) => match member(hooks, event) {
            None => {
                let member = format!("\"{event}\": {:#}", json!(entries));
                (hooks.start(), 2, hooks.properties.is_empty(), member)
            }
            Some(ast::Value::Array(list)) => match missing(list, text, client, entries) {
                Some(entry) => (
                    list.start(),
                    3,
                    list.elements.is_empty(),
                    format!("{entry:#}"),
                ),
                None => return Ok(None),
            },
            Some(_) => return Err(misshapen(&format!("hooks.{event}"), "array")),
        },
        Some(_) => return Err(misshapen("hooks", "object")),
    };
    let piece = jsonc::first_item(text, &member, depth, is_alone)?;
    Ok(Some((at + 1, piece)))
}

/// Returns an entry that the event's list lacks. Any call of ours stands for the first entry, since
/// the user may have changed its matcher. A later one needs a call that matches its tool.
fn missing<'a>(
    list: &ast::Array<'_>,
    text: &str,
    client: Client,
    entries: &'a [Value],
) -> Option<&'a Value> {
    let calls = list.elements.iter().map(|element| element.text(text));
    let calls: Vec<&str> = calls.filter(|it| it.contains(&client.command())).collect();
    if calls.is_empty() {
        return entries.first();
    }
    entries.iter().skip(1).find(|entry| {
        let tool = entry["matcher"].as_str().unwrap_or_default();
        !(calls.iter()).any(|call| call.contains(tool) || !call.contains("\"matcher\""))
    })
}

fn prune(text: &str, client: Client) -> Result<String> {
    if !text.contains(&client.command()) {
        return Ok(text.to_owned());
    }
    let root = tree(text)?;
    // The file may have more than one member of this name.
    for member in root.object_value().iter().flat_map(CstObject::properties) {
        let name = member.name().and_then(|name| name.decoded_value().ok());
        if name.is_some_and(|name| name == "hooks") {
            prune_hooks(member, client);
        }
    }
    Ok(root.to_string())
}

fn prune_hooks(member: CstObjectProp, client: Client) {
    let is_ours = |hook: &CstNode| {
        (hook.to_serde_value()).is_some_and(|hook| hook["command"] == client.command())
    };
    let events = || {
        member
            .object_value()
            .map(|hooks| hooks.properties())
            .unwrap_or_default()
    };
    for event in events() {
        let entries = || {
            event
                .array_value()
                .map(|list| list.elements())
                .unwrap_or_default()
        };
        let had_entries = !entries().is_empty();
        for entry in entries() {
            let hooks = entry
                .as_object()
                .and_then(|entry| entry.array_value("hooks"));
            let hooks = hooks.map(|hooks| hooks.elements()).unwrap_or_default();
            if is_ours(&entry) || !hooks.is_empty() && hooks.iter().all(is_ours) {
                entry.remove();
            } else {
                hooks.into_iter().filter(is_ours).for_each(CstNode::remove);
            }
        }
        if had_entries && entries().is_empty() {
            event.remove();
        }
    }
    if member.object_value().is_some() && events().is_empty() {
        member.remove();
    }
}

//! Adds a server to Codex's TOML settings, and removes it. Comments and layout are kept.

use toml_edit::{DocumentMut, Item};

use crate::error::{Error, Result};

/// Returns where to insert what, so that there is a table `table.name` with the lines of `entry`.
/// Returns `None` if there is one.
pub fn insertion(
    text: &str,
    table: &str,
    name: &str,
    entry: &str,
) -> Result<Option<(usize, String)>> {
    if parse(text)?
        .get(table)
        .and_then(|it| it.get(name))
        .is_some()
    {
        return Ok(None);
    }
    let gap = match text {
        "" => "",
        _ if text.ends_with('\n') => "\n",
        _ => "\n\n",
    };
    let mut new = format!("{gap}[{table}.{name}]\n{entry}\n");
    if text.contains("\r\n") {
        new = new.replace('\n', "\r\n");
    }
    match parse(&format!("{text}{new}")) {
        Ok(_) => Ok(Some((text.len(), new))),
        Err(_) => Err(Error::new(format!("{table} is not a table with a header"))),
    }
}

pub fn without(text: &str, table: &str, name: &str) -> Result<String> {
    let mut document = parse(text)?;
    let servers = document.get_mut(table).and_then(Item::as_table_like_mut);
    let Some(removed) = servers.and_then(|servers| servers.remove(name)) else {
        return Ok(text.to_owned());
    };
    // The parser gives a table the comments above it, which were the end of the user's file.
    let above = removed.as_table().and_then(|it| it.decor().prefix());
    let above = above.and_then(|it| it.as_str()).unwrap_or_default();
    let comments = if above.contains('#') { above } else { "" };
    Ok(format!("{document}{comments}"))
}

fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|cause: toml_edit::TomlError| {
        Error::new(format!("it is not valid TOML ({})", cause.message().trim()))
    })
}

//! `.ultragit-config.toml`, the settings that a repository shares.

use std::ops::Range;
use std::path::Path;

use toml_edit::{Document, DocumentMut, Item, Table, TableLike, Value};

use super::{KEYS, Key, Loaded, Type, split_list};
use crate::error::{Error, Result, near_misses};
use crate::files::{self, MIB};

pub const FILE: &str = ".ultragit-config.toml";
const BOM: &str = "\u{feff}";

/// Adds the file's values, faults and warnings to `loaded`.
pub(super) fn read(top: &Path, loaded: &mut Loaded) {
    let outcome = load(top).and_then(|bytes| {
        let document = parse(&bytes)?;
        visit(document.as_table(), "", document.raw(), loaded);
        Ok(())
    });
    loaded.faults.extend(outcome.err());
}

fn load(top: &Path) -> Result<Vec<u8>> {
    let path = top.join(FILE);
    // A cloned symlink could name a device that never ends, or a private file to quote in an error.
    if path
        .symlink_metadata()
        .is_ok_and(|metadata| !metadata.is_file())
    {
        return Err(Error::new(format!("{FILE} is not a regular file"))
            .hint("replace it with a plain file"));
    }
    Ok(files::read(&path, MIB)?.unwrap_or_default())
}

fn parse(bytes: &[u8]) -> Result<Document<String>> {
    let text = files::decode(bytes).map_err(|error| error.during(FILE))?;
    Document::parse(text.clone()).map_err(|cause| {
        Error::new(cause.message().trim().replace('\n', "; "))
            .during(place(&text, cause.span()))
            .hint("correct that line")
    })
}

fn place(text: &str, span: Option<Range<usize>>) -> String {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    format!(
        "{FILE}:{}",
        1 + before.filter(|&byte| byte == b'\n').count()
    )
}

fn visit(table: &dyn TableLike, prefix: &str, text: &str, loaded: &mut Loaded) {
    for (name, item) in table.iter() {
        let path = format!("{prefix}{}", name.to_lowercase());
        let at = || place(text, table.key(name).and_then(toml_edit::Key::span));
        let key = KEYS
            .iter()
            .find(|key| key.toml.is_some() && key.toml == path.strip_prefix("ultragit."));
        match (key, item.as_table_like()) {
            (Some(key), _) => match plain_value(key, item).and_then(|value| key.check(&value)) {
                Ok(value) => loaded.shared.push((key, value)),
                Err(error) => loaded
                    .faults
                    .push(error.during(at()).hint("correct that line")),
            },
            (None, Some(inner)) => visit(inner, &format!("{path}."), text, loaded),
            // Counting lines for thousands of them would be slow, and nobody would read on.
            (None, None) if loaded.warnings.len() < 20 => {
                loaded.warnings.push(unknown(&path, name).during(at()))
            }
            (None, None) => {}
        }
    }
}

fn unknown(path: &str, name: &str) -> Error {
    let error = Error::new(format!("unknown key '{path}' is ignored"));
    let by_name = Key::find(&name.replace(['_', '-'], "")).ok();
    let near = near_misses(
        path.trim_start_matches("ultragit."),
        KEYS.iter().filter_map(|key| key.toml),
    );
    match (
        by_name,
        by_name.and_then(|key| key.toml).or(near.first().copied()),
    ) {
        (Some(key), _) if key.toml.is_none() => error.hint(format!(
            "a shared file cannot set it; use: git config {} VALUE",
            key.git_name()
        )),
        (_, Some(near)) => error.hint(format!("did you mean 'ultragit.{near}'?")),
        _ => error,
    }
}

/// The value as git config would spell it.
fn plain_value(key: &Key, item: &Item) -> Result<String> {
    let plain = match item.as_value() {
        Some(Value::String(text)) => Some(text.value().clone()),
        Some(Value::Boolean(on)) => Some(on.value().to_string()),
        Some(Value::Integer(number)) => Some(number.value().to_string()),
        Some(Value::Array(items)) if key.kind == Type::List => items
            .iter()
            .map(Value::as_str)
            .collect::<Option<Vec<_>>>()
            .map(|items| items.join(",")),
        _ => None,
    };
    plain.ok_or_else(|| {
        Error::new(format!(
            "{} cannot be this {}",
            key.git_name(),
            item.type_name()
        ))
    })
}

/// Sets a key, or removes it for `None`, keeping comments, order and line ends. Says whether anything changed.
pub fn edit(top: &Path, key: &Key, value: Option<&str>) -> Result<bool> {
    let path = key.toml.ok_or_else(|| {
        Error::new(format!(
            "{} cannot be set in {FILE}, which others write",
            key.git_name()
        ))
        .hint("leave out --shared to set it for this clone")
    })?;
    let old = load(top)?;
    let document = parse(&old)?;
    let crlf = document.raw().contains("\r\n");
    let mut document: DocumentMut = document.into_mut();
    let full = format!("ultragit.{path}");
    let (tables, name) = full.rsplit_once('.').unwrap_or_default();
    let mut table: &mut dyn TableLike = document.as_table_mut();
    for step in tables.split('.') {
        let mut fresh = Table::new();
        fresh.set_implicit(true);
        let spelt = spelling(table, step);
        if value.is_none() && !table.contains_key(&spelt) {
            return Ok(false);
        }
        let not_a_table =
            || Error::new(format!("{FILE}: '{step}' is not a table")).hint("correct or remove it");
        table = table
            .entry(&spelt)
            .or_insert(Item::Table(fresh))
            .as_table_like_mut()
            .ok_or_else(not_a_table)?;
    }
    let name = spelling(table, name);
    if let Some(mut new) = value.map(|value| typed(key, value)) {
        let item = table.entry(&name).or_insert(Item::None);
        if let Some(current) = item.as_value() {
            *new.decor_mut() = current.decor().clone();
        }
        *item = Item::Value(new);
    } else if table.remove(&name).is_none() {
        return Ok(false);
    }
    let mut text = document.to_string();
    if crlf {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if old.starts_with(BOM.as_bytes()) {
        text.insert_str(0, BOM);
    }
    files::replace(&top.join(FILE), text.as_bytes(), None)?;
    Ok(text.as_bytes() != old)
}

/// The name in the letter case that the file uses.
fn spelling(table: &dyn TableLike, name: &str) -> String {
    table
        .iter()
        .map(|(spelt, _)| spelt)
        .find(|spelt| spelt.eq_ignore_ascii_case(name))
        .unwrap_or(name)
        .to_owned()
}

fn typed(key: &Key, value: &str) -> Value {
    match (key.kind, value.parse::<i64>()) {
        (Type::Bool, _) => (value == "true").into(),
        (Type::Number, Ok(number)) => number.into(),
        (Type::List, _) => Value::Array(split_list(value).into_iter().collect()),
        _ => value.into(),
    }
}

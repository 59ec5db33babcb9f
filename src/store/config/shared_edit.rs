//! Changes one value in the shared TOML, and leaves the rest of the file as it is.

use std::path::Path;

use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use super::keys::{Key, Kind};
use super::parse::split_list;
use super::shared::{FILE, load, parse, settings};
use crate::error::{Error, Result};
use crate::sys::files;

/// Sets a key, or removes it for `None`, keeping comments, order and line ends. Says whether anything changed.
pub fn edit(top: &Path, key: Key, value: Option<&str>) -> Result<bool> {
    let old = load(top)?;
    let new = edited(&old, key, value)?;
    if new != old {
        files::replace(&top.join(FILE), &new, None)?;
    }
    Ok(new != old)
}

pub fn edited(old: &[u8], key: Key, value: Option<&str>) -> Result<Vec<u8>> {
    let path = key.toml_path().ok_or_else(|| {
        Error::new(format!(
            "{} cannot be set in {FILE}, which others write",
            key.git_name()
        ))
        .hint("leave out --shared to set it for this clone")
    })?;
    let new = with_value(old, path, value.map(|value| typed(key, value)))?;
    // Names are read in any letter case, so one key can stand in several places.
    let settings = settings(&new)?.values;
    let places = settings.iter().filter(|(found, _)| *found == key);
    if places.count() > usize::from(value.is_some()) {
        let error = Error::new(format!(
            "{FILE} sets ultragit.{path} under another spelling"
        ));
        return Err(error.hint("remove that line, then try again"));
    }
    Ok(new)
}

fn with_value(old: &[u8], path: &str, value: Option<Value>) -> Result<Vec<u8>> {
    let document = parse(old)?;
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
            return Ok(old.to_vec());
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
    if let Some(mut new) = value {
        let item = table.entry(&name).or_insert(Item::None);
        if let Some(current) = item.as_value() {
            *new.decor_mut() = current.decor().clone();
        }
        *item = Item::Value(new);
    } else if table.remove(&name).is_none() {
        return Ok(old.to_vec());
    }
    let mut text = document.to_string();
    if crlf {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    if old.starts_with(files::BOM.as_bytes()) {
        text.insert_str(0, files::BOM);
    }
    Ok(text.into_bytes())
}

/// Returns the name in the letter case that the file uses.
fn spelling(table: &dyn TableLike, name: &str) -> String {
    table
        .iter()
        .map(|(spelt, _)| spelt)
        .find(|spelt| spelt.eq_ignore_ascii_case(name))
        .unwrap_or(name)
        .to_owned()
}

fn typed(key: Key, value: &str) -> Value {
    match (key.kind(), value.parse::<i64>()) {
        (Kind::Bool, _) => (value == "true").into(),
        (Kind::Number, Ok(number)) => number.into(),
        (Kind::List, _) => Value::Array(split_list(value).into_iter().collect()),
        _ => value.into(),
    }
}

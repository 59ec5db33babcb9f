//! `.ultragit-config.toml`, the settings that a repository shares.

use std::ops::Range;
use std::path::Path;

use toml_edit::{Document, Item, TableLike, Value};

use super::keys::{Key, Kind};
use super::values::canonical;
use crate::error::{Error, Result, similar_names};
use crate::sys::files::{self, MIB};

pub const FILE: &str = ".ultragit-config.toml";
/// Only this many faults are reported, because finding the lines of thousands would be slow.
const MAX_REPORTED: usize = 20;
/// This is longer than the path of any real key.
const MAX_KEY_BYTES: usize = 80;

/// What the file says.
#[derive(Debug, Default)]
pub struct SharedSettings {
    /// The valid values, in their canonical spelling and the file's order.
    pub values: Vec<(Key, String)>,
    /// The broken values.
    pub faults: Vec<Error>,
    /// The keys that have no effect.
    pub warnings: Vec<Error>,
}

/// Reads the file in the working tree `top`. A file that cannot be parsed gives one fault.
pub(super) fn read(top: &Path) -> SharedSettings {
    load(top)
        .and_then(|bytes| settings(&bytes))
        .unwrap_or_else(|fault| SharedSettings {
            faults: vec![fault],
            ..SharedSettings::default()
        })
}

pub fn settings(bytes: &[u8]) -> Result<SharedSettings> {
    let (document, mut found) = (parse(bytes)?, SharedSettings::default());
    visit(document.as_table(), "", document.raw(), &mut found);
    Ok(found)
}

pub(super) fn load(top: &Path) -> Result<Vec<u8>> {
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

pub(super) fn parse(bytes: &[u8]) -> Result<Document<String>> {
    let text = files::decode(bytes).map_err(|error| error.during(FILE))?;
    Document::parse(text.clone()).map_err(|cause| {
        let index = line_index(&text, cause.span());
        let line = text.lines().nth(index).unwrap_or_default();
        // Name the characters that look right on the screen but are not valid TOML.
        let hint = if line.contains('\u{a0}') {
            "that line has a no-break space; type a plain one"
        } else if line.contains(['“', '”', '‘', '’']) {
            "that line has curly quotes; type straight ones"
        } else {
            "correct that line"
        };
        Error::new(cause.message().trim().replace('\n', "; "))
            .during(place(&text, cause.span()))
            .hint(hint)
    })
}

fn place(text: &str, span: Option<Range<usize>>) -> String {
    format!("{FILE}:{}", 1 + line_index(text, span))
}

fn line_index(text: &str, span: Option<Range<usize>>) -> usize {
    let before = text.bytes().take(span.map_or(0, |span| span.start));
    before.filter(|&byte| byte == b'\n').count()
}

fn visit(table: &dyn TableLike, prefix: &str, text: &str, found: &mut SharedSettings) {
    for (name, item) in table.iter() {
        let mut path = format!("{prefix}{}", name.to_lowercase());
        path.truncate(path.floor_char_boundary(MAX_KEY_BYTES));
        let at = || place(text, table.key(name).and_then(toml_edit::Key::span));
        let key = Key::ALL.iter().copied().find(|key| {
            key.toml_path().is_some() && key.toml_path() == path.strip_prefix("ultragit.")
        });
        match (key, item.as_table_like()) {
            (Some(key), _) => match plain_value(key, item).and_then(|value| canonical(key, &value))
            {
                Ok(value) => found.values.push((key, value)),
                Err(_) if found.faults.len() >= MAX_REPORTED => {}
                Err(error) => found
                    .faults
                    .push(error.during(at()).hint("correct that line")),
            },
            (None, Some(inner)) => visit(inner, &format!("{path}."), text, found),
            (None, None) if found.warnings.len() < MAX_REPORTED => {
                found.warnings.push(unknown(&path, name).during(at()))
            }
            (None, None) => {}
        }
    }
}

fn unknown(path: &str, name: &str) -> Error {
    let error = Error::new(format!("unknown key '{path}' is ignored"));
    let by_name = Key::find(&name.replace(['_', '-'], "")).ok();
    let near = similar_names(
        path.trim_start_matches("ultragit."),
        Key::ALL.iter().filter_map(|key| key.toml_path()),
    );
    match (
        by_name,
        by_name
            .and_then(|key| key.toml_path())
            .or(near.first().copied()),
    ) {
        (Some(key), _) if key.toml_path().is_none() => error.hint(format!(
            "a shared file cannot set it; use: git config {} VALUE",
            key.git_name()
        )),
        (_, Some(near)) => error.hint(format!("did you mean 'ultragit.{near}'?")),
        _ => error,
    }
}

/// Returns the value as git config would spell it.
fn plain_value(key: Key, item: &Item) -> Result<String> {
    let plain = match item.as_value() {
        Some(Value::String(text)) => Some(text.value().clone()),
        Some(Value::Boolean(on)) => Some(on.value().to_string()),
        Some(Value::Integer(number)) => Some(number.value().to_string()),
        Some(Value::Array(items)) if key.kind() == Kind::List => items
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

//! The format of the pending file.
//!
//! Other programs may write the file too, so the parser accepts any letter case in a field's name,
//! and a list or a number in place of a text.

use serde::Serialize;
use serde_json::Value;

use super::Origin;
use crate::error::{Error, Result};
use crate::note::ReasonInput;
use crate::store::config::split_list;
use crate::sys::files;

#[derive(Debug, Clone, Default, Serialize)]
pub struct PendingFile {
    #[serde(flatten)]
    pub input: ReasonInput,
    /// This is set while `git ultragit commit` shows its own reason here, which no hook may take.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit_token: Option<String>,
    /// This is missing in the files of other programs and earlier releases.
    #[serde(rename = "set_at", skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

impl PendingFile {
    pub fn new(input: ReasonInput, origin: Option<Origin>) -> Self {
        Self {
            input,
            commit_token: None,
            origin,
        }
    }
}

pub fn parse(bytes: &[u8]) -> Result<PendingFile> {
    let Value::Object(fields) = files::parse_json(files::decode(bytes)?.as_bytes())? else {
        return Err(Error::new("it is not a JSON object"));
    };
    let (mut waiting, mut unknown) = (PendingFile::default(), None);
    for (name, value) in fields.into_iter().filter(|(_, value)| !value.is_null()) {
        let reason = &mut waiting.input;
        let text = || Ok::<_, Error>(Some(items(&name, &value)?.join("\n")));
        let list = || {
            Ok::<_, Error>(
                items(&name, &value)?
                    .iter()
                    .flat_map(|item| split_list(item))
                    .collect(),
            )
        };
        match name.to_lowercase().as_str() {
            "task" => reason.task = text()?,
            "reasoning" => reason.reasoning = text()?,
            "dependencies" => reason.dependencies = text()?,
            "tags" => reason.tags = list()?,
            "rejected" => reason.rejected = items(&name, &value)?,
            "acknowledged" => reason.acknowledged = list()?,
            "commit_token" => waiting.commit_token = text()?,
            // The reflog stands in for an origin that cannot be read.
            "set_at" => waiting.origin = files::parse_json(value.to_string().as_bytes()).ok(),
            // The file's own time stands in for one that cannot be read.
            "timestamp" => reason.timestamp = value.as_str().and_then(|time| time.parse().ok()),
            _ => unknown = Some(name),
        }
    }
    match unknown {
        Some(name) if waiting.input.is_empty() => Err(Error::new(format!(
            "it has '{name}', but no task, reasoning, dependencies or tags"
        ))),
        _ => Ok(waiting),
    }
}

fn items(name: &str, value: &Value) -> Result<Vec<String>> {
    let one = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(number) => Ok(number.to_string()),
        _ => Err(Error::new(format!("'{name}' must be text"))),
    };
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .map(one)
        .collect()
}

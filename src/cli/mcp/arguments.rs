//! A tool's parameters. One table gives both the schema that clients see and the check of a call.
//!
//! The check forgives what models often do and is clear in meaning: null or a blank string for an
//! argument that is left out, a number for a text, and one string for a list. An unknown name is
//! refused, since the words in it would otherwise be lost.

use serde_json::{Map, Value, json};

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub enum Kind {
    Text,
    List,
    Count,
    Switch,
}

/// A name, its kind, and what a model is told about it.
pub struct Parameter(pub &'static str, pub Kind, pub &'static str);

impl Kind {
    fn accepts(self, value: &Value) -> bool {
        match (self, value) {
            (_, Value::Null) | (Self::Switch, Value::Bool(_)) => true,
            (Self::Text | Self::List, Value::String(_)) | (Self::Text, Value::Number(_)) => true,
            (Self::List, Value::Array(items)) => items.iter().all(Value::is_string),
            (Self::Count, _) => value.as_u64().is_some_and(|count| count > 0),
            _ => false,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Text => "a string",
            Self::List => "a list of strings",
            Self::Count => "a whole number from 1",
            Self::Switch => "true or false",
        }
    }

    fn schema(self) -> Value {
        match self {
            Self::Text => json!({"type": "string"}),
            Self::List => json!({"type": "array", "items": {"type": "string"}}),
            Self::Count => json!({"type": "integer", "minimum": 1}),
            Self::Switch => json!({"type": "boolean"}),
        }
    }
}

pub fn schema(parameters: &[Parameter], required: &[&str]) -> Value {
    let property = |Parameter(name, kind, description): &Parameter| {
        let mut schema = kind.schema();
        schema["description"] = (*description).into();
        ((*name).to_owned(), schema)
    };
    json!({
        "type": "object",
        "properties": Map::from_iter(parameters.iter().map(property)),
        "required": required,
        "additionalProperties": false,
    })
}

/// The arguments of one call, each of the right kind.
pub struct Arguments(Map<String, Value>);

impl Arguments {
    pub fn checked(parameters: &[Parameter], given: Map<String, Value>) -> Result<Self> {
        for (name, value) in &given {
            let Some(Parameter(_, kind, _)) = parameters.iter().find(|it| it.0 == name.as_str())
            else {
                let names = Vec::from_iter(parameters.iter().map(|it| it.0)).join(", ");
                let error = Error::usage(format!("there is no argument '{name:.80}'"));
                return Err(error.hint(format!("this tool takes {names}")));
            };
            if !kind.accepts(value) {
                return Err(Error::usage(format!("'{name}' must be {}", kind.name())));
            }
        }
        Ok(Self(given))
    }

    pub fn text(&self, name: &str) -> Option<String> {
        self.0.get(name).and_then(words)
    }

    pub fn list(&self, name: &str) -> Vec<String> {
        match self.0.get(name) {
            Some(Value::Array(items)) => items.iter().filter_map(words).collect(),
            _ => Vec::from_iter(self.text(name)),
        }
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        let count = self.0.get(name)?.as_u64()?;
        Some(usize::try_from(count).unwrap_or(usize::MAX))
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.0.get(name) == Some(&Value::Bool(true))
    }

    /// Returns a revision or a range. It must not reach git as an option.
    pub fn revision(&self, name: &str) -> Result<Option<String>> {
        match self.text(name) {
            Some(text) if text.split("..").any(is_option) => Err(Error::usage(format!(
                "'{name}' names commits, so it cannot start with a dash"
            ))),
            other => Ok(other),
        }
    }
}

fn is_option(side: &str) -> bool {
    side.trim_start_matches(['.', ' ']).starts_with('-')
}

fn words(value: &Value) -> Option<String> {
    match value {
        Value::String(text) if !text.trim().is_empty() => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

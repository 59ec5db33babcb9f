//! The types and the JSON schema of a model's answer.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::note::Source;
use crate::sys::redact::redact;

const MAX_TEXT_BYTES: usize = 2000;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Reply {
    pub summary: String,
    #[serde(default)]
    pub regions: Vec<Region>,
    #[serde(default)]
    pub cross_cutting: Vec<Concern>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Region {
    pub file: String,
    pub anchor: String,
    pub intent: String,
    pub reasoning: Option<String>,
    pub constraints: Vec<Constraint>,
    pub semantic_dependencies: Vec<Dependency>,
    pub tags: Vec<String>,
    pub risk_notes: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Constraint {
    pub text: String,
    pub source: Source,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Dependency {
    pub file: String,
    pub anchor: Option<String>,
    pub nature: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Concern {
    pub description: String,
    pub regions: Vec<NamedRegion>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NamedRegion {
    pub file: String,
    pub anchor: String,
}

/// Returns the schema in the form that all providers accept: inline, closed, with every field
/// required and `anyOf` for null.
pub fn schema() -> Value {
    let strict = RecursiveTransform(|schema: &mut schemars::Schema| {
        for keyword in ["default", "title", "$schema"] {
            schema.remove(keyword);
        }
        if let Some(fields) = schema.get("properties").and_then(Value::as_object) {
            let names = json!(fields.keys().collect::<Vec<_>>());
            schema.insert("required".into(), names);
            schema.insert("additionalProperties".into(), false.into());
        }
        if let Some(types) = schema.get("type").and_then(Value::as_array).cloned() {
            schema.remove("type");
            schema.insert(
                "anyOf".into(),
                types.iter().map(|name| json!({"type": name})).collect(),
            );
        }
    });
    let settings = SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .with_transform(strict);
    settings
        .into_generator()
        .into_root_schema_for::<Reply>()
        .to_value()
}

pub fn parse(value: Value) -> Result<Reply> {
    let unfit = |cause: String| {
        Error::new(format!("the reply does not fit the schema ({cause})"))
            .hint("choose a model that supports structured output")
    };
    // Serde would read a list as the fields in order.
    let value = Some(value)
        .filter(Value::is_object)
        .ok_or_else(|| unfit("it is not an object".to_owned()))?;
    serde_json::from_value(value)
        .map_err(|cause| unfit(clean(&cause.to_string()).unwrap_or_default()))
}

/// Cleans a model's text so that it may be stored.
pub fn clean(text: &str) -> Option<String> {
    let mut text = redact(text.trim()).into_owned();
    text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
    (!text.is_empty()).then_some(text)
}

//! Builds each provider's requests and reads its replies, as plain data. Nothing here uses the
//! network.

use serde_json::{Value, json};

use super::dialect::Dialect;
use super::fault::{SMALLER_CHUNKS, quote};
use super::table::{ANTHROPIC_TOKEN, Protocol};
use super::{Choice, Fault, FaultKind, Request};
use crate::sys::files;

const ANTHROPIC_VERSION: &str = "2026-10-21";

/// A model's reasoning counts against this too.
const MAX_OUTPUT_TOKENS: u32 = 16_000;

pub fn headers(choice: &Choice) -> Vec<(&'static str, String)> {
    let protocol = choice.provider.protocol;
    let key = choice.key.as_ref().map(|key| match protocol {
        Protocol::Anthropic if key.variable != ANTHROPIC_TOKEN => ("x-api-key", key.secret.clone()),
        Protocol::Gemini => ("x-goog-api-key", key.secret.clone()),
        _ => ("authorization", format!("Bearer {}", key.secret)),
    });
    let version = (protocol == Protocol::Anthropic)
        .then(|| ("anthropic-version", ANTHROPIC_VERSION.to_owned()));
    key.into_iter().chain(version).collect()
}

/// Returns the path whose GET tests the key at no cost, where that of the model does not.
pub fn key_path(choice: &Choice) -> Option<&'static str> {
    (choice.provider.protocol == Protocol::OpenRouter).then_some("/key")
}

/// Returns the path whose GET tests the model at no cost.
pub fn model_path(choice: &Choice) -> Option<String> {
    Some(match choice.provider.protocol {
        Protocol::Anthropic | Protocol::Gemini => format!("/v1/models/{}", model_segment(choice)),
        Protocol::OpenAi => format!("/models/{}", model_segment(choice)),
        // A preset, `@preset/name`, is the account's own and is in no catalogue.
        Protocol::OpenRouter if choice.model.starts_with('@') => return None,
        Protocol::OpenRouter => {
            // What follows, as in `:nitro` or `@preset/name`, only steers the routing.
            let name = choice.model.split([':', '@']).next().unwrap_or_default();
            let segments: Vec<String> = name.splitn(2, '/').map(path_segment).collect();
            format!("/models/{}/endpoints", segments.join("/"))
        }
    })
}

/// Returns the path and body of a request.
pub fn completion(choice: &Choice, request: &Request, dialect: Dialect) -> (String, Value) {
    let Request {
        system,
        user,
        schema,
    } = request;
    // A key of no known shape may have been committed.
    let user = choice.without_key(user);
    let chat = || {
        let mut body = json!({
            "model": choice.model,
            "messages": [
                {"role": "system", "content": system},
                {"role": "user", "content": user},
            ],
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "annotation", "strict": true, "schema": schema},
            },
        });
        if let Some(field) = dialect.cap_field {
            body[field] = MAX_OUTPUT_TOKENS.into();
        }
        if dialect.has_store {
            body["store"] = false.into();
        }
        if choice.provider.protocol == Protocol::OpenRouter {
            // Without this, a request may be routed to a host that ignores the schema.
            body["provider"] = json!({"require_parameters": true});
        }
        body
    };
    match choice.provider.protocol {
        Protocol::Anthropic => (
            "/v1/messages".to_owned(),
            json!({
                "model": choice.model,
                "max_tokens": MAX_OUTPUT_TOKENS,
                "system": system,
                "messages": [{"role": "user", "content": user}],
                "output_config": {"format": {"type": "json_schema", "schema": schema}},
            }),
        ),
        Protocol::OpenAi | Protocol::OpenRouter => ("/chat/completions".to_owned(), chat()),
        Protocol::Gemini => (
            format!("/v1/models/{}:generateContent", model_segment(choice)),
            json!({
                "systemInstruction": {"parts": [{"text": system}]},
                "contents": [{"role": "user", "parts": [{"text": user}]}],
                "generationConfig": {
                    "maxOutputTokens": MAX_OUTPUT_TOKENS,
                    "responseMimeType": "application/json",
                    "responseJsonSchema": schema,
                },
            }),
        ),
    }
}

fn model_segment(choice: &Choice) -> String {
    let name = &choice.model;
    path_segment(name.strip_prefix("models/").unwrap_or(name))
}

/// Escapes a name as one segment of a path. The name may come from a stranger's TOML.
fn path_segment(name: &str) -> String {
    let is_dots = name.bytes().all(|byte| byte == b'.');
    name.bytes()
        .map(
            |byte| match byte.is_ascii_alphanumeric() || !is_dots && b"-_.".contains(&byte) {
                true => char::from(byte).to_string(),
                false => format!("%{byte:02X}"),
            },
        )
        .collect()
}

/// Returns the error in a reply, whatever its status.
pub fn error(reply: &Value) -> Option<&Value> {
    [
        &reply["error"],
        &reply[0]["error"],
        &reply["choices"][0]["error"],
    ]
    .into_iter()
    .find(|error| !error.is_null())
}

/// Returns the HTTP status that an error inside a 200 stands for.
pub fn status_of(error: &Value) -> u16 {
    let code = error["code"]
        .as_u64()
        .and_then(|code| u16::try_from(code).ok());
    code.filter(|code| (400..600).contains(code)).unwrap_or(502)
}

/// Returns the wait that Gemini asks for in an error's body.
pub fn retry_seconds(error: &Value) -> Option<f64> {
    let mut details = error["details"].as_array()?.iter();
    details.find_map(|detail| {
        detail["retryDelay"]
            .as_str()?
            .strip_suffix('s')?
            .parse()
            .ok()
    })
}

/// Returns the model's JSON in a successful reply.
pub fn answer(choice: &Choice, reply: &Value) -> Result<Value, Fault> {
    let (text, stop, refusal) = match choice.provider.protocol {
        Protocol::Anthropic => (
            text_of(&reply["content"]),
            &reply["stop_reason"],
            &Value::Null,
        ),
        Protocol::OpenAi | Protocol::OpenRouter => {
            let first = &reply["choices"][0];
            let message = &first["message"];
            (
                text_of(&message["content"]),
                &first["finish_reason"],
                &message["refusal"],
            )
        }
        Protocol::Gemini => {
            let first = &reply["candidates"][0];
            let blocked = &reply["promptFeedback"]["blockReason"];
            (
                text_of(&first["content"]["parts"]),
                &first["finishReason"],
                blocked,
            )
        }
    };
    let fault = |what: &str| Fault::new(FaultKind::Reply, choice, what);
    let refused = |why| fault(&format!("refused to answer{}", quote(choice, Some(why))));
    if let Some(why) = refusal.as_str().filter(|why| !why.is_empty()) {
        return Err(refused(why));
    }
    match stop.as_str().unwrap_or_default() {
        "max_tokens" | "model_context_window_exceeded" | "length" | "MAX_TOKENS" => {
            Err(fault("cut its reply short at the token limit").hint(SMALLER_CHUNKS))
        }
        why @ ("refusal" | "content_filter" | "SAFETY" | "RECITATION" | "BLOCKLIST"
        | "PROHIBITED_CONTENT" | "SPII") => Err(refused(why)),
        "schema_enforcement_failed" => Err(fault("could not keep its reply to the schema")),
        _ if text.trim().is_empty() => Err(fault("sent a reply with no text")),
        _ => files::parse_json(unfenced(&choice.without_key(&text)).as_bytes()).map_err(|cause| {
            fault(&format!("sent an answer that is not valid JSON ({cause})"))
                .hint("check that the model supports structured output")
        }),
    }
}

/// Returns a string, or the text of a list of parts without the model's thoughts.
fn text_of(content: &Value) -> String {
    match content.as_array() {
        Some(parts) => parts
            .iter()
            .filter(|part| part["thought"] != true)
            .filter_map(|part| part["text"].as_str())
            .collect(),
        None => content.as_str().unwrap_or_default().to_owned(),
    }
}

/// Removes a Markdown fence around JSON, which a model may add if its server ignores the schema.
fn unfenced(text: &str) -> &str {
    let inside = text
        .trim()
        .strip_prefix("```")
        .and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.trim_start_matches("json"))
}

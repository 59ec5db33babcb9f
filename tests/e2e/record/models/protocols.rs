//! What each provider accepts and answers, as its SDK describes it.

use serde_json::{Value, json};

use super::server::Request;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Provider {
    Anthropic,
    OpenAi,
    Gemini,
    OpenRouter,
}
use Provider::{Anthropic, Gemini, OpenAi, OpenRouter};

pub const ALL: [Provider; 4] = [Anthropic, OpenAi, Gemini, OpenRouter];

#[derive(Clone, Copy)]
pub enum Stop {
    Finished,
    Truncated,
    Refused,
}

impl Provider {
    pub fn name(self) -> &'static str {
        ["anthropic", "openai", "gemini", "openrouter"][self as usize]
    }

    pub fn key_variable(self) -> &'static str {
        [
            "ANTHROPIC_API_KEY",
            "OPENAI_API_KEY",
            "GEMINI_API_KEY",
            "OPENROUTER_API_KEY",
        ][self as usize]
    }

    /// The part of the path that belongs to the base URL.
    pub fn prefix(self) -> &'static str {
        ["", "/v1", "", "/api/v1"][self as usize]
    }

    pub fn key(self, request: &Request) -> Option<&str> {
        match self {
            Anthropic => request.header("x-api-key"),
            Gemini => request.header("x-goog-api-key"),
            OpenAi | OpenRouter => request.header("authorization")?.strip_prefix("Bearer "),
        }
    }

    /// Panics unless the provider would accept the request. Returns its prompt.
    /// Optional fields may be missing only once the server has refused one.
    pub fn check(self, request: &Request, has_refused: bool) -> String {
        let path = request.path.strip_prefix(self.prefix()).unwrap();
        if self == Anthropic {
            assert_eq!(request.header("anthropic-version"), Some("2026-10-21"));
        }
        if request.method == "GET" {
            let start = ["/v1/models/", "/models", "/v1/models/", "/models"][self as usize];
            assert!(
                path.starts_with(start) || (self, path) == (OpenRouter, "/key"),
                "{path}"
            );
            return String::new();
        }
        assert_eq!(request.method, "POST");
        assert_eq!(request.header("content-type"), Some("application/json"));
        let body = &request.json();
        let (system, message, schema, cap) = match self {
            Anthropic => {
                assert_eq!(path, "/v1/messages");
                assert_eq!(
                    fields(body),
                    ["max_tokens", "messages", "model", "output_config", "system"]
                );
                let format = &body["output_config"]["format"];
                assert_eq!(fields(format), ["schema", "type"]);
                assert_eq!(format["type"], "json_schema");
                (
                    &body["system"],
                    &body["messages"][0],
                    &format["schema"],
                    &body["max_tokens"],
                )
            }
            OpenAi | OpenRouter => {
                assert_eq!(path, "/chat/completions");
                let mut expected = vec!["messages", "model", "response_format"];
                if self == OpenRouter {
                    assert_eq!(body["provider"], json!({"require_parameters": true}));
                    expected.push("provider");
                }
                let cap = match self {
                    OpenAi => "max_completion_tokens",
                    _ => "max_tokens",
                };
                if has_refused {
                    let optional = [cap, "max_tokens", "store"];
                    expected.extend(optional.iter().filter(|name| body.get(name).is_some()));
                } else {
                    expected.extend([cap, "store"]);
                }
                expected.sort_unstable();
                expected.dedup();
                assert_eq!(fields(body), expected);
                assert!(body.get("store").is_none_or(|store| store == false));
                assert_eq!(body["response_format"]["type"], "json_schema");
                let (format, messages) =
                    (&body["response_format"]["json_schema"], &body["messages"]);
                assert_eq!(fields(format), ["name", "schema", "strict"]);
                assert_eq!(format["strict"], true);
                assert_eq!(messages[0]["role"], "system");
                (
                    &messages[0]["content"],
                    &messages[1],
                    &format["schema"],
                    body.get(cap).unwrap_or(&body["max_tokens"]),
                )
            }
            Gemini => {
                let model = path.strip_prefix("/v1/models/").unwrap();
                assert!(
                    !model
                        .strip_suffix(":generateContent")
                        .unwrap()
                        .contains(['/', '?', '#'])
                );
                assert_eq!(
                    fields(body),
                    ["contents", "generationConfig", "systemInstruction"]
                );
                let config = &body["generationConfig"];
                assert_eq!(config["responseMimeType"], "application/json");
                let system = &body["systemInstruction"]["parts"][0]["text"];
                (
                    system,
                    &body["contents"][0],
                    &config["responseJsonSchema"],
                    &config["maxOutputTokens"],
                )
            }
        };
        assert!(system.is_string() && (cap.is_u64() || has_refused && cap.is_null()));
        assert_eq!(message["role"], "user");
        check_schema(schema);
        let text = if self == Gemini {
            &message["parts"][0]["text"]
        } else {
            &message["content"]
        };
        text.as_str().unwrap().to_owned()
    }

    pub fn reply(self, text: &str, stop: Stop) -> Value {
        let pick = |reasons: [&'static str; 3]| reasons[stop as usize];
        match self {
            Anthropic => json!({
                "type": "message", "role": "assistant",
                "content": [{"type": "thinking", "thinking": "Well"}, {"type": "text", "text": text}],
                "stop_reason": pick(["end_turn", "max_tokens", "refusal"]),
            }),
            OpenAi | OpenRouter => json!({"error": null, "choices": [{
                "message": {"role": "assistant", "content": text, "refusal": matches!(stop, Stop::Refused).then_some("No")},
                "finish_reason": pick(["stop", "length", "stop"]),
            }]}),
            Gemini => json!({"candidates": [{
                "content": {"role": "model", "parts": [{"text": "Well", "thought": true}, {"text": text}]},
                "finishReason": pick(["STOP", "MAX_TOKENS", "SAFETY"]),
            }]}),
        }
    }

    pub fn error(self, status: u16, message: &str) -> Value {
        match self {
            Anthropic => {
                json!({"type": "error", "error": {"type": "api_error", "message": message}})
            }
            OpenAi => json!({"error": {"message": message, "code": null}}),
            Gemini => json!([{"error": {"code": status, "message": message}}]),
            OpenRouter => json!({"error": {"code": status, "message": message}}),
        }
    }
}

fn fields(object: &Value) -> Vec<&str> {
    let mut names: Vec<&str> = object
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    names.sort_unstable();
    names
}

/// The subset of JSON Schema that all four take.
fn check_schema(schema: &Value) {
    let known = [
        "additionalProperties",
        "anyOf",
        "description",
        "enum",
        "items",
        "properties",
        "required",
        "type",
    ];
    assert!(
        fields(schema).iter().all(|name| known.contains(name)),
        "{schema}"
    );
    if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().for_each(check_schema);
    }
    match schema["type"].as_str().unwrap() {
        "array" => check_schema(&schema["items"]),
        "object" => {
            let names = fields(&schema["properties"]);
            let required = schema["required"].as_array().unwrap();
            assert!(names.iter().all(|name| required.contains(&json!(name))));
            assert_eq!(schema["additionalProperties"], false);
            names
                .iter()
                .for_each(|name| check_schema(&schema["properties"][name]));
        }
        _ => {}
    }
}

//! Turns one JSON-RPC message into its response, in either generation of the protocol.
//!
//! Up to 2025-11-25, a client opens with `initialize`. From 2026-07-28 there is no handshake:
//! every request names its version in `_meta`, and `server/discover` describes the server. A client
//! of one kind cannot use a server of only the other, so each request is served in the way that it
//! was asked.

use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::reply;
use super::tools::{self, Tool};
use crate::read::Answer;
use crate::sys::files::MIB;
use crate::sys::files::without_bom;

const MAX_REQUEST_BYTES: u64 = MIB;

const CURRENT: &str = "2026-07-28";
const PREVIOUS: &str = "2025-11-25";
/// These differ from [`PREVIOUS`] in nothing that we send, so `initialize` agrees to them too.
const OLDER: [&str; 3] = ["2025-06-18", "2025-03-26", "2024-11-05"];

const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";
const SERVER_KEY: &str = "io.modelcontextprotocol/serverInfo";

/// How long a client may keep the list of tools, which changes only with a new release.
const CACHE_MILLIS: u64 = 60 * 60 * 1000;

const PARSE_ERROR: i64 = -32700;
const INVALID_REQUEST: i64 = -32600;
const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;
const UNSUPPORTED_VERSION: i64 = -32022;

const INSTRUCTIONS: &str = "Ultragit keeps why this repository's code is as it is. Call read \
    before you change a file, check before you commit, and record for what the code cannot show.";

/// Runs a tool whose arguments have been checked.
pub type Caller<'c> = &'c dyn Fn(&Tool, &Arguments) -> Answer<String>;

/// A response's `result`, or else its `error`.
type Outcome = Result<Value, Value>;

#[derive(Default)]
pub struct Connection {
    is_initialized: bool,
}

impl Connection {
    /// Returns the response to a line. A notification, a response and a blank line get none.
    pub fn answer(&mut self, line: &[u8], call: Caller<'_>) -> Option<Value> {
        let line = without_bom(line);
        if line.trim_ascii_end().len() as u64 > MAX_REQUEST_BYTES {
            return Some(too_large(line));
        }
        if line.trim_ascii().is_empty() {
            return None;
        }
        let message: Value = match serde_json::from_slice(line) {
            Ok(message) => message,
            Err(cause) => {
                let error = fault(PARSE_ERROR, format!("the line is not JSON ({cause})"));
                return Some(response(&Value::Null, Err(error)));
            }
        };
        let has = |key: &str| message.get(key).is_some();
        let (id, params) = (&message["id"], &message["params"]);
        let outcome = match message["method"].as_str() {
            Some(_) if !has("id") => return None,
            None if has("result") || has("error") => return None,
            Some(method) if is_id(id) && message["jsonrpc"] == "2.0" => {
                self.request(method, params, call)
            }
            _ => Err(fault(
                INVALID_REQUEST,
                "a request is one object with \"jsonrpc\": \"2.0\", a method, and an id that is a \
                 string or an integer",
            )),
        };
        Some(response(id, outcome))
    }

    fn request(&mut self, method: &str, params: &Value, call: Caller<'_>) -> Outcome {
        if method == "initialize" {
            return self.initialize(params);
        }
        let meta = &params["_meta"];
        match meta[VERSION_KEY].as_str() {
            Some(CURRENT) if meta[CAPABILITIES_KEY].is_object() => current(method, params, call),
            Some(CURRENT) => Err(fault(
                INVALID_PARAMS,
                format!("_meta lacks the object {CAPABILITIES_KEY}"),
            )),
            Some(PREVIOUS) => previous(method, params, call),
            Some(requested) => Err(json!({
                "code": UNSUPPORTED_VERSION,
                "message": "Unsupported protocol version",
                "data": {"supported": [CURRENT, PREVIOUS], "requested": format!("{requested:.80}")},
            })),
            None if self.is_initialized || method == "ping" => previous(method, params, call),
            None => Err(fault(
                INVALID_PARAMS,
                format!("give {VERSION_KEY} in _meta, or send initialize first"),
            )),
        }
    }

    fn initialize(&mut self, params: &Value) -> Outcome {
        let wanted = params["protocolVersion"].as_str();
        let wanted = wanted.ok_or_else(|| fault(INVALID_PARAMS, "give a protocolVersion"))?;
        self.is_initialized = true;
        Ok(json!({
            "protocolVersion": OLDER.into_iter().find(|it| *it == wanted).unwrap_or(PREVIOUS),
            "capabilities": {"tools": {}},
            "serverInfo": server_info(),
            "instructions": INSTRUCTIONS,
        }))
    }
}

fn current(method: &str, params: &Value, call: Caller<'_>) -> Outcome {
    let mut result = match method {
        "server/discover" => json!({
            "supportedVersions": [CURRENT, PREVIOUS],
            "capabilities": {"tools": {}},
            "instructions": INSTRUCTIONS,
        }),
        _ => about_tools(method, params, call)?,
    };
    if method != "tools/call" {
        result["ttlMs"] = CACHE_MILLIS.into();
        result["cacheScope"] = "public".into();
    }
    result["resultType"] = "complete".into();
    result["_meta"] = json!({SERVER_KEY: server_info()});
    Ok(result)
}

fn previous(method: &str, params: &Value, call: Caller<'_>) -> Outcome {
    match method {
        "ping" => Ok(json!({})),
        _ => about_tools(method, params, call),
    }
}

/// Serves the methods that both generations have.
fn about_tools(method: &str, params: &Value, call: Caller<'_>) -> Outcome {
    match method {
        "tools/list" => Ok(json!({"tools": tools::ALL.map(Tool::description)})),
        "tools/call" => call_tool(params, call),
        _ => Err(fault(
            METHOD_NOT_FOUND,
            format!("there is no method '{method:.80}'"),
        )),
    }
}

/// A wrong argument is a failed result and not a protocol error, so that the model sees it and can
/// correct it.
fn call_tool(params: &Value, call: Caller<'_>) -> Outcome {
    let name = params["name"].as_str().unwrap_or_default();
    let Some(tool) = tools::ALL.into_iter().find(|tool| tool.name == name) else {
        let names = tools::ALL.map(|tool| tool.name).join(", ");
        let message = format!("there is no tool '{name:.80}'; the tools are {names}");
        return Err(fault(INVALID_PARAMS, message));
    };
    let given = match &params["arguments"] {
        Value::Object(given) => given.clone(),
        Value::Null => Default::default(),
        _ => return Err(fault(INVALID_PARAMS, "arguments is not an object")),
    };
    let answer = match Arguments::checked(tool.parameters, given) {
        Ok(arguments) => call(tool, &arguments),
        Err(error) => Answer {
            result: Err(error),
            warnings: Vec::new(),
        },
    };
    Ok(json!({
        "content": [{"type": "text", "text": reply::text(&answer, tool.is_read_only)}],
        "isError": answer.result.is_err(),
    }))
}

fn too_large(line: &[u8]) -> Value {
    /// Reads the id alone, without building the rest.
    #[derive(Deserialize)]
    struct Request {
        id: Value,
    }
    let id = serde_json::from_slice::<Request>(line).map(|request| request.id);
    let message = format!(
        "the request is over the limit of {} MiB; shorten it",
        MAX_REQUEST_BYTES / MIB
    );
    response(
        &id.unwrap_or_default(),
        Err(fault(INVALID_REQUEST, message)),
    )
}

/// Where no id is known, the protocol's schema has it left out, and not null as in JSON-RPC.
fn response(id: &Value, outcome: Outcome) -> Value {
    let mut response = match outcome {
        Ok(result) => json!({"jsonrpc": "2.0", "result": result}),
        Err(error) => json!({"jsonrpc": "2.0", "error": error}),
    };
    if is_id(id) {
        response["id"] = id.clone();
    }
    response
}

fn is_id(id: &Value) -> bool {
    id.is_string() || id.is_i64() || id.is_u64()
}

fn fault(code: i64, message: impl Into<String>) -> Value {
    let message: String = message.into();
    json!({"code": code, "message": message})
}

fn server_info() -> Value {
    json!({"name": "ultragit", "version": env!("CARGO_PKG_VERSION")})
}

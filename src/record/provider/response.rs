//! What an HTTP response means: a reply, or a fault and when to ask again.

use std::time::Duration;

use serde_json::Value;
use ureq::http::HeaderMap;

use super::{Choice, Fault, FaultKind, wire};
use crate::sys::files;

/// A failed request, and whether to send it again.
pub struct FailedRequest {
    pub fault: Fault,
    pub retry: Retry,
}

pub enum Retry {
    Never,
    WithBackoff,
    After(Duration),
    /// The request itself was refused, with this text in lowercase. A simpler one may pass.
    Simpler(String),
}

pub fn read(
    choice: &Choice,
    status: u16,
    headers: &HeaderMap,
    bytes: &[u8],
) -> Result<Value, FailedRequest> {
    let reply = files::parse_json::<Value>(bytes);
    let error = reply.as_ref().ok().and_then(wire::error).cloned();
    let (status, error) = match (status, error) {
        (200..300, Some(error)) => (wire::status_of(&error), error),
        (200..300, None) => {
            return reply.map_err(|cause| {
                let what = format!("sent a reply that is not valid JSON ({cause})");
                FailedRequest {
                    fault: Fault::new(FaultKind::Transient, choice, &what).hint(format!(
                        "check that {} is the API's address",
                        choice.endpoint()
                    )),
                    retry: Retry::Never,
                }
            });
        }
        (_, error) => (
            status,
            error.unwrap_or_else(|| String::from_utf8_lossy(bytes).into()),
        ),
    };
    let fault = Fault::refused(choice, status, &error);
    let retry = match header(headers, "x-should-retry") {
        Some("true") => wait_asked_for(headers, &error),
        // A 403 is a verdict on the prompt, and a 413 on its size.
        _ if fault.kind == FaultKind::Reply && !matches!(status, 403 | 413) => {
            Retry::Simpler(error.to_string().to_lowercase())
        }
        Some("false") => Retry::Never,
        _ if fault.kind == FaultKind::Transient => wait_asked_for(headers, &error),
        _ => Retry::Never,
    };
    Err(FailedRequest { fault, retry })
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn wait_asked_for(headers: &HeaderMap, error: &Value) -> Retry {
    let number = |name| header(headers, name)?.parse::<f64>().ok();
    let until_date = || {
        let date = jiff::fmt::rfc2822::DateTimeParser::new()
            .parse_timestamp(header(headers, "retry-after")?)
            .ok()?;
        Some(date.duration_since(jiff::Timestamp::now()).as_secs_f64())
    };
    number("retry-after-ms")
        .map(|milliseconds| milliseconds / 1000.0)
        .or_else(|| number("retry-after"))
        .or_else(until_date)
        .or_else(|| wire::retry_seconds(error))
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .map_or(Retry::WithBackoff, Retry::After)
}

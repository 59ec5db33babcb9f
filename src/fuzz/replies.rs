//! Fuzz targets for what a provider sends back.

use std::collections::BTreeSet;

use bstr::ByteSlice;
use serde_json::json;
use ureq::http::{HeaderMap, HeaderValue};

use super::Target;
use crate::code::outline::Outline;
use crate::note::{Note, Source};
use crate::record::annotate::model::{ground, reply};
use crate::record::provider::{Purpose, choose, response, wire};
use crate::store::config::Config;
use crate::sys::env::Env;
use crate::sys::files;

/// The status, the value of `retry-after` and the body, each on its own line.
pub const RESPONSE: Target = Target {
    name: "response",
    check: http_response,
    seeds: &[
        "200\n\n{\"content\":[{\"text\":\"```json\\n{\\\"a\\\":\\\"own-test-key\\\"}```\"}],\"stop_reason\":\"end_turn\"}",
        "200\n\n{\"choices\":[{\"message\":{\"content\":\"{}\",\"refusal\":\"own-test-key\"},\"finish_reason\":\"length\"}]}",
        "200\n\n{\"candidates\":[{\"content\":{\"parts\":[{\"thought\":true},{\"text\":\"1\"}]},\"finishReason\":\"STOP\"}]}",
        "200\n1e30\n[{\"error\":{\"code\":429,\"message\":\"own-test-key\",\"details\":[{\"retryDelay\":\"1.5s\"}]}}]",
        "503\nWed, 21 Oct 2026 07:28:00 GMT\n<html>\x1b[2Jown-test-key",
    ],
};

fn http_response(bytes: &[u8]) {
    const KEY: &str = "own-test-key";
    let [status, wait, body] = bytes.splitn_str(3, "\n").collect::<Vec<_>>()[..] else {
        return;
    };
    let status = status.to_str_lossy().parse().unwrap_or(200);
    let mut headers = HeaderMap::new();
    if let Ok(wait) = HeaderValue::from_bytes(wait) {
        headers.insert("retry-after", wait);
    }
    for variable in ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"] {
        let env = Env::new([(variable.into(), KEY.into())]);
        let choice = choose(&Config::default(), &env, Purpose::ByHand)
            .unwrap()
            .unwrap();
        let reply =
            response::read(&choice, status, &headers, body).map_err(|setback| setback.fault);
        match reply.and_then(|reply| wire::answer(&choice, &reply)) {
            Ok(answer) => {
                assert!((200..300).contains(&status) && !answer.to_string().contains(KEY))
            }
            Err(fault) => {
                let line = fault.error.line();
                assert!(
                    line.len() < 2000 && !line.contains(KEY) && !line.contains(char::is_control)
                );
            }
        }
    }
}

/// A model's JSON, about a commit that changed `Pool::acquire` in `pool.rs`.
pub const ANSWER: Target = Target {
    name: "answer",
    check: answer,
    seeds: &[
        r#"{"summary":" Pool\nmore","regions":[{"file":"pool.rs","anchor":"Pool.acquire","intent":"i","tags":["t"],
            "constraints":[{"text":"Bounded to 4 sockets","source":"author"},{"text":"Bounded to 5 sockets","source":"author"}],
            "semantic_dependencies":[{"file":"limits.txt","anchor":"","nature":"n"},{"file":"gone","anchor":"a","nature":"n"}]},
            {"file":"other.rs","anchor":"acquire","risk_notes":"r"}],
            "cross_cutting":[{"description":"d","regions":[{"file":"pool.rs","anchor":"acquire"},{"file":"x","anchor":""}]}]}"#,
    ],
};

fn answer(bytes: &[u8]) {
    let Ok(reply) = files::parse_json(bytes).and_then(reply::parse) else {
        return;
    };
    let local = json!({
        "$schema": "ultragit/v1", "commit": "c",
        "contexts": [{"id": "a", "reasoning": "Bounded to 4 sockets"}],
        "regions": [{"file": "pool.rs", "ast_anchor": {"type": "method", "name": "Pool::acquire"}}],
    });
    let local: Note = serde_json::from_value(local).unwrap();
    let outline = |file: &str| (file == "limits.txt").then(|| Outline::new(file, b"4".to_vec()));
    let mut note = local.clone();
    ground::apply(&[reply], &mut note, &outline);

    assert!(!note.summary.contains('\n'));
    let region = &note.regions[0];
    for constraint in &region.constraints {
        let text = constraint.text.to_lowercase();
        let is_ours = ["bounded", "4", "socket", "reasoning"]
            .iter()
            .any(|word| text.contains(word));
        assert!(constraint.source == Source::Inferred || is_ours);
    }
    let relied_on = region
        .semantic_dependencies
        .iter()
        .map(|on| (&*on.file, on.anchor.as_deref()));
    let places = note
        .cross_cutting
        .iter()
        .flat_map(|concern| &concern.regions);
    let named: BTreeSet<_> = relied_on
        .chain(places.map(|at| (&*at.file, at.anchor.as_deref())))
        .collect();
    assert!(named.is_subset(&[("limits.txt", None), ("pool.rs", Some("Pool::acquire"))].into()));
    note.forget_inferred();
    assert_eq!(note, local, "the model changed more than its own fields");
}

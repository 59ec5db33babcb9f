//! The fuzz target for what a client sends to the MCP server.

use serde_json::Value;

use super::target::Target;
use crate::cli::mcp::transport::serve;
use crate::read::Answer;

/// The input has one message on each line.
pub const MCP: Target = Target {
    name: "mcp",
    check: mcp,
    seeds: &[
        concat!(
            r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}}"#,
            "\n",
            r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#,
            "\r\n",
            r#"{"jsonrpc":"2.0","id":"b","method":"tools/call","params":{"name":"record","arguments":{"reasoning":"\u001b[2J\n","tags":["a"],"lines":3}}}"#,
        ),
        r#"{"jsonrpc":"2.0","id":2,"method":"tools/list","params":{"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}"#,
        "\u{feff}[{\"id\":null}]\n\n{\"id\":1.5,\"method\":\"ping\",\"params\":7}\n{\"result\":{}}",
    ],
};

/// Whatever came before, every line of output is a response, and the next request is answered.
fn mcp(bytes: &[u8]) {
    let ping: &[u8] = b"\n{\"jsonrpc\":\"2.0\",\"id\":\"last\",\"method\":\"ping\"}";
    let (input, mut output) = ([bytes, ping].concat(), Vec::new());
    let served = serve(&input[..], &mut output, &|_, arguments| Answer {
        result: Ok(arguments.list("reasoning").concat()),
        warnings: Vec::new(),
    });
    served.unwrap();
    let output = String::from_utf8(output).unwrap();
    let responses = output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap());
    let responses: Vec<Value> = responses.collect();
    assert!(responses.len() <= input.split(|byte| *byte == b'\n').count());
    for response in &responses {
        assert_eq!(response["jsonrpc"], "2.0");
        assert_ne!(
            response["result"].is_object(),
            response["error"].is_object()
        );
        assert!(response["error"].is_object() || !response["id"].is_null());
        let text = response["result"]["content"][0]["text"].as_str();
        assert!(!text.unwrap_or_default().contains('\u{1b}'));
    }
    assert_eq!(responses.last().unwrap()["id"], "last");
}

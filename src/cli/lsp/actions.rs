//! What the user can do from the editor: acknowledge a finding, and go to a dependent.

use serde_json::{Value, json};

use super::diagnostics::SOURCE;
use super::position::Range;
use super::{transport, uri};
use crate::error::{Error, Result};
use crate::note::ReasonInput;
use crate::read::Session;
use crate::workflow::reasons;

/// Its arguments are a document's URI and an assumption's id.
pub const ACKNOWLEDGE: &str = "ultragit.acknowledge";
/// Its arguments are a file's URI and a range.
pub const SHOW_DEPENDENT: &str = "ultragit.showDependent";

/// One quick fix for each of our diagnostics among those that the editor has at the cursor.
pub fn code_actions(uri: &str, diagnostics: &[Value]) -> Vec<Value> {
    let ours = diagnostics.iter().filter(|it| it["source"] == SOURCE);
    let actions = ours.filter_map(|diagnostic| {
        let id = diagnostic["code"].as_str()?;
        let sentence = diagnostic["data"].as_str().unwrap_or(id);
        let title = format!("Acknowledge assumption: {sentence}");
        Some(json!({
            "title": title,
            "kind": "quickfix",
            "diagnostics": [diagnostic],
            "command": {"title": title, "command": ACKNOWLEDGE, "arguments": [uri, id]},
        }))
    });
    actions.collect()
}

/// Does what `git ultragit context set --ack ID` does.
pub fn acknowledge(session: &Session, id: &str) -> Result<()> {
    if id.is_empty() || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(Error::usage("that is not the id of an assumption"));
    }
    let given = ReasonInput {
        acknowledged: vec![id.to_owned()],
        ..ReasonInput::default()
    };
    let answer = session
        .ask(|view| reasons::set_pending(view.repo, &view.env, given, false, &|it| view.warn(it)));
    for warning in &answer.warnings {
        transport::log(&warning.line());
    }
    answer.result.map(drop)
}

pub fn show_dependent(uri: &str, range: Range) -> Result<()> {
    uri::to_path(uri).ok_or_else(|| Error::usage("that is not the URI of a file"))?;
    let params = json!({"uri": uri, "selection": range, "takeFocus": true});
    transport::request("window/showDocument", params);
    Ok(())
}

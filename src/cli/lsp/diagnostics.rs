//! Turns findings into diagnostics, each on the line that names its target.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::document::Document;
use super::position::Range;
use super::transport::{self, WARNING};
use crate::cli::output::findings::wording;
use crate::read::{Changes, CheckRequest, Dependent};

pub const SOURCE: &str = "ultragit";

/// The diagnostics of one worktree, by the URI of their file.
#[derive(Default)]
pub struct Diagnostics(BTreeMap<String, Vec<Value>>);

/// Asks what `git ultragit check` would find if these documents were saved.
pub fn request(documents: &[Arc<Document>]) -> CheckRequest {
    let unsaved = documents.iter();
    let unsaved = unsaved.map(|it| (it.location.path.clone(), it.text.clone().into_bytes()));
    CheckRequest {
        unsaved: unsaved.collect(),
        ..CheckRequest::of(Changes::Branch)
    }
}

impl Diagnostics {
    /// A finding may be in a file that is not open: its target can be computed from one that is.
    pub fn of(findings: &[Dependent], documents: &[Arc<Document>]) -> Self {
        let mut by_uri: BTreeMap<String, Vec<Value>> = BTreeMap::new();
        let Some(any) = documents.first() else {
            return Self::default();
        };
        for finding in findings {
            let mut open = documents.iter();
            let (uri, range) = match open.find(|it| it.location.path == finding.on.file) {
                Some(document) => (document.uri.clone(), document.range_of_target(finding)),
                None => (
                    any.location.uri_of(&finding.on.file),
                    Range::at_start_of(finding.on.lines),
                ),
            };
            let dependent = json!({
                "uri": any.location.uri_of(&finding.file),
                "range": Range::at_start_of(finding.lines),
            });
            let diagnostic = diagnostic(finding, range, dependent);
            by_uri.entry(uri).or_default().push(diagnostic);
        }
        Self(by_uri)
    }

    /// Sends these in place of `earlier`. A file that has none, and had none, is not mentioned.
    pub fn publish(&self, earlier: &Self, documents: &[Arc<Document>]) {
        let cleared = earlier.0.keys().filter(|uri| !self.0.contains_key(*uri));
        for uri in cleared.chain(self.0.keys()) {
            let diagnostics = self.0.get(uri).map_or(&[][..], Vec::as_slice);
            let mut params = json!({"uri": uri, "diagnostics": diagnostics});
            if let Some(document) = documents.iter().find(|it| it.uri == *uri) {
                params["version"] = document.version.into();
            }
            transport::notify("textDocument/publishDiagnostics", params);
        }
    }
}

fn diagnostic(finding: &Dependent, range: Range, dependent: Value) -> Value {
    let (title, statement) = (wording::title(finding), wording::statement(finding));
    let origin = wording::origin(&finding.author, finding.commit);
    let related = match wording::reason(finding) {
        Some(reason) => format!("Relies on it: {reason} ({origin})"),
        None => format!("Relies on it ({origin})"),
    };
    json!({
        "range": range,
        "severity": WARNING,
        "source": SOURCE,
        "code": finding.id,
        "message": format!("{title}. {statement}"),
        // The editor hands this back with a request for code actions.
        "data": wording::assumption(&finding.nature),
        "relatedInformation": [{"location": dependent, "message": related}],
    })
}

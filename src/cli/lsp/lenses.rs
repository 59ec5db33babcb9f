//! Code lenses: above each target, the code that relies on it.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::actions::SHOW_DEPENDENT;
use super::document::Document;
use super::position::Range;
use crate::cli::output::findings::wording;
use crate::read::{ChangeKind, Dependent};

/// No more fit on a line. The hover lists the rest.
const MAX_NAMED: usize = 3;

pub fn of(document: &Document, dependents: &[Dependent]) -> Vec<Value> {
    let mut by_line: BTreeMap<u32, (Range, BTreeMap<String, &Dependent>)> = BTreeMap::new();
    let is_there = |it: &&Dependent| it.change != Some(ChangeKind::Deleted);
    for dependent in dependents.iter().filter(is_there) {
        let range = document.range_of_target(dependent);
        let (_, by_name) = (by_line.entry(range.start.line)).or_insert((range, BTreeMap::new()));
        by_name.insert(wording::dependent(dependent), dependent);
    }

    let mut lenses = Vec::new();
    for (range, by_name) in by_line.values() {
        for (index, (name, dependent)) in by_name.iter().enumerate().take(MAX_NAMED + 1) {
            let title = match index {
                0 => format!("Relied on by {name}"),
                MAX_NAMED => format!("and {} more", by_name.len() - MAX_NAMED),
                _ => name.clone(),
            };
            let uri = document.location.uri_of(&dependent.file);
            let arguments = json!([uri, Range::at_start_of(dependent.lines)]);
            lenses.push(json!({
                "range": range,
                "command": {"title": title, "command": SHOW_DEPENDENT, "arguments": arguments},
            }));
        }
    }
    lenses
}

//! What a tool is, and how it is described to a client.

use serde_json::{Value, json};

use crate::cli::mcp::arguments::{self, Arguments, Parameter};
use crate::error::Result;
use crate::read::View;

/// Results are wrapped wider than for a terminal, since each margin costs tokens.
pub const WIDTH: usize = 160;

pub struct Tool {
    pub name: &'static str,
    /// What a model is told about when to call it.
    pub purpose: &'static str,
    pub parameters: &'static [Parameter],
    pub required: &'static [&'static str],
    pub is_read_only: bool,
    pub run: fn(&View<'_>, &Arguments) -> Result<String>,
}

impl Tool {
    pub fn description(&self) -> Value {
        json!({
            "name": self.name,
            "description": self.purpose,
            "inputSchema": arguments::schema(self.parameters, self.required),
            "annotations": {
                "readOnlyHint": self.is_read_only,
                "destructiveHint": false,
                "openWorldHint": false,
            },
        })
    }
}

//! The tool `read`: why some code is as it is, and what relies on it.

use super::code;
use super::tool::{Tool, WIDTH};
use crate::cli::mcp::arguments::{Arguments, Kind, Parameter};
use crate::cli::output::{Page, plain};
use crate::error::{Error, Result};
use crate::read::budget::{self, Budget};
use crate::read::{Reading, View};

/// This leaves room for warnings within the limit on any result.
const TOKENS: usize = 1500;

pub const READ: Tool = Tool {
    name: "read",
    purpose: "Why code is as it is: the reasons and rejected options recorded in notes and commit \
        messages, and what other code relies on it. Call it before you change code. It does not \
        return the code. Give a path, a name, or both.",
    parameters: &[
        Parameter(
            "path",
            Kind::Text,
            "A file or folder, from the top of the repository",
        ),
        code::NAME,
        code::LINES,
    ],
    required: &[],
    is_read_only: true,
    run: read,
};

fn read(view: &View<'_>, arguments: &Arguments) -> Result<String> {
    let query = code::chosen(view, arguments)?;
    let query = query.ok_or_else(|| Error::usage("give a 'path', a 'name', or both"))?;
    let text = |reading: &Reading| {
        let mut page = Page::new(WIDTH);
        // A count of the lines with no note is of no use to a model.
        page.reading(reading, false);
        plain(&page.text)
    };
    let size = |reading: &Reading| text(reading).len();
    let reading = budget::fit(view.read(&query)?, Budget::Tokens(TOKENS), size);
    let remark = match reading.omitted {
        Some(omitted) if omitted.is_any() => "For more, ask about one name or a few lines.",
        _ if !reading.has_reasons() => "No reason is recorded for this code.",
        _ => "",
    };
    Ok(text(&reading) + remark)
}

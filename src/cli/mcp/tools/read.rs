//! The tool `read`: why some code is as it is, and what relies on it.

use super::code;
use super::tool::{Tool, WIDTH};
use crate::cli::mcp::arguments::{Arguments, Kind, Parameter};
use crate::cli::output::{Page, plain};
use crate::error::{Error, Result};
use crate::read::budget;
use crate::read::{Reading, View};

/// This leaves room for warnings within the limit on any result.
const TOKENS: usize = 1500;
const FOR_MORE: &str = "For more, ask about one name or a few lines, or use the search tool.";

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
        page.reading(reading, false, FOR_MORE);
        plain(&page.text)
    };
    let size = |reading: &Reading| text(reading).len();
    let reading = budget::fit(view.read(&query)?, TOKENS, size);
    let is_whole = !reading.omitted.is_some_and(|omitted| omitted.is_any());
    let remark = match is_whole && !reading.has_reasons() {
        true => "No reason is recorded for this code.",
        false => "",
    };
    Ok(text(&reading) + remark)
}

//! The tool `search`: the commits whose reasons speak of some words.

use std::path::PathBuf;

use super::code;
use super::tool::{Tool, WIDTH};
use crate::cli::mcp::arguments::{Arguments, Kind, Parameter};
use crate::cli::output::Page;
use crate::error::{Error, Result};
use crate::read::{SearchQuery, View};

const DEFAULT_HITS: usize = 5;
/// About as many as fit in a result.
const MAX_HITS: usize = 15;

pub const SEARCH: Tool = Tool {
    name: "search",
    purpose: "Searches all commit messages and recorded reasons, best match first. Use it to learn \
        why something was done, or whether it was tried before, when you do not know the file.",
    parameters: &[
        Parameter("query", Kind::Text, "Plain words or identifiers"),
        Parameter(
            "path",
            Kind::Text,
            "Only commits that changed this file or folder",
        ),
        Parameter(
            "limit",
            Kind::Count,
            "How many commits: 5 by default, 15 at most",
        ),
    ],
    required: &["query"],
    is_read_only: true,
    run: search,
};

fn search(view: &View<'_>, arguments: &Arguments) -> Result<String> {
    let words = arguments.text("query");
    let words = words.ok_or_else(|| Error::usage("give some words as 'query'"))?;
    let path = arguments.text("path");
    if let Some(path) = &path {
        code::require_inside(view, path)?;
    }
    let limit = arguments.count("limit").unwrap_or(DEFAULT_HITS);
    let hits = view.search(&SearchQuery {
        words,
        limit: limit.min(MAX_HITS),
        paths: Vec::from_iter(path.map(PathBuf::from)),
    })?;
    if hits.is_empty() {
        return Ok("No commit message or reason there has any of these words.".to_owned());
    }
    let mut page = Page::new(WIDTH);
    page.hits(&hits);
    Ok(page.text)
}

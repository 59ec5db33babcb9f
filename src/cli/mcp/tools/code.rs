//! The arguments `path`, `name` and `lines`, which choose code, and only in this repository.

use std::path::{Component, Path};

use crate::cli::mcp::arguments::{Arguments, Kind, Parameter};
use crate::error::{Error, Result};
use crate::read::{Focus, Query, Span, View};

/// Linux takes no longer path.
const MAX_PATH_BYTES: usize = 4096;

pub const NAME: Parameter = Parameter(
    "name",
    Kind::Text,
    "A definition or key, such as Pool::acquire",
);
pub const LINES: Parameter = Parameter("lines", Kind::Text, "Lines of the file, such as 10-25");

/// Returns the chosen code, or `None` if none of the three arguments is given.
pub fn chosen(view: &View<'_>, arguments: &Arguments) -> Result<Option<Query>> {
    let lines = arguments.text("lines").map(|text| span(&text));
    let lines = Vec::from_iter(lines.transpose()?);
    let (target, anchor) = match (arguments.text("path"), arguments.text("name")) {
        (Some(path), name) => (path, name),
        (None, _) if !lines.is_empty() => return Err(Error::usage("'lines' needs a 'path'")),
        (None, Some(name)) => (name, None),
        (None, None) => return Ok(None),
    };
    require_inside(view, &target)?;
    Ok(Some(Query {
        focus: Focus { anchor, lines },
        ..Query::of(target)
    }))
}

fn span(text: &str) -> Result<Span> {
    Span::parse(&text.replace(['-', ':'], ",")).map_err(|_| {
        Error::usage(format!(
            "'lines' is a line or a range from 1, such as 12 or 10-25, not '{text:.40}'"
        ))
    })
}

/// Refuses a path that leads out of the repository, by its spelling or through a symlink.
pub fn require_inside(view: &View<'_>, typed: &str) -> Result<()> {
    if typed.len() > MAX_PATH_BYTES || typed.contains('\0') {
        return Err(Error::usage(format!(
            "a path has at most {MAX_PATH_BYTES} bytes, and no NUL"
        )));
    }
    // What stands before any colon may be taken as the path, as in `src/pool.rs:12`.
    let starts = (typed.match_indices(':')).filter_map(|(colon, _)| typed.get(..colon));
    if (starts.chain([typed])).all(|path| is_inside(view, Path::new(path))) {
        return Ok(());
    }
    Err(Error::new(format!("{typed} is outside this repository"))
        .hint("give a path from the top of the working tree"))
}

fn is_inside(view: &View<'_>, typed: &Path) -> bool {
    let Some(top) = view.repo.work_tree() else {
        let is_plain =
            |part: Component<'_>| matches!(part, Component::Normal(_) | Component::CurDir);
        return typed.components().all(is_plain);
    };
    let (Ok(path), Ok(top)) = (view.repository_path(typed), top.canonicalize()) else {
        return false;
    };
    // The file itself may be gone, so the nearest folder that exists stands in for it.
    let full = top.join(path);
    let real = full.ancestors().find_map(|part| part.canonicalize().ok());
    real.is_some_and(|real| real.starts_with(&top))
}

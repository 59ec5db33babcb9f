//! The commits that a search found, with the matching words marked.

use anstyle::Style;

use super::text::{columns, one_line, wrap};
use super::{BOLD, CYAN, DIM, GREEN, Page, RED, YELLOW, paint};
use crate::read::Hit;

/// As `git grep` marks a match.
const MATCH: Style = RED.bold();
const INDENT: usize = 2;
/// Room for the end of a list of files, such as ` and 1234 more`.
const MORE_COLUMNS: usize = 14;

impl Page {
    pub fn hits(&mut self, hits: &[Hit]) {
        for (index, hit) in hits.iter().enumerate() {
            if index > 0 {
                self.gap();
            }
            self.hit(hit);
        }
    }

    fn hit(&mut self, hit: &Hit) {
        let id = hit.commit.short();
        let hanging = id.len() + 1;
        let summary = wrap(&hit.summary, self.width.saturating_sub(hanging));
        let mut summary = summary.iter().map(|line| marked(hit, line, BOLD));
        let first = summary.next().unwrap_or_default();
        self.line(0, format!("{} {first}", paint(YELLOW, id)));
        summary.for_each(|line| self.line(hanging, line));

        let mut about = vec![hit.date.clone(), hit.author.clone()];
        about.extend(hit.said_by.iter().map(|name| format!("said by {name}")));
        let is_unexplained = hit.is_retired && hit.retirement.is_none();
        about.extend(is_unexplained.then(|| "retired: it no longer holds".to_owned()));
        self.about(&about);
        if let Some(retired) = &hit.retirement {
            self.retired_mark("", retired);
        }

        let (margin, room) = ("│ ", self.width.saturating_sub(INDENT));
        for line in wrap(&hit.snippet, room.saturating_sub(columns(margin))) {
            let line = marked(hit, &line, Style::new());
            self.line(INDENT, paint(GREEN, margin) + &line);
        }
        if !hit.files.is_empty() {
            self.line(INDENT, file_list(&hit.files, room));
        }
    }
}

fn marked(hit: &Hit, line: &str, style: Style) -> String {
    let piece = |style, start: usize, end: usize| match line.get(start..end) {
        None | Some("") => String::new(),
        Some(text) => paint(style, text),
    };
    let (mut painted, mut done) = (String::new(), 0);
    for mark in hit.marks(line) {
        painted += &piece(style, done, mark.start);
        painted += &piece(MATCH, mark.start, mark.end);
        done = mark.end;
    }
    painted + &piece(style, done, line.len())
}

/// As many files as fit on one line, at least one, and a count of the rest.
fn file_list(files: &[String], room: usize) -> String {
    let (mut list, mut left) = (String::new(), files.len());
    for file in files {
        let reserve = if left > 1 { MORE_COLUMNS } else { 0 };
        if !list.is_empty() {
            if columns(&list) + ", ".len() + columns(file) + reserve > room {
                return paint(CYAN, list) + &paint(DIM, format!(" and {left} more"));
            }
            list += ", ";
        }
        list += &one_line(file);
        left -= 1;
    }
    paint(CYAN, list)
}

//! Finds the `### name` sections under `## Workflow` in Markdown, outside code fences.

use crate::sys::files;

/// Returns each section's title in lowercase, and its text.
pub fn sections(markdown: &str) -> Vec<(String, String)> {
    let markdown = files::with_lf(markdown);
    let (mut sections, mut fence) = (Vec::<(String, String)>::new(), None::<&str>);
    let (mut in_workflow, mut in_section) = (false, false);
    for line in markdown.lines() {
        let bare = line.trim();
        let marks = ['`', '~']
            .into_iter()
            .filter_map(|mark| bare.get(..bare.len() - bare.trim_start_matches(mark).len()))
            .find(|marks| marks.len() >= 3);
        fence = match (fence, marks) {
            (Some(open), Some(marks)) if marks == bare && marks.starts_with(open) => None,
            // A line such as ```code``` is inline code, not a fence.
            (None, Some(marks)) if !bare.trim_start_matches('`').contains('`') => Some(marks),
            _ => fence,
        };
        match heading(line).filter(|_| fence.is_none()) {
            Some((level @ ..=2, title)) => {
                (in_workflow, in_section) = (level == 2 && title == "workflow", false)
            }
            Some((3, title)) if in_workflow => {
                sections.push((title, String::new()));
                in_section = true;
            }
            _ if in_section => {
                if let Some((_, text)) = sections.last_mut() {
                    text.extend([line.trim_end(), "\n"]);
                }
            }
            _ => {}
        }
    }
    sections
}

fn heading(line: &str) -> Option<(usize, String)> {
    let start = Some(line.trim_start_matches(' ')).filter(|start| line.len() - start.len() < 4)?;
    let title = start.trim_start_matches('#');
    let level = start.len() - title.len();
    let is_heading = level > 0 && title.starts_with([' ', '\t', '\u{a0}']);
    is_heading.then(|| {
        (
            level,
            title
                .trim_matches(|c: char| c.is_whitespace() || "#`*:".contains(c))
                .to_lowercase(),
        )
    })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_fence_hides_any_headings_and_line_ends_do_not_matter(inside in "([#~ é]{0,4}(Workflow|x)?\n){0,8}") {
            let markdown = format!("## Workflow\n### init\n```\n{inside}```\n### Commit\nlast\n");
            let found = sections(&markdown);
            prop_assert_eq!(found.iter().map(|(title, _)| title.as_str()).collect::<Vec<_>>(), ["init", "commit"]);
            prop_assert_eq!(sections(&markdown.replace('\n', "\r\n")), found);
        }
    }
}

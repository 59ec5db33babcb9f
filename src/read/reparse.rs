//! Finds a file's definitions again after an edit, by parsing only the stretch around the edit.
//!
//! Parsing a long file takes as long as all the rest of a cached read. The stretch runs from the
//! last untouched top-level definition before the edit to the first one after it. Those two must
//! come out as they were. If they do not, the edit reaches further, as an unclosed brace does, and
//! the whole file is parsed.

use bstr::ByteSlice;

use super::span::{NamedSpan, Span};

/// Returns the definitions of `text`, given an earlier version of the file with its definitions.
pub fn definitions(
    path: &str,
    text: &[u8],
    earlier: Option<(&[u8], &[NamedSpan])>,
) -> Vec<NamedSpan> {
    let spliced = earlier.and_then(|(old, known)| splice(path, (old, text), known));
    spliced.unwrap_or_else(|| NamedSpan::all_in(path, text))
}

fn splice(path: &str, (old, new): (&[u8], &[u8]), known: &[NamedSpan]) -> Option<Vec<NamedSpan>> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines_with_terminator()));
    let is_same = |(old, new): &(&&[u8], &&[u8])| old == new;
    let head = old.iter().zip(&new).take_while(is_same).count();
    let from_end = old[head..].iter().rev().zip(new[head..].iter().rev());
    let last_changed = old.len() - from_end.take_while(is_same).count();

    let top = top_level(known);
    let before = top.iter().rfind(|it| it.span.end as usize <= head)?;
    let after = top.iter().find(|it| it.span.start as usize > last_changed);
    let (skipped, growth) = (before.span.start - 1, new.len() as i64 - old.len() as i64);
    let after = after.map(|it| (it.span.end, moved(it, growth)));
    let end = after
        .as_ref()
        .map_or(new.len(), |(_, it)| it.span.end as usize);

    let stretch = NamedSpan::all_in(path, &new.get(skipped as usize..end)?.concat());
    let stretch = Vec::from_iter(stretch.iter().map(|it| moved(it, skipped.into())));
    let found = top_level(&stretch);
    let ends_well = (after.as_ref()).is_none_or(|(_, after)| found.last() == Some(&after));
    if found.first() != Some(before) || !ends_well {
        return None;
    }
    let above = known.iter().filter(|it| it.span.end <= skipped).cloned();
    let is_below = |it: &&NamedSpan| (after.as_ref()).is_some_and(|(end, _)| it.span.start > *end);
    let below = known.iter().filter(is_below).map(|it| moved(it, growth));
    Some(above.chain(stretch.iter().cloned()).chain(below).collect())
}

/// The definitions that no other contains. Those that share a line with a neighbour are no place
/// to cut, and are left out.
fn top_level(definitions: &[NamedSpan]) -> Vec<&NamedSpan> {
    let (mut top, mut end): (Vec<&NamedSpan>, u32) = (Vec::new(), 0);
    for definition in definitions {
        if definition.span.start > end {
            top.push(definition);
        } else if definition.span.end > end {
            top.pop_if(|last| last.span.end == end);
        }
        end = end.max(definition.span.end);
    }
    top
}

fn moved(definition: &NamedSpan, lines: i64) -> NamedSpan {
    let shift = |line: u32| (i64::from(line) + lines) as u32;
    NamedSpan {
        span: Span {
            start: shift(definition.span.start),
            end: shift(definition.span.end),
        },
        ..definition.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RUST: &str = "const A: u8 = 1;\n\n/// Adds.\nfn b() {\n    one();\n}\n\nimpl C {\n    fn d() {}\n}\n\nstruct E {\n    f: u8,\n}\n\nfn g() {}\n";
    const PYTHON: &str = "A = 1\n\n@cached\ndef b():\n    one()\n\nclass C:\n    def d(self):\n        pass\n\nE = 2\nG = 3\n";

    #[test]
    fn any_line_added_or_removed_gives_what_a_whole_parse_gives() {
        let added = [
            ["fn new() {}\n", "// A comment.\n"],
            ["NEW = 1\n", "# A comment.\n"],
        ];
        for ((path, old), added) in [("a.rs", RUST), ("a.py", PYTHON)].into_iter().zip(added) {
            let known = NamedSpan::all_in(path, old.as_bytes());
            let lines = Vec::from_iter(old.split_inclusive('\n'));
            for at in 0..=lines.len() {
                let (head, tail) = (lines[..at].concat(), lines[at..].concat());
                let removed = head.clone() + tail.trim_start_matches('\n');
                let is_between = tail.is_empty() || tail.starts_with('\n');
                let added = added.iter().filter(|_| is_between);
                for new in added
                    .map(|line| [&head, *line, &tail].concat())
                    .chain([removed])
                {
                    let found = definitions(path, new.as_bytes(), Some((old.as_bytes(), &known)));
                    assert_eq!(found, NamedSpan::all_in(path, new.as_bytes()), "{new}");
                }
            }
        }
    }

    #[test]
    fn an_edit_inside_a_body_is_spliced_and_an_unclosed_brace_is_not() {
        let known = NamedSpan::all_in("a.rs", RUST.as_bytes());
        let spliced = |new: &str| splice("a.rs", (RUST.as_bytes(), new.as_bytes()), &known);
        let longer = RUST.replace("one();", "one();\n    two();");
        assert_eq!(
            spliced(&longer),
            Some(NamedSpan::all_in("a.rs", longer.as_bytes()))
        );
        assert_eq!(spliced(&RUST.replace("fn b()", "mod open {\nfn b()")), None);
    }
}

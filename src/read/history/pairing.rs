//! Says where each line that a commit changed came from. This is a pure function of two texts.
//!
//! A diff only says that some lines replaced others. To follow a line further back we need the
//! old line that it stands for, and whether the commit changed its meaning:
//!
//! ```text
//! -const SIZE: usize = 8 * (1<<10); // 8 KB
//! +const SIZE: usize = 8 * (1 << 10); // 8 KB      Layout
//! +const SIZE: usize = 8 * (1 << 10); // 8 KiB     Comment
//! +const SIZE: usize = 64 * (1 << 10); // 8 KB     Content
//! ```
//!
//! Lines are paired in three passes: equal lines anywhere in the diff, then lines that share
//! tokens within one hunk, and last the few lines that simply took each other's place.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet, HashSetExt};
use imara_diff::{Algorithm, Diff, InternedInput};

use super::tokens::{Content, Lexer, Line, Token};
use crate::git::Hunk;

/// A line with fewer words than this, such as `return None`, may be equal by chance.
pub const MIN_WORDS_TO_MOVE: usize = 2;
/// Moving up to this many statements changes behaviour, where moving a whole function does not.
const MAX_REORDERED_LINES: usize = 3;
/// Up to this many lines count as overwritten by whatever took their place.
const MAX_OVERWRITTEN_LINES: usize = 3;
/// A larger block that keeps less than this share of its words was rewritten, and the old
/// reasons would mislead. `fn` and the function's name alone stay below it.
const MIN_PERCENT_OF_WORDS_KEPT: usize = 20;
/// Comparing tokens takes quadratic time at worst.
const MAX_TOKENS_IN_HUNK: usize = 40_000;

/// What a commit did to a line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edit {
    /// It was reindented, rewrapped or moved.
    Layout,
    /// It is as it was, but in a new order among its neighbours.
    Reordered,
    /// Only the comment beside the code changed.
    Comment,
    Content,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    /// The old lines that it stands for, counted from 0. A new line has none.
    pub sources: Vec<usize>,
    pub edit: Edit,
}

#[derive(Debug, Default)]
pub struct Pairing {
    /// For each new line that is in a hunk and has words.
    pub origins: BTreeMap<usize, Origin>,
    /// The old lines of code that no new line stands for.
    pub dropped: BTreeSet<usize>,
}

/// The lines of one side that are in a hunk, by number.
type Side = BTreeMap<usize, Line>;

/// Pairs the lines of the hunks that `is_wanted` picks. Their sources may be in any hunk.
pub fn pair(
    lexer: &Lexer,
    (old, new): (&[&[u8]], &[&[u8]]),
    hunks: &[Hunk],
    is_wanted: impl Fn(&Hunk) -> bool,
) -> Pairing {
    let mut pairer = Pairer {
        old: lexer.lines(old, hunks.iter().flat_map(|hunk| hunk.old.clone())),
        new: lexer.lines(new, hunks.iter().flat_map(|hunk| hunk.new.clone())),
        origins: BTreeMap::new(),
        used: HashSet::new(),
    };
    for block in equal_blocks(&pairer.old, &pairer.new) {
        let Some(&(first_old, first_new)) = block.first() else {
            continue;
        };
        let hunk = hunks.get(hunks.partition_point(|hunk| hunk.new.end <= first_new));
        let has_moved = hunk.is_none_or(|hunk| !hunk.old.contains(&first_old));
        let is_statement = new[first_new].first().is_some_and(u8::is_ascii_whitespace);
        let edit = match has_moved && is_statement && block.len() <= MAX_REORDERED_LINES {
            true => Edit::Reordered,
            false => Edit::Layout,
        };
        for (source, line) in block {
            pairer.link(source, line, edit);
        }
    }
    let mut dropped = BTreeSet::new();
    for hunk in hunks.iter().filter(|hunk| is_wanted(hunk)) {
        let (old, new) = pairer.unpaired(hunk);
        if !pairer.is_rewritten(hunk) {
            pairer.pair_by_tokens(&old, &new);
            pairer.pair_by_place(hunk);
        }
        let (old, new) = pairer.unpaired(hunk);
        let is_code = |at: &usize| pairer.old[at].content == Content::Code;
        dropped.extend(old.into_iter().filter(is_code));
        let added = Origin {
            sources: Vec::new(),
            edit: Edit::Content,
        };
        let added = new.into_iter().map(|line| (line, added.clone()));
        pairer.origins.extend(added);
    }
    Pairing {
        origins: pairer.origins,
        dropped,
    }
}

/// The old and new number of each line in runs that both sides have, such as a function that
/// left one file and appeared in another. Each run grows both ways from a line that each side has
/// exactly once.
pub fn equal_blocks(old: &Side, new: &Side) -> Vec<Vec<(usize, usize)>> {
    let (old, new) = (Vec::from_iter(old), Vec::from_iter(new));
    let unique = |side: &[(&usize, &Line)]| {
        let mut places: HashMap<u64, Option<usize>> = HashMap::new();
        for (index, (_, line)) in side.iter().enumerate() {
            let place = places.entry(line.key);
            place.and_modify(|seen| *seen = None).or_insert(Some(index));
        }
        places
    };
    let (in_old, in_new) = (unique(&old), unique(&new));
    let (mut blocks, mut taken, mut next) = (Vec::new(), HashSet::new(), 0);
    for (index, (_, line)) in new.iter().enumerate() {
        let is_anchor =
            index >= next && word_count(line) >= MIN_WORDS_TO_MOVE && in_new[&line.key].is_some();
        let Some(source) = in_old
            .get(&line.key)
            .copied()
            .flatten()
            .filter(|_| is_anchor)
        else {
            continue;
        };
        let is_equal = |&(from, to): &(usize, usize)| {
            old[from].1.key == new[to].1.key && !taken.contains(&from)
        };
        let before = (0..source).rev().zip((next..index).rev());
        let mut block: Vec<_> = before.take_while(is_equal).collect();
        block.reverse();
        block.extend(
            (source..old.len())
                .zip(index..new.len())
                .take_while(is_equal),
        );
        next = block.last().map_or(next, |(_, to)| to + 1);
        taken.extend(block.iter().map(|(from, _)| *from));
        let numbered = block.iter().map(|&(from, to)| (*old[from].0, *new[to].0));
        blocks.push(numbered.collect());
    }
    blocks
}

struct Pairer {
    old: Side,
    new: Side,
    origins: BTreeMap<usize, Origin>,
    /// The old lines that some new line stands for.
    used: HashSet<usize>,
}

impl Pairer {
    fn link(&mut self, source: usize, line: usize, edit: Edit) {
        let origin = self.origins.entry(line).or_insert(Origin {
            sources: Vec::new(),
            edit,
        });
        origin.sources.push(source);
        origin.edit = origin.edit.max(edit);
        self.used.insert(source);
    }

    fn unpaired(&self, hunk: &Hunk) -> (Vec<usize>, Vec<usize>) {
        let old = self.old.range(hunk.old.clone()).map(|(at, _)| *at);
        let new = self.new.range(hunk.new.clone()).map(|(at, _)| *at);
        (
            old.filter(|at| !self.used.contains(at)).collect(),
            new.filter(|at| !self.origins.contains_key(at)).collect(),
        )
    }

    fn is_rewritten(&self, hunk: &Hunk) -> bool {
        let words = |side: &Side, lines: &Range<usize>| -> HashSet<Token> {
            let tokens = side.range(lines.clone()).flat_map(|(_, line)| &line.tokens);
            tokens.filter(|token| token.is_word).copied().collect()
        };
        if self.old.range(hunk.old.clone()).count() <= MAX_OVERWRITTEN_LINES {
            return false;
        }
        let (old, new) = (words(&self.old, &hunk.old), words(&self.new, &hunk.new));
        let kept = old.intersection(&new).count();
        100 * kept < MIN_PERCENT_OF_WORDS_KEPT * old.len()
    }

    /// Links two lines when a diff of their tokens finds half of either one's words in the other.
    fn pair_by_tokens(&mut self, old: &[usize], new: &[usize]) {
        let tokens = |side: &Side, lines: &[usize]| -> Vec<(usize, Token)> {
            let of = |at: &usize| Vec::from_iter(side[at].tokens.iter().map(|token| (*at, *token)));
            lines.iter().flat_map(of).collect()
        };
        let (before, after) = (tokens(&self.old, old), tokens(&self.new, new));
        if before.is_empty() || after.is_empty() || before.len() + after.len() > MAX_TOKENS_IN_HUNK
        {
            return;
        }
        let mut input = InternedInput::default();
        input.update_before(before.iter().map(|(_, token)| *token));
        input.update_after(after.iter().map(|(_, token)| *token));
        let diff = Diff::compute(Algorithm::Myers, &input);
        let (old_kept, old_edits) = split_kept(&before, |index| diff.is_removed(index));
        let (new_kept, new_edits) = split_kept(&after, |index| diff.is_added(index));

        let mut shared: BTreeMap<(usize, usize), usize> = BTreeMap::new();
        for ((source, token), (line, _)) in old_kept.into_iter().zip(new_kept) {
            *shared.entry((source, line)).or_default() += usize::from(token.is_word);
        }
        for ((source, line), words) in shared {
            let (was, is) = (&self.old[&source], &self.new[&line]);
            if words == 0 || 2 * words < word_count(was).min(word_count(is)) {
                continue;
            }
            let edit = match old_edits.get(&source).max(new_edits.get(&line)) {
                // A line that is only a comment has no other content.
                Some(_) if is.content == Content::Comment => Edit::Content,
                edit => edit.copied().unwrap_or(Edit::Layout),
            };
            self.link(source, line, edit);
        }
    }

    /// Links the leftovers of a small replacement in order: code to code, and comment to comment.
    fn pair_by_place(&mut self, hunk: &Hunk) {
        let (old, new) = self.unpaired(hunk);
        for content in [Content::Code, Content::Comment] {
            let only = |side: &Side, lines: &[usize]| -> Vec<usize> {
                let lines = lines.iter().copied();
                lines.filter(|at| side[at].content == content).collect()
            };
            let (old, new) = (only(&self.old, &old), only(&self.new, &new));
            let steps = old.len().max(new.len());
            if old.is_empty() || new.is_empty() || steps > MAX_OVERWRITTEN_LINES {
                continue;
            }
            for step in 0..steps {
                let pick = |lines: &[usize]| lines[step * lines.len() / steps];
                self.link(pick(&old), pick(&new), Edit::Content);
            }
        }
    }
}

/// The tokens that a diff kept, and for each line that lost or gained one, the greatest edit.
fn split_kept(
    tokens: &[(usize, Token)],
    is_changed: impl Fn(u32) -> bool,
) -> (Vec<(usize, Token)>, HashMap<usize, Edit>) {
    let (mut kept, mut edits) = (Vec::new(), HashMap::new());
    for (index, &(line, token)) in (0..).zip(tokens) {
        match (is_changed(index), token.is_comment) {
            (false, _) => kept.push((line, token)),
            (true, true) => _ = edits.entry(line).or_insert(Edit::Comment),
            (true, false) => _ = edits.insert(line, Edit::Content),
        }
    }
    (kept, edits)
}

fn word_count(line: &Line) -> usize {
    line.tokens.iter().filter(|token| token.is_word).count()
}

#[cfg(test)]
mod tests {
    use bstr::ByteSlice;
    use proptest::prelude::*;

    use super::*;

    fn pairing(old: &str, new: &str) -> Pairing {
        let hunks = Hunk::between(old.as_bytes(), new.as_bytes());
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.as_bytes().lines()));
        pair(&Lexer::for_file("a.rs"), (&old, &new), &hunks, |_| true)
    }

    fn origins(old: &str, new: &str) -> Vec<(usize, Vec<usize>, Edit)> {
        let origins = pairing(old, new).origins.into_iter();
        origins.map(|(at, it)| (at, it.sources, it.edit)).collect()
    }

    #[test]
    fn an_edit_is_told_from_a_comment_and_a_reformatting() {
        let old = "const SIZE: usize = 8 * (1<<10); // 8 KB\n";
        for (new, edit) in [
            ("const SIZE: usize = 8 * (1 << 10); // 8 KB\n", Edit::Layout),
            ("const SIZE: usize = 8 * (1<<10); // 8 KiB\n", Edit::Comment),
            ("const SIZE: usize = 64 * (1<<10); // 8 KB\n", Edit::Content),
            ("const SIZE: usize = 8; // 8 KB\n", Edit::Content),
            ("static OTHER: Size = Size::new();\n", Edit::Content),
        ] {
            assert_eq!(origins(old, new), [(0, vec![0], edit)], "{new}");
        }
    }

    #[test]
    fn a_wrapped_line_keeps_its_history_on_every_part() {
        let (joined, wrapped) = ("run(first, second);\n", "run(\n  first,\n  second,\n);\n");
        let split = origins(joined, wrapped);
        assert_eq!(Vec::from_iter(split.iter().map(|it| it.0)), [0, 1, 2]);
        assert!(split.iter().all(|it| it.1 == [0]), "{split:?}");
    }

    #[test]
    fn swapped_statements_are_reordered_and_a_rewrite_has_no_sources() {
        let swapped = origins(
            "  file.close();\n  log(a, b);\n  log(c, d);\n  file.flush();\n",
            "  file.flush();\n  file.close();\n  log(a, b);\n  log(c, d);\n",
        );
        assert_eq!(swapped, [(0, vec![3], Edit::Reordered)]);

        let old = "fn parse() {\n a1(b1, c1);\n a2(b2, c2);\n a3(b3, c3);\n a4(b4);\n}\n";
        let rewritten = pairing(old, "fn parse(text: &str) {\n run(text)\n}\n");
        assert!(rewritten.origins.values().all(|it| it.sources.is_empty()));
        assert_eq!(rewritten.dropped.len(), 5);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn reindenting_never_changes_content(lines in prop::collection::vec("[a-d]{1,2}( [a-d+(]{1,2}){0,3}", 1..20)) {
            let text = |indent: &str| String::from_iter(lines.iter().map(|line| format!("{indent}{line}\n")));
            for (at, sources, edit) in origins(&text(""), &text("  ")) {
                prop_assert_eq!(edit, Edit::Layout);
                prop_assert_eq!(sources, [at]);
            }
        }

        #[test]
        fn sources_are_lines_of_the_old_text(old in "[ab \"/*\n]{0,80}", new in "[ab \"/*\n]{0,80}") {
            let sources = origins(&old, &new).into_iter().flat_map(|origin| origin.1);
            prop_assert!(sources.max().is_none_or(|last| last < old.lines().count()));
        }
    }
}

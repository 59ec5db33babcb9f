//! The evidence that two files' changes belong together, and that two groups do not.

// `f64::ln_1p` would load a shared library at the start of every hook.
use libm::log1p as ln_1p;

use super::edit::Edit;
use super::footprint::FileHistory;
use super::role::{Role, pieces};
use super::set::{Set, hash};

pub const LINK_SIGNALS: usize = 42;
const GROUP_SIGNALS: usize = 14;
/// Those about the two groups, and then the mean of each link signal between them.
pub const CUT_SIGNALS: usize = GROUP_SIGNALS + LINK_SIGNALS;

/// An edit with fewer identifiers says too little to be told from another.
const MIN_CODE_WORDS: f64 = 3.0;
/// Unrelated code nearly always shares a word or two, such as `iter`. Up to this cosine between
/// two edits' words, that is taken for chance.
const CHANCE_OVERLAP: f64 = 0.15;

/// A value for each pair of files. Row `a` holds those of file `a` with the files before it.
pub type Pairs<T> = [Vec<T>];

pub fn between<T>(pairs: &Pairs<T>, a: usize, b: usize) -> Option<&T> {
    pairs.get(a.max(b))?.get(a.min(b))
}

/// Measures the link signals of each pair of files.
pub fn pairs(edits: &[Edit]) -> Vec<Vec<[f64; LINK_SIGNALS]>> {
    let row = |(at, a): (usize, &Edit)| edits.iter().take(at).map(|b| link(a, b)).collect();
    edits.iter().enumerate().map(row).collect()
}

fn flag(holds: bool) -> f64 {
    f64::from(u8::from(holds))
}

/// Tells whether one file is a test and the other is the code that it is named for.
pub fn is_test_of(a: &Edit, b: &Edit) -> bool {
    (a.role == Role::Test) != (b.role == Role::Test) && a.topic == b.topic
}

/// Returns the logarithm of how much more often two files' folders changed together than chance
/// would have it. This speaks for files that are too new or too quiet to have a history.
fn folder_lift(a: &FileHistory, b: &FileHistory) -> f64 {
    let together = a.folder_commits.shared(&b.folder_commits);
    let by_chance = a.folder_commits.size() * b.folder_commits.size() / (a.project_commits + 1.0);
    // This adds half a commit to both counts, so that a short history says little.
    ln_1p(2.0 * together) - ln_1p(2.0 * by_chance)
}

/// Returns the share of the project's commits that change a test. It is the same for every pair, so
/// it moves the threshold to suit the project.
fn test_share(history: &FileHistory) -> f64 {
    // Five imagined commits, two of them with a test, keep a young project near the usual share.
    (history.project_test_commits + 2.0) / (history.project_commits + 5.0)
}

pub fn link(a: &Edit, b: &Edit) -> [f64; LINK_SIGNALS] {
    let either = |measure: &dyn Fn(&Edit, &Edit) -> f64| measure(a, b).max(measure(b, a));
    let both = |holds: &dyn Fn(&Edit) -> bool| flag(holds(a) && holds(b));
    let one = |holds: &dyn Fn(&Edit) -> bool| flag(holds(a) != holds(b));
    let within = |part: &Set, whole: &Set| part.shared(whole) / (part.size() + 1.0);
    let growth = |edit: &Edit| (edit.added as f64 - edit.removed as f64) / edit.size().max(1.0);
    let ((folder_a, _, kind_a), (folder_b, _, kind_b)) = (pieces(&a.path), pieces(&b.path));
    // Sharing nothing means more, and a like shape less, the more both edits say.
    let said = a.delta.size().min(b.delta.size());
    let is_apart = flag(a.words.shared(&b.words) + a.stems.shared(&b.stems) == 0.0);
    let apart = is_apart * ln_1p(said.min(8.0));
    let (past_a, past_b) = (&a.history, &b.history);
    let (commits_a, commits_b) = (past_a.commits.size(), past_b.commits.size());
    let together = past_a.commits.shared(&past_b.commits);
    let rarer = commits_a.min(commits_b);
    [
        1.0,
        // Identifiers.
        ln_1p(a.words.shared(&b.words)),
        a.words.cosine(&b.words).sqrt(),
        a.delta.cosine(&b.delta).sqrt(),
        ln_1p(a.novel.shared(&b.novel)),
        either(&|a, b| within(&a.novel, &b.words)).sqrt(),
        a.stems.cosine(&b.stems).sqrt(),
        ln_1p(a.lines.shared(&b.lines).min(3.0)),
        ln_1p(either(&|a, b| a.scope.shared(&b.words))),
        either(&|a, b| within(&a.scope_stems, &b.stems)).sqrt(),
        either(&|a, b| within(&a.words, &b.vocabulary)),
        apart,
        apart * both(&|edit| edit.role == Role::Source),
        apart * flag(together == 0.0),
        // Names.
        either(&|a, b| flag(b.words.has(hash(a.topic.as_bytes())))),
        either(&|a, b| within(&a.topic_stems, &b.stems)),
        either(&|a, b| within(&a.topic_stems, &b.scope_stems)),
        either(&|a, b| flag(b.vocabulary.has(hash(a.topic.as_bytes())))),
        flag(a.topic == b.topic),
        flag(folder_a == folder_b),
        flag(kind_a == kind_b),
        // History.
        together / (rarer + 2.0),
        (together / (commits_a * commits_b).sqrt().max(1.0)).sqrt(),
        ln_1p(rarer) * flag(together == 0.0),
        past_a.recency.min(past_b.recency),
        past_a.recency.max(past_b.recency),
        flag(folder_a != folder_b) * folder_lift(past_a, past_b),
        test_share(past_a),
        // Roles.
        one(&|edit| edit.role == Role::Test) * both(&|edit| edit.role != Role::Setup),
        both(&|edit| edit.role == Role::Test),
        one(&|edit| edit.role == Role::Setup),
        both(&|edit| edit.role == Role::Setup),
        // The shape of the edits.
        both(&|edit| edit.is_comment),
        one(&|edit| edit.is_comment),
        both(&|edit| edit.is_created) + both(&|edit| edit.is_deleted),
        both(&|edit| edit.added == edit.removed),
        one(&|edit| edit.delta.size() == 0.0),
        a.marks.cosine(&b.marks) / (1.0 + said),
        a.marks.cosine(&b.marks) * (1.0 - is_apart),
        (growth(a) - growth(b)).abs(),
        ln_1p(a.size().min(b.size())),
        ln_1p(a.size().max(b.size())),
    ]
}

/// Measures the evidence that two groups are separate. `links` gives the strength of each pair's
/// link, as log odds.
///
/// What keeps a pair of files together is not what keeps two groups together, so the link signals
/// are weighed again here.
pub fn cut(
    edits: &[Edit],
    pairs: &Pairs<[f64; LINK_SIGNALS]>,
    links: &dyn Fn(usize, usize) -> f64,
    sides: [&[usize]; 2],
) -> [f64; CUT_SIGNALS] {
    let [left, right] = sides;
    let mut means = [0.0; LINK_SIGNALS];
    let count = (left.len() * right.len()) as f64;
    for &a in left {
        for signals in right.iter().filter_map(|&b| between(pairs, a, b)) {
            for (mean, signal) in means.iter_mut().zip(signals) {
                *mean += signal / count;
            }
        }
    }
    let mut all = of_groups(edits, links, sides).into_iter().chain(means);
    std::array::from_fn(|_| all.next().unwrap_or_default())
}

fn of_groups(
    edits: &[Edit],
    links: &dyn Fn(usize, usize) -> f64,
    sides: [&[usize]; 2],
) -> [f64; GROUP_SIGNALS] {
    let [left, right] = sides;
    let nearest = |file: usize, others: &[usize]| {
        let others = others.iter().filter(|other| **other != file);
        others.map(|other| links(file, *other)).reduce(f64::max)
    };
    let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len().max(1) as f64;
    let across = left
        .iter()
        .flat_map(|a| right.iter().map(|b| links(*a, *b)));
    let across: Vec<f64> = across.collect();
    let inside = sides
        .iter()
        .flat_map(|side| side.iter().filter_map(|file| nearest(*file, side)));
    let inside: Vec<f64> = inside.map(|link| link.min(4.0)).collect();
    let files = |side: usize| {
        let side = sides.get(side).copied().unwrap_or_default();
        side.iter().filter_map(|file| edits.get(*file))
    };
    let sizes = [0, 1].map(|side| files(side).map(Edit::size).sum::<f64>());
    let hunks = [0, 1].map(|side| files(side).map(|edit| edit.hunks).sum::<usize>() as f64);
    let has = |side, role| files(side).any(|edit| edit.role == role);
    let all = |side, role| files(side).all(|edit| edit.role == role);
    let is_related = |a: &Edit, b: &Edit| a.words.shared(&b.words) + a.stems.shared(&b.stems) > 0.0;
    let are_strangers = !files(0).any(|a| files(1).any(|b| is_related(a, b)));
    let has_code = |side| files(side).any(is_code);
    let is_tested = |side| files(side).any(|a| files(side).any(|b| tests(a, b)));
    let least = |[a, b]: [f64; 2]| ln_1p(a.min(b));
    let most = |[a, b]: [f64; 2]| ln_1p(a.max(b));
    [
        1.0,
        across.iter().copied().reduce(f64::max).unwrap_or_default(),
        mean(&across),
        flag(are_strangers && has_code(0) && has_code(1)),
        flag(is_tested(0) && is_tested(1)),
        mean(&inside),
        flag(inside.is_empty()),
        ln_1p((left.len() + right.len()) as f64 - 1.0),
        ln_1p(left.len().min(right.len()) as f64 - 1.0),
        least(sizes),
        most(sizes),
        least(hunks),
        flag(has(0, Role::Test) && has(1, Role::Test)),
        flag(
            (all(0, Role::Test) && !has(1, Role::Test))
                || (all(1, Role::Test) && !has(0, Role::Test)),
        ),
    ]
}

fn is_code(edit: &Edit) -> bool {
    edit.role == Role::Source && edit.words.size() >= MIN_CODE_WORDS
}

/// Tells whether one edit tests the other, going by the files' names or by a new identifier.
fn tests(a: &Edit, b: &Edit) -> bool {
    is_test_of(a, b)
        || (a.role == Role::Test && b.role == Role::Source && a.novel.shared(&b.novel) > 0.0)
}

/// Tells whether each side is code that holds together, and nothing holds the two together.
///
/// A side holds together when it has its own test, or two of its files gain or lose the same name.
/// The case is too rare in history for the model to learn, and the model doubts a cut more, the
/// more files there are.
pub fn is_plainly_two(edits: &[Edit], sides: [&[usize]; 2]) -> bool {
    let [left, right] =
        sides.map(|side| Vec::from_iter(side.iter().filter_map(|at| edits.get(*at))));
    let holds_together = |side: &[&Edit]| {
        let is_bound = |a: &Edit, b: &Edit| {
            let shares_name = a.role == Role::Source && a.novel.shared(&b.novel) > 0.0;
            a.path != b.path && (shares_name || is_code(a) && is_test_of(a, b))
        };
        side.iter().any(|a| side.iter().any(|b| is_bound(a, b)))
    };
    let is_related = |a: &Edit, b: &Edit| {
        a.compounds.shared(&b.compounds) > 0.0 || a.words.cosine(&b.words) >= CHANCE_OVERLAP
    };
    holds_together(&left)
        && holds_together(&right)
        && !left.iter().any(|a| right.iter().any(|b| is_related(a, b)))
}

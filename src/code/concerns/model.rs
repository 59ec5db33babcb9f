//! Groups files by the links between them. It joins the closest groups until two are left, and then
//! judges whether those two are separate concerns.

use super::edit::Edit;
use super::signals::{self, CUT_SIGNALS, LINK_SIGNALS, Pairs};

/// Two logistic models. `make concerns-eval` fits them.
pub struct Model {
    pub link: [f64; LINK_SIGNALS],
    pub cut: [f64; CUT_SIGNALS],
    /// A cut that scores more separates two concerns.
    pub threshold: f64,
}

pub struct Cut {
    pub sides: [Vec<usize>; 2],
    pub signals: [f64; CUT_SIGNALS],
    pub is_plainly_two: bool,
}

pub fn score(weights: &[f64], signals: &[f64]) -> f64 {
    weights.iter().zip(signals).map(|(a, b)| a * b).sum()
}

impl Model {
    /// Scores each pair of files.
    pub fn links(&self, pairs: &Pairs<[f64; LINK_SIGNALS]>) -> Vec<Vec<f64>> {
        let strength = |signals: &[f64; LINK_SIGNALS]| score(&self.link, signals);
        let rows = pairs.iter();
        rows.map(|row| row.iter().map(strength).collect()).collect()
    }

    pub fn suspicion(&self, cut: &Cut) -> f64 {
        if cut.is_plainly_two {
            f64::INFINITY
        } else {
            score(&self.cut, &cut.signals)
        }
    }

    /// Returns the concerns, each as a list of indexes into `edits`.
    pub fn groups(&self, edits: &[Edit]) -> Vec<Vec<usize>> {
        let pairs = signals::pairs(edits);
        let links = self.links(&pairs);
        let (mut open, mut groups) = (vec![(0..edits.len()).collect::<Vec<_>>()], Vec::new());
        while let Some(mut files) = open.pop() {
            files.sort_unstable();
            match weakest_cut(edits, &pairs, &links, &files) {
                Some(cut) if self.suspicion(&cut) > self.threshold => {
                    open.extend(cut.sides);
                }
                _ => groups.push(files),
            }
        }
        groups.sort();
        groups
    }
}

/// Splits the files in two where their links are weakest. Returns `None` if they cannot be split,
/// since a test always stays with its code.
pub fn weakest_cut(
    edits: &[Edit],
    pairs: &Pairs<[f64; LINK_SIGNALS]>,
    links: &Pairs<f64>,
    files: &[usize],
) -> Option<Cut> {
    let link = |a: usize, b: usize| signals::between(links, a, b).copied().unwrap_or_default();
    // The sum of the links between each two groups. A bond outweighs any number of them.
    const BOND: f64 = 1e9;
    let mut sums = Vec::new();
    for &a in files {
        let strength = |&b: &usize| {
            let is_bound = signals::is_test_of(edits.get(a)?, edits.get(b)?);
            Some(if is_bound { BOND } else { link(a, b) })
        };
        sums.push(files.iter().map(strength).collect::<Option<Vec<_>>>()?);
    }
    let mut groups: Vec<Vec<usize>> = files.iter().map(|file| vec![*file]).collect();
    while groups.len() > 2 {
        let mut best = (f64::NEG_INFINITY, 0, 1);
        for (b, (row, group)) in sums.iter().zip(&groups).enumerate() {
            for (a, (sum, other)) in row.iter().zip(&groups).enumerate().take(b) {
                let mean = sum / (group.len() * other.len()) as f64;
                if mean > best.0 {
                    best = (mean, a, b);
                }
            }
        }
        let (_, a, b) = best;
        let (members, row) = (groups.remove(b), sums.remove(b));
        groups.get_mut(a)?.extend(members);
        for (sum, more) in sums.get_mut(a)?.iter_mut().zip(row) {
            *sum += more;
        }
        for row in &mut sums {
            let more = row.remove(b);
            *row.get_mut(a)? += more;
        }
    }
    let sides: [Vec<usize>; 2] = groups.try_into().ok()?;
    (*sums.first()?.get(1)? < BOND / 2.0).then(|| Cut {
        signals: signals::cut(edits, pairs, &link, sides.each_ref().map(Vec::as_slice)),
        is_plainly_two: signals::is_plainly_two(edits, sides.each_ref().map(Vec::as_slice)),
        sides,
    })
}

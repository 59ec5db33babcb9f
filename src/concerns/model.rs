//! From links between files to groups: join the closest until two are left, then judge that cut.

use super::edit::Edit;
use super::signals::{self, CUT_SIGNALS, LINK_SIGNALS};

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
}

pub fn score(weights: &[f64], signals: &[f64]) -> f64 {
    weights.iter().zip(signals).map(|(a, b)| a * b).sum()
}

impl Model {
    /// Row `a` holds the links of file `a` to the files before it.
    pub fn links(&self, edits: &[Edit]) -> Vec<Vec<f64>> {
        let row = |(at, a): (usize, &Edit)| {
            let earlier = edits.iter().take(at);
            earlier
                .map(|b| score(&self.link, &signals::link(a, b)))
                .collect()
        };
        edits.iter().enumerate().map(row).collect()
    }

    /// The concerns, as places in `edits`.
    pub fn groups(&self, edits: &[Edit]) -> Vec<Vec<usize>> {
        let links = self.links(edits);
        let (mut open, mut groups) = (vec![(0..edits.len()).collect::<Vec<_>>()], Vec::new());
        while let Some(mut files) = open.pop() {
            files.sort_unstable();
            match weakest_cut(edits, &links, &files) {
                Some(cut) if score(&self.cut, &cut.signals) > self.threshold => {
                    open.extend(cut.sides);
                }
                _ => groups.push(files),
            }
        }
        groups.sort();
        groups
    }
}

/// `None` when the files cannot be parted: a test always stays with its code.
pub fn weakest_cut(edits: &[Edit], links: &[Vec<f64>], files: &[usize]) -> Option<Cut> {
    let link = |a: usize, b: usize| {
        let found = links.get(a.max(b)).and_then(|row| row.get(a.min(b)));
        found.copied().unwrap_or_default()
    };
    let mut pairs = Vec::new();
    for (at, &a) in files.iter().enumerate() {
        for (other, &b) in files.iter().enumerate().take(at) {
            let is_bound = signals::is_test_of(edits.get(a)?, edits.get(b)?);
            pairs.push((if is_bound { f64::INFINITY } else { link(a, b) }, at, other));
        }
    }
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut owners: Vec<usize> = (0..files.len()).collect();
    let mut groups = files.len();
    for (strength, a, b) in pairs {
        let (a, b) = (*owners.get(a)?, *owners.get(b)?);
        if a == b {
            continue;
        }
        if groups == 2 && strength.is_finite() {
            let sides = [a, b].map(|group| {
                let members = files
                    .iter()
                    .zip(&owners)
                    .filter(|(_, owner)| **owner == group);
                members.map(|(file, _)| *file).collect::<Vec<_>>()
            });
            let signals = signals::cut(edits, &link, sides.each_ref().map(Vec::as_slice));
            return Some(Cut { sides, signals });
        }
        for owner in owners.iter_mut().filter(|owner| **owner == b) {
            *owner = a;
        }
        groups -= 1;
    }
    None
}

//! Fitting the two logistic models.

use crate::cases::Case;
use crate::model::{Cut, Model, score, weakest_cut};
use crate::signals::{CUT_SIGNALS, LINK_SIGNALS};

/// The penalties on large weights.
const LINK_RIDGE: f64 = 0.0003;
const CUT_RIDGE: f64 = 0.0005;
/// The clean cuts together count this many times as much as the tangled ones. The threshold sits
/// where false alarms are rare, so that is where the model has to rank well.
const CLEAN_WEIGHT: f64 = 4.0;

/// Signals, the answer, and how much the example counts.
type Example<const N: usize> = ([f64; N], bool, f64);

/// Fits a logistic model by Newton's method, with a ridge penalty. The examples whose answer is
/// yes get a total weight of 1, and the others one of `negative_weight`.
fn logistic<const N: usize>(examples: &[Example<N>], ridge: f64, negative_weight: f64) -> [f64; N] {
    let total = |answer| {
        examples
            .iter()
            .filter(|e| e.1 == answer)
            .map(|e| e.2)
            .sum::<f64>()
    };
    let totals = [total(false) / negative_weight, total(true)];
    let mut weights = [0.0; N];
    for _ in 0..7 {
        let mut slope = weights.map(|weight| ridge * weight);
        let mut curve = [[0.0; N]; N];
        for (signals, answer, share) in examples {
            let share = share / totals[usize::from(*answer)];
            let chance = 1.0 / (1.0 + (-score(&weights, signals)).exp());
            for (at, signal) in signals
                .iter()
                .enumerate()
                .filter(|(_, signal)| **signal != 0.0)
            {
                slope[at] += share * (chance - f64::from(u8::from(*answer))) * signal;
                let scale = share * chance * (1.0 - chance) * signal;
                for (cell, other) in curve[at].iter_mut().zip(signals) {
                    *cell += scale * other;
                }
            }
        }
        for (at, row) in curve.iter_mut().enumerate() {
            row[at] += ridge;
        }
        for pivot in 0..N {
            let lead = curve[pivot];
            for at in (0..N).filter(|at| *at != pivot) {
                let scale = curve[at][pivot] / lead[pivot];
                slope[at] -= scale * slope[pivot];
                for (cell, other) in curve[at].iter_mut().zip(lead) {
                    *cell -= scale * other;
                }
            }
        }
        for (at, weight) in weights.iter_mut().enumerate() {
            *weight -= slope[at] / curve[at][at];
        }
    }
    weights.map(|weight| (weight * 1000.0).round() / 1000.0)
}

fn cut(model: &Model, case: &Case) -> Option<Cut> {
    let files: Vec<_> = (0..case.edits.len()).collect();
    weakest_cut(&case.edits, &case.pairs, &model.links(&case.pairs), &files)
}

/// Scores a case. The detector flags a change when this score exceeds its threshold.
pub fn suspicion(model: &Model, case: &Case) -> f64 {
    cut(model, case).map_or(f64::NEG_INFINITY, |cut| model.suspicion(&cut))
}

/// Fits both models. Each project counts the same, and clean cases are weighted to the sizes of
/// tangled ones.
pub fn model(projects: &[&[Case]]) -> Model {
    let mut cases = Vec::new();
    for project in projects {
        let class = |case: &Case| (case.files * case.files).ilog2().min(7) as usize;
        let mut counts = [[0.0; 8]; 2];
        for case in *project {
            counts[usize::from(case.is_tangled)][class(case)] += 1.0;
        }
        let tangled: f64 = counts[1].iter().sum();
        cases.extend(project.iter().filter(|case| case.files > 1).map(|case| {
            let alike = counts[usize::from(case.is_tangled)][class(case)];
            (case, counts[1][class(case)] / alike / tangled.max(1.0))
        }));
    }
    let mut pairs = Vec::new();
    for (case, share) in &cases {
        let share = share / (case.files * (case.files - 1) / 2) as f64;
        for (a, row) in case.pairs.iter().enumerate() {
            let is_together = |b: usize| (a < case.first) == (b < case.first);
            let row = row.iter().enumerate();
            pairs.extend(row.map(|(b, signals)| (*signals, is_together(b), share)));
        }
    }
    let mut model = Model {
        link: logistic::<LINK_SIGNALS>(&pairs, LINK_RIDGE, 1.0),
        cut: [0.0; CUT_SIGNALS],
        threshold: 0.0,
    };
    let cuts = cases
        .iter()
        .filter_map(|(case, share)| Some((cut(&model, case)?.signals, case.is_tangled, *share)));
    model.cut = logistic(&cuts.collect::<Vec<_>>(), CUT_RIDGE, CLEAN_WEIGHT);
    model
}

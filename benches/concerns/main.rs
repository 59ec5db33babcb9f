//! Measures concern detection on real projects, holding each out in turn.
//!
//! It compiles the detector's own files, and needs nothing else: see `make concerns-eval`.

#![allow(dead_code, reason = "the product uses more of the shared files")]

#[path = "../../src/code/concerns/edit.rs"]
mod edit;
#[path = "../../src/code/concerns/model.rs"]
mod model;
#[path = "../../src/code/concerns/role.rs"]
mod role;
#[path = "../../src/code/concerns/signals.rs"]
mod signals;

mod cases;
mod fit;
mod project;

use std::io::{Error, Result};

use cases::Case;

/// Thresholds aim under the 10% allowed, since a new project differs.
const FALSE_ALARMS: f64 = 0.07;

type Measure<'a> = &'a dyn Fn(&Case) -> f64;
type Clean = fn(&Case) -> bool;

const NATURAL: Clean = |case| !case.is_tangled;
const MATCHED: Clean = |case| case.is_matched;

/// Returns the lowest threshold whose false alarms, averaged over the projects, stay within
/// `allowed`.
fn threshold(projects: &[&[Case]], measure: Measure<'_>, clean: Clean, allowed: f64) -> f64 {
    let mut scores = Vec::new();
    for cases in projects {
        let cases = || cases.iter().filter(|case| clean(case));
        let share = 1.0 / (cases().count() * projects.len()) as f64;
        scores.extend(cases().map(|case| (measure(case), share)));
    }
    scores.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut alarms = 0.0;
    let first_over = scores.into_iter().find(|(_, share)| {
        alarms += share;
        alarms > allowed
    });
    first_over.map_or(f64::INFINITY, |(score, _)| score)
}

/// Returns the percentage of the tangled cases that are flagged, and that of the clean ones.
fn rates(cases: &[Case], measure: Measure<'_>, clean: Clean, threshold: f64) -> [f64; 2] {
    [|case: &Case| case.is_tangled, clean].map(|chosen| {
        let cases = || cases.iter().filter(|case| chosen(case));
        let flagged = cases().filter(|case| measure(case) > threshold).count();
        100.0 * flagged as f64 / cases().count().max(1) as f64
    })
}

fn print_row(name: &str, rows: &[[[f64; 2]; 3]]) {
    let mean = |column: usize, at: usize| {
        rows.iter().map(|row| row[column][at]).sum::<f64>() / rows.len() as f64
    };
    let cells = [0, 1, 2].map(|column| format!("{:.1} / {:.1}", mean(column, 0), mean(column, 1)));
    println!("| {name} | {} |", cells.join(" | "));
}

fn main() -> Result<()> {
    let folders: Vec<String> = std::env::args().skip(1).collect();
    if folders.len() < 2 {
        return Err(Error::other(
            "name two or more clones: make concerns-eval REPOS='a b c d'",
        ));
    }
    let projects = folders
        .iter()
        .map(|folder| cases::of(folder))
        .collect::<Result<Vec<_>>>()?;
    let projects: Vec<&[Case]> = projects.iter().map(Vec::as_slice).collect();
    println!("Percent of tangled cases flagged / percent false alarms, on the held-out project.\n");
    println!("| | Natural | Matched | Natural, at the matched threshold |\n|---|---|---|---|");
    let mut results = [const { Vec::new() }; 3];
    for (at, (folder, held)) in folders.iter().zip(&projects).enumerate() {
        let mut rest = projects.clone();
        rest.remove(at);
        let model = fit::model(&rest);
        let measures: [Measure<'_>; 3] = [
            &|case| fit::suspicion(&model, case),
            &|case| case.files as f64,
            &|case| case.folders as f64,
        ];
        for (rows, measure) in results.iter_mut().zip(measures) {
            let [natural, matched] =
                [NATURAL, MATCHED].map(|clean| threshold(&rest, measure, clean, FALSE_ALARMS));
            let columns = [(NATURAL, natural), (MATCHED, matched), (NATURAL, matched)];
            rows.push(columns.map(|(clean, threshold)| rates(held, measure, clean, threshold)));
        }
        let tangled = held.iter().filter(|case| case.is_tangled).count();
        let name = format!(
            "{folder} ({tangled} tangled, {} clean)",
            held.len() - tangled
        );
        print_row(&name, &results[0][at..]);
    }
    for (name, rows) in ["Mean", "Counting files", "Counting folders"]
        .iter()
        .zip(&results)
    {
        print_row(name, rows);
    }
    let model = fit::model(&projects);
    let threshold = threshold(
        &projects,
        &|case| fit::suspicion(&model, case),
        MATCHED,
        FALSE_ALARMS,
    );
    println!("\nFitted on all projects, for src/code/concerns/weights.rs:\n");
    println!(
        "    link: {:?},\n    cut: {:?},\n    threshold: {threshold:.3},",
        model.link, model.cut
    );
    Ok(())
}

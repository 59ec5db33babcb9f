//! Measures concern detection on real projects, holding each out in turn.
//!
//! The projects after `--` take no part in any fit, and are judged by the model that is printed.
//! Each further `--` starts a list with a mean of its own.
//!
//! It compiles the detector's own files, and needs nothing else: see `make concerns-eval`.

#![allow(dead_code, reason = "the product uses more of the shared files")]

#[path = "../../src/code/concerns/edit.rs"]
mod edit;
#[path = "../../src/code/concerns/footprint.rs"]
mod footprint;
#[path = "../../src/code/concerns/model.rs"]
mod model;
#[path = "../../src/code/concerns/role.rs"]
mod role;
#[path = "../../src/code/concerns/set.rs"]
mod set;
#[path = "../../src/code/concerns/signals.rs"]
mod signals;

mod cases;
mod fit;
mod project;

// The detector takes one function from the crate `libm`, which rustc alone does not have.
extern crate self as libm;
fn log1p(value: f64) -> f64 {
    value.ln_1p()
}

use std::io::{Error, Result};

use cases::Case;

/// Thresholds aim under the 10% allowed, since a new project differs.
const FALSE_ALARMS: f64 = 0.08;
const ALLOWED_FALSE_ALARMS: f64 = 0.10;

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

/// The rates against natural and matched clean cases, against natural ones at the matched
/// threshold, and against matched ones at the held-out project's own threshold.
type Row = [[f64; 2]; 4];

/// Returns the natural and the matched threshold.
fn thresholds(projects: &[&[Case]], measure: Measure<'_>) -> [f64; 2] {
    [NATURAL, MATCHED].map(|clean| threshold(projects, measure, clean, FALSE_ALARMS))
}

fn row(held: &[Case], measure: Measure<'_>, [natural, matched]: [f64; 2]) -> Row {
    let own = threshold(&[held], measure, MATCHED, ALLOWED_FALSE_ALARMS);
    [
        (NATURAL, natural),
        (MATCHED, matched),
        (NATURAL, matched),
        (MATCHED, own),
    ]
    .map(|(clean, threshold)| rates(held, measure, clean, threshold))
}

fn print_row(name: &str, rows: &[Row]) {
    let mean = |column: usize, at: usize| {
        rows.iter().map(|row| row[column][at]).sum::<f64>() / rows.len() as f64
    };
    let cells =
        [0, 1, 2, 3].map(|column| format!("{:.1} / {:.1}", mean(column, 0), mean(column, 1)));
    println!("| {name} | {} |", cells.join(" | "));
}

fn title(folder: &str, cases: &[Case]) -> String {
    let tangled = cases.iter().filter(|case| case.is_tangled).count();
    format!(
        "{folder} ({tangled} tangled, {} clean)",
        cases.len() - tangled
    )
}

fn hold_each_out(folders: &[String], projects: &[&[Case]]) {
    let mut results = [const { Vec::new() }; 3];
    for (at, (folder, held)) in folders.iter().zip(projects).enumerate() {
        let mut rest = projects.to_vec();
        rest.remove(at);
        let model = fit::model(&rest);
        let measures: [Measure<'_>; 3] = [
            &|case| fit::suspicion(&model, case),
            &|case| case.files as f64,
            &|case| case.folders as f64,
        ];
        for (rows, measure) in results.iter_mut().zip(measures) {
            rows.push(row(held, measure, thresholds(&rest, measure)));
        }
        print_row(&title(folder, held), &results[0][at..]);
    }
    let names = ["Mean", "Counting files", "Counting folders"];
    for (name, rows) in names.iter().zip(&results) {
        print_row(name, rows);
    }
}

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let mut lists = arguments.split(|argument| argument == "--");
    let folders = lists.next().unwrap_or_default();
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
    println!("| | Natural | Matched | Natural, at the matched threshold | Matched, at its own |");
    println!("|---|---|---|---|---|");
    hold_each_out(folders, &projects);

    let model = fit::model(&projects);
    let measure: Measure<'_> = &|case| fit::suspicion(&model, case);
    let [natural, matched] = thresholds(&projects, measure);
    for unseen in lists.filter(|list| !list.is_empty()) {
        let mut rows = Vec::new();
        for (at, folder) in unseen.iter().enumerate() {
            let held = cases::of(folder)?;
            rows.push(row(&held, measure, [natural, matched]));
            print_row(&title(folder, &held), &rows[at..]);
        }
        print_row("Mean of the unseen", &rows);
    }
    println!("\nFitted on all but the unseen, for src/code/concerns/weights.rs:\n");
    println!(
        "    link: {:?},\n    cut: {:?},\n    threshold: {matched:.3},",
        model.link, model.cut
    );
    Ok(())
}

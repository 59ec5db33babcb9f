//! The table, and the verdict on each row.

use crate::measure::Side;
use crate::{Result, Row};

pub const MEGABYTE: f64 = 1e6;
/// No row may take more, whatever its time.
pub const MEMORY_LIMIT: f64 = 200.0 * MEGABYTE;

pub enum Outcome {
    /// Our side and the baseline, with a line that says what they were.
    Ratio([Side; 2], String),
    Bytes(u64, String),
}

pub fn header(git_version: &str) {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    println!("{git_version}, {cores} cores. Times are medians in ms, with their quartiles.\n");
    line([
        "row", "result", "must", "goal", "verdict", "ours", "baseline", "peak MB",
    ]);
}

/// Prints the row, and returns whether it met its must.
pub fn row(row: &Row, outcome: &Result<Outcome>) -> bool {
    let (figure, unit, [ours, baseline, peak]) = match outcome {
        Ok(Outcome::Ratio([ours, baseline], _)) => {
            let peaks = [ours, baseline].map(|side| format!("{:.0}", side.peak_bytes / MEGABYTE));
            let details = [timing(ours), timing(baseline), peaks.join(" / ")];
            (ours.median / baseline.median, "×", details)
        }
        Ok(Outcome::Bytes(bytes, _)) => (*bytes as f64 / MEGABYTE, " MB", Default::default()),
        Err(error) => {
            println!("{:<14} FAILED: {error}", row.name);
            return false;
        }
    };
    let is_bloated =
        matches!(outcome, Ok(Outcome::Ratio([ours, _], _)) if ours.peak_bytes > MEMORY_LIMIT);
    let passed = figure <= row.must && !is_bloated;
    let verdict = match row.goal {
        _ if !passed => "FAILED",
        Some(goal) if figure <= goal => "goal met",
        _ => "must met",
    };
    let must = format!("{}{unit}", row.must);
    let goal = row
        .goal
        .map_or("-".to_owned(), |goal| format!("{goal}{unit}"));
    let figure = format!("{figure:.2}{unit}");
    line([
        row.name, &figure, &must, &goal, verdict, &ours, &baseline, &peak,
    ]);
    if let Ok(Outcome::Ratio(_, what) | Outcome::Bytes(_, what)) = outcome {
        println!("  {what}");
    }
    passed
}

fn timing(side: &Side) -> String {
    let (low, high) = side.quartiles;
    let digits = usize::from(side.median < 100.0);
    format!("{:.digits$} ({low:.digits$}-{high:.digits$})", side.median)
}

fn line([name, figure, must, goal, verdict, ours, baseline, peak]: [&str; 8]) {
    let limits = format!("{name:<14} {figure:>9} {must:>7} {goal:>6}  {verdict:<8}");
    let text = format!("{limits}  {ours:<19} {baseline:<19} {peak}");
    println!("{}", text.trim_end());
}

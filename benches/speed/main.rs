//! The speed promises, measured on the installed binaries. Run it with `make bench`.
//!
//! To add a row, write a function that returns an [`Outcome`] and list it in [`ROWS`].

mod backfill;
mod backlog;
mod check;
mod commit;
mod fixture;
mod growth;
mod hover;
mod measure;
mod memory;
mod parts;
mod pull;
mod read;
mod read_real;
mod real;
mod rebase;
mod recover;
mod report;
mod rivals;
mod sandbox;
mod search;
mod size;
mod store;
mod sync;
mod web;
mod workflow;

use std::process::ExitCode;

use report::Outcome;
use sandbox::Sandbox;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Row {
    name: &'static str,
    /// The largest figure that passes: a ratio, or megabytes.
    must: f64,
    goal: Option<f64>,
    run: fn(&Sandbox) -> Result<Outcome>,
}

/// Ten times the job, with a tenth more for noise.
const LINEAR: f64 = 11.0;

#[rustfmt::skip]
const ROWS: &[Row] = &[
    Row { name: "commit",         must: 1.25,  goal: Some(1.05), run: commit::against_empty_hooks },
    Row { name: "rebase",         must: 1.2,   goal: Some(1.05), run: rebase::against_empty_hooks },
    Row { name: "parts",          must: 1.3,   goal: Some(1.0),  run: parts::against_sh },
    Row { name: "parts-husky",    must: 0.5,   goal: None,       run: parts::against_husky },
    Row { name: "parts-lefthook", must: 0.5,   goal: None,       run: parts::against_lefthook },
    Row { name: "parts-prek",     must: 0.5,   goal: None,       run: parts::against_prek },
    Row { name: "store",          must: 2.0,   goal: Some(1.2),  run: store::among_many_notes },
    Row { name: "recover",        must: 2.0,   goal: None,       run: recover::among_many_notes },
    Row { name: "pull-event",     must: 2.0,   goal: Some(1.0),  run: pull::first_event },
    Row { name: "pull-catch-up",  must: 3.0,   goal: Some(1.0),  run: pull::catching_up },
    Row { name: "read-cold",      must: 2.0,   goal: Some(1.0),  run: read::cold },
    Row { name: "read-warm",      must: 0.5,   goal: Some(0.1),  run: read::warm },
    Row { name: "first",          must: 2.0,   goal: Some(1.0),  run: read_real::first::<false> },
    Row { name: "first-large",    must: 2.0,   goal: Some(1.0),  run: read_real::first::<true> },
    Row { name: "name",           must: 1.5,   goal: Some(0.5),  run: read_real::definition::<false> },
    Row { name: "name-large",     must: 1.5,   goal: Some(0.5),  run: read_real::definition::<true> },
    Row { name: "next",           must: 0.5,   goal: Some(0.1),  run: read_real::after_a_commit::<false> },
    Row { name: "next-large",     must: 0.5,   goal: Some(0.1),  run: read_real::after_a_commit::<true> },
    Row { name: "hover",          must: 0.1,   goal: Some(0.02), run: hover::warm::<false> },
    Row { name: "hover-large",    must: 0.1,   goal: Some(0.02), run: hover::warm::<true> },
    Row { name: "read-10k",       must: 2.0,   goal: None,       run: read::among_notes::<10_000> },
    Row { name: "read-100k",      must: 2.0,   goal: None,       run: read::among_notes::<100_000> },
    Row { name: "read-relied-on", must: 0.5,   goal: Some(0.1),  run: check::read_relied_on },
    Row { name: "read-long-gone", must: 1.5,   goal: Some(1.0),  run: check::read_long_gone },
    Row { name: "check",          must: 10.0,  goal: Some(3.0),  run: check::branch },
    Row { name: "search",         must: 0.2,   goal: Some(0.02), run: search::warm },
    Row { name: "search-index",   must: 6.0,   goal: Some(3.0),  run: search::first },
    Row { name: "sync",           must: 3.0,   goal: None,       run: sync::among_many_notes },
    Row { name: "backfill",       must: 6.0,   goal: Some(3.0),  run: backfill::against_git_log },
    Row { name: "workflow",       must: 2.0,   goal: Some(1.3),  run: workflow::against_git_status },
    Row { name: "web",            must: 3.0,   goal: Some(1.0),  run: web::against_blame },
    Row { name: "grow-files",     must: LINEAR, goal: None,      run: growth::files },
    Row { name: "grow-lines",     must: LINEAR, goal: None,      run: growth::lines },
    Row { name: "grow-queue",     must: LINEAR, goal: None,      run: growth::queue },
    Row { name: "grow-rebase",    must: LINEAR, goal: None,      run: growth::rebase },
    Row { name: "grow-squash",    must: LINEAR, goal: None,      run: growth::squash },
    Row { name: "grow-pull",      must: LINEAR, goal: None,      run: growth::pull },
    Row { name: "grow-log",       must: LINEAR, goal: None,      run: growth::log },
    Row { name: "grow-assumptions", must: LINEAR, goal: None,    run: check::tenfold },
    Row { name: "grow-search",    must: LINEAR, goal: None,      run: search::tenfold },
    Row { name: "grow-web",       must: LINEAR, goal: None,      run: web::tenfold },
    Row { name: "worker-memory",  must: 200.0, goal: None,       run: memory::worker },
    Row { name: "hook-size",      must: 3.0,   goal: None,       run: size::hook },
    Row { name: "installed-size", must: 100.0, goal: None,       run: size::installed },
];

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Runs the chosen rows, and tells whether each stayed within its limit.
fn run() -> Result<bool> {
    let prefix = std::env::var_os("BENCH_PREFIX")
        .ok_or("BENCH_PREFIX names no installation; run `make bench`")?;
    if std::env::args().any(|arg| arg == "rivals") {
        return rivals::run(prefix.as_ref()).map(|()| true);
    }
    let rows = chosen_rows()?;
    let sandbox = || Sandbox::new(prefix.as_ref());
    report::header(sandbox()?.home().git(&["--version"])?.trim());
    let mut passed = true;
    // Nothing is deleted until the end. Some file systems create files more slowly for a while
    // after many were deleted, and a row's ratio would then depend on the rows before it.
    let mut used = Vec::new();
    for row in rows {
        let sandbox = sandbox()?;
        passed &= report::row(row, &(row.run)(&sandbox));
        used.push(sandbox);
    }
    Ok(passed)
}

fn chosen_rows() -> Result<Vec<&'static Row>> {
    // Cargo adds `--bench`.
    let lists: Vec<String> = std::env::args()
        .skip(1)
        .filter(|arg| arg != "--bench")
        .collect();
    if lists.is_empty() {
        return Ok(ROWS.iter().collect());
    }
    let find = |name: &str| {
        ROWS.iter().find(|row| row.name == name).ok_or_else(|| {
            let names: Vec<_> = ROWS.iter().map(|row| row.name).collect();
            format!("no row `{name}`; the rows are {}", names.join(", ")).into()
        })
    };
    lists
        .iter()
        .flat_map(|list| list.split(','))
        .map(find)
        .collect()
}

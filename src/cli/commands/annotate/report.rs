//! What several forms of `annotate` print.

use crate::cli::commands::{FAILURE, SUCCESS};
use crate::cli::output;
use crate::cli::output::text::count;
use crate::error::Error;
use crate::record::worker::Report;

/// Prints the faults, and returns the exit code that they call for.
pub fn exit_code(faults: &[Error]) -> u8 {
    faults.iter().for_each(output::error);
    if faults.is_empty() { SUCCESS } else { FAILURE }
}

pub fn say_recovered(report: &Report) {
    if report.recovered > 0 {
        output::remark(format_args!(
            "Recovered the reasons of {} by content.",
            count(report.recovered, "rewritten commit")
        ));
    }
}

//! The ✓ and ✗ lines of the verbs that set things up or check them.

use crate::cli::output;
use crate::error::{Error, Result};
use crate::setup::{Level, Line};

pub fn print(lines: &[Line]) -> Result<()> {
    for line in lines {
        match line.level {
            Level::Ok | Level::Fault => output::check(line.level == Level::Ok, &line.message)?,
            Level::Planned => output::line(format_args!("[dry run] {}", line.message))?,
            Level::Info => output::line(format_args!("- {}", line.message))?,
            Level::Warning => {
                let hints = line.hints.clone();
                output::warn(&Error {
                    hints,
                    ..Error::new(&line.message)
                });
                continue;
            }
        }
        for hint in line.hints.iter().flat_map(|hint| hint.lines()) {
            output::line(format_args!("  {hint}"))?;
        }
    }
    Ok(())
}

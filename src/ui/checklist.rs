//! The ✓ and ✗ lines of the verbs that set things up or check them.

use crate::error::{Error, Result};
use crate::setup::{Level, Line};
use crate::ui;

pub fn print(lines: &[Line]) -> Result<()> {
    for line in lines {
        match line.level {
            Level::Ok | Level::Fault => ui::check(line.level == Level::Ok, &line.message)?,
            Level::Planned => ui::line(format_args!("[dry run] {}", line.message))?,
            Level::Info => ui::line(format_args!("- {}", line.message))?,
            Level::Warning => {
                let hints = line.hints.clone();
                ui::warn(&Error {
                    hints,
                    ..Error::new(&line.message)
                });
                continue;
            }
        }
        for hint in line.hints.iter().flat_map(|hint| hint.lines()) {
            ui::line(format_args!("  {hint}"))?;
        }
    }
    Ok(())
}

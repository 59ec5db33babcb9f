//! The checks of the settings: whether they are valid, turn Ultragit off, or wait for consent.

use super::checkup::{Checkup, RUN_INIT};
use crate::error::Result;
use crate::setup::record::Record;
use crate::setup::{Level, Line, consent};
use crate::store::config::Key;
use crate::store::config::shared;

pub(super) fn settings(Checkup { loaded, .. }: &Checkup) -> Result<Vec<Line>> {
    let line = |level| move |error| Line::from_error(level, "config", error);
    let faults = loaded.faults.iter().cloned().map(line(Level::Fault));
    let warnings = loaded.warnings.iter().cloned().map(line(Level::Warning));
    let mut lines: Vec<Line> = faults.chain(warnings).collect();
    if !loaded.config.enabled() {
        let origin = loaded.origins.get(&Key::Enabled).map_or("", String::as_str);
        let line = Line::fault("enabled", format!("Ultragit is turned off by {origin}"));
        lines.push(line.hint(match origin {
            "ULTRAGIT_DISABLED" => "unset that variable",
            _ => "run: git ultragit config set enabled true",
        }));
    }
    Ok(lines)
}

pub(super) fn shared_settings(Checkup { repo, loaded, .. }: &Checkup) -> Result<Vec<Line>> {
    let record = Record::load(repo).ok().flatten().unwrap_or_default();
    let lines = consent::differences(loaded, &record)
        .into_iter()
        .map(|difference| {
            let (name, value) = (difference.key.name(), difference.shared);
            let current = loaded.config.text(difference.key).unwrap_or_default();
            let message = format!(
                "{} asks for {name} = {value}, but {current} is in force",
                shared::FILE
            );
            Line::info("config", message).hint(match difference.is_overridden {
                true => format!("to accept it, run: git ultragit config set {name} {value}"),
                false => format!("to accept it, {RUN_INIT}"),
            })
        });
    Ok(lines.collect())
}

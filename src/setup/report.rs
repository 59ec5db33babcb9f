//! What init, uninstall and status have to say: a list of lines.

use serde::Serialize;

use crate::error::Error;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Ok,
    /// A change that a dry run did not make.
    Planned,
    Info,
    Warning,
    Fault,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Line {
    pub level: Level,
    /// A fixed word by which a program can find the line.
    pub topic: &'static str,
    pub message: String,
    /// What to do about it.
    pub hints: Vec<String>,
}

impl Line {
    pub fn new(level: Level, topic: &'static str, message: impl Into<String>) -> Self {
        Self {
            level,
            topic,
            message: message.into(),
            hints: Vec::new(),
        }
    }

    pub fn ok(topic: &'static str, message: impl Into<String>) -> Self {
        Self::new(Level::Ok, topic, message)
    }

    pub fn info(topic: &'static str, message: impl Into<String>) -> Self {
        Self::new(Level::Info, topic, message)
    }

    pub fn warning(topic: &'static str, message: impl Into<String>) -> Self {
        Self::new(Level::Warning, topic, message)
    }

    pub fn fault(topic: &'static str, message: impl Into<String>) -> Self {
        Self::new(Level::Fault, topic, message)
    }

    pub fn from_error(level: Level, topic: &'static str, error: Error) -> Self {
        Self {
            hints: error.hints,
            ..Self::new(level, topic, error.message)
        }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hints.push(hint.into());
        self
    }
}

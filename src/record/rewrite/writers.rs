//! Counts how often the commits of a chain write each text, in whatever file.
//!
//! A line that two of them write says nothing about which of the two a target holds.

use std::collections::HashMap;
use std::rc::Rc;

use super::counts::Line;
use super::fingerprint::Fingerprint;

pub struct Writers(HashMap<u64, usize>);

impl Writers {
    /// Moving a line is not writing it.
    pub fn of(chain: &[Rc<Fingerprint>]) -> Self {
        let mut times = HashMap::new();
        for source in chain {
            for (line, stats) in &source.lines.0 {
                if stats.is_added() && !source.moved.contains(&line.text) {
                    *times.entry(line.text).or_default() += 1;
                }
            }
        }
        Self(times)
    }

    /// Whether the chain writes this line of `source` somewhere else too.
    pub fn has_other_than(&self, source: &Fingerprint, line: &Line) -> bool {
        let own = usize::from(!source.moved.contains(&line.text));
        self.0.get(&line.text).is_some_and(|times| *times > own)
    }
}

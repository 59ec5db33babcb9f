//! Counts the commits with and without a reason, and draws them over time.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{Markup, html};

/// Months are joined into quarters, and quarters into years, until there are no more bars than this.
const MAX_BARS: i32 = 48;
const MAX_LABELS: usize = 6;
/// A short history gets narrow bars, and not a few huge ones.
const MIN_SLOTS: usize = 12;
const WIDTH: usize = 520;
const HEIGHT: usize = 170;
const MARGIN: usize = 20;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub commits: usize,
    pub explained: usize,
}

/// The tally of each month, counted from January of the year 0.
#[derive(Default)]
pub struct Timeline(BTreeMap<i32, Tally>);

impl Tally {
    fn add(&mut self, other: Self) {
        self.commits += other.commits;
        self.explained += other.explained;
    }
}

impl Timeline {
    pub fn add(&mut self, time: Timestamp, is_explained: bool) {
        let date = TimeZone::UTC.to_datetime(time);
        let month = 12 * i32::from(date.year()) + i32::from(date.month()) - 1;
        self.0.entry(month).or_default().add(Tally {
            commits: 1,
            explained: usize::from(is_explained),
        });
    }

    pub fn total(&self) -> Tally {
        let mut total = Tally::default();
        self.0.values().for_each(|tally| total.add(*tally));
        total
    }

    /// Each period's name and tally. Empty periods are kept, unless a wrong date makes them many.
    fn bars(&self) -> Vec<(String, Tally)> {
        let (Some(first), Some(last)) = (self.0.keys().next(), self.0.keys().next_back()) else {
            return Vec::new();
        };
        let fits = |months: &i32| (last - first) / months < MAX_BARS;
        let months = [1, 3].into_iter().find(fits).unwrap_or(12);
        let mut periods: BTreeMap<i32, Tally> = BTreeMap::new();
        if fits(&months) {
            periods.extend((first / months..=last / months).map(|it| (it, Tally::default())));
        }
        for (month, tally) in &self.0 {
            periods.entry(month / months).or_default().add(*tally);
        }
        let name = |period: i32| match months {
            1 => format!("{}-{:02}", period / 12, period % 12 + 1),
            3 => format!("{} Q{}", period / 4, period % 4 + 1),
            _ => period.to_string(),
        };
        Vec::from_iter(periods.into_iter().map(|(it, tally)| (name(it), tally)))
    }

    pub fn chart(&self) -> Markup {
        let bars = self.bars();
        let most = bars.iter().map(|(_, it)| it.commits).max().unwrap_or(1);
        let slot = (WIDTH / bars.len().max(MIN_SLOTS)).max(2);
        let (width, floor) = (slot - slot.div_ceil(5), MARGIN + HEIGHT);
        let height = |commits: usize| (HEIGHT * commits).div_ceil(most.max(1));
        let labelled_every = bars.len().max(MIN_SLOTS).div_ceil(MAX_LABELS);
        html! {
            svg class="timeline" viewBox={ "0 0 " (WIDTH) " " (floor + MARGIN) } role="img"
                aria-label="Commits with and without a reason, over time" {
                text class="small" x="0" y=(MARGIN - 6) { (most) }
                line x1="0" x2=(WIDTH) y1=(MARGIN) y2=(MARGIN) {}
                line x1="0" x2=(WIDTH) y1=(floor) y2=(floor) {}
                @for (index, (name, tally)) in bars.iter().enumerate() {
                    @let x = index * slot;
                    g {
                        title { (name) ": " (tally.explained) " of " (tally.commits) " give a reason" }
                        @for (class, commits) in [("all", tally.commits), ("known", tally.explained)] {
                            rect class=(class) x=(x) y=(floor - height(commits))
                                width=(width) height=(height(commits)) {}
                        }
                    }
                    @if index.is_multiple_of(labelled_every) && x + 3 * MARGIN < WIDTH {
                        text class="small" x=(x) y=(floor + MARGIN - 4) { (name) }
                    }
                }
            }
            p class="legend" {
                span class="key known" { "commits with a reason" }
                span class="key all" { "with only a subject" }
            }
        }
    }
}

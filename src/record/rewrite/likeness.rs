//! Counts how alike two changes are, and names the fractions that the counts are held to.

use super::counts::LineCounts;

/// Fewer telling lines than this may well be typed twice.
pub const DISTINCTIVE_LINES: usize = 3;

pub const HALF: Fraction = Fraction::AtLeast(1, 2);
pub const OVER_HALF: Fraction = Fraction::Over(1, 2);
pub const TWO_THIRDS: Fraction = Fraction::AtLeast(2, 3);
pub const OVER_TWO_THIRDS: Fraction = Fraction::Over(2, 3);
pub const FOUR_FIFTHS: Fraction = Fraction::AtLeast(4, 5);

/// A threshold, as a numerator and a denominator.
#[derive(Debug, Clone, Copy)]
pub enum Fraction {
    Over(usize, usize),
    AtLeast(usize, usize),
}

impl Fraction {
    /// Whether `part` is at least this fraction of `whole`. A part of zero never is.
    pub fn is_met(self, part: usize, whole: usize) -> bool {
        match self {
            Self::Over(above, below) => part * below > whole * above,
            Self::AtLeast(above, below) => part > 0 && part * below >= whole * above,
        }
    }
}

/// The result of comparing a source's lines with a target's.
#[derive(Debug, Clone, Copy, Default)]
pub struct Likeness {
    /// The number of telling lines that both have. The next two count those that each has alone.
    pub shared: usize,
    pub only_source: usize,
    pub only_target: usize,
    /// How many of the shared lines are in another file than the source had them in.
    pub moved: usize,
    /// Whether they agree in every line, telling or not.
    pub is_identical: bool,
    /// Whether the source adds lines, and the target has none of them. Two different
    /// rewrites of the same lines share all that they remove, so that proves nothing.
    pub shares_only_removals: bool,
}

impl Likeness {
    /// Compares a source that is aligned to the target.
    pub fn of(source: &LineCounts, target: &LineCounts) -> Self {
        // A line may be repeated in its file on one side only, so it is weak if either side says
        // so.
        let shared = source.only(|line, stats| {
            !stats.is_weak
                && target.agrees(line, stats)
                && target.0.get(line).is_some_and(|stats| !stats.is_weak)
        });
        let (only_source, only_target) = (source.without(target), target.without(source));
        // What a move takes along depends on the base, so two copies of one move may differ in it.
        let moves = shared.moved_texts();
        let move_files = shared.only(|line, _| moves.contains(&line.text)).files();
        let count = |alone: &LineCounts| {
            let along = alone
                .only(|line, _| move_files.contains(&line.file))
                .moved_texts();
            alone
                .only(|line, stats| !stats.is_weak && !along.contains(&line.text))
                .len()
        };
        Self {
            shared: shared.len(),
            only_source: count(&only_source),
            only_target: count(&only_target),
            moved: shared.0.values().filter(|stats| stats.is_moved).count(),
            is_identical: !source.is_empty() && only_source.is_empty() && only_target.is_empty(),
            shares_only_removals: shared.added() == 0 && only_source.telling().added() > 0,
        }
    }

    /// Counts the telling lines that only one of the two has.
    pub fn distance(self) -> usize {
        self.only_source + self.only_target
    }

    /// Whether the target has this fraction of the source's lines.
    pub fn covers_source(self, fraction: Fraction) -> bool {
        self.covers(self.only_source, fraction)
    }

    /// Whether the source has this fraction of the target's lines.
    pub fn covers_target(self, fraction: Fraction) -> bool {
        self.covers(self.only_target, fraction)
    }

    pub fn covers_both(self, fraction: Fraction) -> bool {
        self.covers_source(fraction) && self.covers_target(fraction)
    }

    fn covers(self, alone: usize, fraction: Fraction) -> bool {
        // A side that is nothing but the shared removals has no other text in their place.
        let is_rival_text = self.shares_only_removals && (alone > 0 || self.only_target > 0);
        self.is_identical || fraction.is_met(self.shared, self.shared + alone) && !is_rival_text
    }
}

//! How alike two changes are, and the shares by which that is measured.

use super::counts::LineCounts;

/// Fewer telling lines than this may well be typed twice.
pub const DISTINCTIVE_LINES: usize = 3;

pub const OVER_HALF: Share = Share::Over(1, 2);
pub const TWO_THIRDS: Share = Share::AtLeast(2, 3);
pub const OVER_TWO_THIRDS: Share = Share::Over(2, 3);
pub const FOUR_FIFTHS: Share = Share::AtLeast(4, 5);

/// A threshold, as a numerator and a denominator.
#[derive(Debug, Clone, Copy)]
pub enum Share {
    Over(usize, usize),
    AtLeast(usize, usize),
}

impl Share {
    /// Nothing is no share of anything.
    pub fn is_met(self, part: usize, whole: usize) -> bool {
        match self {
            Self::Over(above, below) => part * below > whole * above,
            Self::AtLeast(above, below) => part > 0 && part * below >= whole * above,
        }
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Likeness {
    /// Telling lines that both have, and that each has alone.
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
        // Whether a line is repeated in its file can differ between the two, so weak on either side is weak.
        let shared = source.only(|line, mark| {
            !mark.is_weak
                && target.agrees(line, mark)
                && target.0.get(line).is_some_and(|mark| !mark.is_weak)
        });
        let (only_source, only_target) = (source.without(target), target.without(source));
        Self {
            shared: shared.len(),
            only_source: only_source.strong().len(),
            only_target: only_target.strong().len(),
            moved: shared.0.values().filter(|mark| mark.is_moved).count(),
            is_identical: !source.is_empty() && only_source.is_empty() && only_target.is_empty(),
            shares_only_removals: shared.added() == 0 && only_source.strong().added() > 0,
        }
    }

    /// The telling lines that only one of them has.
    pub fn distance(self) -> usize {
        self.only_source + self.only_target
    }

    /// Whether the target has this share of the source's lines.
    pub fn covers_source(self, share: Share) -> bool {
        self.covers(self.only_source, share)
    }

    /// Whether the source has this share of the target's lines.
    pub fn covers_target(self, share: Share) -> bool {
        self.covers(self.only_target, share)
    }

    pub fn covers_both(self, share: Share) -> bool {
        self.covers_source(share) && self.covers_target(share)
    }

    fn covers(self, alone: usize, share: Share) -> bool {
        // A side that is nothing but the shared removals has no other text in their place.
        let is_rival_text = self.shares_only_removals && (alone > 0 || self.only_target > 0);
        self.is_identical || share.is_met(self.shared, self.shared + alone) && !is_rival_text
    }
}

//! Decides whether a commit was made from another, where git does not vouch for it.
//!
//! These are pure functions over counts and facts, and all of the policy is here. The more that
//! the facts agree, the fewer lines have to. Facts alone never attach a reason.

use super::likeness::{
    DISTINCTIVE_LINES, FOUR_FIFTHS, Fraction, Likeness, OVER_HALF, OVER_TWO_THIRDS, TWO_THIRDS,
};

/// With no other evidence, this separates a squash from similar work on another branch.
pub const SQUASH: Fraction = FOUR_FIFTHS;
/// This separates a squash with a reviewer's edits, such as two lines of nine, from a second
/// attempt.
const EDITED_SQUASH: Fraction = TWO_THIRDS;
/// So many shared lines are no chance, so an edited squash needs no further fact.
const CONVINCING_LINES: usize = 2 * DISTINCTIVE_LINES;
/// With the same author and date, this separates a copy from another commit of the same second.
const COPY: Fraction = OVER_TWO_THIRDS;
/// This separates a part of a split, or a commit that was folded in, from one that shares stock
/// lines.
const PART: Fraction = OVER_TWO_THIRDS;
/// This replaces any of those where the message agrees too. Half could be stock lines in a short
/// function.
const WITH_MESSAGE: Fraction = OVER_HALF;

/// Whether the source is still where it was.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Departure {
    #[default]
    Stayed,
    /// It was dropped from a branch, or is on no local one.
    Left,
    /// It left a branch of this clone in the very step that brought the target.
    Replaced,
}

/// What is known about a target and one source, or a run of sources, that no hook connected.
#[derive(Debug, Clone, Copy, Default)]
pub struct Evidence {
    pub likeness: Likeness,
    pub same_author: bool,
    /// Whether the author's name is the same, whatever the address.
    pub same_name: bool,
    /// Whether the author date is the same. That is never so for a run of several sources.
    pub same_date: bool,
    /// Whether the committer date is the same, which only a filter over the history keeps.
    pub same_commit_date: bool,
    pub same_message: bool,
    /// Whether the target's message holds a source's subject.
    pub is_named: bool,
    pub departure: Departure,
    /// Whether a source is or was on a remote, so that its reasons are not private.
    pub was_pushed: bool,
    /// Whether `git commit` is known to have made the target, or another commit of the same date is
    /// more like it.
    pub has_other_origin: bool,
    /// Whether most shared lines are in other files, though the base has not touched their old
    /// ones.
    pub is_elsewhere: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Attach(Relation),
    Refuse(Doubt),
}

/// What the target is to its source.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    /// It took the source's place, as in an amend. A reason follows if its lines were kept or
    /// reworked.
    Successor,
    /// It is the same commit on another base, or under another address.
    Copy,
    /// It is the sum of the sources.
    Squash,
    /// It is their sum but for a few edits, such as a reviewer's, or for added work.
    EditedSquash,
    /// One of the two is a part of the other.
    Part,
}

/// Why no reason is attached.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// The two share too few lines.
    TooDifferent,
    /// The same lines in other files may be the same edit to other code.
    OtherFiles,
    /// The target is another author's, and the source's reasons were never published.
    Private,
    /// The target is another author's, who may have typed so few lines too.
    Coincidence,
}

/// Decides whether the target gets the source's reasons.
pub fn judge(evidence: &Evidence) -> Verdict {
    match (relation(evidence), doubt_about_author(evidence)) {
        (Err(doubt), _) | (_, Some(doubt)) => Verdict::Refuse(doubt),
        (Ok(relation), None) => Verdict::Attach(relation),
    }
}

fn relation(evidence: &Evidence) -> Result<Relation, Doubt> {
    let likeness = evidence.likeness;
    let has_left = evidence.departure != Departure::Stayed;
    if evidence.same_date && evidence.is_by_one_person() {
        if evidence.same_message && has_left && !evidence.has_other_origin {
            return Ok(Relation::Successor);
        }
        let fraction = if evidence.same_message {
            WITH_MESSAGE
        } else {
            COPY
        };
        if likeness.covers_both(fraction) {
            return Ok(Relation::Copy);
        }
        let is_part = likeness.covers_source(PART) || likeness.covers_target(PART);
        if is_part && (has_left || likeness.shared >= DISTINCTIVE_LINES) {
            return Ok(Relation::Part);
        }
    }
    // A branch that a forge squashes was pushed, and is often deleted afterwards.
    let was_handed_over = evidence.was_pushed || has_left;
    let enough_lines = if was_handed_over || evidence.is_named {
        DISTINCTIVE_LINES
    } else {
        CONVINCING_LINES
    };
    let is_edited = likeness.covers_both(EDITED_SQUASH) && likeness.shared >= enough_lines
        || likeness.covers_both(WITH_MESSAGE) && evidence.is_named && was_handed_over;
    // The branch may have gained any number of commits that this clone never fetched.
    let has_grown = likeness.covers_source(SQUASH)
        && likeness.shared >= DISTINCTIVE_LINES
        && evidence.is_named
        && was_handed_over;
    let was_folded = evidence.departure == Departure::Replaced && evidence.same_message;
    match (likeness.covers_both(SQUASH), is_edited || has_grown) {
        (false, false) => Err(Doubt::TooDifferent),
        _ if evidence.is_elsewhere && !was_folded => Err(Doubt::OtherFiles),
        (true, _) => Ok(Relation::Squash),
        (false, true) => Ok(Relation::EditedSquash),
    }
}

/// Returns the doubt that a different author raises. A stranger's identical change must not publish
/// private reasons, nor take a teammate's by chance.
pub fn doubt_about_author(evidence: &Evidence) -> Option<Doubt> {
    if evidence.is_by_one_person() {
        None
    } else if !evidence.was_pushed {
        Some(Doubt::Private)
    } else if evidence.likeness.shared < DISTINCTIVE_LINES && !evidence.is_named {
        Some(Doubt::Coincidence)
    } else {
        None
    }
}

impl Evidence {
    /// Whether the author is the same, or a filter has only given the commit another identity.
    fn is_by_one_person(&self) -> bool {
        let was_filtered = match self.departure {
            Departure::Stayed => false,
            Departure::Left => self.same_name,
            Departure::Replaced => true,
        };
        let is_same_work = self.same_message || self.likeness.is_identical;
        self.same_author || was_filtered && self.same_date && self.same_commit_date && is_same_work
    }
}

/// How one reason's telling lines relate to a commit that was made after its source was abandoned.
#[derive(Debug, Clone, Copy, Default)]
pub struct Overlap {
    /// The reason's lines, and how many of them are additions.
    pub own: usize,
    pub own_added: usize,
    /// Whether the reason adds lines, counting those that the target's ancestors have already.
    pub has_additions: bool,
    /// Those of them that the target has.
    pub shared: usize,
    pub shared_added: usize,
    /// The target's lines, and how many of them come from any of the sources.
    pub target: usize,
    pub target_explained: usize,
    /// Whether the shared lines stand among new ones, which may have needed the same stock lines.
    pub is_amid_new_work: bool,
    /// Whether the target has all of the reason's lines in some file.
    pub has_a_whole_file: bool,
    /// Whether the target adds new lines to the files in which it shares some.
    pub adds_its_own: bool,
    pub same_subject: bool,
}

/// Whether the target carries some of that reason's change, and does not just resemble it.
pub fn judge_overlap(overlap: &Overlap) -> Verdict {
    let is_rival_text = overlap.shared_added == 0 && overlap.has_additions && overlap.adds_its_own;
    if overlap.shared == 0 || is_rival_text {
        Verdict::Refuse(Doubt::TooDifferent)
    } else if COPY.is_met(overlap.shared, overlap.own)
        || overlap.same_subject && WITH_MESSAGE.is_met(overlap.shared_added, overlap.own_added)
    {
        Verdict::Attach(Relation::Copy)
    } else if PART.is_met(overlap.target_explained, overlap.target) && !overlap.is_amid_new_work
        || overlap.has_a_whole_file && overlap.shared_added > 1
    {
        Verdict::Attach(Relation::Part)
    } else {
        Verdict::Refuse(Doubt::TooDifferent)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Departure::{Left, Replaced, Stayed};
    use super::Verdict::{Attach, Refuse};
    use super::*;

    /// Makes the evidence for two commits of one author, with these counts of lines.
    fn lines(shared: usize, only_source: usize, only_target: usize) -> Evidence {
        let likeness = Likeness {
            shared,
            only_source,
            only_target,
            ..Likeness::default()
        };
        Evidence {
            likeness,
            same_author: true,
            ..Evidence::default()
        }
    }

    fn dated(evidence: Evidence, departure: Departure) -> Evidence {
        Evidence {
            same_date: true,
            departure,
            ..evidence
        }
    }

    #[test]
    fn a_reviewers_edit_is_told_from_a_second_attempt() {
        assert_eq!(judge(&lines(8, 2, 2)), Attach(Relation::Squash));
        assert_eq!(judge(&lines(7, 2, 2)), Attach(Relation::EditedSquash));
        assert_eq!(judge(&lines(5, 4, 4)), Refuse(Doubt::TooDifferent));
        assert_eq!(judge(&lines(3, 1, 1)), Refuse(Doubt::TooDifferent));
        let pushed = Evidence {
            was_pushed: true,
            ..lines(3, 1, 1)
        };
        assert_eq!(judge(&pushed), Attach(Relation::EditedSquash));
    }

    #[test]
    fn a_small_part_needs_the_date_and_a_source_that_left() {
        let part = lines(1, 9, 0);
        assert_eq!(judge(&dated(part, Left)), Attach(Relation::Part));
        assert_eq!(judge(&dated(part, Stayed)), Refuse(Doubt::TooDifferent));
        let undated = Evidence {
            departure: Left,
            ..part
        };
        assert_eq!(judge(&undated), Refuse(Doubt::TooDifferent));
    }

    #[test]
    fn a_commit_with_another_origin_is_no_successor() {
        let reworked = Evidence {
            same_message: true,
            ..dated(lines(0, 1, 1), Left)
        };
        assert_eq!(judge(&reworked), Attach(Relation::Successor));
        let other = Evidence {
            has_other_origin: true,
            ..reworked
        };
        assert_eq!(judge(&other), Refuse(Doubt::TooDifferent));
    }

    #[test]
    fn a_new_identity_is_told_from_a_stranger() {
        let stranger = Evidence {
            same_author: false,
            same_message: true,
            same_commit_date: true,
            ..lines(5, 0, 0)
        };
        assert_eq!(judge(&dated(stranger, Left)), Refuse(Doubt::Private));
        assert_eq!(
            judge(&dated(stranger, Replaced)),
            Attach(Relation::Successor)
        );
    }

    #[test]
    fn the_same_edit_to_other_files_needs_the_date() {
        let elsewhere = Evidence {
            is_elsewhere: true,
            ..lines(5, 0, 0)
        };
        assert_eq!(judge(&elsewhere), Refuse(Doubt::OtherFiles));
        assert_eq!(judge(&dated(elsewhere, Stayed)), Attach(Relation::Copy));
    }

    #[test]
    fn after_a_reset_a_few_shared_lines_count_only_in_a_part() {
        let few = Overlap {
            own: 10,
            own_added: 10,
            shared: 2,
            shared_added: 2,
            target: 6,
            target_explained: 2,
            ..Overlap::default()
        };
        assert_eq!(judge_overlap(&few), Refuse(Doubt::TooDifferent));
        assert_eq!(
            judge_overlap(&Overlap { target: 2, ..few }),
            Attach(Relation::Part)
        );
    }

    fn evidence() -> impl Strategy<Value = Evidence> {
        let departure = proptest::sample::select(vec![Stayed, Left, Replaced]);
        (
            0..12usize,
            0..6usize,
            0..6usize,
            any::<[bool; 9]>(),
            departure,
        )
            .prop_map(
                |(shared, only_source, only_target, facts, departure)| Evidence {
                    same_author: facts[0],
                    same_name: facts[1],
                    same_date: facts[2],
                    same_commit_date: facts[3],
                    same_message: facts[4],
                    is_named: facts[5],
                    was_pushed: facts[6],
                    has_other_origin: facts[7],
                    is_elsewhere: facts[8],
                    departure,
                    ..lines(shared, only_source, only_target)
                },
            )
    }

    fn attaches(evidence: Evidence) -> bool {
        matches!(judge(&evidence), Attach(_))
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 2000, rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn more_evidence_never_takes_a_reason_away(base in evidence()) {
            let likeness = Likeness { shared: base.likeness.shared + 1, ..base.likeness };
            for more in [
                Evidence { likeness, ..base },
                Evidence { same_author: true, ..base },
                Evidence { same_date: true, ..base },
                Evidence { same_message: true, ..base },
                Evidence { is_named: true, ..base },
                Evidence { was_pushed: true, ..base },
                Evidence { departure: Replaced, ..base },
            ] {
                prop_assert!(attaches(more) || !attaches(base), "{:?}", more);
            }
        }

        #[test]
        fn private_reasons_never_reach_another_authors_own_commit(base in evidence()) {
            let private = Evidence { same_author: false, was_pushed: false, ..base };
            for other in [Evidence { same_date: false, ..private }, Evidence { departure: Stayed, ..private }] {
                prop_assert!(!attaches(other));
            }
        }

        #[test]
        fn only_a_successor_may_share_no_line(base in evidence()) {
            let verdict = judge(&Evidence { likeness: Likeness { shared: 0, ..base.likeness }, ..base });
            prop_assert!(matches!(verdict, Refuse(_) | Attach(Relation::Successor)));
        }
    }
}

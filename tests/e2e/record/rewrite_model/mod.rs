//! Random commits and rewrites on real git, checked against an oracle of which reason belongs where.
//!
//! `SEEDS` and `FIRST_SEED` choose the sequences; `make model-test` runs many.

mod code;
pub mod dice;
mod forge;
mod merges;
mod moves;
mod oracle;
mod rebases;
mod squashes;
mod steps;
mod world;

use std::{env, panic};

use steps::{BASIC_STEPS, FURTHER_STEPS, Step};
use world::World;

const STEPS: usize = 7;

pub fn setting(name: &str, default: u64) -> u64 {
    let text = env::var(name).ok().filter(|text| !text.is_empty());
    text.map_or(default, |text| text.parse().expect(name))
}

fn all_steps() -> Vec<Step> {
    [&BASIC_STEPS[..], &FURTHER_STEPS].concat()
}

fn play(seed: u64, steps: &[Step]) {
    let mut world = World::new(seed);
    world.begin();
    (0..STEPS).for_each(|_| world.step(steps));
    world.check();
}

/// Plays seeds that once failed.
fn replay(seeds: &[u64]) {
    seeds.iter().for_each(|seed| play(*seed, &all_steps()));
}

#[test]
fn a_reason_squashed_with_its_reworked_copy_speaks_for_the_lines_of_both() {
    play(7554, &BASIC_STEPS);
}

#[test]
fn reasons_stay_with_overwritten_lines_through_later_rewrites() {
    replay(&[340, 415, 483, 648, 90777, 100482]);
}

#[test]
fn an_unseen_amend_moves_an_edited_piece_whose_line_was_repeated() {
    replay(&[3017]);
}

#[test]
fn a_reviewer_replaces_the_only_line_of_an_overwriting_commit() {
    replay(&[3018, 90078, 135173]);
}

#[test]
fn a_split_parts_a_reasons_lines_from_the_commit_that_moved_them() {
    replay(&[3023]);
}

#[test]
fn a_fixup_does_not_take_the_reason_of_the_commit_that_it_was_folded_into() {
    replay(&[20042]);
}

#[test]
fn a_rebase_that_leaves_only_a_move_of_a_reasons_lines_drops_the_reason() {
    replay(&[26, 110544, 135793]);
}

#[test]
fn an_amend_moves_a_piece_and_edits_half_of_its_lines() {
    replay(&[50106, 50337, 50532, 50584]);
}

#[test]
fn a_commit_overwrites_a_piece_and_moves_the_code_around_it() {
    replay(&[50067]);
}

#[test]
fn a_squash_is_not_matched_with_its_own_later_copy() {
    replay(&[50266, 50352, 90344]);
}

#[test]
fn a_rename_is_no_rework_of_a_dropped_commit() {
    replay(&[50676]);
}

#[test]
fn a_copy_of_a_commit_without_a_reason_takes_none_from_a_similar_one() {
    replay(&[50798, 144179]);
}

#[test]
fn a_split_leaves_a_reason_on_the_rename_that_it_was_written_for() {
    replay(&[50488, 50902, 131483, 145436]);
}

#[test]
fn a_move_does_not_own_the_lines_that_a_squash_writes_in_their_new_file() {
    replay(&[70016, 70291, 83298]);
}

#[test]
fn removing_the_same_lines_again_does_not_take_the_reason_of_their_first_replacement() {
    replay(&[70611]);
}

#[test]
fn a_line_that_an_amend_adds_elsewhere_does_not_undo_its_removal() {
    replay(&[70046, 80325]);
}

#[test]
fn a_stock_line_that_a_squash_moves_does_not_cost_an_overwritten_reason() {
    replay(&[70305]);
}

#[test]
fn an_amend_edits_a_reasons_lines_and_moves_the_code_around_them() {
    replay(&[70481, 70577, 70710]);
}

#[test]
fn a_piece_with_one_telling_line_is_followed_to_another_file() {
    replay(&[70576, 80537, 102297, 129455]);
}

#[test]
fn a_squash_of_commits_without_reasons_takes_none_from_their_neighbours() {
    replay(&[80464, 80495]);
}

#[test]
fn an_unseen_squash_overwrites_all_of_another() {
    replay(&[80663, 82961, 152675]);
}

#[test]
fn an_unseen_squash_holds_a_side_branch_that_was_merged() {
    replay(&[80711]);
}

#[test]
fn an_unseen_rebase_brings_lines_back_that_the_new_base_had_overwritten() {
    replay(&[80877]);
}

#[test]
fn an_unseen_split_parts_an_edit_from_the_move_of_its_code() {
    replay(&[81098]);
}

#[test]
fn a_commit_moves_a_reasons_first_lines_beside_their_reworked_copy() {
    replay(&[81308]);
}

#[test]
fn a_move_is_copied_to_a_base_that_has_less_code_to_move() {
    replay(&[81400]);
}

#[test]
fn lines_that_the_latest_reset_had_in_another_file_take_no_reason_from_an_older_one() {
    replay(&[82487]);
}

#[test]
fn commits_without_reasons_that_were_reset_take_none_from_their_earlier_squash() {
    replay(&[110391, 146101]);
}

#[test]
fn a_stock_line_in_another_file_does_not_mark_the_place_of_a_reasons_lines() {
    replay(&[120330, 120640, 120887]);
}

#[test]
fn an_unseen_squash_overwrites_lines_that_one_of_its_merges_moved() {
    replay(&[121153, 141537]);
}

#[test]
fn a_squash_takes_no_reason_from_a_commit_that_its_branch_had_skipped() {
    replay(&[122546]);
}

#[test]
fn a_squashed_commit_without_a_note_is_no_rework_of_another() {
    replay(&[122659]);
}

#[test]
fn a_reason_speaks_for_what_a_fixup_without_a_note_wrote_in_its_place() {
    replay(&[124268, 125514]);
}

#[test]
fn rewording_a_reverted_revert_unseen_brings_no_reason_back() {
    replay(&[125604]);
}

#[test]
fn a_part_that_joins_two_copies_of_a_reason_speaks_for_the_lines_of_both() {
    replay(&[125051]);
}

#[test]
fn a_part_without_a_move_does_not_get_the_reason_for_that_move() {
    replay(&[125491, 125759]);
}

#[test]
fn a_split_makes_an_edit_after_the_move_that_it_came_with() {
    replay(&[127913]);
}

#[test]
fn a_rebase_leaves_one_piece_of_many_in_a_file_that_the_base_split_off() {
    replay(&[129201, 149546]);
}

#[test]
fn a_renamed_file_grows_so_much_in_a_squash_that_git_sees_no_rename() {
    replay(&[131069]);
}

#[test]
fn an_unseen_autosquash_takes_a_fixup_back_across_a_move() {
    replay(&[82290, 82716]);
}

#[test]
fn an_unseen_pick_is_no_squash_with_the_commit_that_was_skipped() {
    replay(&[83125]);
}

#[test]
fn stock_lines_that_other_work_types_do_not_bring_a_reason_along() {
    replay(&[83176, 83222, 100029]);
}

#[test]
fn an_unseen_fixup_that_only_renames_brings_its_reason() {
    replay(&[83772, 127220, 133088]);
}

#[test]
fn a_reason_that_moved_does_not_own_a_stock_line_in_its_old_file() {
    replay(&[132227]);
}

#[test]
fn a_rebase_that_resets_to_a_commit_did_not_make_it() {
    replay(&[135732]);
}

#[test]
fn a_part_without_the_lines_that_overwrote_a_reasons_does_not_get_it() {
    replay(&[137282]);
}

#[test]
fn a_part_has_half_of_a_reasons_lines_among_other_code_that_it_moves() {
    replay(&[138065]);
}

#[test]
fn a_squash_moves_the_only_line_of_one_of_its_reasons() {
    replay(&[137720]);
}

#[test]
fn splitting_a_reverted_revert_unseen_brings_no_reason_back() {
    replay(&[138254, 138979]);
}

#[test]
fn a_fold_after_a_conflict_takes_no_reason_from_an_abandoned_squash() {
    replay(&[143851]);
}

#[test]
fn a_rebased_merge_takes_no_reason_from_the_commit_that_was_dropped_after_it() {
    replay(&[146155]);
}

#[test]
fn a_squashed_move_takes_along_more_code_than_its_source_had() {
    replay(&[146235]);
}

#[test]
fn an_abandoned_move_does_not_explain_a_squash_that_writes_its_lines() {
    replay(&[146563]);
}

#[test]
fn a_rebase_onto_the_same_rename_drops_the_reason_for_it() {
    replay(&[147251]);
}

#[test]
fn a_stock_line_does_not_make_one_move_the_copy_of_another() {
    replay(&[150987]);
}

#[test]
fn a_squashed_commit_moves_a_reasons_line_and_overwrites_the_heir_of_another() {
    replay(&[157007]);
}

#[test]
fn random_rewrites_neither_lose_nor_misplace_a_reason() {
    let (first, count) = (setting("FIRST_SEED", 0), setting("SEEDS", 30));
    let steps = all_steps();
    let failed: Vec<u64> = (first..first + count)
        .filter(|seed| panic::catch_unwind(|| play(*seed, &steps)).is_err())
        .collect();
    println!(
        "{count} sequences from seed {first}: {} failed",
        failed.len()
    );
    assert!(
        failed.is_empty(),
        "seeds {failed:?} failed; repeat one with: make model-test SEEDS=1 FIRST_SEED=N"
    );
}

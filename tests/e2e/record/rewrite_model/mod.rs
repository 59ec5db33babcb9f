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

fn play(seed: u64, steps: &[Step]) {
    let mut world = World::new(seed);
    world.begin();
    (0..STEPS).for_each(|_| world.step(steps));
    world.check();
}

#[test]
fn a_reason_squashed_with_its_reworked_copy_speaks_for_the_lines_of_both() {
    play(7554, &BASIC_STEPS);
}

#[test]
fn reasons_stay_with_overwritten_lines_through_later_rewrites() {
    for seed in [340, 415, 483, 648] {
        play(seed, &[&BASIC_STEPS[..], &FURTHER_STEPS].concat());
    }
}

#[test]
fn random_rewrites_neither_lose_nor_misplace_a_reason() {
    let (first, count) = (setting("FIRST_SEED", 0), setting("SEEDS", 30));
    let steps = [&BASIC_STEPS[..], &FURTHER_STEPS].concat();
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

//! The model lane, killed or out of space.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use super::protocols::Provider;
use super::{KEY, World};
use crate::crashes::{Sweep, make_lived_in};

#[test]
fn the_model_lane() {
    let world = World::bare(Provider::Anthropic);
    make_lived_in(&world);
    world.ultragit(&["init"]).ok();
    let held = world.hold_worker();
    world.add("first");
    drop(held);
    Sweep::of(&world, "ultragit annotate --drain")
        .env(world.provider.key_variable(), KEY)
        .run();
}

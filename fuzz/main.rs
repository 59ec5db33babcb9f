//! libFuzzer on the target that `FUZZ_TARGET` names. With none, it lays out every target's seeds.
#![no_main]

use std::sync::LazyLock;
use std::{env, fs, process};

use ultragit::fuzz::{TARGETS, Target};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let Ok(name) = env::var("FUZZ_TARGET") else {
        TARGETS.iter().for_each(sow);
        process::exit(0);
    };
    let found = TARGETS.iter().find(|target| target.name == name);
    found.unwrap_or_else(|| panic!("there is no target '{name}'"))
});

fn sow(target: &Target) {
    let folder = format!("corpus/{}", target.name);
    fs::create_dir_all(&folder).unwrap();
    for (index, seed) in target.seeds.iter().enumerate() {
        fs::write(format!("{folder}/seed-{index}"), seed).unwrap();
    }
    println!("{}", target.name);
}

libfuzzer_sys::fuzz_target!(init: LazyLock::force(&TARGET), |bytes: &[u8]| (TARGET.check)(bytes));

//! Each fuzz target, on its seeds with a few bytes changed, and on noise.

use std::fs;
use std::path::Path;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};
use vgarun_debug::Player;

fn try_target(name: &str, target: fn(&[u8])) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("seeds").join(name);
    let seeds: Vec<_> = fs::read_dir(folder).unwrap().map(|seed| fs::read(seed.unwrap().path()).unwrap()).collect();
    let byte = prop_oneof![any::<u8>(), b'0'..=b'9'];
    let damaged = (prop::sample::select(seeds), vec((any::<Index>(), byte), 0..4)).prop_map(|(mut seed, changes)| {
        for (place, byte) in changes {
            *place.get_mut(&mut seed) = byte;
        }
        seed
    });
    let config =
        ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() };
    let run = |input: Vec<u8>| {
        target(&input);
        Ok(())
    };
    TestRunner::new(config).run(&prop_oneof![damaged, vec(any::<u8>(), 0..300)], run).unwrap();
}

macro_rules! targets {
    ($($target:ident),*) => {$(
        #[test]
        fn $target() {
            try_target(stringify!($target), vgarun_fuzz::$target);
        }
    )*};
}

targets!(assembler, keys, loader, machine, nasm, pascal, replay);

#[test]
fn the_seed_recording_gets_past_the_parser() {
    Player::read(&include_bytes!("../seeds/replay/every-answer")[..]).unwrap();
}

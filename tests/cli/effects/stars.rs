//! `stars.com` against the model.

use super::{Effect, assert_steps, model};

fn follows_the_model(options: &str, speed: i32, seed: u32) {
    let shown = Effect::new("stars", &format!("{speed} {seed}")).frames(options, 1000);
    assert_steps("stars", &shown, model::stars(speed, seed));
}

#[test]
fn flies_forwards_one_step_a_frame() {
    follows_the_model("", -4, 1);
}

#[test]
fn flies_backwards_on_a_fast_machine() {
    follows_the_model("--speed 400", 7, u32::MAX);
}

#[test]
fn flies_at_the_highest_speed() {
    follows_the_model("", 999, 1 << 31);
}

/// At speed -1 every star passes depth 1, where x = +-256 would make IDIV fault.
#[test]
fn survives_the_quotient_that_an_8086_cannot_hold() {
    let seed = (0..).find(|&seed| model::star_field(seed).iter().any(|star| star.x.abs() == 256)).unwrap();
    follows_the_model("", -1, seed);
}

#[test]
fn takes_signs_and_extremes() {
    for (arguments, speed, seed) in [("0 0", 0, 0), ("+12 -1", 12, u32::MAX), ("-999 -2147483648", -999, 1 << 31)] {
        assert_steps(arguments, &Effect::new("stars", arguments).frames("", 5), model::stars(speed, seed));
    }
}

#[test]
fn seeds_itself_from_the_clock_and_defaults_to_minus_four() {
    let clock = "--clock 1998-01-01T12:34:56";
    let shown = Effect::new("stars", "").frames(clock, 5);
    // DOS counts time in ticks of 55 ms, so the time that it tells may be off by that much.
    let seeds = (5594..=5606).map(|time| (time / 100) << 24 | (time % 100) << 16 | 12 << 8 | 34);
    assert_eq!(seeds.filter(|&seed| model::stars(-4, seed).take(5).eq(shown.clone())).count(), 1);
}

#[test]
fn refuses_bad_arguments() {
    for speed in ["1000", "-1000", "65540", "fast", "4x", "1.5", "+"] {
        Effect::new("stars", speed).fails_with("SPEED must be a whole number from -999 to 999");
    }
    for seed in ["4294967296", "99999999999", "-2147483649", "-4294967295", "0x10", "seed"] {
        Effect::new("stars", &format!("4 {seed}")).fails_with("SEED must be a whole number that fits in 32 bits");
    }
    Effect::new("stars", "1 2 3").fails_with("usage: stars [SPEED [SEED]]");
}

//! How the effects end.

use super::{CUBE, Effect};

#[test]
fn a_key_ends_each_program() {
    for program in super::programs() {
        let effect =
            if program.starts_with("stars") { Effect::new(&program, "") } else { Effect::with_mesh(&program, CUBE) };
        effect.run("--timeout 0.6").has_status(124);
        effect.run("--keys 30:Space --timeout 0.6").has_status(0).prints("").says_nothing();
    }
}

#[test]
fn the_key_is_taken_and_text_mode_returns() {
    let effect = Effect::from_source(include_str!("leaving.asm"));
    effect.run("--keys 5:Space --timeout 1").has_status(0).prints("text mode, no key");
}

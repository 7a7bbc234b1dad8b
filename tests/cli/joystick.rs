//! A joystick from `--keys`.

use crate::support::Sandbox;

#[test]
fn a_scripted_joystick_is_read_recorded_traced_and_left_out() {
    // It waits for button 1, and exits with the stick's X.
    let sandbox = Sandbox::with_guest(
        "mov dx, 201h\n again: in al, dx\n test al, 10h\n jnz again\n mov dx, 1\n mov ah, 84h\n int 15h\n dos 4Ch",
    );
    let keys = "--keys 1:stick(-50,0),2:Joy1 --frames 5";
    sandbox.headless(&format!("{keys} --save-input run.jsonl test.asm")).has_status(65).says_nothing();
    sandbox.headless("--replay run.jsonl").has_status(65).says_nothing();
    sandbox.headless(&format!("{keys} --without joystick test.asm")).has_status(0);
    let trace = sandbox.headless(&format!("{keys} --speed 0.01 --trace - test.asm")).stdout;
    assert!(trace.contains("(joystick timers and buttons)") && trace.contains("read the joysticks' axes"), "{trace}");
}

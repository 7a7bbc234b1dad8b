//! The game port, and the BIOS's function for it.

use vgarun_machine::Device::Joystick;

use crate::harness::guest;

const KEYS: &str = "0:stick(-100,50),0:+Joy2,3:stick(100,0),3:-Joy2,3:+Joy3";

programs! {
    it_reads_the_same_at_any_speed: for speed in [10_000_000, 50_000_000] {
        guest("joystick.asm").with_devices(&[Joystick]).speed(speed).keys(KEYS).passes();
    };
    with_no_stick_the_timers_never_run_out: guest(
        "mov dx, 201h | out dx, al | sleep 5000 | expect_port 201h, 0FFh | int 11h | test ah, 10h | require nz
         mov dx, 1 | bios 15h, 8400h | require c | expect ax, 0 | pass",
    ).with_devices(&[Joystick]).passes();
    left_out_it_ignores_a_stick:
        guest("expect_port 201h, 0FFh | bios 15h, 8400h | require c | expect ah, 86h | pass").keys(KEYS).passes();
}

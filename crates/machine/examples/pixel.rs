//! Runs a program for a few frames and checks a pixel: `cargo run -p vgarun-machine --example pixel`.

use vgarun_machine::{Config, LoadError, Machine, Program, Stop};

/// A .COM program. Yours would come from `std::fs::read`.
#[rustfmt::skip]
const RED_DOT: &[u8] = &[
    0xB8, 0x13, 0x00,                   // mov ax, 13h
    0xCD, 0x10,                         // int 10h
    0x68, 0x00, 0xA0,                   // push 0A000h
    0x1F,                               // pop ds
    0xC6, 0x06, 0xA0, 0x7D, 0x28,       // mov byte [100 * 320 + 160], 40
    0xEB, 0xFE,                         // jmp $
];

fn main() -> Result<(), LoadError> {
    let mut machine = Machine::new(&Config::default(), &Program::dos(RED_DOT))?;
    while machine.frames() < 3 {
        // `()` is the host with no keys and no files. Implement `Host` to supply them.
        assert_eq!(machine.run(&mut (), u64::MAX), Stop::Frame);
    }
    assert_eq!(machine.picture().pixel(160, 100), [255, 0, 0]);
    assert_eq!(machine.picture().pixel(161, 100), [0, 0, 0]);
    println!("{:?} has its red dot after {} instructions", machine.picture(), machine.instructions());
    Ok(())
}

#[test]
fn the_dot_is_red() {
    main().unwrap();
}

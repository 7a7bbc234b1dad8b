//! Games that wait on no clock, and so run as fast as the processor does.
//!
//! A step of a game is a look at the keyboard after some drawing. If a copy of the machine at a quarter of the speed
//! makes about a quarter of the steps, then no clock paces them.

use std::time::Duration;

use vgarun_debug::Watchlist;
use vgarun_machine::{Config, Host, Input, Machine, Stop};

/// No game is meant to take more steps in a second than this, and most take about half.
const FASTEST_GAME: f64 = 50.0;
const USUAL_GAME: f64 = 25.0;
const STEPS_TIMED: u32 = 8;
/// Looking costs some hundredths of a second of emulated time, and is done ever more seldom.
const FIRST_LOOK: Duration = Duration::from_millis(500);
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_secs(4);
const KEYBOARD_PORT: u16 = 0x60;

pub(super) struct SpeedAdvice {
    next_look: Duration,
}

impl SpeedAdvice {
    pub(super) fn new() -> SpeedAdvice {
        SpeedAdvice { next_look: FIRST_LOOK }
    }

    /// Call after each frame. It advises at most once, and only at the default speed.
    pub(super) fn after_frame(&mut self, machine: &Machine) -> Option<String> {
        let (now, speed) = (machine.time(), machine.ticks_per_second());
        if now < self.next_look || speed != Config::default().speed {
            return None;
        }
        self.next_look = now + now.min(LONGEST_BETWEEN_LOOKS);
        machine.vga().pace().steps_per_second.is_none().then_some(())?;
        let rate = steps_per_second(machine.clone(), FASTEST_GAME).filter(|&rate| rate > FASTEST_GAME)?;
        let mut slower = machine.clone();
        slower.run(&mut Slower(speed / 4), u64::MAX);
        steps_per_second(slower, FASTEST_GAME / 4.0).filter(|&slower| slower < rate / 2.5)?;
        self.next_look = Duration::MAX;
        let mips = (speed as f64 / 1e6 * USUAL_GAME / rate).max(0.01);
        let digits = (-mips.log10().floor()).max(0.0) as usize;
        Some(format!(
            "the guest waits on no clock, so it runs as fast as the processor: {rate:.0} steps a second. \
             If that is too fast, try --speed {mips:.digits$}, or Ctrl+F11 in the window"
        ))
    }
}

/// A host that changes the speed.
struct Slower(u64);

impl Host for Slower {
    fn input(&mut self, _frame: u64) -> Vec<Input> {
        vec![Input::Speed { per_second: self.0 }]
    }
}

/// `None` if the guest is not taking at least `slowest` steps a second.
fn steps_per_second(mut machine: Machine, slowest: f64) -> Option<f64> {
    let [bios, dos] = [0x16, 0x21].map(|vector| machine.memory().pointer(4 * vector).linear());
    let list = Watchlist { places: vec![bios, dos], inputs: vec![KEYBOARD_PORT], ..Watchlist::default() };
    let patience = (machine.ticks_per_second() as f64 / slowest) as u64;
    let (mut drawn, mut steps, mut accesses, mut looks) = (machine.vga().memory().to_vec(), Vec::new(), Vec::new(), 0);
    let start = machine.now();
    machine.set_drawing(false);
    while steps.len() <= STEPS_TIMED as usize {
        let deadline = steps.last().unwrap_or(&start) + patience;
        let (mut stop, must_step) = machine.run_watched(&mut (), deadline, &list, &mut Vec::new());
        let registers = machine.registers();
        let (at, function) = (registers.location().linear(), registers.ah());
        let reads_port = must_step && machine.peek(at) == 0xE4 && u16::from(machine.peek(at + 1)) == KEYBOARD_PORT;
        let asks_for_key =
            at == bios && matches!(function, 0x01 | 0x11) || at == dos && matches!(function, 0x06 | 0x0B);
        if must_step && (reads_port || asks_for_key) {
            looks += 1;
            if machine.vga().memory()[..] != drawn[..] {
                drawn = machine.vga().memory().to_vec();
                steps.push(machine.now());
            }
        }
        if must_step && stop.is_none() {
            accesses.clear();
            stop = machine.step(&mut (), deadline, &mut accesses);
        }
        // One that looks far more often than it draws is waiting for something.
        if stop.is_some_and(|stop| stop != Stop::Frame) || looks > 8 * STEPS_TIMED {
            return None;
        }
    }
    Some(f64::from(STEPS_TIMED) * machine.ticks_per_second() as f64 / (steps.last()? - steps[0]) as f64)
}

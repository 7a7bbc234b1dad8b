//! The game port at 201h, for two joysticks with two axes and two buttons each.
//!
//! A write starts a timer for each axis, which runs the longer the further right or down the stick is. The low four
//! bits read as 1 while those run, and a program measures them. The high four read as 0 for the buttons that are down.

use super::clock::Clock;

/// How far a stick can lean each way.
pub(crate) const FULL_LEAN: i8 = 100;
/// A timer takes 24.2 µs, and 11 more for each kilohm of the stick's 100.
const SHORTEST_NANOSECONDS: u64 = 24_200;
const NANOSECONDS_PER_STEP: u64 = 5_500;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct GamePort {
    /// How far each leans: X and Y of the first stick, then of the second. `None` while it is not plugged in.
    pub(crate) axes: [Option<i8>; 4],
    /// The tick at which each timer runs out.
    ends: [u64; 4],
    /// A bit for each button that is down.
    buttons: u8,
}

impl GamePort {
    pub(crate) fn is_in_use(&self) -> bool {
        self.axes != [None; 4] || self.buttons != 0
    }

    /// The sticks count from 1.
    pub(crate) fn lean(&mut self, stick: u8, x: i8, y: i8) {
        if let Some(axes) = self.axes.as_chunks_mut().0.get_mut(usize::from(stick.wrapping_sub(1))) {
            *axes = [x, y].map(|lean| Some(lean.clamp(-FULL_LEAN, FULL_LEAN)));
        }
    }

    /// So do the buttons.
    pub(crate) fn set_button(&mut self, button: u8, down: bool) {
        let bit = if (1..=4).contains(&button) { 0x08 << button } else { 0 };
        self.buttons = if down { self.buttons | bit } else { self.buttons & !bit };
    }

    pub(crate) fn read(&self, now: u64) -> u8 {
        // With no stick in its circuit, a timer never runs out.
        let runs = |&axis: &usize| self.axes[axis].is_none() || now < self.ends[axis];
        (0..4).filter(runs).fold(!self.buttons & 0xF0, |value, axis| value | 1 << axis)
    }

    /// A timer that is still running starts again.
    pub(crate) fn start_timers(&mut self, clock: Clock, now: u64) {
        let steps = |lean: Option<i8>| u64::from(lean.unwrap_or(0).abs_diff(-FULL_LEAN));
        let nanoseconds = self.axes.map(|lean| SHORTEST_NANOSECONDS + steps(lean) * NANOSECONDS_PER_STEP);
        self.ends = nanoseconds.map(|time| now + clock.span(time, 1_000_000_000));
    }
}

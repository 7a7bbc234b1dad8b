//! The 8254 interval timer, at ports 40h to 43h. Counter 0 raises IRQ 0 and counter 2 drives the speaker.
//!
//! Times in this file are cycles of the chip's own clock.
//!
//! Not emulated: the one cycle that a new count takes to load, and the null-count bit during it.

use super::{from_bcd, to_bcd};

pub(crate) const HERTZ: u64 = 1_193_182;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pit {
    pub(crate) counters: [Counter; 3],
}

impl Pit {
    /// As the BIOS leaves it: 18.2 ticks a second, memory refresh, and the pitch of a beep.
    pub(crate) fn new() -> Pit {
        let counter = |control, count| {
            let mut counter = Counter { control, gate: true, ..Counter::default() };
            counter.load(count, 0);
            counter
        };
        let mut counters = [counter(0x36, 0), counter(0x14, 18), counter(0x36, 1331)];
        counters[2].set_gate(false, 0);
        Pit { counters }
    }

    pub(crate) fn read(&mut self, port: u16, time: u64) -> u8 {
        self.counters.get_mut(usize::from(port & 3)).map_or(0xFF, |counter| counter.read(time))
    }

    pub(crate) fn write(&mut self, port: u16, value: u8, time: u64) {
        if let Some(counter) = self.counters.get_mut(usize::from(port & 3)) {
            counter.write(value, time);
        } else if let Some(counter) = self.counters.get_mut(usize::from(value >> 6)) {
            if value & 0x30 == 0 { counter.latch_count(time) } else { counter.set_control(value, time) }
        } else {
            self.read_back(value, time);
        }
    }

    fn read_back(&mut self, command: u8, time: u64) {
        for (index, counter) in self.counters.iter_mut().enumerate() {
            if command & 2 << index != 0 {
                if command & 0x20 == 0 {
                    counter.latch_count(time);
                }
                if command & 0x10 == 0 {
                    counter.latch_status(time);
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    TerminalCount,
    OneShot,
    Rate,
    SquareWave,
    SoftwareStrobe,
    HardwareStrobe,
}

/// A stretch of counting down from one count.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Run {
    start: u64,
    /// The cycles already counted at `start`.
    head_start: u64,
    period: u64,
}

impl Run {
    fn elapsed(self, time: u64) -> u64 {
        time.saturating_sub(self.start) + self.head_start
    }

    /// The length of a square wave's high half.
    fn half(self) -> u64 {
        self.period.div_ceil(2)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Counter {
    control: u8,
    gate: bool,
    /// The count last written, in cycles.
    period: Option<u64>,
    run: Option<Run>,
    /// In the repeating modes, a new count waits for the old one to run out.
    next_run: Option<Run>,
    /// When a low gate stopped the count.
    paused_at: Option<u64>,
    /// What reads show while nothing runs.
    idle_count: u16,
    written_low_byte: Option<u8>,
    reads_high_byte: bool,
    latched_count: Option<u16>,
    latched_status: Option<u8>,
}

impl Counter {
    pub(crate) fn output(&self, time: u64) -> bool {
        self.high_cycles(time, time + 1) == 1
    }

    /// For how many of the cycles in `from..to` the output is high.
    pub(crate) fn high_cycles(&self, from: u64, to: u64) -> u64 {
        if let Some(next) = self.next_run.filter(|next| from < next.start && next.start < to) {
            return self.high_cycles(from, next.start) + self.high_cycles(next.start, to);
        }
        let (mode, length) = (self.mode(), to - from);
        let Some((run, elapsed)) = self.progress(from) else {
            return if mode == Mode::TerminalCount { 0 } else { length };
        };
        let high_before = |elapsed: u64| match mode {
            Mode::TerminalCount | Mode::OneShot => elapsed.saturating_sub(run.period),
            Mode::Rate | Mode::SquareWave if !self.gate => elapsed,
            Mode::Rate => elapsed - elapsed / run.period,
            Mode::SquareWave => elapsed / run.period * run.half() + run.half().min(elapsed % run.period),
            Mode::SoftwareStrobe | Mode::HardwareStrobe => elapsed - u64::from(elapsed > run.period),
        };
        match self.paused_at {
            Some(_) => (high_before(elapsed + 1) - high_before(elapsed)) * length,
            None => high_before(elapsed + length) - high_before(elapsed),
        }
    }

    /// The first time after `time` at which the output rises, if the gate stays high.
    pub(crate) fn next_rise(&self, time: u64) -> Option<u64> {
        let (run, elapsed) = self.progress(time)?;
        let rise = match self.mode() {
            Mode::TerminalCount | Mode::OneShot => run.period,
            Mode::SoftwareStrobe | Mode::HardwareStrobe => run.period + 1,
            Mode::Rate | Mode::SquareWave => (elapsed / run.period + 1) * run.period,
        };
        match self.next_run {
            Some(next) if next.start > time && next.head_start > 0 => Some(next.start + next.period - next.head_start),
            _ => (rise > elapsed).then(|| time + rise - elapsed),
        }
    }

    pub(crate) fn set_gate(&mut self, gate: bool, time: u64) {
        if gate == self.gate {
            return;
        }
        self.gate = gate;
        match (self.mode(), gate) {
            (Mode::OneShot | Mode::HardwareStrobe, false) => {}
            (_, false) => self.paused_at = Some(time),
            (Mode::TerminalCount | Mode::SoftwareStrobe, true) => {
                let progress = self.progress(time);
                self.run = progress.map(|(run, elapsed)| Run { start: time, head_start: elapsed, ..run });
                self.paused_at = None;
            }
            (_, true) => self.restart(time),
        }
    }

    fn mode(&self) -> Mode {
        match self.control >> 1 & 7 {
            0 => Mode::TerminalCount,
            1 => Mode::OneShot,
            2 | 6 => Mode::Rate,
            3 | 7 => Mode::SquareWave,
            4 => Mode::SoftwareStrobe,
            _ => Mode::HardwareStrobe,
        }
    }

    fn is_decimal(&self) -> bool {
        self.control & 1 != 0
    }

    /// What a count of zero stands for.
    fn modulus(&self) -> u64 {
        if self.is_decimal() { 10_000 } else { 0x1_0000 }
    }

    /// Whether the low byte and the high byte of a count pass through the port.
    fn bytes(&self) -> (bool, bool) {
        (self.control & 0x10 != 0, self.control & 0x20 != 0)
    }

    /// The run in force, and the cycles that it has counted.
    fn progress(&self, time: u64) -> Option<(Run, u64)> {
        let time = self.paused_at.unwrap_or(time);
        let run = self.next_run.filter(|next| next.start <= time).or(self.run)?;
        Some((run, run.elapsed(time)))
    }

    fn count(&self, time: u64) -> u16 {
        let Some((run, elapsed)) = self.progress(time) else { return self.idle_count };
        let count = match self.mode() {
            Mode::Rate => run.period - elapsed % run.period,
            Mode::SquareWave => (run.period & !1) - 2 * (elapsed % run.period % run.half()),
            _ => run.period + self.modulus() - elapsed % self.modulus(),
        };
        if self.is_decimal() { to_bcd(count as u32) } else { count as u16 }
    }

    fn latch_count(&mut self, time: u64) {
        self.latched_count = self.latched_count.or(Some(self.count(time)));
    }

    fn latch_status(&mut self, time: u64) {
        let unloaded = self.run.is_none() || self.next_run.is_some_and(|next| next.start > time);
        let status = u8::from(self.output(time)) << 7 | u8::from(unloaded) << 6 | self.control;
        self.latched_status = self.latched_status.or(Some(status));
    }

    fn set_control(&mut self, control: u8, time: u64) {
        *self = Counter { control: control & 0x3F, gate: self.gate, idle_count: self.count(time), ..Counter::default() }
    }

    fn read(&mut self, time: u64) -> u8 {
        if let Some(status) = self.latched_status.take() {
            return status;
        }
        let [low, high] = self.latched_count.unwrap_or_else(|| self.count(time)).to_le_bytes();
        let (has_low, has_high) = self.bytes();
        let byte = if has_low && !self.reads_high_byte { low } else { high };
        self.reads_high_byte = has_low && has_high && !self.reads_high_byte;
        if !self.reads_high_byte {
            self.latched_count = None;
        }
        byte
    }

    fn write(&mut self, value: u8, time: u64) {
        match (self.bytes(), self.written_low_byte.take()) {
            ((true, true), Some(low)) => self.load(u16::from_le_bytes([low, value]), time),
            ((true, true), None) => {
                self.written_low_byte = Some(value);
                if self.mode() == Mode::TerminalCount {
                    self.idle_count = self.count(time);
                    self.run = None;
                }
            }
            ((true, false), _) => self.load(value.into(), time),
            _ => self.load(u16::from(value) << 8, time),
        }
    }

    fn load(&mut self, count: u16, time: u64) {
        let count = if self.is_decimal() { from_bcd(count).into() } else { u64::from(count) };
        let period = if count == 0 { self.modulus() } else { count };
        self.period = Some(period);
        match (self.mode(), self.progress(time)) {
            (Mode::OneShot | Mode::HardwareStrobe, _) => {}
            (Mode::Rate | Mode::SquareWave, Some((run, elapsed))) if self.gate => {
                let phase = elapsed % run.period;
                let next = Run { start: time + run.period - phase, head_start: 0, period };
                let changes_at_half = self.mode() == Mode::SquareWave && phase < run.half() && period > 1;
                let low_half = || Run { start: time + run.half() - phase, head_start: next.half(), period };
                self.run = Some(run);
                self.next_run = Some(if changes_at_half { low_half() } else { next });
            }
            _ => self.restart(time),
        }
    }

    fn restart(&mut self, time: u64) {
        self.run = self.period.map(|period| Run { start: time, head_start: 0, period });
        self.next_run = None;
        self.paused_at = (!self.gate).then_some(time);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counter_2(mode: u8, count: u8) -> Pit {
        let mut pit = Pit::new();
        pit.write(0x43, 0x90 | mode << 1, 0);
        pit.write(0x42, count, 0);
        pit.counters[2].set_gate(true, 0);
        pit
    }

    fn waveform(pit: &Pit, times: std::ops::Range<u64>) -> String {
        times.map(|time| if pit.counters[2].output(time) { '-' } else { '_' }).collect()
    }

    #[test]
    fn each_mode_has_its_waveform() {
        let expected = ["_____-------", "_____-------", "----_----_--", "---__---__--", "-----_------", "-----_------"];
        for (mode, expected) in (0..).zip(expected) {
            assert_eq!(waveform(&counter_2(mode, 5), 0..12), expected, "mode {mode}");
        }
    }

    #[test]
    fn a_square_wave_takes_a_new_count_at_its_next_edge() {
        let mut pit = counter_2(3, 8);
        pit.write(0x42, 4, 1);
        assert_eq!(waveform(&pit, 1..12), "---__--__--");
    }

    #[test]
    fn next_rise_agrees_with_the_output() {
        for (mode, rewritten_at) in (0..6).flat_map(|mode| (0..9).map(move |time| (mode, time))) {
            let mut pit = counter_2(mode, 7);
            pit.write(0x42, 4, rewritten_at);
            let counter = &pit.counters[2];
            for time in rewritten_at..30 {
                let seen = (time + 1..60).find(|&later| !counter.output(later - 1) && counter.output(later));
                assert_eq!(counter.next_rise(time), seen, "mode {mode}, rewritten at {rewritten_at}, time {time}");
            }
        }
    }

    #[test]
    fn a_low_gate_holds_a_terminal_count() {
        let mut pit = counter_2(0, 10);
        pit.counters[2].set_gate(false, 4);
        pit.counters[2].set_gate(true, 100);
        assert_eq!(pit.read(0x42, 101), 5);
    }
}

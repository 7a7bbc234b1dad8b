//! The sound cards in their slots: which has which ports, and their wires to DMA and the interrupt controller.

use std::mem;

use vgarun_cpu::Memory;

use super::{Attention, Board};
use crate::hardware::devices::clock::NEVER;
use crate::hardware::devices::dma::Dma;
use crate::hardware::devices::pic::BLASTER_IRQ;
use crate::hardware::devices::sound::blaster::Blaster;
use crate::hardware::devices::sound::mpu::Mpu;
use crate::hardware::devices::sound::opl::Opl;
use crate::hardware::devices::sound::{MICROSECOND, SECOND, Signals, level_of};
use crate::hardware::devices::speaker::Speaker;
use crate::interface::notice::Subject;
use crate::interface::{Fix, SoundLatches};
use crate::{Config, Device, Signal, Soundtrack};

pub(crate) const PRINTER_PORT: u16 = 0x378;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct SoundCards {
    opl: Option<Opl>,
    blaster: Option<(Blaster, Dma)>,
    mpu: Option<Mpu>,
    /// The printer port's data, which the Covox turns into a level.
    covox: Option<u8>,
    /// The tick at which the Sound Blaster next fetches samples.
    pub(super) next_fetch: u64,
    /// Those of the frame in progress.
    signals: Signals,
    finished: Soundtrack,
}

enum Card<'a> {
    Opl(&'a mut Opl),
    Blaster(&'a mut Blaster),
    Dma(&'a mut Dma),
    Mpu(&'a mut Mpu),
    Covox(&'a mut u8),
}

impl SoundCards {
    pub(super) fn new(config: &Config) -> SoundCards {
        let has = |device| config.devices.contains(&device);
        SoundCards {
            opl: has(Device::Adlib).then(Opl::new),
            blaster: has(Device::Blaster).then(|| (Blaster::new(), Dma::default())),
            mpu: has(Device::Midi).then(Mpu::default),
            covox: has(Device::Covox).then_some(0),
            next_fetch: NEVER,
            ..SoundCards::default()
        }
    }

    fn card_at(&mut self, port: u16) -> Option<(Card<'_>, &mut Signals)> {
        let card = match port {
            0x388..=0x38B => Card::Opl(self.opl.as_mut()?),
            0x220..=0x223 | 0x228 | 0x229 if self.blaster.is_some() => Card::Opl(self.opl.as_mut()?),
            0x224..=0x22F => Card::Blaster(&mut self.blaster.as_mut()?.0),
            0x00..=0x0F | 0x81..=0x8F | 0xC0..=0xDF => Card::Dma(&mut self.blaster.as_mut()?.1),
            0x330 | 0x331 => Card::Mpu(self.mpu.as_mut()?),
            PRINTER_PORT => Card::Covox(self.covox.as_mut()?),
            _ => return None,
        };
        Some((card, &mut self.signals))
    }

    fn is_interrupting(&self) -> bool {
        self.blaster.as_ref().is_some_and(|(blaster, _)| blaster.interrupts != 0)
    }
}

impl Board {
    /// The entry of the environment that tells a DOS program where the cards are. Empty if there is no Sound Blaster.
    pub(crate) fn blaster_variable(&self) -> &'static [u8] {
        match (&self.sound.blaster, &self.sound.mpu) {
            (Some(_), Some(_)) => b"BLASTER=A220 I7 D1 H5 P330 T6\0",
            (Some(_), None) => b"BLASTER=A220 I7 D1 H5 T6\0",
            (None, _) => b"",
        }
    }

    /// `None` if no sound card has that port.
    pub(super) fn read_sound_port(&mut self, port: u16, now: u64) -> Option<u8> {
        let is_never_busy = self.revision.lacks(Fix::BlasterBusy);
        self.access_card(port, now, |card, _, time| match card {
            Card::Blaster(_) if port == 0x22C && is_never_busy => 0x7F,
            Card::Opl(opl) => opl.read(port, time),
            Card::Blaster(blaster) => blaster.read(port),
            Card::Dma(dma) => dma.read(port),
            Card::Mpu(mpu) if port & 1 == 0 => mpu.read_data(),
            Card::Mpu(mpu) => mpu.read_status(),
            Card::Covox(data) => *data,
        })
    }

    /// False if no sound card has that port.
    pub(super) fn write_sound_port(&mut self, port: u16, value: u8, now: u64) -> bool {
        let lacks_identification = self.revision.lacks(Fix::BlasterIdentification);
        let outcome = self.access_card(port, now, |card, signals, time| {
            match card {
                Card::Opl(opl) => signals.extend(opl.write(port, value, time).map(|signal| (time, signal))),
                Card::Blaster(blaster) => {
                    blaster.write(port, value, time, signals).map_err(Subject::BlasterCommand)?;
                    if lacks_identification && blaster.unstored.take().is_some() {
                        return Err(Subject::BlasterCommand(blaster.command[0]));
                    }
                }
                Card::Dma(dma) => dma.write(port, value),
                Card::Mpu(_) if port & 1 == 0 => signals.push((time, Signal::Midi(value))),
                Card::Mpu(mpu) => mpu.command(value).then_some(()).ok_or(Subject::MidiCommand(value))?,
                Card::Covox(data) => {
                    *data = value;
                    signals.push((time, Signal::Covox(level_of(value))));
                }
            }
            Ok(())
        });
        if let Some(Err(subject)) = outcome {
            self.report(subject);
        }
        outcome.is_some()
    }

    fn access_card<T>(&mut self, port: u16, now: u64, access: impl FnOnce(Card, &mut Signals, u64) -> T) -> Option<T> {
        let was_interrupting = self.sound.is_interrupting();
        let (card, signals) = self.sound.card_at(port)?;
        let is_on_motherboard = matches!(card, Card::Dma(_));
        let result = access(card, signals, self.clock.cycles(now, SECOND));
        if !is_on_motherboard {
            self.follow_blaster(was_interrupting);
            self.hold_bus(now);
        } else if self.sound.blaster.as_ref().is_some_and(|(blaster, _)| blaster.unstored.is_some()) {
            self.attention.get_or_insert(Attention::Schedule);
        }
        Some(result)
    }

    /// Some probes for the OPL count their microseconds on a port that does nothing.
    pub(super) fn touch_delay_port(&mut self, now: u64) {
        if self.sound.opl.as_mut().is_some_and(|opl| opl.is_being_timed(self.clock.cycles(now, SECOND))) {
            self.hold_bus(now);
        }
    }

    /// An access to a card takes a microsecond however fast the processor is, and programs count on that for their
    /// delays. It also bounds the signals that a frame can hold.
    pub(super) fn hold_bus(&mut self, now: u64) {
        self.busy_until = now + self.clock.span(MICROSECOND, SECOND);
        self.attention.get_or_insert(Attention::Schedule);
    }

    /// Lets the Sound Blaster use DMA for all that is due by `now`.
    pub(crate) fn feed_blaster(&mut self, memory: &mut Memory, now: u64) {
        if let Some((blaster, dma)) = &mut self.sound.blaster {
            blaster.store(dma, memory);
        }
        while self.sound.next_fetch <= now {
            let was_interrupting = self.sound.is_interrupting();
            let Some((blaster, dma)) = &mut self.sound.blaster else { return };
            blaster.fetch(dma, memory, &mut self.sound.signals);
            self.follow_blaster(was_interrupting);
        }
    }

    pub(super) fn schedule_fetch(&mut self) {
        let due = self.sound.blaster.as_ref().and_then(|(blaster, _)| blaster.next_fetch());
        self.sound.next_fetch = due.map_or(NEVER, |time| self.clock.tick(time, SECOND));
    }

    fn follow_blaster(&mut self, was_interrupting: bool) {
        self.schedule_fetch();
        self.pic.follow(BLASTER_IRQ, was_interrupting, self.sound.is_interrupting());
    }

    pub(super) fn finish_sound_of_frame(&mut self, now: u64) {
        self.speaker.finish_frame(&self.pit.counters[2], self.timer_time(now));
        let signals = mem::take(&mut self.sound.signals);
        self.sound.finished = Soundtrack { signals, end: self.clock.cycles(now, SECOND) };
    }

    /// That of the last finished frame.
    pub(crate) fn soundtrack(&self) -> Soundtrack {
        with_speaker(self.sound.finished.clone(), &self.speaker)
    }

    /// That of the frame in progress, up to `now`.
    pub(crate) fn unfinished_soundtrack(&self, now: u64) -> Soundtrack {
        let mut speaker = self.speaker.clone();
        speaker.finish_frame(&self.pit.counters[2], self.timer_time(now));
        with_speaker(Soundtrack { signals: self.sound.signals.clone(), end: self.clock.cycles(now, SECOND) }, &speaker)
    }

    pub(crate) fn sound_settings(&self) -> Vec<Signal> {
        let attenuation = self.sound.blaster.iter().map(|(blaster, _)| blaster.mixer.attenuation());
        attenuation.chain(self.sound.opl.iter().flat_map(Opl::settings)).collect()
    }

    pub(crate) fn sound_latches(&self) -> SoundLatches {
        let blaster = self.sound.blaster.as_ref().map(|(blaster, _)| blaster);
        let command = blaster.and_then(|blaster| blaster.command.split_first());
        SoundLatches {
            fm_register: self.sound.opl.as_ref().map_or(0, |opl| opl.selected),
            mixer_register: blaster.map_or(0, |blaster| blaster.mixer.selected),
            blaster_command: command.map_or(0, |(&command, _)| command),
            blaster_parameters: command.map_or(0, |(_, parameters)| parameters.len()),
        }
    }
}

fn with_speaker(mut track: Soundtrack, speaker: &Speaker) -> Soundtrack {
    track.signals.extend(speaker.changes().map(|(time, level)| (time, Signal::Speaker(level))));
    track
}

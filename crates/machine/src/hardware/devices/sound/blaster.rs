//! The Sound Blaster 16's digital sound processor, or DSP. A program writes a command and its parameters to port 22Ch,
//! and reads any answer from 22Ah. It answers at once. Creative's *Sound Blaster Series Hardware Programming Guide*
//! describes it.
//!
//! Not emulated: ADPCM and recording, which take their time in silence; MIDI input; the optional signal processor.

use std::collections::VecDeque;

use vgarun_cpu::Memory;

use super::mixer::Mixer;
use super::transfer::{BYTE_CHANNEL, Coding, Format, Transfer, Width};
use super::{MICROSECOND, SECOND, Signals, level_of};
use crate::Signal;
use crate::hardware::devices::dma::Dma;

const READY: u8 = 0xAA;
const VERSION: [u8; 2] = [4, 5];
/// What programs look for to tell a genuine card.
const NOTICE: &[u8] = b"COPYRIGHT (C) CREATIVE TECHNOLOGY LTD, 1992.\0";
const MOST_ANSWERS: usize = 64;
/// The bytes of a stereo pair at 44.1 kHz come this far apart, and nothing is faster.
const SHORTEST_PERIOD: u64 = 11 * MICROSECOND;
const LOWEST_RATE: u64 = 1_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Blaster {
    pub(crate) mixer: Mixer,
    /// The latest command, and as many of its parameters as have come.
    pub(crate) command: Vec<u8>,
    answers: VecDeque<u8>,
    last_answer: u8,
    is_in_reset: bool,
    /// Until a reset, every byte goes to the MIDI cable.
    is_midi_port: bool,
    /// On this card the switch can be read, and does nothing else.
    speaker_is_on: bool,
    test_register: u8,
    status_reads: u8,
    /// The sum and the key of command E2h, by which Creative's drivers tell a genuine card and its DMA channel.
    identification: (u8, u8),
    /// That sum, until DMA has taken it to memory.
    pub(crate) unstored: Option<u8>,
    period: u64,
    block: u32,
    transfer: Option<Transfer>,
    /// The [`Width`] of each interrupt that has not been acknowledged.
    pub(crate) interrupts: u8,
}

impl Blaster {
    pub(crate) fn new() -> Blaster {
        Blaster {
            last_answer: 0xFF,
            identification: (0xAA, 0x96),
            period: SECOND / 22_050,
            block: 2048,
            ..Blaster::default()
        }
    }

    pub(crate) fn read(&mut self, port: u16) -> u8 {
        match port & 0xF {
            0x4 => self.mixer.selected,
            0x5 => self.mixer.read(self.interrupts),
            0xA => {
                self.last_answer = self.answers.pop_front().unwrap_or(self.last_answer);
                self.last_answer
            }
            // While it plays, it is busy now and then. Some programs wait for that, and then for it to pass.
            0xC => {
                self.status_reads = self.status_reads.wrapping_add(1);
                if self.next_fetch().is_some() && self.status_reads % 8 >= 4 { 0xFF } else { 0x7F }
            }
            0xE => {
                self.interrupts &= !(Width::Byte as u8);
                if self.answers.is_empty() { 0x7F } else { 0xFF }
            }
            0xF => {
                self.interrupts &= !(Width::Word as u8);
                0xFF
            }
            _ => 0xFF,
        }
    }

    /// Fails with a command that is not emulated.
    pub(crate) fn write(&mut self, port: u16, value: u8, time: u64, signals: &mut Signals) -> Result<(), u8> {
        match port & 0xF {
            0x4 => self.mixer.selected = value,
            0x5 => {
                self.mixer.write(value);
                signals.push((time, self.mixer.attenuation()));
            }
            0x6 if value & 1 != 0 => *self = Blaster { mixer: self.mixer.clone(), is_in_reset: true, ..Blaster::new() },
            0x6 if self.is_in_reset => (self.is_in_reset, self.answers) = (false, [READY].into()),
            0xC if self.is_midi_port => signals.push((time, Signal::Midi(value))),
            0xC => {
                if self.has_whole_command() {
                    self.command.clear();
                }
                self.command.push(value);
                if self.has_whole_command() && !self.obey(time, signals) {
                    return Err(self.command[0]);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// When it will next fetch samples.
    pub(crate) fn next_fetch(&self) -> Option<u64> {
        self.transfer.as_ref()?.due
    }

    pub(crate) fn fetch(&mut self, dma: &mut Dma, memory: &Memory, signals: &mut Signals) {
        if let Some(transfer) = &mut self.transfer
            && transfer.play(dma, memory, signals)
        {
            self.interrupts |= transfer.format.width as u8;
        }
    }

    pub(crate) fn store(&mut self, dma: &mut Dma, memory: &mut Memory) {
        if let Some(byte) = self.unstored
            && let Some(address) = dma.next_address(BYTE_CHANNEL)
        {
            self.unstored = None;
            memory.write(address, byte);
        }
    }

    fn has_whole_command(&self) -> bool {
        let parameters = match self.command.first() {
            Some(0x04 | 0x0F | 0x10 | 0x38 | 0x40 | 0xE0 | 0xE2 | 0xE4 | 0xF9) => 1,
            Some(0x05 | 0x0E | 0x14 | 0x16 | 0x17 | 0x24 | 0x41 | 0x42 | 0x48 | 0x74..=0x77 | 0x80) => 2,
            Some(0xB0..=0xCF) => 3,
            _ => 0,
        };
        self.command.len() > parameters
    }

    /// Carries out the command, and says whether it is emulated.
    fn obey(&mut self, time: u64, signals: &mut Signals) -> bool {
        let [command, first, second] = [0, 1, 2].map(|index| self.command.get(index).copied().unwrap_or(0));
        match command {
            0x10 => signals.push((time, Signal::Blaster { levels: [level_of(first); 2], period: 0 })),
            0x20 => self.answer(&[0x80]), // A sample from the microphone, which hears nothing.
            0x34..=0x37 => self.is_midi_port = true,
            0x38 => signals.push((time, Signal::Midi(first))),
            0x40 => self.set_period((256 - u64::from(first)) * MICROSECOND),
            0x41 | 0x42 => self.set_period(SECOND / u64::from(u16::from_be_bytes([first, second])).max(LOWEST_RATE)),
            0x48 => {
                let block = self.length();
                self.block = block;
                if let Some(Transfer { next_block: Some(next), .. }) = self.transfer_of(Width::Byte) {
                    *next = block;
                }
            }
            0xD0 | 0xD5 => self.transfer.iter_mut().for_each(|transfer| transfer.due = None),
            0xD4 | 0xD6 => self.transfer.iter_mut().for_each(|transfer| transfer.resume(time)),
            0xD9 => self.end_after_this_block(Width::Word),
            0xDA => self.end_after_this_block(Width::Byte),
            0xD1 | 0xD3 => self.speaker_is_on = command == 0xD1,
            0xD8 => self.answer(&[if self.speaker_is_on { 0xFF } else { 0 }]),
            0xE0 => self.answer(&[!first]),
            0xE1 => self.answer(&VERSION),
            0xE2 => {
                let (sum, key) = self.identification;
                self.identification = (sum.wrapping_add(key ^ first), key.rotate_right(2));
                self.unstored = Some(self.identification.0);
            }
            0xE3 => self.answer(NOTICE),
            0xE4 => self.test_register = first,
            0xE8 => self.answer(&[self.test_register]),
            0xF2 => self.interrupts |= Width::Byte as u8,
            0xF3 => self.interrupts |= Width::Word as u8,
            _ => {
                let Some(transfer) = self.transfer_for(command, first, time) else { return false };
                return self.transfer.insert(transfer).format.coding != Coding::Unheard;
            }
        }
        true
    }

    /// The transfer that the command begins, if it is that kind of command.
    fn transfer_for(&self, command: u8, mode: u8, time: u64) -> Option<Transfer> {
        let older = |coding, length, repeats| {
            // These commands are given the time of one byte, and not of a pair.
            let is_stereo = self.mixer.is_stereo();
            let format = Format { width: Width::Byte, coding, is_stereo };
            Transfer::new(format, self.period << u8::from(is_stereo), length, repeats, time)
                .after(self.transfer.as_ref())
        };
        // A byte of ADPCM holds several samples.
        let packed = |samples: u64, length, repeats| {
            let format = Format { width: Width::Byte, coding: Coding::Unheard, is_stereo: false };
            Transfer::new(format, self.period * samples, length, repeats, time)
        };
        Some(match command {
            0x14 => older(Coding::Unsigned, self.length(), false),
            0x91 => older(Coding::Unsigned, self.block, false),
            0x1C | 0x90 => older(Coding::Unsigned, self.block, true),
            0x80 => older(Coding::Silence, self.length(), false),
            0x24 => older(Coding::Unheard, self.length(), false),
            0x99 => older(Coding::Unheard, self.block, false),
            0x2C | 0x98 => older(Coding::Unheard, self.block, true),
            0x74 | 0x75 => packed(2, self.length(), false),
            0x76 | 0x77 => packed(3, self.length(), false),
            0x16 | 0x17 => packed(4, self.length(), false),
            0x7D => packed(2, self.block, true),
            0x7F => packed(3, self.block, true),
            0x1F => packed(4, self.block, true),
            0xB0..=0xCF => {
                let (records, repeats) = (command & 0x08 != 0, command & 0x04 != 0);
                let (is_signed, is_stereo) = (mode & 0x10 != 0, mode & 0x20 != 0);
                let width = if command < 0xC0 { Width::Word } else { Width::Byte };
                let coding = match (records, is_signed) {
                    (true, _) => Coding::Unheard,
                    (false, true) => Coding::Signed,
                    (false, false) => Coding::Unsigned,
                };
                Transfer::new(Format { width, coding, is_stereo }, self.period, self.length(), repeats, time)
            }
            _ => return None,
        })
    }

    /// A command's last two bytes give a length, less one.
    fn length(&self) -> u32 {
        self.command.last_chunk().map_or(0, |&bytes| u32::from(u16::from_le_bytes(bytes))) + 1
    }

    /// A transfer that is under way follows the change.
    fn set_period(&mut self, period: u64) {
        let earlier = std::mem::replace(&mut self.period, period.max(SHORTEST_PERIOD));
        self.transfer.iter_mut().for_each(|transfer| transfer.period = transfer.period / earlier * self.period);
    }

    fn transfer_of(&mut self, width: Width) -> Option<&mut Transfer> {
        self.transfer.as_mut().filter(|transfer| transfer.format.width == width)
    }

    fn end_after_this_block(&mut self, width: Width) {
        self.transfer_of(width).into_iter().for_each(|transfer| transfer.next_block = None);
    }

    fn answer(&mut self, bytes: &[u8]) {
        self.answers.extend(bytes);
        self.answers.truncate(MOST_ANSWERS);
    }
}

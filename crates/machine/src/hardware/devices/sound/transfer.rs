//! A Sound Blaster's playing of samples that DMA fetches for it.

use vgarun_cpu::Memory;

use super::{MICROSECOND, Signals, level_of};
use crate::Signal;
use crate::hardware::devices::dma::Dma;

/// Like the card with its small queue, a transfer fetches a little ahead of what is heard.
const BURST: u64 = 500 * MICROSECOND;

pub(super) const BYTE_CHANNEL: usize = 1;
const WORD_CHANNEL: usize = 5;

/// The size of a sample. Each has its own DMA channel, and its own bit among the card's interrupts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Width {
    Byte = 1,
    Word = 2,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Coding {
    Unsigned,
    Signed,
    /// It takes its time and its share of DMA, but is not heard.
    Unheard,
    /// It only takes its time.
    Silence,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Format {
    pub(super) width: Width,
    pub(super) coding: Coding,
    pub(super) is_stereo: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Transfer {
    pub(super) format: Format,
    /// The time from one sample, or pair of them, to the next.
    pub(super) period: u64,
    /// The length of each further block of an auto-initialised transfer.
    pub(super) next_block: Option<u32>,
    /// When the next sample will be fetched, or `None` during a pause and after the end.
    pub(super) due: Option<u64>,
    /// That of the first block.
    length: u32,
    /// The samples that remain of this block, counting left and right as two.
    remaining: u32,
    /// The left sample of a pair, until the right one comes.
    left: Option<i16>,
}

impl Transfer {
    pub(super) fn new(format: Format, period: u64, length: u32, repeats: bool, time: u64) -> Transfer {
        let (next_block, due) = (repeats.then_some(length), Some(time + period));
        Transfer { format, period, next_block, due, length, remaining: length, left: None }
    }

    /// The Pro sends bytes to each side in turn, whatever block they are in. So a pair may be split between two.
    pub(super) fn after(mut self, earlier: Option<&Transfer>) -> Transfer {
        // A lone byte is what programs send to make the next one the left.
        self.left =
            earlier.filter(|earlier| earlier.format == self.format && earlier.length > 1).and_then(|it| it.left);
        self
    }

    pub(super) fn resume(&mut self, time: u64) {
        if self.remaining > 0 {
            self.due.get_or_insert(time + self.period);
        }
    }

    /// Plays the burst that is due, and says whether it ended a block.
    pub(super) fn play(&mut self, dma: &mut Dma, memory: &Memory, signals: &mut Signals) -> bool {
        let Some(start) = self.due else { return false };
        let mut time = start;
        // The end of a block waits for its own moment, so that the interrupt is never early.
        let last_samples = 1 + u32::from(self.format.is_stereo);
        while time == start || time < start + BURST && self.remaining > last_samples {
            let Some(level) = self.fetch(dma, memory) else {
                self.due = Some(time.max(start + BURST));
                return false;
            };
            if self.format.is_stereo && self.left.is_none() {
                self.left = Some(level);
            } else {
                let levels = [self.left.take().unwrap_or(level), level];
                signals.push((time, Signal::Blaster { levels, period: self.period as u32 }));
                time += self.period;
            }
            self.remaining -= 1;
            if self.remaining == 0 {
                (self.remaining, self.due) = (self.next_block.unwrap_or(0), self.next_block.map(|_| time));
                return true;
            }
        }
        self.due = Some(time);
        false
    }

    /// The next level, or `None` while the channel is masked.
    fn fetch(&self, dma: &mut Dma, memory: &Memory) -> Option<i16> {
        if self.format.coding == Coding::Silence {
            return Some(0);
        }
        let as_unsigned = match self.format.width {
            Width::Byte => level_of(memory.read(dma.next_address(BYTE_CHANNEL)?)),
            Width::Word => {
                let address = dma.next_address(WORD_CHANNEL)?;
                memory.word(address) as i16 ^ i16::MIN
            }
        };
        Some(match self.format.coding {
            Coding::Unsigned => as_unsigned,
            Coding::Signed => as_unsigned ^ i16::MIN,
            Coding::Unheard | Coding::Silence => 0,
        })
    }
}

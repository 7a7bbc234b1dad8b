//! Conventional memory: a chain of blocks in guest memory, each after a one-paragraph header (its MCB).
//!
//! Sizes are in paragraphs of 16 bytes, and a block goes by the segment after its header.

use super::names::FcbName;
use super::process::FIRST_HEADER;
use super::{Result, refuse_subfunction};
use crate::software::call::{Call, linear};
use crate::{DosError, DosPath, cp437};

/// The first segment above DOS's memory.
const END: u16 = 0x9FFF;
pub(super) const FREE: u16 = 0;

const BEST_FIT: u8 = 1;
const LAST_FIT: u8 = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Block {
    pub(super) segment: u16,
    pub(super) size: u16,
    /// The PSP of the program that owns it.
    pub(super) owner: u16,
    is_last: bool,
}

impl Block {
    pub(super) fn end(self) -> u16 {
        self.segment + self.size
    }

    fn read(call: &mut Call, header: u16) -> Result<Block> {
        let address = linear(header, 0);
        let (kind, owner, size) = (call.byte(address), call.word(address + 1), call.word(address + 3));
        call.duration += 10;
        let fits = u32::from(header) + 1 + u32::from(size) <= 0xFFFF;
        if !fits || !matches!(kind, b'M' | b'Z') {
            return Err(DosError::ArenaDestroyed);
        }
        Ok(Block { segment: header + 1, size, owner, is_last: kind == b'Z' })
    }

    pub(super) fn write(self, call: &mut Call) {
        let address = linear(self.segment - 1, 0);
        call.set_byte(address, if self.is_last { b'Z' } else { b'M' });
        call.set_word(address + 1, self.owner);
        call.set_word(address + 3, self.size);
    }

    /// Cuts it down to at most `size`, writes it, and returns it with the free block that the rest has become.
    pub(super) fn split(self, size: u16, call: &mut Call) -> (Block, Option<Block>) {
        let rest = (size < self.size).then(|| Block {
            segment: self.segment + size + 1,
            size: self.size - size - 1,
            owner: FREE,
            ..self
        });
        let first = if rest.is_some() { Block { size, is_last: false, ..self } } else { self };
        rest.into_iter().chain([first]).for_each(|block| block.write(call));
        (first, rest)
    }

    /// Puts a program's name in the header, where tools that list memory look for it.
    pub(super) fn name_after(self, call: &mut Call, path: &DosPath) {
        let name = cp437::encode(path.names().last().map_or("", |name| name)).unwrap_or_default();
        for (address, &byte) in (linear(self.segment - 1, 8)..).zip(&FcbName::parse(&name).characters[..8]) {
            call.set_byte(address, if byte == b' ' { 0 } else { byte });
        }
    }

    pub(super) fn give_to(self, owner: u16) -> Block {
        Block { owner, ..self }
    }

    /// This block with the free ones that follow it.
    fn grown(mut self, call: &mut Call) -> Result<Block> {
        while !self.is_last {
            let next = Block::read(call, self.end())?;
            if next.owner != FREE {
                break;
            }
            self = Block { size: self.size + 1 + next.size, is_last: next.is_last, ..self };
        }
        Ok(self)
    }
}

pub(super) fn power_on(call: &mut Call) {
    Block { segment: FIRST_HEADER + 1, size: END - FIRST_HEADER - 1, owner: FREE, is_last: true }.write(call);
}

/// Every block, with free neighbours counted as one.
fn blocks(call: &mut Call) -> Result<Vec<Block>> {
    let mut blocks: Vec<Block> = Vec::new();
    while blocks.last().is_none_or(|last| !last.is_last) {
        let block = Block::read(call, blocks.last().map_or(FIRST_HEADER, |last| last.end()))?;
        blocks.push(if block.owner == FREE { block.grown(call)? } else { block });
    }
    Ok(blocks)
}

pub(super) fn free_blocks(call: &mut Call) -> Result<Vec<Block>> {
    Ok(blocks(call)?.into_iter().filter(|block| block.owner == FREE).collect())
}

pub(super) fn free_all(call: &mut Call, owner: u16) -> Result {
    let owned = blocks(call)?.into_iter().filter(|block| block.owner == owner);
    owned.for_each(|block| block.give_to(FREE).write(call));
    Ok(())
}

/// Makes a block as near to `size` as it can, and returns the size that it has then.
pub(super) fn resize(call: &mut Call, segment: u16, size: u16) -> Result<u16> {
    let block = block_at(call, segment)?;
    // A program may shrink its block after writing over the header of the next.
    let block = if size <= block.size { block } else { block.grown(call)? };
    Ok(block.split(size, call).0.size)
}

fn block_at(call: &mut Call, segment: u16) -> Result<Block> {
    Block::read(call, segment.wrapping_sub(1))
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Arena {
    strategy: u8,
}

impl Arena {
    /// Functions 48h, 49h, 4Ah and 58h.
    pub(super) fn service(&mut self, call: &mut Call, psp: u16) -> Result {
        let r = *call.registers;
        match (r.ah(), r.al()) {
            (0x48, _) => {
                let free = free_blocks(call)?;
                let Some(block) = self.allocate(call, &free, r.bx(), psp) else {
                    call.registers.set_bx(free.iter().map(|block| block.size).max().unwrap_or(0));
                    return Err(DosError::OutOfMemory);
                };
                call.registers.set_ax(block.segment);
            }
            (0x49, _) => block_at(call, r.es()).map_err(|_| DosError::InvalidBlock)?.give_to(FREE).write(call),
            (0x4A, _) => {
                let size = resize(call, r.es(), r.bx())?;
                call.registers.set_bx(size);
                if size < r.bx() {
                    return Err(DosError::OutOfMemory);
                }
                call.registers.set_ax(r.es());
            }
            (_, 0) => call.registers.set_ax(self.strategy.into()),
            (_, 1) => self.strategy = r.bl(),
            // Upper memory is not linked in, and cannot be.
            (_, 2) => call.registers.set_al(0),
            (_, 3) if r.bx() == 0 => {}
            (_, 3) => return Err(DosError::InvalidFunction),
            _ => return refuse_subfunction(call),
        }
        Ok(())
    }

    pub(super) fn allocate(&self, call: &mut Call, free: &[Block], size: u16, owner: u16) -> Option<Block> {
        let mut fitting = free.iter().copied().filter(|block| block.size >= size);
        let block = match self.strategy & 0x3F {
            0 => fitting.next()?,
            BEST_FIT => fitting.min_by_key(|block| block.size)?,
            LAST_FIT.. => {
                let block = fitting.next_back()?;
                (block.size - size).checked_sub(1).and_then(|below| block.split(below, call).1).unwrap_or(block)
            }
        };
        Some(block.give_to(owner).split(size, call).0)
    }
}

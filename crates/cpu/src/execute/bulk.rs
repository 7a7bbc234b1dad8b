//! REP STOS and REP MOVS at a stroke, over the stretches where no one could tell the difference.

use std::ops::Range;

use super::{
    Context,
    access::{DEVICE_PAGE, Pointer},
    string::{destination, source},
};
use crate::{Gpr, memory::VIDEO_WINDOW, width::Width};

/// A short string is done sooner than these checks are.
const FEWEST_ELEMENTS: u32 = 4;
/// How much is examined at a time, which bounds the work wasted on a stretch that turns out to hold code.
const MOST_BYTES: u32 = 2048;

pub(super) fn fill<W: Width>(c: &mut Context, most: u32) -> u32 {
    let Some(to) = writable::<W>(c, most) else { return 0 };
    let value = c.get::<W>(Gpr::Ax);
    let fill =
        |bytes: &mut [u8]| bytes.chunks_exact_mut(W::BYTES as usize).for_each(|element| W::write(element, 0, value));
    if VIDEO_WINDOW.contains(&to.start) {
        let bytes = &mut [0; MOST_BYTES as usize][..to.len()];
        fill(bytes);
        let now = c.now();
        if !c.world.bus().write(to.start, bytes, now) {
            return 0;
        }
    } else {
        fill(&mut c.world.ram.bytes[indexes(&to)]);
    }
    c.add_to_counter(Gpr::Di, to.len() as u32);
    to.len() as u32 / W::BYTES
}

pub(super) fn copy<W: Width>(c: &mut Context, most: u32) -> u32 {
    let (start, gap) = (c.linear(source(c)), c.linear(destination(c)).wrapping_sub(c.linear(source(c))));
    // Stopping short of the destination keeps an overlapping copy smearing forwards, as programs intend it to.
    let readable = room(source(c)).min(c.world.direct_limit.saturating_sub(start)).min(gap);
    let Some(to) = writable::<W>(c, most.min(readable / W::BYTES)) else { return 0 };
    let from = indexes(&(start..start + to.len() as u32));
    if !VIDEO_WINDOW.contains(&to.start) {
        c.world.ram.bytes.copy_within(from, to.start as usize);
    } else if !c.world.lender.write(to.start, &c.world.ram.bytes[from], c.cpu.clock + u64::from(c.op.position)) {
        return 0;
    }
    c.add_to_counter(Gpr::Si, to.len() as u32);
    c.add_to_counter(Gpr::Di, to.len() as u32);
    to.len() as u32 / W::BYTES
}

/// The linear addresses of up to `most` elements at ES:DI that can be written together. If they are in video
/// memory, the bus has its pixels back.
fn writable<W: Width>(c: &mut Context, most: u32) -> Option<Range<u32>> {
    if most < FEWEST_ELEMENTS || c.flags().direction || c.world.accesses.is_some() {
        return None;
    }
    let start = c.linear(destination(c));
    let mut bytes = most.saturating_mul(W::BYTES).min(MOST_BYTES).min(room(destination(c)));
    if VIDEO_WINDOW.contains(&start) {
        let now = c.now();
        let ticks = c.world.bus().write_horizon(now).saturating_sub(now).min(most.into()) as u32;
        bytes = bytes.min(ticks.saturating_mul(W::BYTES)).min(DEVICE_PAGE - start % DEVICE_PAGE);
    } else {
        bytes = bytes.min(c.world.direct_limit.checked_sub(start)?);
        let marks = &c.world.ram.is_code[indexes(&(start..start + bytes))];
        if marks.first() != Some(&0) || marks.iter().fold(0, |any, mark| any | mark) != 0 {
            bytes = marks.iter().take_while(|&&mark| mark == 0).count() as u32;
        }
    }
    bytes -= bytes % W::BYTES;
    (bytes != 0).then_some(start..start + bytes)
}

/// The bytes from `pointer` to the end of its segment.
fn room(pointer: Pointer) -> u32 {
    0x1_0000u32.saturating_sub(pointer.offset)
}

fn indexes(addresses: &Range<u32>) -> Range<usize> {
    addresses.start as usize..addresses.end as usize
}

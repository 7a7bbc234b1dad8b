//! Loads and stores: direct paths for ordinary RAM and for drawing, and a careful one for everything else.

use super::{Context, Exit, Fault, Outcome, World};
use crate::{
    Access, Cpu, Model, Seg,
    code::Op,
    memory::{UPPER_MEMORY, VIDEO_WINDOW},
    width::Width,
};

/// A write handed to the bus stays within one page of this size.
pub(super) const DEVICE_PAGE: u32 = 0x8000;

/// A place in memory, as an instruction names it.
#[derive(Clone, Copy)]
pub(crate) struct Pointer {
    pub(crate) segment: Seg,
    pub(crate) offset: u32,
}

impl Context<'_, '_> {
    /// The instruction's memory operand.
    #[inline(always)]
    pub(crate) fn pointer(&self) -> Pointer {
        self.pointer_as::<true>()
    }

    #[inline(always)]
    pub(super) fn pointer_as<const MAY_HAVE_INDEX: bool>(&self) -> Pointer {
        let (address, registers) = (&self.op.address, &self.cpu.registers);
        let displacement = address.displacement.get();
        let offset = if self.is_wide() {
            let index = registers.term::<u32>(address.index).wrapping_mul(address.scale.into());
            registers.term::<u32>(address.base).wrapping_add(index).wrapping_add(displacement)
        } else {
            let index = if MAY_HAVE_INDEX { registers.term::<u16>(address.index) } else { 0 };
            (registers.term::<u16>(address.base) + index).wrapping_add(displacement) & 0xFFFF
        };
        Pointer { segment: address.segment, offset }
    }

    /// A later part of a memory operand.
    #[inline(always)]
    pub(crate) fn beyond(&self, pointer: Pointer, bytes: u32) -> Pointer {
        let mask = if self.is_wide() { u32::MAX } else { 0xFFFF };
        Pointer { offset: pointer.offset.wrapping_add(bytes) & mask, ..pointer }
    }

    #[inline(always)]
    pub(super) fn linear(&self, pointer: Pointer) -> u32 {
        (u32::from(self.cpu.registers.segment(pointer.segment)) * 16).wrapping_add(pointer.offset)
    }

    /// The linear address of an operand that lies whole in its segment.
    #[inline(always)]
    fn unbroken<W: Width>(&self, pointer: Pointer) -> Option<u32> {
        (pointer.offset <= 0x1_0000 - W::BYTES).then(|| self.linear(pointer))
    }

    #[inline(always)]
    pub(super) fn is_direct(&self, linear: u32) -> bool {
        linear < if self.is_careful { self.world.direct_limit } else { self.op.quick_limit }
    }

    /// Whether the offset is to be trusted. The quick copy of a definition works out 32-bit ones wrongly.
    #[inline(always)]
    fn is_well_addressed(&self) -> bool {
        self.is_careful || !self.op.address.wide
    }

    #[inline(always)]
    pub(crate) fn load<W: Width>(&mut self, pointer: Pointer) -> Outcome<u32> {
        let linear = self.unbroken::<W>(pointer);
        if let Some(linear) = linear {
            if self.is_direct(linear) {
                return Ok(W::read(self.world.ram.bytes, linear));
            }
            std::hint::cold_path();
            // Wider reads of video memory are too rare to lengthen every quick copy for.
            if W::BYTES == 1
                && self.is_well_addressed()
                && let Some(pixel) = self.world.pixels.read(linear)
            {
                return Ok(pixel.into());
            }
        }
        self.demand_care()?;
        match linear {
            Some(linear) if is_in_video_window::<W>(linear) && self.world.accesses.is_none() => {
                Ok(self.world.read_video::<W>(linear, self.now()))
            }
            _ => load_carefully::<W>(self.cpu, self.world, self.op, pointer),
        }
    }

    #[inline(always)]
    pub(crate) fn store<W: Width>(&mut self, pointer: Pointer, value: u32) -> Outcome {
        let linear = self.unbroken::<W>(pointer);
        let is_made = match linear {
            Some(linear) if self.is_direct(linear) => self.world.ram.write_unless_code::<W>(linear, value),
            Some(linear) if self.is_well_addressed() => self.world.pixels.write::<W>(linear, value, self.now()),
            _ => false,
        };
        if is_made {
            return Ok(());
        }
        std::hint::cold_path();
        self.demand_care()?;
        match linear {
            Some(linear) if is_in_video_window::<W>(linear) && self.world.accesses.is_none() => {
                self.world.write_video::<W>(linear, value, self.now());
            }
            _ => self.disturbed |= store_carefully::<W>(self.cpu, self.world, self.op, pointer, value)?,
        }
        Ok(())
    }

    /// The linear address of each byte of an operand.
    #[inline(always)]
    fn byte_addresses<W: Width>(&self, pointer: Pointer) -> Outcome<impl Iterator<Item = u32> + Clone + use<W>> {
        // At the end of a segment the 8086 wraps and the 286 faults. A real 386 faults too, but programs written for
        // DOSBox rely on the wrap.
        if self.model() == Model::I286 && pointer.offset > 0x1_0000 - W::BYTES {
            return Err(Exit::Fault(Fault::GeneralProtection));
        }
        let address_of = |byte: usize| self.linear(self.beyond(pointer, byte as u32)) & self.cpu.address_mask;
        Ok(std::array::from_fn::<_, 4, _>(address_of).into_iter().take(W::BYTES as usize))
    }

    /// Reports an access in one piece, or byte by byte if it wraps.
    #[inline(always)]
    fn observe_bytes(
        &mut self,
        addresses: impl Iterator<Item = u32> + Clone,
        describe: impl Fn(u32, u8, u32) -> Access,
    ) {
        let first = addresses.clone().next().unwrap_or(0);
        if addresses.clone().zip(0..).all(|(address, byte)| address.checked_sub(first) == Some(byte)) {
            self.world.observe(describe(first, addresses.count() as u8, 0));
        } else {
            addresses.zip(0..).for_each(|(address, byte)| self.world.observe(describe(address, 1, byte)));
        }
    }
}

impl World<'_> {
    #[inline(never)]
    fn read_video<W: Width>(&mut self, linear: u32, now: u64) -> u32 {
        let mut value = 0;
        for byte in 0..W::BYTES {
            let pixel = self.pixels.read(linear + byte).unwrap_or_else(|| self.read(linear + byte, now));
            value |= u32::from(pixel) << (8 * byte);
        }
        self.borrow_pixels(now);
        value
    }

    #[inline(never)]
    fn write_video<W: Width>(&mut self, linear: u32, value: u32, now: u64) {
        for byte in 0..W::BYTES {
            self.write(linear + byte, (value >> (8 * byte)) as u8, now);
        }
        self.borrow_pixels(now);
    }

    /// One byte, from a device or from RAM.
    #[inline(always)]
    fn read(&mut self, address: u32, now: u64) -> u8 {
        let from_device = if address >= UPPER_MEMORY { self.bus().read(address, now) } else { None };
        from_device.unwrap_or_else(|| self.ram.read(address))
    }

    #[inline]
    fn write(&mut self, address: u32, byte: u8, now: u64) {
        if address < UPPER_MEMORY || !self.bus().write(address, &[byte], now) {
            self.ram.write(address, byte);
        }
    }
}

#[inline(always)]
fn is_in_video_window<W: Width>(linear: u32) -> bool {
    (VIDEO_WINDOW.start..=VIDEO_WINDOW.end - W::BYTES).contains(&linear)
}

/// `size` bytes of `value`, from byte number `first`.
fn part(value: u32, first: u32, size: u8) -> u32 {
    value >> (8 * first) & u32::MAX >> (32 - 8 * size)
}

/// These take the context in pieces, so that the direct path never has to build one in memory.
#[cold]
#[inline(never)]
fn load_carefully<W: Width>(cpu: &mut Cpu, world: &mut World, op: &Op, pointer: Pointer) -> Outcome<u32> {
    let mut c = Context::careful(cpu, world, op);
    let (addresses, now) = (c.byte_addresses::<W>(pointer)?, c.now());
    let mut value = 0;
    for (address, byte) in addresses.clone().zip(0..) {
        value |= u32::from(c.world.read(address, now)) << (8 * byte);
    }
    if c.world.accesses.is_some() {
        c.observe_bytes(addresses, |address, size, first| Access::Read {
            address,
            size,
            value: part(value, first, size),
        });
    }
    Ok(value)
}

/// True if the store changed cached code.
#[cold]
#[inline(never)]
fn store_carefully<W: Width>(cpu: &mut Cpu, world: &mut World, op: &Op, pointer: Pointer, value: u32) -> Outcome<bool> {
    let mut c = Context::careful(cpu, world, op);
    let (addresses, now) = (c.byte_addresses::<W>(pointer)?, c.now());
    if c.world.accesses.is_some() {
        let peek = |address| (address >= UPPER_MEMORY).then(|| c.world.lender.peek(address)).flatten();
        let old_bytes = addresses.clone().map(|address| peek(address).unwrap_or_else(|| c.world.ram.read(address)));
        let old = old_bytes.zip(0..).fold(0, |old, (byte, index)| old | u32::from(byte) << (8 * index));
        c.observe_bytes(addresses.clone(), |address, size, first| Access::Write {
            address,
            size,
            value: part(value, first, size),
            old: part(old, first, size),
        });
    }
    for (address, byte) in addresses.zip(value.to_le_bytes()) {
        c.world.write(address, byte, now);
    }
    Ok(!c.world.ram.overwritten_code.is_empty())
}

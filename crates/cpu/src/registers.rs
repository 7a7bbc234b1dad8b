//! The register file.

use crate::flags::Flags;
use crate::width::Width;
use crate::{FarAddress, Model};

/// A general register, in the order of the instruction encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are Intel's")]
pub enum Gpr {
    Ax,
    Cx,
    Dx,
    Bx,
    Sp,
    Bp,
    Si,
    Di,
}

impl Gpr {
    /// Every general register.
    pub const ALL: [Self; 8] = [Self::Ax, Self::Cx, Self::Dx, Self::Bx, Self::Sp, Self::Bp, Self::Si, Self::Di];
}

/// A segment register, in the order of the instruction encoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names are Intel's")]
pub enum Seg {
    Es,
    Cs,
    Ss,
    Ds,
    Fs,
    Gs,
}

impl Seg {
    /// Every segment register.
    pub const ALL: [Self; 6] = [Self::Es, Self::Cs, Self::Ss, Self::Ds, Self::Fs, Self::Gs];
}

/// The integer registers of a 386. Earlier processors leave the rest alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Registers {
    /// Each half has 32 bits to itself, since a host passes a whole 32-bit store on to the next load far sooner than a
    /// narrower one. The ninth of each stays zero, and stands in for an address's missing base or index.
    low: [u32; 9],
    /// Already shifted into place.
    high: [u32; 9],
    segments: [u16; 6],
    pub(crate) ip: u16,
    pub(crate) flags: Flags,
}

macro_rules! accessors {
    (words $($get:ident $set:ident $field:ident[$index:expr]),*) => {$(
        #[doc = concat!("Reads `", stringify!($get), "`.")]
        #[inline]
        pub fn $get(&self) -> u16 {
            self.$field[$index as usize] as u16
        }

        #[doc = concat!("Writes `", stringify!($get), "`.")]
        #[inline]
        pub fn $set(&mut self, value: u16) {
            self.$field[$index as usize] = value.into();
        }
    )*};
    (bytes $($get:ident $set:ident $register:ident >> $shift:literal),*) => {$(
        #[doc = concat!("Reads `", stringify!($get), "`.")]
        #[inline]
        pub fn $get(&self) -> u8 {
            self.read_part::<u8>(Gpr::$register, $shift) as u8
        }

        #[doc = concat!("Writes `", stringify!($get), "`.")]
        #[inline]
        pub fn $set(&mut self, value: u8) {
            self.write_part::<u8>(Gpr::$register, $shift, value.into());
        }
    )*};
}

impl Registers {
    pub(crate) fn new(model: Model) -> Self {
        Self { low: [0; 9], high: [0; 9], segments: [0; 6], ip: 0, flags: Flags::new(model) }
    }

    accessors!(words
        ax set_ax low[Gpr::Ax], cx set_cx low[Gpr::Cx], dx set_dx low[Gpr::Dx], bx set_bx low[Gpr::Bx],
        sp set_sp low[Gpr::Sp], bp set_bp low[Gpr::Bp], si set_si low[Gpr::Si], di set_di low[Gpr::Di],
        es set_es segments[Seg::Es], cs set_cs segments[Seg::Cs],
        ss set_ss segments[Seg::Ss], ds set_ds segments[Seg::Ds]
    );
    accessors!(bytes
        al set_al Ax >> 0, cl set_cl Cx >> 0, dl set_dl Dx >> 0, bl set_bl Bx >> 0,
        ah set_ah Ax >> 8, ch set_ch Cx >> 8, dh set_dh Dx >> 8, bh set_bh Bx >> 8
    );

    /// Reads all 32 bits of a general register.
    #[inline]
    pub fn get(&self, register: Gpr) -> u32 {
        self.read::<u32>(register)
    }

    /// Writes all 32 bits of a general register.
    pub fn set(&mut self, register: Gpr, value: u32) {
        self.write::<u32>(register, value);
    }

    /// Reads a segment register.
    #[inline]
    pub fn segment(&self, register: Seg) -> u16 {
        self.segments[register as usize]
    }

    /// Writes a segment register.
    #[inline]
    pub fn set_segment(&mut self, register: Seg, value: u16) {
        self.segments[register as usize] = value;
    }

    /// Reads `ip`.
    pub fn ip(&self) -> u16 {
        self.ip
    }

    /// Writes `ip`.
    pub fn set_ip(&mut self, value: u16) {
        self.ip = value;
    }

    /// CS:IP, the address of the next instruction.
    #[inline]
    pub fn location(&self) -> FarAddress {
        FarAddress::new(self.cs(), self.ip)
    }

    /// A number that nearly always changes when a 16-bit general register does, AL apart. It tells a loop that only
    /// reads a port from one that gets something done.
    pub fn digest(&self) -> u16 {
        let others = [self.bx(), self.cx(), self.dx(), self.si(), self.di(), self.bp(), self.sp()];
        others.into_iter().fold(self.ax() >> 8, |digest, word| digest.wrapping_mul(31).wrapping_add(word))
    }

    /// SS:SP, the top of the stack.
    #[inline]
    pub fn stack_top(&self) -> FarAddress {
        FarAddress::new(self.ss(), self.sp())
    }

    /// Writes CS:IP.
    pub fn set_location(&mut self, location: FarAddress) {
        self.set_cs(location.segment);
        self.ip = location.offset;
    }

    /// The flags, as PUSHF would store them.
    #[inline]
    pub fn flags(&self) -> u16 {
        self.flags.bits()
    }

    /// Writes the flags, as POPF would.
    pub fn set_flags(&mut self, bits: u16) {
        self.flags.set_bits(bits);
    }

    #[inline]
    pub(crate) fn read<W: Width>(&self, register: Gpr) -> u32 {
        self.read_part::<W>(register, 0)
    }

    #[inline]
    pub(crate) fn write<W: Width>(&mut self, register: Gpr, value: u32) {
        self.write_part::<W>(register, 0, value);
    }

    /// AH, CH, DH or BH.
    #[inline]
    pub(crate) fn read_high_byte(&self, register: Gpr) -> u32 {
        self.read_part::<u8>(register, 8)
    }

    #[inline]
    pub(crate) fn write_high_byte(&mut self, register: Gpr, value: u32) {
        self.write_part::<u8>(register, 8, value);
    }

    /// `shift` is 8 for a high byte, and otherwise 0.
    #[inline]
    fn read_part<W: Width>(&self, register: Gpr, shift: u32) -> u32 {
        let low = self.low[register as usize];
        match W::BYTES {
            1 => low.wrapping_shr(shift) & 0xFF,
            2 => low,
            _ => low | self.high[register as usize],
        }
    }

    #[inline]
    fn write_part<W: Width>(&mut self, register: Gpr, shift: u32, value: u32) {
        let low = &mut self.low[register as usize];
        *low = match W::BYTES {
            1 => *low & 0xFF00u32.wrapping_shr(shift) | (value & 0xFF).wrapping_shl(shift),
            _ => value & 0xFFFF,
        };
        if W::BYTES == 4 {
            self.high[register as usize] = value & !0xFFFF;
        }
    }

    /// The base or index of an address, or zero where it has none.
    #[inline]
    pub(crate) fn term<W: Width>(&self, register: Option<Gpr>) -> u32 {
        let slot = register.map_or(8, |register| register as usize);
        if W::BYTES == 4 { self.low[slot] | self.high[slot] } else { self.low[slot] }
    }
}

impl Default for Registers {
    fn default() -> Self {
        Self::new(Model::default())
    }
}

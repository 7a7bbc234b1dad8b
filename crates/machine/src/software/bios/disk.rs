//! Booting from an image, and INT 13h.
//!
//! The image is drive A:. Many boot sectors are written for an emulator's hard disk, so it answers as drive 80h too.
//! Writes last until the end of the run and never reach the host.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::data;
use super::rom::vector_address;
use crate::software::call::{CARRY_FLAG, Call};
use crate::{LoadError, Program};

const SECTOR_SIZE: usize = 512;
const BOOT_ADDRESS: u16 = 0x7C00;
/// Clear of the sector and of the variables that programs keep just below it.
const BOOT_STACK: u16 = 0x6F00;
const HARD_DISK: u8 = 0x80;

// Status codes.
const BAD_REQUEST: u8 = 0x01;
const SECTOR_NOT_FOUND: u8 = 0x04;
const NOT_READY: u8 = 0x80;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Geometry {
    cylinders: u32,
    heads: u32,
    sectors: u32,
    /// The number by which the BIOS knows a drive for it.
    drive_type: u8,
}

impl Geometry {
    const fn new(cylinders: u32, heads: u32, sectors: u32, drive_type: u8) -> Geometry {
        Geometry { cylinders, heads, sectors, drive_type }
    }

    fn total(self) -> u32 {
        self.cylinders * self.heads * self.sectors
    }

    fn size(self) -> usize {
        self.total() as usize * SECTOR_SIZE
    }
}

/// An image of one of these sizes has that format. Any other is padded to one of the last two.
const FLOPPIES: [Geometry; 8] = [
    Geometry::new(40, 1, 8, 1),
    Geometry::new(40, 1, 9, 1),
    Geometry::new(40, 2, 8, 1),
    Geometry::new(40, 2, 9, 1),
    Geometry::new(80, 2, 9, 3),
    Geometry::new(80, 2, 15, 2),
    Geometry::new(80, 2, 18, 4),
    Geometry::new(80, 2, 36, 5),
];
const AS_HARD_DISK: Geometry = Geometry::new((Program::MAX_SIZE / SECTOR_SIZE).div_ceil(16 * 63) as u32, 16, 63, 0);

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Disk {
    image: Arc<[u8]>,
    floppy: Geometry,
    written: BTreeMap<u32, Arc<[u8]>>,
}

impl Disk {
    pub(crate) fn new(image: Arc<[u8]>) -> Result<Disk, LoadError> {
        let exact = FLOPPIES.iter().find(|floppy| floppy.size() == image.len());
        let padded = FLOPPIES[FLOPPIES.len() - 2..].iter().find(|floppy| floppy.size() > image.len());
        let floppy = *exact.or(padded).ok_or(LoadError::LargeDisk(image.len()))?;
        Ok(Disk { image, floppy, written: BTreeMap::new() })
    }

    pub(crate) fn boot(&self, call: &mut Call) {
        call.set_bytes(BOOT_ADDRESS.into(), &self.sector(0));
        let registers = &mut *call.registers;
        registers.set_cs(0);
        registers.set_ip(BOOT_ADDRESS);
        registers.set_sp(BOOT_STACK);
        // What is left from reading the sector.
        registers.set_bx(BOOT_ADDRESS);
        registers.set_cx(1);
    }

    pub(crate) fn service(&mut self, call: &mut Call) {
        let answer = match call.registers.dl() {
            0 => self.answer(call, self.floppy),
            HARD_DISK => self.answer(call, AS_HARD_DISK),
            _ => Err(NOT_READY),
        };
        finish(call, answer);
    }

    /// Carries out a function, and returns the value for AH.
    fn answer(&mut self, call: &mut Call, geometry: Geometry) -> Result<u8, u8> {
        let registers = *call.registers;
        match registers.ah() {
            // Reset, and whether the disk was changed.
            0x00 | 0x16 => {}
            0x01 => match call.byte(data::DISK_STATUS) {
                0 => {}
                status => return Err(status),
            },
            function @ 0x02..=0x04 => {
                let cylinder = u32::from(registers.ch()) | u32::from(registers.cl() >> 6) << 8;
                let (head, sector) = (u32::from(registers.dh()), u32::from(registers.cl() & 0x3F));
                call.registers.set_al(0);
                if head >= geometry.heads || !(1..=geometry.sectors).contains(&sector) {
                    return Err(SECTOR_NOT_FOUND);
                }
                let first = (cylinder * geometry.heads + head) * geometry.sectors + sector - 1;
                self.transfer(call, function, geometry, first, registers.al(), call.es_bx())?;
                call.registers.set_al(registers.al());
            }
            0x08 => describe(call, geometry),
            0x15 if registers.dl() == HARD_DISK => {
                call.registers.set_cx(0);
                call.registers.set_dx(geometry.total() as u16);
                return Ok(3);
            }
            0x15 => return Ok(1),
            // The extensions that address sectors by number.
            0x41 => {
                call.registers.set_bx(0xAA55);
                call.registers.set_cx(1);
                return Ok(1);
            }
            function @ 0x42..=0x44 => {
                let packet = call.ds_si();
                let (count, buffer, first) = (call.byte(packet + 2), call.pointer(packet + 4), call.dword(packet + 8));
                self.transfer(call, function & 0x0F, geometry, first, count, buffer.linear())?;
            }
            _ => {
                call.refuse(0x13);
                return Err(BAD_REQUEST);
            }
        }
        Ok(0)
    }

    /// Reads (function 2), writes (3) or verifies (4) sectors.
    fn transfer(
        &mut self,
        call: &mut Call,
        function: u8,
        disk: Geometry,
        first: u32,
        count: u8,
        at: u32,
    ) -> Result<(), u8> {
        let end = first.checked_add(count.into()).filter(|&end| end <= disk.total()).ok_or(SECTOR_NOT_FOUND)?;
        for (number, address) in (first..end).zip((at..).step_by(SECTOR_SIZE)) {
            match function {
                0x02 => call.set_bytes(address, &self.sector(number)),
                0x03 => _ = self.written.insert(number, call.bytes(address, SECTOR_SIZE).into()),
                _ => {}
            }
        }
        if count == 0 { Err(BAD_REQUEST) } else { Ok(()) }
    }

    fn sector(&self, number: u32) -> Vec<u8> {
        let original = self.image.chunks(SECTOR_SIZE).nth(number as usize).unwrap_or_default();
        let mut sector = self.written.get(&number).map_or(original, |written| written).to_vec();
        sector.resize(SECTOR_SIZE, 0);
        sector
    }
}

/// INT 13h under DOS, where drive C: is a folder and has no sectors.
pub(crate) fn refuse(call: &mut Call) {
    call.refuse(0x13);
    finish(call, Err(NOT_READY));
}

fn describe(call: &mut Call, geometry: Geometry) {
    if call.registers.dl() != HARD_DISK {
        let parameters = call.pointer(vector_address(0x1E));
        call.registers.set_es(parameters.segment);
        call.registers.set_di(parameters.offset);
        call.registers.set_bx(geometry.drive_type.into());
    }
    call.registers.set_al(0);
    call.registers.set_cx(u16::from_be_bytes([geometry.cylinders as u8 - 1, geometry.sectors as u8]));
    call.registers.set_dx(u16::from_be_bytes([geometry.heads as u8 - 1, 1]));
}

fn finish(call: &mut Call, answer: Result<u8, u8>) {
    let (Ok(ah) | Err(ah)) = answer;
    call.registers.set_ah(ah);
    call.set_byte(data::DISK_STATUS, answer.err().unwrap_or(0));
    call.return_flag(CARRY_FLAG, answer.is_err());
}

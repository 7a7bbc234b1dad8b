//! Drive C: as a disk. It is always the same, so that runs do not depend on the host's.

use super::{DATA_SEGMENT, DRIVE, DRIVE_BLOCK, MEDIA_BYTE, Result, names};
use crate::interface::notice::Subject;
use crate::software::call::{CARRY_FLAG, Call, linear, words};

// 512 MB, of which half is free.
const SECTOR_SIZE: u16 = 512;
const SECTORS_IN_CLUSTER: u8 = 32;
const CLUSTERS: u16 = 0x8000;
const FREE_CLUSTERS: u16 = 0x4000;
const FIXED_DISK: u8 = 0xF8;

/// Functions 1Bh and 1Ch give its size, with DS:BX at its kind. Functions 1Fh and 32h point there at its parameters.
pub(super) fn describe(call: &mut Call) {
    let function = call.registers.ah();
    if matches!(function, 0x1C | 0x32) && names::check_drive(call.registers.dl()).is_err() {
        return call.registers.set_al(0xFF);
    }
    call.registers.set_ds(DATA_SEGMENT);
    if function <= 0x1C {
        call.set_byte(linear(DATA_SEGMENT, MEDIA_BYTE), FIXED_DISK);
        call.registers.set_bx(MEDIA_BYTE);
        call.registers.set_al(SECTORS_IN_CLUSTER);
        call.registers.set_cx(SECTOR_SIZE);
        call.registers.set_dx(CLUSTERS);
    } else {
        call.set_bytes(linear(DATA_SEGMENT, DRIVE_BLOCK), &parameter_block());
        call.registers.set_bx(DRIVE_BLOCK);
        call.registers.set_al(0);
    }
}

fn parameter_block() -> Vec<u8> {
    const ROOT_ENTRIES: u16 = 512;
    const FAT_SECTORS: u16 = CLUSTERS / (SECTOR_SIZE / 2) + 1;
    const ROOT_START: u16 = 1 + 2 * FAT_SECTORS;
    const DATA_START: u16 = ROOT_START + ROOT_ENTRIES * 32 / SECTOR_SIZE;
    let fields: [&[u8]; _] = [
        &[DRIVE, 0],
        &SECTOR_SIZE.to_le_bytes(),
        &[SECTORS_IN_CLUSTER - 1, SECTORS_IN_CLUSTER.ilog2() as u8],
        &[1, 0, 2], // a boot sector and two FATs
        &words([ROOT_ENTRIES, DATA_START, CLUSTERS + 1, FAT_SECTORS, ROOT_START, 0, 0]),
        &[FIXED_DISK, 0],
        &words([0xFFFF, 0xFFFF, 2, FREE_CLUSTERS]), // no next drive, and where free clusters are sought
    ];
    fields.concat()
}

/// Function 36h.
pub(super) fn free_space(call: &mut Call) {
    if names::check_drive(call.registers.dl()).is_err() {
        return call.registers.set_ax(0xFFFF);
    }
    call.answer([SECTORS_IN_CLUSTER.into(), FREE_CLUSTERS, SECTOR_SIZE, CLUSTERS]);
}

/// Function 6900h.
pub(super) fn serial_number(call: &mut Call) -> Result {
    names::check_drive(call.registers.bl())?;
    call.set_bytes(call.ds_dx(), b"\0\0\x01\x01\x98\x19NO NAME    FAT16   ");
    Ok(())
}

/// INT 25h and 26h, which read and write sectors. They leave the caller's flags on its stack, even when they fail.
pub(super) fn refuse_sectors(vector: u8, call: &mut Call) {
    const DRIVE_NOT_READY: u16 = 0x8002;
    call.report(Subject::Interrupt(vector));
    let (segment, top) = (call.registers.ss(), call.registers.sp());
    for depth in [0, 2, 4] {
        let word = call.word(linear(segment, top.wrapping_add(depth)));
        call.set_word(linear(segment, top.wrapping_add(depth).wrapping_sub(2)), word);
    }
    call.registers.set_sp(top.wrapping_sub(2));
    call.registers.set_ax(DRIVE_NOT_READY);
    call.return_flag(CARRY_FLAG, true);
}

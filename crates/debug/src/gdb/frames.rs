//! Teaching gdb the call stack, which `nexti`, `finish` and `backtrace` need.
//!
//! By itself gdb looks for 32-bit return addresses at `esp`, and knows nothing of SS. But it fetches the program's file
//! from us, so it is given an ELF file that holds one DWARF unwinding rule for all addresses: look `esp` up in a table.
//! That table lies beyond the guest's memory, and we work out each entry when gdb reads it.

use gdbstub::target::TargetResult;
use gdbstub::target::ext::exec_file::ExecFile;
use gdbstub::target::ext::host_io::{
    HostIo, HostIoClose, HostIoCloseOps, HostIoErrno, HostIoError, HostIoOpen, HostIoOpenFlags, HostIoOpenMode,
    HostIoOpenOps, HostIoPread, HostIoPreadOps, HostIoResult,
};
use vgarun_machine::Machine;

use super::{ADDRESS_SPACE, Guest};
use crate::{Symbols, unwind};

const FILE_NAME: &[u8] = b"/vgarun-frames";
/// Each value of SP has eight bytes here: the caller's SP, and then the address to return to.
const TABLE: u32 = 0x4000_0000;
/// The caller's SP for the outermost frame, which is above any real one.
const BEYOND_STACK: u32 = 0x1_0010;

/// The table's bytes from `address` to the end of its entry. The outermost frame has no address to return to.
pub(super) fn read_table(machine: &Machine, symbols: &Symbols, address: u32) -> Option<Vec<u8>> {
    let (sp, within) = address.checked_sub(TABLE).map(|offset| (offset / 8, offset as usize % 8))?;
    let entry =
        match unwind::frames(machine, symbols).iter().map(|frame| frame.returns).find(|to| u32::from(to.slot) >= sp) {
            Some(returns) => [(u32::from(returns.slot) + 2).to_le_bytes(), returns.to.linear().to_le_bytes()].concat(),
            None => BEYOND_STACK.to_le_bytes().into(),
        };
    Some(entry.get(within..)?.to_vec()).filter(|bytes| !bytes.is_empty())
}

fn words(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

/// The `.debug_frame` section: one common entry with the rules, and one range that they apply to.
fn unwinding_rules() -> Vec<u8> {
    const ESP: u8 = 4;
    const EIP: u8 = 8;
    // DW_OP_breg ESP, DW_OP_lit3, DW_OP_shl, DW_OP_const4u, DW_OP_plus
    let field = |offset: u32| [&[0x70 + ESP, 0, 0x33, 0x24, 0x0C], &words(&[TABLE + offset])[..], &[0x22]].concat();
    let common = [
        // The mark of a common entry; version 4, no augmentation, 4-byte addresses, no segments, factors of 1.
        &[0xFF, 0xFF, 0xFF, 0xFF, 4, 0, 4, 0, 1, 1, EIP][..],
        // DW_CFA_def_cfa_expression, ending in DW_OP_deref
        &[0x0F, field(0).len() as u8 + 1],
        &field(0),
        &[0x06],
        // DW_CFA_expression, and DW_CFA_nop up to a multiple of four bytes
        &[0x10, EIP, field(4).len() as u8],
        &field(4),
        &[0; 3],
    ]
    .concat();
    [words(&[common.len() as u32]), common, words(&[12, 0, 1, ADDRESS_SPACE])].concat()
}

/// It names no machine, so that gdb keeps to the 16-bit one that it has been told of.
fn elf_file() -> Vec<u8> {
    const HEADER_SIZE: u32 = 52;
    /// Not 0, which gdb takes for the start of every nameless routine. It looks for no caller of the entry point.
    const ENTRY: u32 = 0xF_FFF0;
    const NAMES: &[u8] = b"\0.text\0.debug_frame\0.shstrtab\0\0\0";
    let rules = unwinding_rules();
    let (names_at, names_size) = (HEADER_SIZE + rules.len() as u32, NAMES.len() as u32);
    // 32 bits, little-endian, executable, with four section headers of 40 bytes of which the last is that of the names.
    let header =
        [0x464C_457F, 0x01_0101, 0, 0, 2, 1, ENTRY, 0, names_at + names_size, 0, HEADER_SIZE, 40 << 16, 3 << 16 | 4];
    let section = |name, kind, flags, offset, size| words(&[name, kind, flags, 0, offset, size, 0, 0, 1, 0]);
    let (text, debug_frame) = (section(1, 8, 6, 0, ADDRESS_SPACE), section(7, 1, 0, HEADER_SIZE, rules.len() as u32));
    [words(&header), rules, NAMES.into(), vec![0; 40], text, debug_frame, section(20, 3, 0, names_at, names_size)]
        .concat()
}

fn copy_part(whole: &[u8], offset: u64, length: usize, buffer: &mut [u8]) -> usize {
    let part = whole.iter().skip(offset.try_into().unwrap_or(usize::MAX)).take(length);
    buffer.iter_mut().zip(part).map(|(place, &byte)| *place = byte).count()
}

impl ExecFile for Guest<'_> {
    fn get_exec_file(
        &self,
        _: Option<gdbstub::common::Pid>,
        offset: u64,
        length: usize,
        buffer: &mut [u8],
    ) -> TargetResult<usize, Self> {
        Ok(copy_part(FILE_NAME, offset, length, buffer))
    }
}

/// That file is the only one that gdb can open.
impl HostIo for Guest<'_> {
    supported!(support_open, HostIoOpenOps<'_, Self>);
    supported!(support_pread, HostIoPreadOps<'_, Self>);
    supported!(support_close, HostIoCloseOps<'_, Self>);
}

impl HostIoOpen for Guest<'_> {
    fn open(&mut self, name: &[u8], _: HostIoOpenFlags, _: HostIoOpenMode) -> HostIoResult<u32, Self> {
        if name == FILE_NAME { Ok(1) } else { Err(HostIoError::Errno(HostIoErrno::ENOENT)) }
    }
}

impl HostIoPread for Guest<'_> {
    fn pread(&mut self, _: u32, length: usize, offset: u64, buffer: &mut [u8]) -> HostIoResult<usize, Self> {
        Ok(copy_part(&elf_file(), offset, length, buffer))
    }
}

impl HostIoClose for Guest<'_> {
    fn close(&mut self, _: u32) -> HostIoResult<(), Self> {
        Ok(())
    }
}

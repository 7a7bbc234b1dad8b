//! DOS 5.0, as a program sees it through INT 21h and its neighbours. The reference is Microsoft's *MS-DOS
//! Programmer's Reference*, and Ralf Brown's *Interrupt List* for what that leaves out.
//!
//! Not emulated: device drivers, upper memory, file sharing and long-name functions.

mod ansi;
mod console;
mod country;
mod date;
mod disk;
mod editor;
mod ending;
mod errors;
mod executable;
mod fcb;
mod files;
mod folders;
mod handles;
mod marks;
mod memory;
mod names;
mod process;
mod psp;
mod redirected;
mod search;

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::interface::Fix;
use crate::interface::notice::Subject;
use crate::software::bios::rom::{Entry, FREE_VECTORS, NULL, Rom, vector_address};
use crate::software::call::{CARRY_FLAG, Call, Outcome};
use crate::{DateTime, DosError, DosPath, FarAddress};
use ending::Exit;

/// 5.0, with the major number in the low byte.
const VERSION: u16 = 0x0005;

/// The segment of the few variables that programs can ask DOS for.
const DATA_SEGMENT: u16 = 0x0070;
/// The offset of the flag that says DOS is busy. It stays clear, as no interrupt can come in the middle of a service.
const BUSY_FLAG: u16 = 0x0001;
/// The offset of the "list of lists". The word before it is the segment of the first memory block.
const LIST_OF_LISTS: u16 = 0x0026;
/// The offset of a RETF, which is the country's routine to make characters above 7Fh upper case.
const CASE_MAP: u16 = 0x0010;

/// The offset of the byte that says what kind of disk drive C: is.
const MEDIA_BYTE: u16 = 0x0011;
/// The offset of that drive's parameter block.
const DRIVE_BLOCK: u16 = 0x0100;

/// Drive C:, counting from A: as 0.
const DRIVE: u8 = 2;
/// DOS always has letters up to E:, though it may have no drives for them.
const DRIVE_LETTERS: u8 = 5;

type Result<T = ()> = std::result::Result<T, DosError>;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Dos {
    psp: u16,
    /// The disk transfer area, where searches put what they find.
    dta: FarAddress,
    folder: DosPath,
    console: console::Console,
    handles: handles::Handles,
    arena: memory::Arena,
    searches: search::Searches,
    marks: marks::Marks,
    /// The first program, if it was built from the source that its path names. That is what starts if it starts itself.
    built_program: Option<(DosPath, Arc<[u8]>)>,
    /// The folders in which FCBs have been opened. Each FCB holds the number of its own.
    fcb_folders: Vec<DosPath>,
    /// By PSP.
    processes: BTreeMap<u16, process::Process>,
    /// The PSP that function 26h made last.
    copied_psp: Option<u16>,
    /// The ROM's code for `call 5`, which an old recording's ROM may lack.
    cpm_entry: Option<FarAddress>,
    /// Programs open the device EMMXXXX0 to learn whether there is expanded memory.
    pub(crate) has_ems_device: bool,
    /// SP as the program's handler for Ctrl-C was called.
    stack_at_break: u16,
    child_status: u16,
    last_error: Option<DosError>,
    checks_break: bool,
    verifies: bool,
    /// What starts a switch on a command line.
    switch_character: u8,
    /// The date of files for which the host gives none.
    started: DateTime,
}

impl Dos {
    pub(crate) fn new(started: DateTime, rom: &Rom) -> Dos {
        let cpm_entry = rom.entry(Entry::Cpm);
        Dos { psp: process::SHELL_PSP, cpm_entry, switch_character: b'/', started, ..Dos::default() }
    }

    pub(crate) fn interrupt(&mut self, vector: u8, call: &mut Call, rom: &Rom) -> Outcome {
        let mut outcome = Outcome::Done;
        match vector {
            0x1B => self.console.has_break = true,
            0x20 => outcome = self.exit_by_code_segment(call),
            0x21 => outcome = self.service(call, rom),
            0x23 => outcome = self.exit(call, Exit::Break),
            0x25 | 0x26 => disk::refuse_sectors(vector, call),
            0x27 => outcome = self.exit(call, Exit::Resident(0, call.registers.dx().div_ceil(16))),
            0x29 => self.console.terminal.print(call, &[call.registers.al()]),
            _ => outcome = self.exit(call, Exit::Normal(0)),
        }
        if outcome == Outcome::Break {
            self.stack_at_break = call.registers.sp();
        }
        outcome
    }

    fn service(&mut self, call: &mut Call, rom: &Rom) -> Outcome {
        let r = *call.registers;
        // These few may be called at any time, even from a debugger that is stepping through another program.
        if !matches!(r.ah(), 0x33 | 0x50 | 0x51 | 0x62) {
            self.note_call(&r);
            self.handles.adopt_changes(call);
            let prints = r.ah() == 0x40 && self.handles.is_console(r.bx()) && !self.console.is_raw;
            if (prints || self.checks_break && r.ah() > 0x0C)
                && let Err(outcome) = self.console.check_break(call)
            {
                return outcome;
            }
        }
        match r.ah() {
            0x00 => return self.exit_by_code_segment(call),
            0x01..=0x0C => return self.console_function(r.ah(), call),
            0x0D => {} // No disk buffers to flush.
            0x0E => call.registers.set_al(DRIVE_LETTERS),
            0x0F..=0x17 | 0x21..=0x24 | 0x27 | 0x28 => self.fcb_function(call),
            0x18 | 0x1D | 0x1E | 0x20 | 0x61 | 0x6B => call.registers.set_al(0), // Numbers that were never used.
            0x19 => call.registers.set_al(DRIVE),
            0x1A => self.dta = FarAddress::new(r.ds(), r.dx()),
            0x1B | 0x1C | 0x1F | 0x32 => disk::describe(call),
            0x25 | 0x35 if call.lacks(Fix::FreeVectors) && FREE_VECTORS[0].contains(&r.al()) => stub_as_null(call, rom),
            0x25 => call.set_pointer(vector_address(r.al()), FarAddress::new(r.ds(), r.dx())),
            0x26 | 0x55 => self.copy_psp(call),
            0x29 => names::parse_into_fcb(call),
            0x2A => date::get_date(call),
            0x2B => date::set_date(call),
            0x2C => date::get_time(call),
            0x2D => date::set_time(call),
            0x2E => self.verifies = r.al() & 1 != 0,
            0x2F => call.set_es_bx(self.dta),
            0x30 => {
                call.registers.set_ax(VERSION);
                call.registers.set_bx(0xFF00);
                call.registers.set_cx(0);
            }
            0x31 => return self.exit(call, Exit::Resident(r.al(), r.dx())),
            0x33 => self.break_checking(call),
            0x34 => call.set_es_bx(FarAddress::new(DATA_SEGMENT, BUSY_FLAG)),
            0x35 => {
                let handler = call.pointer(vector_address(r.al()));
                call.set_es_bx(handler);
            }
            0x36 => disk::free_space(call),
            0x37 => match r.al() {
                0 => call.registers.set_dl(self.switch_character),
                1 => self.switch_character = r.dl(),
                2 | 3 => call.registers.set_dl(0xFF), // Devices need no \DEV\ before their names.
                _ => call.registers.set_al(0xFF),
            },
            0x3F if self.handles.is_console(r.bx()) => return self.read_console(call),
            0x4B if r.al() <= 1 => {
                if let Err(error) = self.start_child(call) {
                    self.conclude(call, Err(error));
                }
            }
            0x4C => return self.exit(call, Exit::Normal(r.al())),
            0x50 => self.switch_to(r.bx()),
            0x51 | 0x62 => call.registers.set_bx(self.psp),
            0x52 => list_of_lists(call),
            0x54 => call.registers.set_al(self.verifies.into()),
            0x59 => errors::explain(call, self.last_error),
            0x64 => {} // Tunes how DOS waits for keys.
            // This is how a DOS without long names declines them.
            0x71 => {
                call.registers.set_ax(0x7100);
                call.return_flag(CARRY_FLAG, true);
            }
            _ => {
                let result = self.fallible_function(call);
                self.conclude(call, result);
            }
        }
        Outcome::Done
    }

    /// The functions that report through the carry flag.
    fn fallible_function(&mut self, call: &mut Call) -> Result {
        let r = *call.registers;
        match r.ah() {
            0x38 => country::formats(call),
            0x39 => self.make_folder(call),
            0x3A => self.remove_folder(call),
            0x3B => self.change_folder(call),
            0x3C | 0x3D | 0x5B | 0x6C => self.open(call),
            0x3E => self.close(call),
            0x3F => self.read(call),
            0x40 => self.write(call),
            0x41 => self.delete(call),
            0x42 => self.seek(call),
            0x43 => self.attributes(call),
            0x44 => self.ioctl(call),
            0x45 | 0x46 => self.duplicate(call),
            0x47 => self.current_folder(call),
            0x48..=0x4A | 0x58 => self.arena.service(call, self.psp),
            0x4B if r.al() == 3 => self.load_overlay(call),
            0x4B if r.al() == 5 => Ok(()), // A program is about to be started by hand.
            0x4D => {
                call.registers.set_ax(std::mem::take(&mut self.child_status));
                Ok(())
            }
            0x4E => self.find_first(call),
            0x4F => self.searches.next(call, self.dta.linear()),
            0x56 => self.rename(call),
            0x57 => self.file_time(call),
            0x5A => self.create_temporary(call),
            0x60 => self.full_name(call),
            // There is no file locking, no network and no double-byte character, which runtimes ask about as they start.
            0x5C | 0x5E | 0x5F | 0x63 => Err(DosError::InvalidFunction),
            0x65 => country::extended(call),
            0x66 => country::code_page(call),
            0x67 => self.set_handle_count(call),
            0x68 | 0x6A => self.handles.stream(r.bx()).map(drop),
            0x69 if r.al() == 0 => disk::serial_number(call),
            0x4B | 0x5D | 0x69 => refuse_subfunction(call),
            function => {
                call.report(Subject::Function(0x21, function));
                Err(DosError::InvalidFunction)
            }
        }
    }

    fn conclude(&mut self, call: &mut Call, result: Result) {
        call.return_flag(CARRY_FLAG, result.is_err());
        if let Err(error) = result {
            self.last_error = Some(error);
            call.registers.set_ax(error as u16);
        }
    }

    fn break_checking(&mut self, call: &mut Call) {
        match call.registers.al() {
            0 => call.registers.set_dl(self.checks_break.into()),
            1 => self.checks_break = call.registers.dl() & 1 != 0,
            2 => {
                let wanted = call.registers.dl() & 1 != 0;
                call.registers.set_dl(std::mem::replace(&mut self.checks_break, wanted).into());
            }
            3 | 4 => {}                            // Reserved for switching code pages.
            5 => call.registers.set_dl(DRIVE + 1), // the boot drive
            6 => {
                call.registers.set_bx(VERSION); // the true version
                call.registers.set_dx(0);
            }
            _ => call.registers.set_al(0xFF),
        }
    }
}

/// INT 2Fh functions 4A01h and 4A02h, which share out what DOS leaves of the high memory area. This DOS lies low.
pub(super) fn refuse_high_memory(call: &mut Call) {
    call.registers.set_es(0xFFFF);
    call.registers.set_di(0xFFFF);
    if call.registers.al() == 1 {
        call.registers.set_bx(0);
    }
}

/// Functions 25h and 35h before [`Fix::FreeVectors`].
fn stub_as_null(call: &mut Call, rom: &Rom) {
    let r = *call.registers;
    let (address, stub, given) = (vector_address(r.al()), rom.stub(r.al()), FarAddress::new(r.ds(), r.dx()));
    if r.ah() == 0x25 {
        return call.set_pointer(address, if given == NULL { stub } else { given });
    }
    let handler = call.pointer(address);
    call.set_es_bx(if handler == stub { NULL } else { handler });
}

/// Function 52h. Each of DOS's lists is empty, and the one device driver is NUL.
fn list_of_lists(call: &mut Call) {
    const NUL_HEADER: &[u8] = b"\xFF\xFF\xFF\xFF\x04\x80\0\0\0\0NUL     ";
    let list = FarAddress::new(DATA_SEGMENT, LIST_OF_LISTS);
    call.set_bytes(list.linear(), &[&[0xFF; 0x20][..], &[1, DRIVE_LETTERS], NUL_HEADER].concat());
    call.set_es_bx(list);
}

fn refuse_subfunction(call: &mut Call) -> Result {
    call.report(Subject::Subfunction(0x21, call.registers.ax()));
    Err(DosError::InvalidFunction)
}

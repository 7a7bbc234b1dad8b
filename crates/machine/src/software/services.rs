//! The BIOS, the drivers and DOS, and which of them answers each trap from the ROM.

use vgarun_vga::Picture;

use super::Usage;
use super::bios::disk::{self, Disk};
use super::bios::rom::{Entry, Rom, Trap};
use super::bios::serial::SerialBios;
use super::bios::video::{self, Vesa};
use super::bios::{self, keys, system, time};
use super::call::{Call, INTERRUPT_FLAG, Outcome};
use super::dos::{self, Dos};
use super::drivers::ems::Ems;
use super::drivers::mouse::Mouse;
use super::drivers::xms::Xms;
use crate::interface::notice::{Subject, UnsupportedVideo};
use crate::interface::{Fix, Placement};
use crate::{Config, Device, LoadError, Model, Program};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Services {
    pub(crate) rom: Rom,
    pub(crate) mouse: Mouse,
    serial: SerialBios,
    vesa: Option<Vesa>,
    ems: Option<Ems>,
    xms: Option<Xms>,
    pub(crate) usage: Usage,
    system: System,
    /// When the guest left graphics for text, and what it showed then. Forgotten if it waits for a key.
    pub(crate) last_graphics: Option<(u64, Picture)>,
}

/// What the program was started from.
#[derive(Clone, Debug, PartialEq)]
enum System {
    Dos(Box<Dos>),
    Disk(Disk),
}

impl Services {
    pub(crate) fn new(config: &Config, program: &Program) -> Result<Services, LoadError> {
        let rom = Rom::new(&config.rom)?;
        let system = match program {
            Program { bytes, .. } if bytes.is_empty() => return Err(LoadError::Empty),
            Program { boots: true, bytes, .. } => System::Disk(Disk::new(bytes.clone())?),
            _ => System::Dos(Box::new(Dos::new(config.clock, &rom))),
        };
        let (serial, vesa, ems, xms, usage, last_graphics) = Default::default();
        Ok(Services { rom, mouse: Mouse::new(), serial, vesa, ems, xms, usage, system, last_graphics })
    }

    /// Leaves the machine as a BIOS and DOS would for the program's first instruction.
    pub(crate) fn power_on(
        &mut self,
        call: &mut Call,
        config: &Config,
        program: &Program,
    ) -> Result<Placement, LoadError> {
        self.rom.install(&config.rom, call);
        bios::power_on(call, config);
        self.install_options(call, config);
        call.registers.set_flags(call.registers.flags() | INTERRUPT_FLAG);
        match &mut self.system {
            System::Dos(dos) => return dos.boot(call, program),
            System::Disk(disk) => disk.boot(call),
        }
        // A BIOS leaves it on. DOS turns it off, as old programs and EXEPACK count on the wrap.
        call.board.keyboard.a20 = true;
        let entry = call.registers.location();
        let image = entry.linear()..entry.linear() + program.bytes.len() as u32;
        Ok(Placement { image, entry, psp: None, is_exe: false })
    }

    /// The memory drivers come with DOS, and an 8086 cannot address extended memory.
    fn install_options(&mut self, call: &mut Call, config: &Config) {
        let entry = |device, entry| self.rom.entry(entry).filter(|_| config.devices.contains(&device));
        let driver = |device, at| entry(device, at).filter(|_| matches!(self.system, System::Dos(_)));
        let entries = entry(Device::Vesa, Entry::VesaWindow).zip(entry(Device::Vesa, Entry::VesaWait));
        self.vesa = entries.map(|(window_function, retrace_wait)| Vesa::install(window_function, retrace_wait, call));
        self.ems = driver(Device::Ems, Entry::Ems).map(|header| Ems::install(header, call));
        let has_extended_memory = config.devices.contains(&Device::Xms) && config.model != Model::I8086;
        self.xms = has_extended_memory.then(|| Xms::install(driver(Device::Xms, Entry::Xms), call));
        if let System::Dos(dos) = &mut self.system {
            dos.has_ems_device = self.ems.is_some();
        }
    }

    /// The host's bytes that the memory drivers hold, with shared ones divided among their owners.
    pub(crate) fn footprint(&self) -> usize {
        self.ems.as_ref().map_or(0, Ems::footprint) + self.xms.as_ref().map_or(0, Xms::footprint)
    }

    pub(crate) fn serve(&mut self, trap: Trap, call: &mut Call) -> Outcome {
        let mut outcome = Outcome::Done;
        match trap {
            Trap::Interrupt(vector) => {
                let file = (vector == 0x21).then(|| Usage::name_in(call)).flatten();
                outcome = self.interrupt(vector, call);
                file.into_iter().for_each(|name| self.usage.note_file(name, call));
            }
            Trap::KeyPoll => _ = keys::peek(call, false),
            Trap::KeyWait if keys::peek(call, true).is_none() => outcome = Outcome::NeedsKey,
            Trap::KeyWait => {}
            Trap::BreakHandled if let System::Dos(dos) = &mut self.system => outcome = dos.after_break_handler(call),
            Trap::BreakHandled => {}
            Trap::Xms => self.xms.iter_mut().for_each(|xms| xms.service(call)),
            Trap::MouseEvent => self.mouse.load_event(call),
        }
        if outcome == Outcome::NeedsKey {
            self.last_graphics = None;
        }
        outcome
    }

    fn interrupt(&mut self, vector: u8, call: &mut Call) -> Outcome {
        match (vector, &mut self.system) {
            (0x10, _) => self.video(call),
            (0x11, _) => system::equipment(call),
            (0x12, _) => system::memory_size(call),
            (0x13, System::Disk(disk)) => disk.service(call),
            (0x13, System::Dos(_)) => disk::refuse(call),
            (0x14, _) if call.board.has_serial_port() => self.serial.service(call),
            (0x15, _) if let (Some(xms), 0x87 | 0x88) = (&mut self.xms, call.registers.ah()) => xms.bios_service(call),
            (0x15, _) => system::service(call),
            (0x16, _) => {
                let outcome = keys::service(call);
                self.rom.resume_keyboard(outcome, call.registers);
                return outcome;
            }
            (0x18 | 0x19, _) => {
                call.report(Subject::Restart);
                return Outcome::Exit(0);
            }
            (0x1A, _) => time::service(call),
            (0x1B | 0x20..=0x23 | 0x25..=0x27 | 0x29, System::Dos(dos)) => {
                let outcome = dos.interrupt(vector, call, &self.rom);
                self.rom.resume_dos(outcome, call.registers);
                return outcome;
            }
            // Boot sectors that are also built as .COM files leave by DOS's doors.
            (0x20, System::Disk(_)) => return Outcome::Exit(0),
            (0x21, System::Disk(_)) if call.registers.ah() == 0x4C => return Outcome::Exit(call.registers.al()),
            (0x21, System::Disk(_)) => call.report(Subject::NoDos),
            (0x33, _) => self.mouse.service(call),
            // Debugger traps, overflow, Ctrl-Break, DOS's idle call and its network hook do nothing until hooked.
            (0x01..=0x04 | 0x1B | 0x28 | 0x2A, _) => {}
            (0x2F, System::Dos(_))
                if matches!(call.registers.ax(), 0x4A01 | 0x4A02) && !call.lacks(Fix::HighMemoryQuery) =>
            {
                dos::refuse_high_memory(call);
            }
            // Programs ask here for XMS, DPMI, Windows and resident tools. Unchanged registers say that none is there.
            (0x2F, _) => self.xms.iter().for_each(|xms| xms.introduce(call)),
            (0x67, _) if let Some(ems) = &mut self.ems => ems.service(call),
            (0x67, _) => call.registers.set_ah(0x84), // no such function
            _ => call.report(Subject::Interrupt(vector)),
        }
        Outcome::Done
    }

    fn video(&mut self, call: &mut Call) {
        let function = call.registers.ah();
        let mode = Vesa::requested_mode(call.registers).filter(|_| function == 0 || self.vesa.is_some());
        let sets_text_mode = mode.is_some_and(|mode| matches!(mode as u8, 0..=3 | 7) && mode & 0x100 == 0);
        if sets_text_mode && !call.board.vga.is_text() {
            self.last_graphics = Some((call.now, call.board.vga.render()));
        }
        if function == 0x0E && call.registers.al() == video::BELL {
            call.board.ring_bell(call.now);
        }
        if function == 0x0E && call.board.vga.is_text() && !call.lacks(Fix::Teletype) {
            call.host.print(&[call.registers.al()]);
        }
        call.duration += if mode.is_some() { bios::MODE_SET_DURATION } else { bios::video_duration(call.registers) };
        let result = match self.vesa {
            Some(vesa) => vesa.service(call),
            None => video::service(call),
        };
        if let Err(what) = result {
            call.report(Subject::Video(what));
        }
        if let Some(mode) = mode.filter(|_| !matches!(result, Err(UnsupportedVideo::Mode(_)))) {
            self.usage.note_mode(if mode & 0x100 == 0 { mode & 0x7F } else { mode & 0x1FF });
            self.mouse.follow_mode(call);
        }
    }
}

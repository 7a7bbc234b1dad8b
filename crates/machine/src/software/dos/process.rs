//! Starting programs.

use vgarun_cpu::Registers;

use super::ending::return_address;
use super::executable::{Executable, PSP_SIZE};
use super::files::{ask, ask_for_data, ask_to_open};
use super::memory::{self, Block};
use super::{CASE_MAP, DATA_SEGMENT, Dos, LIST_OF_LISTS, Result, names, psp};
use crate::interface::program::{MAX_ENVIRONMENT, MAX_TAIL, Placement};
use crate::software::bios::rom::vector_address;
use crate::software::call::{Call, linear};
use crate::{DosError, DosPath, FarAddress, FileRequest, LoadError, Program};

/// Where the first program's PSP goes, as under DOSBox. Programs depend on it: small ones count on DH = 01h, and many
/// use the segments from 1000h up without asking.
const FIRST_PSP: u16 = 0x0192;
/// The paragraphs of the first program's environment, which has room for any path.
const FIRST_ENVIRONMENT_SIZE: u16 = 0x20;
/// The segment of the first memory block's header. That block is the environment, and the next is the program.
pub(super) const FIRST_HEADER: u16 = FIRST_PSP - FIRST_ENVIRONMENT_SIZE - 2;
/// The first program's parent, which stands for COMMAND.COM.
pub(super) const SHELL_PSP: u16 = 0x0090;
const VARIABLES: &[u8] = b"PATH=C:\\\0COMSPEC=C:\\COMMAND.COM\0";
/// How many programs may be loaded at once, be they running, waiting or resident.
const PROCESS_LIMIT: usize = 32;

/// A program that has a PSP.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Process {
    pub(super) parent: u16,
    /// The registers in the ROM, and the disk transfer area, as of its latest call. It gets them back when a child ends.
    pub(super) last_call: Registers,
    pub(super) dta: FarAddress,
}

/// What a program is started with.
struct Launch<'a> {
    executable: Executable<'a>,
    path: &'a DosPath,
    /// Each variable, ended by a zero.
    variables: &'a [u8],
    tail: &'a [u8],
    /// Where the parent has the two FCBs. Without these, they are made from the tail.
    fcbs: Option<[u32; 2]>,
}

impl Dos {
    /// Sets up DOS's memory and starts the first program.
    pub(crate) fn boot(&mut self, call: &mut Call, program: &Program) -> std::result::Result<Placement, LoadError> {
        const RETF: u8 = 0xCB;
        call.set_byte(linear(DATA_SEGMENT, CASE_MAP), RETF);
        call.set_word(linear(DATA_SEGMENT, LIST_OF_LISTS - 2), FIRST_HEADER);
        memory::power_on(call);

        let (executable, tail) = (Executable::parse(&program.bytes)?, program.command_tail()?);
        self.folder = program.folder.clone();
        let is_source = names::encode(&program.path).ends_with(b".ASM");
        self.built_program = is_source.then(|| (program.path.clone(), program.bytes[..].into()));
        let variables = program.environment(&[VARIABLES, call.board.blaster_variable()].concat())?;
        let launch = Launch { executable, path: &program.path, variables: &variables, tail: &tail, fcbs: None };
        let (environment, placement) = self.start(call, &launch).map_err(|_| {
            let free = largest_free_block(call).map_or(0, |block| block.size.into());
            LoadError::OutOfMemory { needed: launch.executable.least_size * 16, free: 16 * free as u32 }
        })?;
        psp::write(call, SHELL_PSP, SHELL_PSP, environment, SHELL_PSP + PSP_SIZE, &[]);
        Ok(placement)
    }

    /// Functions 4B00h and 4B01h. The second is for debuggers: it comes back at once, and tells where the child begins.
    pub(super) fn start_child(&mut self, call: &mut Call) -> Result {
        if self.processes.len() >= PROCESS_LIMIT {
            return Err(DosError::OutOfMemory);
        }
        let path = self.path_at(call, call.ds_dx())?;
        let file = match &self.built_program {
            Some((source, bytes)) if names::encode(source) == names::encode(&path) => bytes.to_vec(),
            _ => read_program(call, path.clone())?,
        };
        let executable = Executable::parse(&file).map_err(|_| DosError::InvalidFormat)?;

        let environment = match call.word(call.es_bx()) {
            0 => call.word(linear(self.psp, 0) + psp::ENVIRONMENT),
            segment => segment,
        };
        let variables = read_variables(call, environment);
        let tail = call.pointer(call.es_bx() + 2).linear();
        let length = usize::from(call.byte(tail)).min(MAX_TAIL);
        let tail = call.bytes(tail + 1, length);

        let (caller, block) = (*call.registers, call.es_bx());
        let fcbs = Some([6, 10].map(|field| call.pointer(block + field).linear()));
        let resume = return_address(call);
        self.start(call, &Launch { executable, path: &path, variables: &variables, tail: &tail, fcbs })?;
        call.set_pointer(vector_address(0x22), resume);
        call.set_pointer(linear(self.psp, 0) + psp::VECTORS, resume);
        if caller.al() == 1 {
            let child = std::mem::replace(call.registers, caller);
            let stack = FarAddress::new(child.ss(), child.sp().wrapping_sub(2));
            call.set_word(stack.linear(), child.ax());
            call.set_pointer(block + 0x0E, stack);
            call.set_pointer(block + 0x12, child.location());
            self.conclude(call, Ok(()));
        }
        Ok(())
    }

    /// Functions 26h and 55h, for those that load a program by themselves. The second also makes it the current one.
    pub(super) fn copy_psp(&mut self, call: &mut Call) {
        let r = *call.registers;
        let is_child = r.ah() == 0x55;
        let memory_end = if is_child { r.si() } else { call.word(linear(self.psp, 0) + psp::MEMORY_END) };
        psp::copy(call, self.psp, r.dx(), memory_end);
        self.cpm_entry.inspect(|&entry| psp::write_cpm_call(call, r.dx(), entry));
        self.adopt(call, r.dx());
        if is_child {
            call.set_word(linear(r.dx(), 0) + psp::PARENT, self.psp);
            self.switch_to(r.dx());
        } else {
            self.copied_psp = Some(r.dx());
        }
    }

    /// Makes a child of the current program, with copies of its handles.
    fn adopt(&mut self, call: &mut Call, psp: u16) {
        if psp != self.psp && (self.processes.len() < PROCESS_LIMIT || self.processes.contains_key(&psp)) {
            self.processes.insert(psp, Process { parent: self.psp, last_call: *call.registers, dta: self.dta });
            self.handles.bequeath(psp, call);
        }
    }

    pub(super) fn switch_to(&mut self, psp: u16) {
        self.psp = psp;
        self.handles.switch_to(psp);
    }

    pub(super) fn note_call(&mut self, registers: &Registers) {
        if let Some(process) = self.processes.get_mut(&self.psp) {
            (process.last_call, process.dta) = (*registers, self.dta);
        }
    }

    /// Function 4B03h.
    pub(super) fn load_overlay(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        let file = read_program(call, path)?;
        let (segment, relocation) = (call.word(call.es_bx()), call.word(call.es_bx() + 2));
        Executable::parse(&file).map_err(|_| DosError::InvalidFormat)?.load(call, segment, relocation);
        Ok(())
    }

    /// Gives a program its memory and jumps to it. Returns the segment of its environment, and where it lies.
    fn start(&mut self, call: &mut Call, launch: &Launch) -> Result<(u16, Placement)> {
        let Launch { executable, path, variables, tail, fcbs } = launch;
        // Programs look for two zeros, even where there is no variable to supply the first.
        let ending: &[u8] = if variables.is_empty() { &[0, 0, 1, 0] } else { &[0, 1, 0] };
        let text = [variables, ending, &names::encode(path), &[0]].concat();
        let size = u16::try_from(text.len().div_ceil(16)).map_err(|_| DosError::OutOfMemory)?;
        let size = if self.psp == SHELL_PSP { size.max(FIRST_ENVIRONMENT_SIZE) } else { size };
        let free = memory::free_blocks(call)?;
        let environment = self.arena.allocate(call, &free, size, self.psp).ok_or(DosError::OutOfMemory)?;

        let Some(block) = largest_free_block(call).filter(|block| executable.fits_in(block.size, call)) else {
            environment.give_to(memory::FREE).write(call);
            return Err(DosError::OutOfMemory);
        };
        let psp = block.segment;
        let (block, _) = block.give_to(psp).split(executable.most_size.try_into().unwrap_or(u16::MAX), call);

        environment.give_to(psp).write(call);
        call.set_bytes(linear(environment.segment, 0), &text);
        block.name_after(call, path);
        psp::write(call, psp, self.psp, environment.segment, block.end(), tail);
        self.cpm_entry.inspect(|&entry| psp::write_cpm_call(call, psp, entry));
        let own_fcbs = psp::FCBS.map(|field| linear(psp, 0) + field);
        for (&from, to) in fcbs.iter().flatten().zip(own_fcbs) {
            for offset in [0, 4, 8] {
                let bytes = call.dword(from + offset);
                call.set_dword(to + offset, bytes);
            }
        }
        let placement = executable.start(call, psp, block.end());
        // AL and AH tell whether each argument names a drive that does not exist.
        let verdicts = own_fcbs.map(|fcb| names::check_drive(call.byte(fcb)).map_or(0xFF, |()| 0));
        call.registers.set_ax(u16::from_le_bytes(verdicts));
        self.dta = FarAddress::new(psp, psp::TAIL);
        self.adopt(call, psp);
        self.switch_to(psp);
        Ok((environment.segment, placement))
    }
}

fn largest_free_block(call: &mut Call) -> Option<Block> {
    memory::free_blocks(call).ok()?.into_iter().max_by_key(|block| block.size)
}

fn read_variables(call: &mut Call, environment: u16) -> Vec<u8> {
    let mut variables = Vec::new();
    while variables.len() < MAX_ENVIRONMENT {
        let variable = call.string(linear(environment, 0) + variables.len() as u32, 0, MAX_ENVIRONMENT);
        if variable.is_empty() {
            break;
        }
        variables.extend(variable.into_iter().chain([0]));
    }
    variables
}

fn read_program(call: &mut Call, path: DosPath) -> Result<Vec<u8>> {
    /// No header can describe more; the rest of a file is data that the program reads for itself.
    const LOADABLE: usize = 1 << 20;
    let file = ask_to_open(call, FileRequest::Open { path, write: false })?;
    let mut bytes = Vec::new();
    let result = loop {
        match ask_for_data(call, file, bytes.len() as u32, u16::MAX) {
            Ok(more) if !more.is_empty() && bytes.len() < LOADABLE => bytes.extend(more),
            result => break result,
        }
    };
    ask(call, FileRequest::Close { file }).and(result).map(|_| bytes)
}

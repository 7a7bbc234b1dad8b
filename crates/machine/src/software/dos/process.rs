//! Starting and ending programs.

use vgarun_cpu::Registers;

use super::{
    CASE_MAP, DATA_SEGMENT, Dos, LIST_OF_LISTS, Result,
    executable::{Executable, PSP_SIZE},
    files::{ask, ask_for_data, ask_to_open},
    memory::{self, Block},
    names::{self, FcbName},
};
use crate::{
    DosError, DosPath, FarAddress, FileRequest, LoadError, Program,
    interface::program::{MAX_ENVIRONMENT, MAX_TAIL},
    software::{
        bios::rom::vector_address,
        call::{CARRY_FLAG, Call, Outcome, linear},
    },
};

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
/// How many programs may wait for their children at once.
const NESTING_LIMIT: usize = 16;

/// Offsets in the program segment prefix.
mod psp {
    pub(super) const MEMORY_END: u32 = 0x02;
    /// The vectors 22h, 23h and 24h, which are restored when the program ends.
    pub(super) const VECTORS: u32 = 0x0A;
    pub(super) const PARENT: u32 = 0x16;
    pub(super) const HANDLES: u16 = 0x18;
    pub(super) const ENVIRONMENT: u32 = 0x2C;
    pub(super) const HANDLE_COUNT: u32 = 0x32;
    pub(super) const HANDLE_POINTER: u32 = 0x34;
    pub(super) const DOS_CALL: u32 = 0x50;
    pub(super) const FCBS: [u32; 2] = [0x5C, 0x6C];
    pub(super) const TAIL: u16 = 0x80;
}
const SAVED_VECTORS_SIZE: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Parent {
    /// As they were in the ROM, about to return from function 4Bh.
    registers: Registers,
    psp: u16,
    dta: FarAddress,
}

pub(super) enum Exit {
    Normal(u8),
    Break,
    /// With a status, keeping so many paragraphs.
    Resident(u8, u16),
}

/// What a program is started with.
struct Launch<'a> {
    executable: Executable<'a>,
    path: &'a DosPath,
    /// Each variable, ended by a zero.
    variables: &'a [u8],
    tail: &'a [u8],
}

impl Dos {
    /// Sets up DOS's memory and starts the first program.
    pub(crate) fn boot(&mut self, call: &mut Call, program: &Program) -> std::result::Result<(), LoadError> {
        const RETF: u8 = 0xCB;
        call.set_byte(linear(DATA_SEGMENT, CASE_MAP), RETF);
        call.set_word(linear(DATA_SEGMENT, LIST_OF_LISTS - 2), FIRST_HEADER);
        memory::power_on(call);

        let (executable, tail) = (Executable::parse(&program.bytes)?, program.command_tail()?);
        self.folder = program.folder.clone();
        let variables = program.environment(&[VARIABLES, call.board.blaster_variable()].concat())?;
        let launch = Launch { executable, path: &program.path, variables: &variables, tail: &tail };
        let environment = self.start(call, &launch).map_err(|_| {
            let free = largest_free_block(call).map_or(0, |block| block.size.into());
            LoadError::OutOfMemory { needed: launch.executable.least_size * 16, free: 16 * free as u32 }
        })?;
        write_psp(call, SHELL_PSP, SHELL_PSP, environment, SHELL_PSP + PSP_SIZE, &[]);
        Ok(())
    }

    /// Function 4B00h.
    pub(super) fn start_child(&mut self, call: &mut Call) -> Result {
        if self.parents.len() == NESTING_LIMIT {
            return Err(DosError::OutOfMemory);
        }
        let path = self.path_at(call, call.ds_dx())?;
        let file = read_program(call, path.clone())?;
        let executable = Executable::parse(&file).map_err(|_| DosError::InvalidFormat)?;

        let environment = match call.word(call.es_bx()) {
            0 => call.word(linear(self.psp, 0) + psp::ENVIRONMENT),
            segment => segment,
        };
        let variables = read_variables(call, environment);
        let tail = call.pointer(call.es_bx() + 2).linear();
        let length = usize::from(call.byte(tail)).min(MAX_TAIL);
        let tail = call.bytes(tail + 1, length);

        let parent = Parent { registers: *call.registers, psp: self.psp, dta: self.dta };
        self.start(call, &Launch { executable, path: &path, variables: &variables, tail: &tail })?;
        self.parents.push(parent);
        self.handles.enter_child();
        Ok(())
    }

    /// Function 4B03h.
    pub(super) fn load_overlay(&mut self, call: &mut Call) -> Result {
        let path = self.path_at(call, call.ds_dx())?;
        let file = read_program(call, path)?;
        let (segment, relocation) = (call.word(call.es_bx()), call.word(call.es_bx() + 2));
        Executable::parse(&file).map_err(|_| DosError::InvalidFormat)?.load(call, segment, relocation);
        Ok(())
    }

    /// Gives a program its memory and jumps to it. Returns the segment of its environment.
    fn start(&mut self, call: &mut Call, launch: &Launch) -> Result<u16> {
        let Launch { executable, path, variables, tail } = launch;
        // Programs look for two zeros, even where there is no variable to supply the first.
        let ending: &[u8] = if variables.is_empty() { &[0, 0, 1, 0] } else { &[0, 1, 0] };
        let text = [variables, ending, &names::encode(path), &[0]].concat();
        let size = u16::try_from(text.len().div_ceil(16)).map_err(|_| DosError::OutOfMemory)?;
        let size = if self.psp == SHELL_PSP { size.max(FIRST_ENVIRONMENT_SIZE) } else { size };
        let free = memory::free_blocks(call)?;
        let environment = self.arena.allocate(call, &free, size, self.psp).ok_or(DosError::OutOfMemory)?;

        let Some(block) = largest_free_block(call).filter(|block| u32::from(block.size) >= executable.least_size)
        else {
            environment.give_to(memory::FREE).write(call);
            return Err(DosError::OutOfMemory);
        };
        let psp = block.segment;
        let (block, _) = block.give_to(psp).split(executable.most_size.try_into().unwrap_or(u16::MAX), call);

        environment.give_to(psp).write(call);
        call.set_bytes(linear(environment.segment, 0), &text);
        write_psp(call, psp, self.psp, environment.segment, block.end(), tail);
        executable.start(call, psp);
        (self.psp, self.dta) = (psp, FarAddress::new(psp, psp::TAIL));
        Ok(environment.segment)
    }

    /// Ends the running program, and with the first one, the run.
    pub(super) fn exit(&mut self, call: &mut Call, exit: Exit) -> Outcome {
        let (kind, status) = match exit {
            Exit::Normal(status) => (0, status),
            Exit::Break => (1, 0),
            Exit::Resident(status, _) => (3, status),
        };
        self.handles.leave(call.host);
        let Some(parent) = self.parents.pop() else { return Outcome::Exit(status) };

        // Damage to the chain of blocks is for the parent to meet, when it next asks for memory.
        _ = match exit {
            Exit::Resident(_, size) => memory::resize(call, self.psp, size).map(drop),
            _ => memory::free_all(call, self.psp),
        };
        let vectors = call.bytes(linear(self.psp, 0) + psp::VECTORS, SAVED_VECTORS_SIZE);
        call.set_bytes(vector_address(0x22), &vectors);
        self.child_status = u16::from_be_bytes([kind, status]);
        (*call.registers, self.psp, self.dta) = (parent.registers, parent.psp, parent.dta);
        call.return_flag(CARRY_FLAG, false);
        Outcome::Done
    }
}

fn largest_free_block(call: &mut Call) -> Option<Block> {
    memory::free_blocks(call).ok()?.into_iter().max_by_key(|block| block.size)
}

fn write_psp(call: &mut Call, segment: u16, parent: u16, environment: u16, memory_end: u16, tail: &[u8]) {
    let at = linear(segment, 0);
    call.set_bytes(at, &[0; PSP_SIZE as usize * 16]);
    call.set_bytes(at, &[0xCD, 0x20]); // int 20h
    call.set_word(at + psp::MEMORY_END, memory_end);
    let vectors = call.bytes(vector_address(0x22), SAVED_VECTORS_SIZE);
    call.set_bytes(at + psp::VECTORS, &vectors);
    call.set_word(at + psp::PARENT, parent);
    // For programs that look; DOS itself keeps its handles out of their reach.
    call.set_bytes(linear(segment, psp::HANDLES), &[&[1, 1, 1, 0, 2][..], &[0xFF; 15]].concat());
    call.set_word(at + psp::HANDLE_COUNT, 20);
    call.set_pointer(at + psp::HANDLE_POINTER, FarAddress::new(segment, psp::HANDLES));
    call.set_word(at + psp::ENVIRONMENT, environment);
    call.set_bytes(at + psp::DOS_CALL, &[0xCD, 0x21, 0xCB]); // int 21h, retf

    let mut arguments = tail.split(u8::is_ascii_whitespace).filter(|argument| !argument.is_empty());
    for fcb in psp::FCBS {
        call.set_bytes(at + fcb, &FcbName::parse(arguments.next().unwrap_or_default()).bytes());
    }
    call.set_bytes(linear(segment, psp::TAIL), &[&[tail.len() as u8], tail, b"\r"].concat());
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

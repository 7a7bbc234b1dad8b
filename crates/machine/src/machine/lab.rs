//! Starting and stopping a program that is run from its source.

use vgarun_cpu::{Cpu, Gpr, Memory, Registers};

use super::Finish;
use crate::hardware::board::memory_map::VIDEO_MEMORY;
use crate::interface::Placement;
use crate::interface::lab::{Effect, REGISTERS};
use crate::software::bios::rom::vector_address;
use crate::software::call::{Call, linear, place};
use crate::{FarAddress, Lab};

/// Where emu8086 loads a `#make_bin#` program that does not say.
const USUAL_SEGMENT: u16 = 0x0100;
/// It leaves a HLT at this offset, and the offset on the stack, so that a RET ends the program.
const RETURN_OFFSET: u16 = 0xFF00;
const STACK_TOP: u16 = 0xFFFE;
const HLT: u8 = 0xF4;
/// Below here are the vectors and the BIOS's data.
const FREE_MEMORY: u32 = 0x500;
const MASTER_PIC_MASK: u16 = 0x21;

/// What ends a program besides an exit. By default, nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Finishes {
    code_ends: Vec<CodeEnd>,
    pub(super) at_int3: bool,
    is_emu8086: bool,
}

/// It counts only while the code around it is what was loaded, since a program may put other code there.
#[derive(Clone, Debug, PartialEq)]
struct CodeEnd {
    address: u32,
    /// The last bytes of code, and the first after the file if that ends here too.
    surroundings: Vec<(u32, u8)>,
}

impl Finishes {
    /// Makes the lab's changes to a machine that is about to start.
    pub(super) fn set_up(lab: &Lab, placement: &mut Placement, call: &mut Call) -> Finishes {
        if lab.is_emu8086 || placement.is_exe {
            [Gpr::Dx, Gpr::Si, Gpr::Di, Gpr::Bp].into_iter().for_each(|register| call.registers.set(register, 0));
        }
        if lab.is_emu8086 {
            call.registers.set_cx(0);
            call.board.workbench = Some(Box::default());
        }
        if let Some(to) = load_address(lab) {
            move_program(placement, to, call);
        }
        lab.presets.iter().for_each(|preset| apply(&preset.effect, call));

        let image = placement.image.clone();
        let code_ends = lab.code_ends.iter().map(|&position| {
            let address = image.start + position.min(image.len() as u32);
            let after = if address == image.end && !lab.is_emu8086 { 2 } else { 0 };
            let around = address.saturating_sub(2).max(image.start)..address + after;
            call.memory.add_breakpoint(address);
            CodeEnd { address, surroundings: around.map(|at| (at, call.memory.read(at))).collect() }
        });
        Finishes { code_ends: code_ends.collect(), at_int3: lab.ends_at_int3, is_emu8086: lab.is_emu8086 }
    }

    /// How the instruction that has just run has finished the program, if it has.
    pub(super) fn after_instruction(&self, cpu: &Cpu, memory: &Memory) -> Option<Finish> {
        let here = cpu.registers.location();
        if cpu.is_halted() {
            return (self.is_emu8086 && !place::is_in_rom(here)).then_some(Finish::Hlt);
        }
        let end = self.code_ends.iter().find(|end| end.address == here.linear())?;
        let is_intact = end.surroundings.iter().all(|&(at, byte)| memory.read(at) == byte);
        is_intact.then_some(if self.is_emu8086 { Finish::LastLine } else { Finish::OffTheEnd })
    }

    /// In the ROM's `stub` for INT 3: the registers as they were before the interrupt, if it finishes the program.
    pub(super) fn at_int3(&self, stub: FarAddress, cpu: &Cpu, memory: &Memory) -> Option<Registers> {
        let frame = place::possible_frames(&cpu.registers, memory).next()?;
        (self.at_int3 && memory.pointer(vector_address(3)) == stub).then(|| frame.undo(cpu.registers))
    }
}

/// Where the presets want the program, if they say.
fn load_address(lab: &Lab) -> Option<FarAddress> {
    let [mut segment, mut offset, mut cs, mut ip] = [None; 4];
    for preset in &lab.presets {
        match preset.effect {
            Effect::LoadSegment(value) => segment = Some(value),
            Effect::LoadOffset(value) => offset = Some(value),
            Effect::Cs(value) => cs = Some(value),
            Effect::Ip(value) => ip = Some(value),
            _ => {}
        }
    }
    segment.or(offset).or(cs).or(ip)?;
    // Programs for a simulated board name its ROM, which it also shows at CS:IP.
    let in_ram = [segment, cs].into_iter().flatten().find(|&segment| linear(segment, 0) < VIDEO_MEMORY.start);
    Some(FarAddress::new(in_ram.unwrap_or(USUAL_SEGMENT), offset.or(ip).unwrap_or(0)))
}

/// Moves a program of one segment from where DOS has put it.
fn move_program(placement: &mut Placement, to: FarAddress, call: &mut Call) {
    let from = placement.entry.linear();
    let bytes = call.bytes(from, placement.image.end.saturating_sub(from) as usize);
    call.set_bytes(from, &vec![0; bytes.len()]);
    call.set_byte(linear(to.segment, RETURN_OFFSET), HLT);
    call.set_word(linear(to.segment, STACK_TOP), RETURN_OFFSET);
    call.set_bytes(to.linear(), &bytes);
    if to.linear() < FREE_MEMORY {
        call.board.pic.write(MASTER_PIC_MASK, 0xFF);
    }
    let registers = &mut *call.registers;
    registers.set_location(to);
    registers.set_ds(to.segment);
    registers.set_es(to.segment);
    registers.set_ss(to.segment);
    registers.set_sp(STACK_TOP);
    let start = to.linear().saturating_sub(from.saturating_sub(placement.image.start));
    *placement = Placement { image: start..to.linear() + bytes.len() as u32, entry: to, psp: None, is_exe: false };
}

fn apply(effect: &Effect, call: &mut Call) {
    match *effect {
        Effect::Register(index, value) => REGISTERS[index].1(call.registers, value),
        Effect::Cs(value) => call.registers.set_cs(value),
        Effect::Ip(value) => call.registers.set_ip(value),
        Effect::Memory(ref runs) => runs.iter().for_each(|(address, bytes)| call.set_bytes(*address, bytes)),
        Effect::Start(device) => call.board.workbench.iter_mut().for_each(|bench| bench.bring_out(device)),
        Effect::LoadSegment(_) | Effect::LoadOffset(_) => {}
    }
}

//! Handlers of the timer, the keyboard and other devices, which must leave everything as they found it.

use iced_x86::Mnemonic::*;
use iced_x86::Register;
use vgarun_machine::tools::{Access, InterruptSource};
use vgarun_machine::{FarAddress, Machine, Registers};

use super::{Kind, Log, Mistake, Moment, value_of};
use crate::check::ending::missing_acknowledgement;
use crate::step::{Step, is_in_rom};

const KEYBOARD: u8 = 0x09;
const USER_TIMER: u8 = 0x1C;
const KEYBOARD_DATA: u16 = 0x60;

struct Entry {
    vector: u8,
    interrupted: Registers,
    /// Where its return address lies.
    slot: FarAddress,
    count: u64,
    has_read_key: bool,
}

#[derive(Default)]
pub(super) struct Handlers {
    latest: Option<Entry>,
    /// The vectors whose handlers have run, each with any IRET that was found not to acknowledge it.
    seen: Vec<(u8, Option<FarAddress>)>,
}

impl Handlers {
    /// Must see every interrupt. True if a handler of the program's is entered for the first time.
    pub(super) fn note_step(&mut self, step: &Step, machine: &Machine, log: &mut Log) -> bool {
        if let Some(entry) = &mut self.latest {
            entry.has_read_key |= matches!(step.accesses.first(), Some(Access::Input { port: KEYBOARD_DATA, .. }));
        }
        let is_unasked = |&(vector, source): &(u8, _)| {
            source == InterruptSource::Hardware || vector == USER_TIMER && is_in_rom(step.at())
        };
        let Some((vector, _)) =
            step.interrupt().filter(is_unasked).filter(|_| !is_in_rom(machine.registers().location()))
        else {
            return false;
        };
        let (interrupted, slot) = (step.before, machine.registers().stack_top());
        self.latest = Some(Entry { vector, interrupted, slot, count: step.count, has_read_key: false });
        let Some((_, blamed)) = self.seen.iter_mut().find(|seen| seen.0 == vector) else {
            self.seen.push((vector, None));
            return true;
        };
        // It has come again, so something else acknowledges it.
        if let Some(at) = blamed.take() {
            log.retract(|mistake| mistake.at == at && mistake.kind == Kind::Handler);
        }
        false
    }

    /// The present close look began when `look_start` instructions had run.
    pub(super) fn check(&mut self, moment: &Moment, look_start: u64) -> Option<Mistake> {
        let chains = moment.mnemonic() == Jmp && is_in_rom(moment.machine.registers().location());
        let is_leaving =
            |entry: &mut Entry| (moment.mnemonic() == Iret || chains) && entry.slot == moment.step.before.stack_top();
        let entry = self.latest.take_if(is_leaving).filter(|entry| entry.count >= look_start)?;
        let irq = entry.vector.checked_sub(8).filter(|&irq| irq < 8 && !chains);
        if let Some(irq) = irq.filter(|&irq| moment.machine.is_in_service(irq)) {
            self.seen.iter_mut().filter(|seen| seen.0 == entry.vector).for_each(|seen| seen.1 = Some(moment.step.at()));
            return Some(missing_acknowledgement(irq, moment.step.at()));
        }
        if entry.vector == KEYBOARD && !chains && !entry.has_read_key {
            self.seen.iter_mut().filter(|seen| seen.0 == KEYBOARD).for_each(|seen| seen.1 = Some(moment.step.at()));
            let what = "the keyboard's handler returns without reading port 60h, so no more keys will come";
            return moment.mistake(Kind::Handler, what, "read the scancode with `in al, 60h` every time");
        }
        unsaved_register(moment, &entry).filter(|_| moment.is_plain)
    }
}

/// To count in a register, which is meant to be seen outside, is not to overwrite it.
fn unsaved_register(moment: &Moment, entry: &Entry) -> Option<Mistake> {
    use Register::*;
    // The BIOS saves these three around its call of INT 1Ch.
    let is_saved = |register: &Register| entry.vector == USER_TIMER && matches!(register, AL | AH | DL | DH | DS);
    let is_lost = |&register: &Register| {
        moment.value(register) != value_of(register, &entry.interrupted) && moment.origin(register).count > entry.count
    };
    let register =
        [AL, AH, BL, BH, CL, CH, DL, DH, SI, DI, BP, DS, ES].into_iter().filter(|it| !is_saved(it)).find(is_lost)?;
    let what = format!(
        "the handler of interrupt {:02X}h changes {register:?} under the code that it interrupts",
        entry.vector
    );
    let hint = "PUSH every register that the handler uses, and POP it before the IRET";
    Some(Kind::Handler.at(moment.origin(register).at, what, hint))
}

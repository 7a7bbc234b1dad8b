//! Counting on DX, SI, DI or BP to start at 0. They do under emu8086, and here for its sake, but not under DOS.

use iced_x86::Mnemonic::*;
use iced_x86::Register;

use super::{Kind, Mistake, Moment, arguments};
use crate::check::instruction::halves;

/// Each register is named once.
#[derive(Default)]
pub(super) struct Unset(Vec<Register>);

impl Unset {
    /// The instruction may have called the ROM's `service`.
    pub(super) fn check(&mut self, moment: &Moment, service: Option<u8>) -> Option<Mistake> {
        let is_address = |register| moment.operands().any(|it| it.base == register || it.index == register);
        let is_used = |&register: &Register| match moment.mnemonic() {
            _ if is_address(register) => true,
            // To save a register or to pass it on is not yet to use it.
            Push | Pusha | Pushad | Enter | Xchg | Mov => false,
            And => moment.reading.immediate() != Some(0),
            _ => true,
        };
        let passed = service.into_iter().flat_map(|vector| arguments::of(vector, &moment.step.before));
        let used = moment.reading.reads.iter().copied().filter(is_used).chain(passed.map(|argument| argument.0));
        let parts = used.flat_map(|register| halves(register).map_or([register; 2], |(low, high)| [low, high]));
        let register =
            parts.filter_map(|part| moment.origin(part).unset).find(|register| !self.0.contains(register))?;
        self.0.push(register);
        let what =
            format!("this uses {register:?} before all of it has been set; it starts at 0 here, but not under DOS");
        let hint = format!("clear it first, with `mov {}, 0`", format!("{register:?}").to_lowercase());
        moment.mistake(Kind::UnsetRegister, what, hint).filter(|_| moment.is_plain)
    }
}

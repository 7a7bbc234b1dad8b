//! The program's event handlers: functions 0Ch, 14h, 18h and 19h.

use std::mem;

use super::Mouse;
use crate::FarAddress;
use crate::hardware::devices::pic::MOUSE_IRQ;
use crate::software::bios::data::SHIFT_STATE;
use crate::software::call::Call;

/// In the mask of a shifted handler: Shift, Ctrl and Alt. They take the place of the middle button.
const SHIFT_KEYS: u16 = 0xE0;
const MOST_SHIFTED_HANDLERS: usize = 3;
const FAILED: u16 = 0xFFFF;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Handler {
    pub(super) at: FarAddress,
    /// The events that it wants.
    pub(super) mask: u16,
}

impl Mouse {
    pub(super) fn handler_service(&mut self, call: &mut Call) {
        let r = *call.registers;
        let new = Handler { at: FarAddress::new(r.es(), r.dx()), mask: r.cx() };
        let has_same_keys = |handler: &Handler| (handler.mask ^ new.mask) & SHIFT_KEYS == 0;
        match r.ax() {
            0x18 => {
                self.shifted_handlers.retain(|handler| !has_same_keys(handler));
                if new.mask & SHIFT_KEYS == 0 || self.shifted_handlers.len() == MOST_SHIFTED_HANDLERS {
                    return call.registers.set_ax(FAILED);
                }
                self.shifted_handlers.extend(Some(new).filter(|new| new.mask & !SHIFT_KEYS != 0));
            }
            0x19 => {
                return match self.shifted_handlers.iter().find(|handler| has_same_keys(handler)) {
                    Some(found) => call.answer([r.ax(), found.at.segment, found.mask, found.at.offset]),
                    None => call.answer([FAILED, r.bx(), 0, r.dx()]),
                };
            }
            function => {
                let old = mem::replace(&mut self.handler, new);
                self.events.clear();
                if function == 0x14 {
                    call.registers.set_es(old.at.segment);
                    call.answer([function, r.bx(), old.mask, old.at.offset]);
                }
            }
        }
        call.board.pic.unmask(MOUSE_IRQ);
    }

    /// Sets the registers for the ROM to call a handler, or AX to 0 if no event waits.
    pub(crate) fn load_event(&mut self, call: &mut Call) {
        let state = call.peek_word(SHIFT_STATE);
        let held = u16::from(state & 3 != 0) << 5 | (state & 0x0C) << 4;
        let shifted = self.shifted_handlers.iter().find(|handler| handler.mask & SHIFT_KEYS == held);
        let shifted = shifted.map(|handler| Handler { mask: handler.mask & !SHIFT_KEYS, ..*handler });
        let taker = |condition: u16| shifted.into_iter().chain([self.handler]).find(|h| h.mask & condition != 0);
        let taken = std::iter::from_fn(|| self.events.pop_front()).find_map(|event| Some((event, taker(event[0])?)));
        let ([ax, bx, cx, dx, si, di], handler) = taken.unwrap_or(([0; 6], self.handler));
        call.answer([ax, bx, cx, dx]);
        call.registers.set_si(si);
        call.registers.set_di(di);
        call.registers.set_es(handler.at.segment);
        call.registers.set_bp(handler.at.offset);
    }
}

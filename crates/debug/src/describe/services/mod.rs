//! What BIOS and DOS calls ask for. This one table serves the trace, the checks and an editor's hover.

mod bios;
mod dos;
mod drivers;
mod video;

use iced_x86::Register;
use vgarun_machine::Registers;
use vgarun_machine::tools::InterruptSource;

/// One function of an interrupt.
pub struct Service {
    /// What chooses it, unless the interrupt has only the one.
    pub ah: Option<u8>,
    /// What chooses it among those with that AH.
    pub al: Option<u8>,
    /// What it does, as an order.
    pub purpose: &'static str,
    /// The registers that it reads.
    pub arguments: &'static [(Register, Use)],
    /// The registers that it always sets.
    pub results: &'static [(Register, &'static str)],
    /// What else a caller should know, if anything.
    pub note: &'static str,
    /// Whether it is known to keep every other register, so that programs call it again without setting AH.
    pub changes_only_al: bool,
    /// Whether tutorials teach it.
    is_common: bool,
    /// The purpose, with the arguments of one call filled in.
    words: Option<fn(&Registers) -> String>,
}

/// What a service takes a register for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    /// A value that has to be set for the call.
    Number(&'static str),
    /// An offset in this segment.
    Pointer(&'static str, Register),
    /// One that correct programs often leave as it is, so the checks pass over it.
    Unchecked(&'static str),
}

const fn only(purpose: &'static str) -> Service {
    Service {
        ah: None,
        al: None,
        purpose,
        arguments: &[],
        results: &[],
        note: "",
        changes_only_al: false,
        is_common: false,
        words: None,
    }
}

const fn ah(function: u8, purpose: &'static str) -> Service {
    Service { ah: Some(function), ..only(purpose) }
}

const fn ax(function: u16, purpose: &'static str) -> Service {
    Service { al: Some(function as u8), ..ah((function >> 8) as u8, purpose) }
}

impl Service {
    const fn takes(self, arguments: &'static [(Register, Use)]) -> Service {
        Service { arguments, ..self }
    }

    const fn gives(self, results: &'static [(Register, &'static str)]) -> Service {
        Service { results, ..self }
    }

    const fn note(self, note: &'static str) -> Service {
        Service { note, ..self }
    }

    const fn common(self) -> Service {
        Service { is_common: true, ..self }
    }

    const fn repeatable(self) -> Service {
        Service { changes_only_al: true, ..self }
    }

    const fn traced(self, words: fn(&Registers) -> String) -> Service {
        Service { words: Some(words), ..self }
    }

    /// Who answers an interrupt, and all that it can be asked.
    pub fn all(vector: u8) -> Option<(&'static str, &'static [Service])> {
        Some(match vector {
            0x10 => ("BIOS", video::SERVICES),
            0x11..=0x1A => ("BIOS", bios::services(vector)),
            0x20 | 0x21 | 0x27 | 0x29 => ("DOS", dos::services(vector)),
            0x33 => ("mouse", drivers::MOUSE),
            0x67 => ("EMS", drivers::EXPANDED_MEMORY),
            _ => return None,
        })
    }

    /// The one that these values choose, as far as they are known.
    pub fn find(vector: u8, ah: Option<u8>, al: Option<u8>) -> Option<&'static Service> {
        let fits = |wanted: Option<u8>, given| wanted.is_none() || wanted == given;
        Service::all(vector)?.1.iter().find(|service| fits(service.ah, ah) && fits(service.al, al))
    }

    pub(crate) fn called(vector: u8, registers: &Registers) -> Option<&'static Service> {
        Service::find(vector, Some(registers.ah()), Some(registers.al()))
    }

    /// Whether tutorials teach this function. Of the clock and the mouse, they teach any.
    pub(crate) fn is_common(vector: u8, ah: u8) -> bool {
        matches!(vector, 0x1A | 0x33) || Service::find(vector, Some(ah), None).is_some_and(|service| service.is_common)
    }
}

/// An INT instruction, given the registers before it.
pub(crate) fn service(vector: u8, registers: &Registers) -> Option<String> {
    let (provider, _) = Service::all(vector)?;
    Some(match Service::called(vector, registers) {
        Some(Service { words: Some(words), .. }) => format!("{provider}: {}", words(registers)),
        Some(Service { purpose, .. }) => format!("{provider}: {purpose}"),
        None => format!("{provider}: function {:04X}h", registers.ax()),
    })
}

/// Any entry into an interrupt handler.
pub(crate) fn interrupt(vector: u8, source: InterruptSource, registers: &Registers) -> Option<String> {
    let words = match (source, vector) {
        (InterruptSource::Instruction, _) => return service(vector, registers),
        (InterruptSource::Hardware, 0x08) => "timer interrupt",
        (InterruptSource::Hardware, 0x09) => "keyboard interrupt",
        (InterruptSource::SingleStep, _) => "single-step trap",
        (InterruptSource::Fault, 0x00) => "divide error",
        (InterruptSource::Fault, 0x06) => "invalid opcode",
        _ => return Some(format!("interrupt {vector:02X}h")),
    };
    Some(words.into())
}

/// One of the ROM's interrupt handlers.
pub(crate) fn handler(vector: u8) -> String {
    let provider = match vector {
        0x08 => "BIOS timer",
        0x09 => "BIOS keyboard",
        0x20..=0x2F => "DOS",
        0x33 => "mouse driver",
        0x67 => "EMS driver",
        _ => "BIOS",
    };
    format!("({provider}, int {vector:02X}h)")
}

/// An INT instruction, given the registers before it.
fn character(code: u8) -> String {
    if code.is_ascii_graphic() || code == b' ' {
        format!("'{}'", char::from(code))
    } else {
        format!("character {code:02X}h")
    }
}

//! What a program gets beyond DOS when it is run from its source, as in a course's lab.

use std::str::FromStr;

use strum::{Display, VariantArray};

use crate::{FarAddress, Registers};

/// How a program that was built from source is started and stopped. See [`Program::with_lab`](crate::Program::with_lab).
///
/// With one, an .EXE starts with 0 in DX, SI, DI and BP.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lab {
    /// The places just after its last lines, in bytes from the first that is loaded. It ends on coming to one.
    pub code_ends: Vec<u32>,
    /// Whether it ends at an INT 3 that it has not hooked.
    pub ends_at_int3: bool,
    /// Whether it was written for emu8086. It then starts with 0 in the general registers, ends at HLT, and has the
    /// virtual devices.
    pub is_emu8086: bool,
    /// What its `#…#` lines ask for, in order.
    pub presets: Vec<Preset>,
}

/// One of emu8086's directives, such as `#AX=1234h#`, from the page *Compiling the assembly code* of its manual.
///
/// It is parsed from, and displays as, what stands between the two `#`.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{text}")]
pub struct Preset {
    text: String,
    pub(crate) effect: Effect,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// With its index in [`REGISTERS`].
    Register(usize, u16),
    LoadSegment(u16),
    LoadOffset(u16),
    Cs(u16),
    Ip(u16),
    /// Bytes, by their linear address.
    Memory(Vec<(u32, Vec<u8>)>),
    Start(VirtualDevice),
}

/// In emu8086, each device is a program of its own, by whose name it displays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum VirtualDevice {
    TrafficLights,
    StepperMotor,
    LedDisplay,
    Thermometer,
    Robot,
    Printer,
}

type Setter = fn(&mut Registers, u16);

pub(crate) const REGISTERS: [(&str, Setter); 19] = [
    ("ax", Registers::set_ax),
    ("bx", Registers::set_bx),
    ("cx", Registers::set_cx),
    ("dx", Registers::set_dx),
    ("si", Registers::set_si),
    ("di", Registers::set_di),
    ("bp", Registers::set_bp),
    ("sp", Registers::set_sp),
    ("ds", Registers::set_ds),
    ("es", Registers::set_es),
    ("ss", Registers::set_ss),
    ("al", |registers, value| registers.set_al(value as u8)),
    ("ah", |registers, value| registers.set_ah(value as u8)),
    ("bl", |registers, value| registers.set_bl(value as u8)),
    ("bh", |registers, value| registers.set_bh(value as u8)),
    ("cl", |registers, value| registers.set_cl(value as u8)),
    ("ch", |registers, value| registers.set_ch(value as u8)),
    ("dl", |registers, value| registers.set_dl(value as u8)),
    ("dh", |registers, value| registers.set_dh(value as u8)),
];

/// Why a text is not a [`Preset`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum PresetError {
    #[error("it names no register, and is not LOAD_SEGMENT, LOAD_OFFSET, MEM or START")]
    Name,
    #[error("it needs a hexadecimal number up to {0:X}h")]
    Number(u32),
    #[error("it needs an address and pairs of hexadecimal digits, as in `#MEM=0100:2000,12AB#`")]
    Bytes,
    #[error(
        "the devices are {}",
        VirtualDevice::VARIANTS.iter().map(|it| format!("{it}.exe")).collect::<Vec<_>>().join(", ")
    )]
    Device,
}

impl FromStr for Preset {
    type Err = PresetError;

    fn from_str(text: &str) -> Result<Preset, PresetError> {
        let plain = text.split_whitespace().collect::<String>().to_ascii_lowercase();
        let (name, value) = plain.split_once('=').ok_or(PresetError::Name)?;
        let effect = match name {
            "load_segment" => Effect::LoadSegment(word(value)?),
            "load_offset" => Effect::LoadOffset(word(value)?),
            "cs" => Effect::Cs(word(value)?),
            "ip" => Effect::Ip(word(value)?),
            "mem" => Effect::Memory(value.split('-').map(bytes_at).collect::<Option<_>>().ok_or(PresetError::Bytes)?),
            "start" => {
                let is_named = |device: &&VirtualDevice| value.trim_end_matches(".exe").ends_with(&device.to_string());
                Effect::Start(*VirtualDevice::VARIANTS.iter().find(is_named).ok_or(PresetError::Device)?)
            }
            _ => {
                let index = REGISTERS.iter().position(|row| row.0 == name).ok_or(PresetError::Name)?;
                Effect::Register(index, number(value, if name.ends_with(['l', 'h']) { 0xFF } else { 0xFFFF })? as u16)
            }
        };
        Ok(Preset { text: text.into(), effect })
    }
}

/// Every number is hexadecimal, with or without its `h`.
fn number(text: &str, most: u32) -> Result<u32, PresetError> {
    let digits = text.trim_start_matches("0x").trim_end_matches('h');
    u32::from_str_radix(digits, 16).ok().filter(|&number| number <= most).ok_or(PresetError::Number(most))
}

fn word(text: &str) -> Result<u16, PresetError> {
    Ok(number(text, 0xFFFF)? as u16)
}

/// `1000,12AB` or `0100:0000,12AB`.
fn bytes_at(text: &str) -> Option<(u32, Vec<u8>)> {
    let (address, digits) = text.split_once(',')?;
    let address = match address.split_once(':') {
        Some((segment, offset)) => FarAddress::new(word(segment).ok()?, word(offset).ok()?).linear(),
        None => number(address, 0xF_FFFF).ok()?,
    };
    let bytes = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok());
    Some((address, bytes.collect::<Option<_>>()?))
}

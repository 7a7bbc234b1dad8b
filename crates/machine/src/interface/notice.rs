//! Reports of things that the guest asked for and the machine lacks.

use std::{fmt, mem};

use crate::{FarAddress, Model};

/// How many notices of one kind a run gives. A guest that strays through random ports would otherwise give thousands.
const LIMIT_PER_KIND: usize = 16;

/// Something that the guest asked for and this machine lacks. The guest got the answer of a PC without it.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("at {location}: {subject}{}", if *is_last_of_kind { " (no more of this kind will be named)" } else { "" })]
pub struct Notice {
    subject: Subject,
    location: FarAddress,
    is_last_of_kind: bool,
}

impl Notice {
    /// The instruction that asked.
    pub fn location(&self) -> FarAddress {
        self.location
    }

    /// If that instruction belongs to a later processor than the machine's, the first that has it.
    pub fn needed_model(&self) -> Option<Model> {
        match self.subject {
            Subject::LaterInstruction { needs, .. } => Some(needs),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    Port(u16),
    KeyboardCommand(u8),
    BlasterCommand(u8),
    MidiCommand(u8),
    Interrupt(u8),
    /// A function by AH.
    Function(u8, u8),
    /// A function by AX.
    Subfunction(u8, u16),
    XmsFunction(u8),
    Video(UnsupportedVideo),
    CardSetting(&'static str),
    LaterInstruction {
        at: FarAddress,
        needs: Model,
    },
    UnendedString,
    NoDos,
    Restart,
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Subject::Port(port) => write!(f, "port {port:02X}h is not emulated"),
            Subject::KeyboardCommand(command) => {
                write!(f, "keyboard controller command {command:02X}h is not emulated")
            }
            Subject::BlasterCommand(command) => write!(f, "Sound Blaster command {command:02X}h is not emulated"),
            Subject::MidiCommand(command) => write!(f, "MPU-401 command {command:02X}h is not emulated"),
            Subject::Interrupt(vector @ (10 | 13)) => {
                write!(f, "INT {vector:02X}h has no handler; if the source says `int {vector}`, it may mean {vector}h")
            }
            Subject::Interrupt(0x80) => {
                f.write_str("INT 80h has no handler; it calls Linux, and this is a PC with DOS")
            }
            Subject::Interrupt(vector) => write!(f, "INT {vector:02X}h has no handler"),
            Subject::Function(0x15, ah) if ah < 0x50 => {
                write!(f, "INT 15h function {ah:02X}h is not emulated; if the source says `int 21`, it may mean 21h")
            }
            Subject::Function(vector, ah) => write!(f, "INT {vector:02X}h function {ah:02X}h is not emulated"),
            Subject::Subfunction(vector, ax) => write!(f, "INT {vector:02X}h function {ax:04X}h is not emulated"),
            Subject::XmsFunction(ah) => write!(f, "XMS function {ah:02X}h is not emulated"),
            Subject::Video(what) => write!(f, "{what} is not emulated"),
            Subject::CardSetting(what) => write!(f, "{what} is not emulated"),
            Subject::LaterInstruction { needs, .. } => write!(f, "this instruction needs a {needs}"),
            Subject::UnendedString => f.write_str("the string for INT 21h function 09h has no '$' to end it"),
            Subject::NoDos => f.write_str("INT 21h does nothing here, as a boot sector runs without DOS"),
            Subject::Restart => f.write_str("the guest restarted the PC, which ends the run"),
        }
    }
}

/// Something that the video BIOS lacks. The call has done nothing, as on a plain VGA.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum UnsupportedVideo {
    #[error("INT 10h function {0:02X}h")]
    Function(u8),
    #[error("INT 10h function {0:02X}h, subfunction {1:02X}h")]
    Subfunction(u8, u8),
    #[error("video mode {0:02X}h")]
    Mode(u16),
    #[error("the linear frame buffer (bit 14 of a VESA mode)")]
    LinearFrameBuffer,
    #[error("VESA (INT 10h function 4Fh)")]
    Vesa,
}

/// The subjects that have been reported.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Reported(Vec<Subject>);

impl Reported {
    pub(crate) fn is_news(&self, subject: Subject) -> bool {
        !self.0.contains(&subject) && self.count_like(subject) < LIMIT_PER_KIND
    }

    /// Records a subject that is news, and returns its notice.
    pub(crate) fn add(&mut self, subject: Subject, location: FarAddress) -> Notice {
        self.0.push(subject);
        Notice { subject, location, is_last_of_kind: self.count_like(subject) == LIMIT_PER_KIND }
    }

    fn count_like(&self, subject: Subject) -> usize {
        self.0.iter().filter(|other| mem::discriminant(*other) == mem::discriminant(&subject)).count()
    }
}

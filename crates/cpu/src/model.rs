//! The processors on offer, and what none of them has.

use std::{error::Error, fmt, str::FromStr};

/// Which processor to be. Later models compare as greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Model {
    /// The 8086, with its undocumented forms.
    I8086,
    /// The 286 in real mode.
    I286,
    /// The 386 in real mode, with a 387 and the few later instructions that real-mode programs use.
    #[default]
    I386,
}

impl Model {
    /// The address lines that the processor has.
    pub(crate) fn address_mask(self) -> u32 {
        if self == Self::I8086 { 0xF_FFFF } else { u32::MAX }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::I8086 => "8086",
            Self::I286 => "286",
            Self::I386 => "386",
        })
    }
}

impl FromStr for Model {
    type Err = UnknownModel;

    fn from_str(name: &str) -> Result<Self, UnknownModel> {
        [Self::I8086, Self::I286, Self::I386].into_iter().find(|model| model.to_string() == name).ok_or(UnknownModel)
    }
}

/// A name that is no [`Model`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownModel;

impl fmt::Display for UnknownModel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the processors are 8086, 286 and 386")
    }
}

impl Error for UnknownModel {}

/// A part of the x86 that is not emulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Feature {
    /// Protected mode, even as a brief step towards "unreal" mode.
    ProtectedMode,
    /// The MMX instructions.
    Mmx,
    /// SSE in any version.
    Sse,
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::ProtectedMode => "protected mode",
            Self::Mmx => "MMX",
            Self::Sse => "SSE",
        })
    }
}

//! The processors on offer, and what none of them has.

use strum::{Display, EnumString};

/// Which processor to be. Later models compare as greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString)]
#[strum(parse_err_ty = UnknownModel, parse_err_fn = unknown)]
#[non_exhaustive]
pub enum Model {
    /// The 8086, with its undocumented forms.
    #[strum(serialize = "8086")]
    I8086,
    /// The 286 in real mode.
    #[strum(serialize = "286")]
    I286,
    /// The 386 in real mode, with a 387 and the few later instructions that real-mode programs use.
    #[default]
    #[strum(serialize = "386")]
    I386,
}

impl Model {
    /// The address lines that the processor has.
    pub(crate) fn address_mask(self) -> u32 {
        if self == Self::I8086 { 0xF_FFFF } else { u32::MAX }
    }
}

/// A name that is no [`Model`]'s.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the processors are 8086, 286 and 386")]
#[non_exhaustive]
pub struct UnknownModel;

fn unknown(_name: &str) -> UnknownModel {
    UnknownModel
}

/// A part of the x86 that is not emulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Feature {
    /// Protected mode, even as a brief step towards "unreal" mode.
    #[strum(serialize = "protected mode")]
    ProtectedMode,
    /// The MMX instructions.
    Mmx,
    /// SSE in any version.
    Sse,
}

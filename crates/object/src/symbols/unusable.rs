//! The ways in which reading can fail.

/// Why a linker's information is of no use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Unusable {
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("it has the unknown version {0}.{1:02}")]
    Version(u8, u8),
    #[error("it was made for another build of the program")]
    Stale,
}

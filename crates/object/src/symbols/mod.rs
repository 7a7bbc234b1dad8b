//! Debug information from other assemblers and linkers. Each [`SourceFile`](crate::SourceFile) has only its name.

mod borland;
mod fasm;
mod labels;
mod map;
mod prebuilt;
mod unusable;

pub use fasm::{FasmOutput, FileRequest};
pub use prebuilt::Prebuilt;
pub use unusable::Unusable;

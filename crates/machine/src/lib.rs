//! A deterministic DOS PC with a VGA.

pub mod cp437;
mod file;
mod host;
mod input;
mod notice;

/// A date and time on the guest's clock, which knows no time zones.
pub use chrono::NaiveDateTime as DateTime;
pub use file::{DosError, DosPath, FileEntry, FileId, FileReply, FileRequest};
pub use host::{Host, Stdin};
pub use input::{Input, Key, MouseButton, UnknownKey};
pub use notice::Notice;

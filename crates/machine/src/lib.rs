//! A deterministic DOS PC with a VGA.
//!
//! A [`Machine`] runs one [`Program`]. It never reads the host's clock, prints or opens a file: all of that goes
//! through a [`Host`], so the same answers give the same frames.
//!
//! ```
//! use vgarun_machine::{Config, Machine, Program, Stop};
//!
//! // mov ax, 4C07h; int 21h
//! let program = Program::dos(&[0xB8, 0x07, 0x4C, 0xCD, 0x21]);
//! let mut machine = Machine::new(&Config::default(), &program)?;
//! assert_eq!(machine.run(&mut (), u64::MAX), Stop::Exit(7));
//! # Ok::<(), vgarun_machine::LoadError>(())
//! ```
//!
//! What is documented here keeps working in later releases. Items marked `#[doc(hidden)]` serve vgarun's own debugger,
//! and may change in any release.

mod bios;
mod board;
mod call;
mod clock;
mod config;
pub mod cp437;
mod crash;
mod devices;
mod dos;
mod file;
mod host;
mod input;
mod key_script;
mod machine;
mod memory_map;
mod mouse;
mod notice;
mod place;
mod polling;
mod program;
mod services;

/// A date and time on the guest's clock, which knows no time zones.
pub use chrono::NaiveDateTime as DateTime;
pub use config::Config;
pub use crash::Crash;
pub use file::{DosError, DosPath, FileEntry, FileId, FileReply, FileRequest};
pub use host::{Host, Stdin};
pub use input::{Input, Key, MouseButton, UnknownKey};
pub use key_script::{KeyScript, KeyScriptError};
pub use machine::{Machine, Stop};
pub use notice::Notice;
#[doc(hidden)]
pub use polling::Skip;
pub use program::{LoadError, Program};
#[doc(hidden)]
pub use vgarun_cpu::{Access, InterruptSource};
#[doc(inline)]
pub use vgarun_cpu::{FarAddress, Gpr, Model, Registers, Seg};
#[doc(inline)]
pub use vgarun_vga::Picture;
